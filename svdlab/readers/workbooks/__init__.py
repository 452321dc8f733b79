"""Excel and OpenDocument workbooks, measured before they are read."""
