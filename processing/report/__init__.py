"""The report: a PDF made with QGIS's print layout, and its tables as a spreadsheet."""
