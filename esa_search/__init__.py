"""Explicit Semantic Analysis on a Whoosh index."""
