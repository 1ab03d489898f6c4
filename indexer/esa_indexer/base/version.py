"""The release of esa-search. Caches are keyed by it."""

__version__ = "0.1.0"
