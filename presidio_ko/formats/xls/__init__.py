"""Excel 97-2003 workbooks, which are read for their cells and written as XLSX."""
