"""Whoosh 2.7's private file layouts, for reading and writing alike. Nothing outside this package knows them."""
