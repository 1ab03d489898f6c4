"""Another application's Whoosh index, as the documents of a collection."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from whoosh.fields import NUMERIC
from xxhash import xxh3_64_intdigest

from esa_indexer.analysis.word_analysis import terms_of
from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array, Rows
from esa_indexer.index.document import Document
from esa_indexer.index.metadata import plain_value
from esa_indexer.index.reader import Index
from esa_indexer.index.schema import is_stock
from esa_indexer.index.stored_names import as_title, plain_stored
from esa_indexer.io.cells import as_text
from esa_indexer.io.names import find_column, list_columns
from esa_indexer.sources.documents.records import clean_key, opening_words
from esa_indexer.sources.sampling import ENOUGH_DOCUMENTS
from esa_indexer.sources.source import ReadOptions, as_names
from esa_search.knowledge.fields import choose_fields, stored_fields, unique_field
from esa_search.knowledge.location import Location, locate
from esa_search.knowledge.vocabulary import english_forms, first_words, has_stemmer

_DOCUMENTS_AT_ONCE = 5_000
_ENDINGS = "", "e", "s", "en", "es", "a", "o", "ing", "ung", "ы"
"""A stem may lose more when it is stemmed again. With one of these on it, it most often comes out as it was."""


def whoosh_location(source: Any, index_name: str | None = None, trust: bool = False) -> Location | None:
    """None unless `source`, or the only item of that list, is an open Whoosh index or the folder of one."""
    source = source[0] if isinstance(source, list | tuple) and len(source) == 1 else source
    is_path = isinstance(source, str | os.PathLike) and os.path.isdir(os.path.expanduser(source))
    is_index = any(Path(source).expanduser().glob("_*.toc")) if is_path else hasattr(source, "indexname")
    return locate(source, index_name, trust) if is_index else None


class WhooshSource:
    """One commit. A field is read from its stored text, or else from its postings."""

    def __init__(self, location: Location, options: ReadOptions, earlier_text_fields: Sequence[str] = ()) -> None:
        self._earlier_text_fields = earlier_text_fields
        self.location, self.options, self.index = location, options, location.open()
        if self.index.notes.is_ours:
            raise InputError(f"{self.index} is esa-search's own, not an application's. Give its documents instead.")
        if options.group_by is not None or options.alias_column is not None:
            raise InputError("A Whoosh index takes neither `group_by` nor `alias_column`.")
        self.name = self.index.folder.name if self.index.folder else "whoosh"
        self.files = [*self.index.folder.glob("*_*.*")] if self.index.folder else []

    def digests(self) -> Array:
        """Per document, a number other than 0 that changes with anything that is read of it."""
        parts = [np.zeros(0, np.int64)]
        for entry in self.index.segments:
            # With its deleted documents, so that the result holds for as long as the segment does.
            segment = self.index.with_segments([replace(entry, deleted=frozenset())])
            digests = segment.cached(("digests", self._fields), partial(self._digests, segment))["digests"]
            parts.append(np.delete(digests, sorted(entry.deleted)))
        return np.concatenate(parts)

    def documents(self, docs: Array) -> Iterator[list[tuple[int, Document | None]]]:
        """Batches of these documents, each with its number. None stands for one without text."""
        first = 0
        for entry in self.index.segments:
            own = docs[(docs >= first) & (docs < first + entry.live_count)] - first
            if len(own):
                segment = self.index.with_segments([entry]).subset(own)
                bags = {name: self._bags_of_words(segment, name) for name in self._fields.unstored}
                for start in range(0, len(own), _DOCUMENTS_AT_ONCE):
                    yield [
                        (first + int(own[doc]), self._document(segment, doc, {n: next(bag) for n, bag in bags.items()}))
                        for doc in range(start, min(start + _DOCUMENTS_AT_ONCE, len(own)))
                    ]
            first += entry.live_count

    @property
    def text_fields(self) -> list[str]:
        return self._fields.text if self.index.doc_count else [*self._earlier_text_fields]

    def own_analyzer(self) -> Any:
        """If only stems are known of the text, a query must be stemmed as they were. None where ours will do."""
        unstored = [name for name in self.text_fields if name in self._fields.unstored] if self.index.doc_count else []
        analyzers = (self.index.schema[name].analyzer for name in unstored)
        return next((one for one in analyzers if has_stemmer(one) and is_stock(one)), None)

    def first_texts(self) -> list[str]:
        batches = self.documents(np.arange(min(ENOUGH_DOCUMENTS, self.index.doc_count)))
        return [document.text for batch in batches for _, document in batch if document]

    @cached_property
    def _fields(self) -> "_Fields":
        index, options = self.index, self.options
        stored, named = stored_fields(index), as_names(options.text_column)
        roles = choose_fields(index, [name for name in named if name not in stored] or None, options.title_column)
        # A field that once was the text stays so, whatever the application fills later.
        earlier = [name for name in self._earlier_text_fields if name in index.schema]
        text, (title, url, _) = named or [*dict.fromkeys([*earlier, *roles.text])], roles.names
        key = unique_field(index) if options.id_column is None else None
        if options.id_column:
            key = _named(options.id_column, [*index.fields()], "id_column", index)
        if options.keep is None:
            kept = [name for name in stored if name not in (title, url, key, *text)]
        else:
            kept = [_named(name, stored, "keep", index) for name in as_names(options.keep)]
        unstored = [name for name in (*text, key) if name and name not in stored]
        lists = {
            name: "," if _has_commas(index.schema[name]) else None
            for name in kept
            if index.type_name(name) == "KEYWORD"
        }
        return _Fields(text, title, url, key, kept, unstored, lists)

    def _document(self, segment: Index, doc: int, bags: dict[str, str]) -> Document | None:
        fields, values = self._fields, self._stored_values(segment, doc) | bags
        text = "\n\n".join(filter(None, (as_text(values.get(name)) for name in fields.text)))
        title, url = as_title(values.get(fields.title or "")), values.get(fields.url or "")
        if not (text := text if text.strip() else title):
            return None
        metadata = {name: values[name] for name in fields.kept if name in values}
        for name, separator in fields.separators.items():
            if isinstance(words := metadata.get(name), str) and len(parts := words.split(separator)) > 1:
                metadata[name] = [part.strip() for part in parts]
        return Document(
            title or opening_words(text), text, url if isinstance(url, str) else None,
            lead="" if 2 * sum(len(bags.get(name, "")) for name in fields.text) > len(text) else None,
            key=clean_key(values.get(fields.key or "")), metadata=metadata,
        )  # fmt: skip

    def _stored_values(self, segment: Index, doc: int) -> dict[str, Any]:
        fields, stored = self._fields, segment.stored(doc)
        wanted = (*fields.text, fields.title, fields.url, fields.key, *fields.kept)
        return {name: plain_value(plain_stored(stored[name])) for name in wanted if name in stored}

    def _digests(self, segment: Index) -> dict[str, Array]:
        """Of the values rather than their bytes, which a merge writes in another order."""
        seed = xxh3_64_intdigest(ascii(self._fields).encode())
        values = (orjson.dumps(self._stored_values(segment, doc)) for doc in range(segment.doc_count))
        digests = np.fromiter((xxh3_64_intdigest(data, seed) for data in values), np.uint64, segment.doc_count)
        for name in self._fields.unstored:
            terms, postings, _ = segment.all_postings(name)
            field_seed = xxh3_64_intdigest(name.encode())
            hashes = np.fromiter((xxh3_64_intdigest(term, field_seed) for term in terms), np.uint64, len(terms))
            np.add.at(digests, postings.ids, np.repeat(hashes, postings.sizes) * postings.values)
        return {"digests": (digests >> np.uint64(1) | np.uint64(1)).astype(np.int64)}

    def _bags_of_words(self, segment: Index, field: str) -> Iterator[str]:
        """Each document's words, as often as it has them, in the order of the alphabet."""
        self.index.check_analyzers_are_loaded()
        terms, postings, _ = segment.all_postings(field)
        words = np.array(self._words_for(segment, field, terms), object)
        by_doc: Rows = postings.transposed(segment.doc_count)
        for first, stop in pairwise(by_doc.starts.tolist()):
            yield " ".join(filter(None, np.repeat(words[by_doc.ids[first:stop]], by_doc.values[first:stop])))

    def _words_for(self, segment: Index, field: str, terms: Sequence[bytes]) -> list[str]:
        kind = self.index.schema[field]
        if isinstance(kind, NUMERIC):  # a first byte of 0 marks the whole number, and the others its coarser copies
            offset = kind.signed << kind.bits - 1
            return ["" if term[0] else str(int.from_bytes(term[1:]) - offset) for term in terms]
        stems = [term.decode(errors="replace") for term in terms]
        if field == self._fields.key or not has_stemmer(kind.analyzer):
            return stems
        # Whoosh files all of a spelling field's words under the segment's first document, so only its terms serve.
        spelled = (term.decode(errors="replace") for term in segment.terms(f"spell_{field}"))
        forms = first_words(kind.analyzer, spelled) | english_forms(kind.analyzer)
        for ending in _ENDINGS:
            lacking = (stem + ending for term, stem in zip(terms, stems, strict=True) if term not in forms)
            forms = first_words(kind.analyzer, lacking) | forms
        return [forms.get(term, stem) for term, stem in zip(terms, stems, strict=True)]


class _Fields(NamedTuple):
    text: list[str]
    title: str | None
    url: str | None
    key: str | None
    kept: list[str]
    unstored: list[str]
    """Those of the text and the key that only the postings hold."""
    separators: dict[str, str | None]
    """For each kept field of keywords; None for a space."""


def _has_commas(kind: Any) -> bool:
    return terms_of(kind.analyzer, "a b,c") == ["a b", "c"]


def _named(name: str, fields: Sequence[str], keyword: str, index: Index) -> str:
    if (found := find_column(fields, [name])) is None:
        raise InputError(f"{index} has no field {name!r} for `{keyword}`. Choose from {list_columns(fields)}.")
    return str(found)
