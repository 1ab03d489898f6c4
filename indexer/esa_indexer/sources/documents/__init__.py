"""A user's own documents as a source: text files, tables and Python objects."""
