"""The ZIP archives of XML in which XLSX, DOCX and HWPX files are stored."""
