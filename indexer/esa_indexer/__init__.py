"""Documents into a Whoosh index. Knows nothing of ESA scoring."""
