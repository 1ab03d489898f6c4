"""ESA's formulas, and the settings that vary them. docs/recipes.md has them in prose."""

import math
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array, Rows, divide, from_entries, unit
from esa_search.knowledge.knowledge_base import Occurrences

_CHOICES = {
    "weighting": ("saturating", "tfidf"),
    "pruning": ("top", "window", "none"),
    "senses": ("apart", "together"),
    "ranking": ("model", "vector"),
}
_FRACTIONS = ("length_slope", "cut_share", "window_drop", "background", "everyday_background")
_LARGEST_POWER = 4
_LARGEST_FACTOR = 1e6
_LEAST_WEIGHT = 1e-6
"""A term with a weight of 0 would pass for unknown."""
_BACKGROUND_HALF_AT = 20
"""The number of concepts at which the background correction has half its strength."""


class ConceptFactors(NamedTuple):
    """Per concept, what a recipe multiplies its counts and its weights by."""

    text: Array
    lead: Array
    title: Array
    weight: Array


@dataclass(frozen=True)
class Recipe:
    """How postings become weights. Chosen when an index is opened, so varying it needs no rebuild.

    `Recipe()` is the default recipe, and `Recipe.named("paper")` the published one.
    """

    weighting: Literal["saturating", "tfidf"] = "saturating"
    saturation: float = 6.0
    length_slope: float = 0.5
    lead_weight: float = 4.0
    title_bonus: float = 0.8
    title_length_power: float = 0.2
    pruning: Literal["top", "window", "none"] = "top"
    top_concepts: int = 700
    cut_share: float = 0.5
    window: int = 100
    window_drop: float = 0.05
    senses: Literal["apart", "together"] = "apart"
    sense_smoothing: float = 2.0
    idf_power: float = 0.7
    norm_power: float = 0.2
    everyday_power: float = 0.1
    stock_word_weight: float = 0.3
    unknown_weight: float = 1.0
    background: float = 0.6
    everyday_background: float = 0.4
    link_weight: float = 0.0
    link_concepts: int = 10
    link_generality: float = 10.0
    ranking: Literal["model", "vector"] = "model"

    def __post_init__(self) -> None:
        for setting in fields(self):
            name, value = setting.name, getattr(self, setting.name)
            if name in _CHOICES:
                allowed, valid = " or ".join(map(repr, _CHOICES[name])), value in _CHOICES[name]
            elif setting.type is int:
                allowed, valid = ("a whole number of at least 1", isinstance(value, Integral) and int(value) >= 1)
            else:
                most = 1 if name in _FRACTIONS else _LARGEST_POWER if name.endswith("power") else _LARGEST_FACTOR
                allowed, valid = (
                    f"a number from 0 to {most:,.0f}",
                    isinstance(value, Real) and 0 <= float(value) <= most,
                )
            if not valid:
                raise InputError(f"A recipe's {name} must be {allowed}, not {value!r}.")

    @staticmethod
    def named(spec: "str | Recipe") -> "Recipe":
        """The recipe "default" or "paper", perhaps with changes: "default,top_concepts=500,background=0"."""
        if isinstance(spec, Recipe):
            return spec
        name, *changes = (part.strip() for part in str(spec).split(","))
        if name.lower() not in _NAMED:
            raise InputError(f"There is no recipe {name!r}. Choose 'default' or 'paper', or pass a Recipe.")
        settings = (change.partition("=") for change in changes)
        return _NAMED[name.lower()].replace(**{key.strip(): _parse(value.strip()) for key, _, value in settings})

    def replace(self, **changes: Any) -> "Recipe":
        names = [setting.name for setting in fields(self)]
        if unknown := changes.keys() - set(names):
            raise InputError(f"A recipe has no setting {min(unknown)!r}. It has: {', '.join(names)}.")
        return replace(self, **changes)

    def __str__(self) -> str:
        """What `named` reads."""
        specs = (
            [name, *(f"{key}={value}" for key, value in vars(self).items() if value != getattr(base, key))]
            for name, base in _NAMED.items()
        )
        shortest = min(specs, key=len)
        return ",".join(shortest)

    @property
    def reads_lead_and_title(self) -> bool:
        return self.weighting == "saturating" and bool(self.lead_weight or self.title_bonus)

    @property
    def reads_everyday_english(self) -> bool:
        return bool(self.everyday_power or self.everyday_background or self.stock_word_weight != 1)

    # A term's weight in a concept

    @staticmethod
    def tfidf(postings: Rows, concept_count: int) -> Array:
        """The paper's weight, before it is divided by the concept's norm."""
        idf = np.log(concept_count / np.maximum(postings.sizes, 1))
        return (1 + np.log(postings.values, dtype=np.float64)) * np.repeat(idf, postings.sizes)

    def concept_factors(self, lengths: Array, title_lengths: Array, senses: Array) -> ConceptFactors:
        """A word sense's title and lead are a few synonyms, which would outweigh any article, so they do not count."""
        articles = ~senses
        mean_length = np.full(len(lengths), (lengths[articles] if articles.any() else lengths).mean() or 1.0)
        if self.senses == "apart" and senses.any():
            mean_length[senses] = lengths[senses].mean() or 1.0
        return ConceptFactors(
            text=1 / np.maximum(1 - self.length_slope + self.length_slope * lengths / mean_length, 1e-9),
            lead=self.lead_weight * articles,
            title=self.title_bonus * articles,
            weight=np.maximum(title_lengths * articles, 1) ** -float(self.title_length_power),
        )

    def saturating(self, found: Occurrences, factors: ConceptFactors) -> Array:
        concepts = found.text.ids.astype(np.intp)
        counts = found.text.values * factors.text[concepts]
        if found.lead is not None:
            at = np.flatnonzero(found.lead != 0)
            counts[at] += found.lead[at] * factors.lead[concepts[at]]
        weights = counts / (counts + (self.saturation or 1e-300))
        if found.title is not None:
            at = np.flatnonzero(found.title != 0)
            weights[at] += factors.title[concepts[at]]
        weights *= factors.weight[concepts]
        return weights

    # A term's vector

    def prune(self, vectors: Rows) -> Rows:
        """Keeps each term's strongest concepts, in their order."""
        weights = vectors.values
        kept = weights > 0
        cuts = np.zeros(vectors.row_count)
        most_unpruned = {"top": self.top_concepts, "window": self.window, "none": math.inf}[self.pruning]
        keep = self._keep_top if self.pruning == "top" else self._keep_to_window
        for row in np.flatnonzero(vectors.sizes > most_unpruned).tolist():
            entries = slice(vectors.starts[row], vectors.starts[row + 1])
            cuts[row] = keep(weights[entries], kept[entries])
        pruned = vectors.where(kept)
        return pruned._replace(values=pruned.values - np.repeat(cuts, pruned.sizes))

    def unit_vectors_apart(self, vectors: Rows, senses: Array) -> tuple[Rows, Array]:
        """Prunes and scales each term's articles and its senses apart. Also gives the norms before the scaling.

        Their weights are not comparable, so either kind would drown the other. The smoothing keeps a part with
        little in it, such as a rare word's one sense, from counting as much as a full one.
        """
        parts = _with_half_the_concepts(self).prune(vectors.split(senses.take(vectors.ids)))
        norms = parts.norms().reshape(-1, 2)
        divisors = np.hypot(norms, self.sense_smoothing)
        divisors *= np.hypot(*divide(norms, divisors).T)[:, None]
        return Rows(parts.starts[::2], parts.ids, parts.over(divisors.ravel()).values), np.hypot(*norms.T)

    def _keep_top(self, weights: Array, kept: Array) -> float:
        """Ties at the cut are all dropped, so that ids do not matter, unless that would leave under half."""
        rank = len(weights) - self.top_concepts - 1
        cut = np.partition(weights, rank)[rank]
        np.greater(weights, cut, out=kept)
        if (room := self.top_concepts - np.count_nonzero(kept)) > self.top_concepts / 2 and cut > 0:
            kept[np.flatnonzero(weights == cut)[:room]] = True
        return float(min(self.cut_share, 1 - 1e-6) * cut)

    def _keep_to_window(self, weights: Array, kept: Array) -> float:
        falling = np.sort(weights)[::-1]
        flat = falling[: len(falling) - self.window + 1] - falling[self.window - 1 :] < self.window_drop * falling[0]
        if flat.any():
            count = int(flat.argmax()) + self.window
            kept &= weights >= falling[count - 1]
            kept[np.flatnonzero(weights == falling[count - 1])[::-1][: max(np.count_nonzero(kept) - count, 0)]] = False
        return 0.0

    def follow_links(self, vectors: Rows, links: Rows, incoming: Array) -> Rows:
        """Second-order interpretation: a term's top concepts pass weight to more general ones that they link to."""
        terms = vectors.row_numbers()
        strongest_first = np.lexsort((-vectors.values, terms))
        tops = strongest_first[np.arange(len(terms)) - vectors.starts[terms] < self.link_concepts]
        followed = links.take(vectors.ids[tops].astype(np.int64))
        origins = np.repeat(tops, followed.sizes)
        general = incoming[followed.ids] > self.link_generality * np.maximum(incoming[vectors.ids[origins]], 1)
        origins = origins[general]
        return from_entries(
            np.concatenate([terms, terms[origins]]),
            np.concatenate([vectors.ids, followed.ids[general]]),
            np.concatenate([vectors.values, self.link_weight * vectors.values[origins]]),
            vectors.row_count,
        )

    # A text's vector: the sum, over its terms, of tf weight x term weight x the term's unit vector

    @staticmethod
    def tf_weights(tfs: Array) -> Array:
        return 1 + np.log(tfs)

    def term_weights(self, norms: Array, dfs: Array, concept_count: int) -> Array:
        """An unknown term, whose norm is 0, has the idf of the rarest known one."""
        ratios = concept_count / np.maximum(dfs, 1)
        idf = np.log(ratios) if self.weighting == "tfidf" else np.log1p(ratios)
        return idf**self.idf_power * np.where(norms > 0, norms**self.norm_power, self.unknown_weight)

    def everyday_damping(self, everyday_shares: Array, corpus_shares: Array, is_stock: Array) -> Array:
        """An encyclopedia seldom says "maybe" or "told", so their idf overstates what they tell of a text."""
        damping = np.maximum(everyday_shares / corpus_shares, 1) ** -float(self.everyday_power)
        return damping * np.where(is_stock, max(self.stock_word_weight, _LEAST_WEIGHT), 1)

    # Relatedness

    @staticmethod
    def everyday_background_weights(shares: Array) -> Array:
        """The root keeps a few words of conversation from dominating."""
        return np.sqrt(shares)

    def mixed_background(self, of_corpus: Array, of_everyday: Array) -> Array:
        return unit((1 - self.everyday_background) * unit(of_corpus) + self.everyday_background * unit(of_everyday))

    def background_removal(self, concept_count: int) -> float:
        """The share of the projections' product that comes off a dot product: s(2 - s), if each is shortened by s."""
        share = self.background * concept_count / (concept_count + _BACKGROUND_HALF_AT)
        return share * (2 - share)


def with_later_settings_off(settings: dict[str, Any]) -> dict[str, Any]:
    """Completes what an earlier release recorded. The paper's recipe has none of the additions."""
    return vars(_NAMED["paper"]) | settings


@lru_cache
def _with_half_the_concepts(recipe: Recipe) -> Recipe:
    return recipe.replace(top_concepts=(recipe.top_concepts + 1) // 2)


def _parse(text: str) -> Any:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text


_NAMED = {
    "default": Recipe(),
    "paper": Recipe(
        weighting="tfidf",
        pruning="window",
        idf_power=1.0,
        norm_power=1.0,
        senses="together",
        everyday_power=0.0,
        stock_word_weight=1.0,
        unknown_weight=0.0,
        background=0.0,
        everyday_background=0.0,
        ranking="vector",
    ),
}
