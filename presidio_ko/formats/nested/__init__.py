"""Files within files: the members of a ZIP, and the attachments of mails and documents."""
