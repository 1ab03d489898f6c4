"""A wiki as a source: downloading its dump, and reading that in any of its formats."""
