"""Reading a workbook as Excel shows it. Staff lists and the XLSX format both build on this."""
