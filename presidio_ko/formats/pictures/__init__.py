"""Pictures, alone or inside a document, read by OCR."""
