"""The values and errors that users get, and how they display."""

from esa_indexer.base.errors import (  # noqa: F401
    BadIndexError,
    BuildError,
    DownloadError,
    ESAError,
    InputError,
    MissingExtraError,
    SourceError,
    UntrustedIndexError,
)
from esa_indexer.base.version import __version__  # noqa: F401
