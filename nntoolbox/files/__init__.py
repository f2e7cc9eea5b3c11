"""MAT-files, spreadsheets and text files, and the export of networks."""

__all__: list[str] = []
