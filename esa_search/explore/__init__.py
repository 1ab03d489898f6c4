"""Around a result: a title to start from, the words behind it, and a scale for its score."""

from esa_search.explore.highlights import Piece, highlight
from esa_search.explore.standing import Standing, UnrelatedPairs
from esa_search.explore.titles import TitleCompleter

__all__ = ["Piece", "Standing", "TitleCompleter", "UnrelatedPairs", "highlight"]
