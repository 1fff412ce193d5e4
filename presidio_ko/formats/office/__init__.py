"""XLSX, DOCX and HWPX: archives of XML, edited in place so that formatting stays."""
