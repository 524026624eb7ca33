"""Files that people type, or export from a spreadsheet or a program: grids and coordinates."""
