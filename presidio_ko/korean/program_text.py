"""Recognize the parts of source code and logs that only look like personal data."""

#: A pattern for a UUID.
UUID = "[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}"
