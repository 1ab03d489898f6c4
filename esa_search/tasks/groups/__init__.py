"""Groups of texts: duplicates, and clusters with their names."""
