"""Text files and tables as people and spreadsheets save them, for sources and pair files alike."""
