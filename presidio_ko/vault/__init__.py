"""Keys, the token store and the audit log. Nothing here knows of Presidio."""
