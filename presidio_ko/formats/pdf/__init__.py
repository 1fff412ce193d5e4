"""PDF: read with PDFium, and written as text or as a new PDF."""
