"""Turns the user's inputs into batches of documents. A file format is one module and one line in `registry.py`."""
