"""Search by meaning: documents indexed by their concepts and their words."""
