"""Orders the concepts of a text by how likely a reader is to accept them. docs/look-up.md has the method."""
