"""One module per kind of input; each yields batches of documents."""
