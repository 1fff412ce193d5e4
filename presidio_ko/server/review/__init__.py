"""What the review page asks of the server: to read a document, and to write it as reviewed."""
