"""The errors that users see. A message names the offending value and the next step.

It names a setting as Python's keyword, in backticks: `min_df=1`, `overwrite=True`, `text_column`. The command line
rewrites those as its options, in `cli/wording.py`. Messages thus stay plain strings, which any worker can raise.
"""


class ESAError(Exception):
    """Base class of every error that esa-search raises on purpose."""


class InputError(ESAError, ValueError):
    """An argument or option has a value that cannot be used."""


class SourceError(ESAError):
    """An input file is missing, empty, cut short or malformed."""


class DownloadError(ESAError):
    """A dump could not be found, fetched or verified."""


class BuildError(ESAError):
    """An index could not be built; whatever stood in its folder is untouched."""


class BadIndexError(ESAError):
    """A folder is no index, or its index is damaged or cannot be used as asked."""


class UntrustedIndexError(BadIndexError):
    """An index names code that is not known to be harmless."""


class MissingExtraError(ESAError, ImportError):
    """A feature needs an optional package that is not installed."""
