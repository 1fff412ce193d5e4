"""What PDFs and pictures share: text that has a place on a page, OCR, and painting over."""
