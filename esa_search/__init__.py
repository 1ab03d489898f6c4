"""Explicit Semantic Analysis on a Whoosh index: texts into named concepts, with explained relatedness."""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so that a look-up does not wait for the build's imports.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
