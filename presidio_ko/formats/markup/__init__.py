"""HTML and XML. Only the values change: every tag, quote and space stays as it was."""
