"""CSV, XLSX and HTML files as rows of cell text."""
