"""The cosine with the background correction.

Any two texts share some concepts: the *background*. A vector's *projection* is its dot product with the background's
direction, scaled by the root of `Recipe.background_removal`. Its *residual* is what the correction leaves of it.
Residuals are dense, so they are never made: their dot products follow from those of the vectors and the projections.
"""

from typing import NamedTuple

import numpy as np

from esa_indexer.base.rows import Array, divide

_DECIMALS = 12
"""Scores are rounded to this, so that the order of the sums can neither show nor break a tie."""


class Residuals(NamedTuple):
    """Per vector, what the cosine needs beside the dot products."""

    projections: Array
    norms: Array

    @classmethod
    def of(cls, squared_norms: Array, projections: Array) -> "Residuals":
        return cls(projections, np.sqrt(np.maximum(residual_dots(squared_norms, projections, projections), 0)))

    def as_column(self) -> "Residuals":
        """For the rows of a matrix of dot products."""
        return Residuals(self.projections[:, None], self.norms[:, None])


def residual_dots(dots: Array, projections: Array, other_projections: Array) -> Array:
    return dots - projections * other_projections


def cosine(dots: Array, a: Residuals, b: Residuals) -> Array:
    """0 beside a zero vector."""
    return _unrounded_cosine(dots, a, b).round(_DECIMALS)


def relatedness(dots: Array, a: Residuals, b: Residuals) -> Array:
    """The cosine, cut to [0, 1]."""
    return clipped(_unrounded_cosine(dots, a, b))


def clipped(cosines: Array) -> Array:
    return np.minimum(np.maximum(cosines.round(_DECIMALS), 0), 1)


def _unrounded_cosine(dots: Array, a: Residuals, b: Residuals) -> Array:
    return divide(residual_dots(dots, a.projections, b.projections), a.norms * b.norms)
