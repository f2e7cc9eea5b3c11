"""Tables of numbers in spreadsheets and text files."""
