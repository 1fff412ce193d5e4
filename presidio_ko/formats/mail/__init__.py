"""Mails and mailboxes. Each message is built again from the parts that could be cleaned."""
