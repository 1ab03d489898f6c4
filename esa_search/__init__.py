"""Explicit Semantic Analysis on a Whoosh index: texts into named concepts, with explained relatedness."""

import importlib
from typing import TYPE_CHECKING, Any

from esa_indexer.base.errors import (
    BadIndexError,
    BuildError,
    DownloadError,
    ESAError,
    InputError,
    MissingExtraError,
    SourceError,
    UntrustedIndexError,
)
from esa_indexer.base.version import __version__

if TYPE_CHECKING:
    from esa_indexer.building.build import build
    from esa_indexer.building.report import BuildReport
    from esa_indexer.index.document import Document
    from esa_search.esa import ESA
    from esa_search.results.concepts import Concept, ConceptList, Interpretation
    from esa_search.scoring.evidence import Explanation, SharedConcept
    from esa_search.scoring.recipe import Recipe
    from esa_search.tasks.classification.by_examples import ESAClassifier
    from esa_search.tasks.classification.result import Classification
    from esa_search.tasks.cross_lingual.esa import CrossLingualESA
    from esa_search.tasks.evaluation import Evaluation, evaluate
    from esa_search.tasks.indexing.optimize import optimize
    from esa_search.tasks.related.neighbours import RelatedWord
    from esa_search.tasks.search.collection import Collection, Hit

# Loaded on first use, so that a look-up does not wait for the indexer's imports.
_HOMES = {
    "BuildReport": "esa_indexer.building.report",
    "Classification": "esa_search.tasks.classification.result",
    "ESAClassifier": "esa_search.tasks.classification.by_examples",
    "RelatedWord": "esa_search.tasks.related.neighbours",
    "Collection": "esa_search.tasks.search.collection",
    "Hit": "esa_search.tasks.search.collection",
    "CrossLingualESA": "esa_search.tasks.cross_lingual.esa",
    "ConceptList": "esa_search.results.concepts",
    "Concept": "esa_search.results.concepts",
    "Document": "esa_indexer.index.document",
    "ESA": "esa_search.esa",
    "Evaluation": "esa_search.tasks.evaluation",
    "Explanation": "esa_search.scoring.evidence",
    "Interpretation": "esa_search.results.concepts",
    "Recipe": "esa_search.scoring.recipe",
    "SharedConcept": "esa_search.scoring.evidence",
    "build": "esa_indexer.building.build",
    "evaluate": "esa_search.tasks.evaluation",
    "optimize": "esa_search.tasks.indexing.optimize",
}

__all__ = [
    "ESA",
    "BadIndexError",
    "BuildError",
    "BuildReport",
    "Classification",
    "Collection",
    "Concept",
    "ConceptList",
    "CrossLingualESA",
    "Document",
    "DownloadError",
    "ESAClassifier",
    "ESAError",
    "Evaluation",
    "Explanation",
    "Hit",
    "InputError",
    "Interpretation",
    "MissingExtraError",
    "Recipe",
    "RelatedWord",
    "SharedConcept",
    "SourceError",
    "UntrustedIndexError",
    "__version__",
    "build",
    "evaluate",
    "optimize",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
