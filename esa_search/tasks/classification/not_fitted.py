"""The error for an unfitted classifier. Importing this loads scikit-learn, where that is installed."""

from esa_indexer.base.errors import InputError

try:
    from sklearn.exceptions import NotFittedError as Expected
except ImportError:
    Expected = AttributeError


class NotFittedError(InputError, Expected):
    """Caught as ours and as scikit-learn's."""
