"""Making an index: from sources, or as a copy of another."""
