"""SKOS, SKOS-XL and OWL, in Turtle, RDF/XML, N-Triples and JSON-LD."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import suffix_of
from esa_indexer.sources.formats import FileHead
from esa_indexer.sources.source import ReadOptions
from esa_indexer.sources.vocabularies.entries import (
    Entries,
    Label,
    VocabularyEntry,
    tag_language,
    vocabulary_format,
    whole_text,
)

_RDF, _RDFS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#"
_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_OWL, _OBO = "http://www.w3.org/2002/07/owl#", "http://www.geneontology.org/formats/oboInOwl#"
_TYPE, _LABEL, _SUBCLASS = f"{_RDF}type", f"{_RDFS}label", f"{_RDFS}subClassOf"
_PREFERRED = f"{_SKOS}prefLabel", f"{_XL}prefLabel"
_ALTERNATIVE = (
    *(f"{space}{name}" for space in (_SKOS, _XL) for name in ("altLabel", "hiddenLabel")),
    *(f"{_OBO}has{scope}Synonym" for scope in ("Exact", "Narrow", "Related")),
    "http://purl.obolibrary.org/obo/IAO_0000118",  # "alternative term"
)
_NOTES = (
    *(f"{_SKOS}{name}" for name in ("definition", "scopeNote", "note", "example")),
    *(f"{_RDFS}comment", f"{_OBO}hasDefinition", f"{_OBO}hasBroadSynonym", "http://purl.org/dc/terms/description"),
    "http://purl.obolibrary.org/obo/IAO_0000115",  # "definition"
)
_VALUES = f"{_XL}literalForm", f"{_RDF}value"
"""Where a label or note is a node of its own."""
_RELATIONS = f"{_SKOS}broader", f"{_SKOS}narrower", f"{_SKOS}related", _SUBCLASS
_READ = {
    _TYPE,
    _LABEL,
    f"{_SKOS}notation",
    f"{_OWL}deprecated",
    *_PREFERRED,
    *_ALTERNATIVE,
    *_NOTES,
    *_VALUES,
    *_RELATIONS,
}
_NO_CONCEPTS = {
    *(f"{_SKOS}{name}" for name in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(f"{_OWL}{name}" for name in ("Ontology", "ObjectProperty", "DatatypeProperty", "AnnotationProperty")),
    f"{_RDF}Property",
}
_BASE = "urn:vocabulary:/"
"""Stands in for a missing base, so that keys do not depend on the file's place."""
_XML_START = re.compile(r"\s*<(?:[?!]|[\w:.-]+\s+xmlns)")
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_ENTITY = re.compile(r"""<!ENTITY\s+(?:%\s+)?\S+\s+(?:"[^"&<]{0,300}"|'[^'&<]{0,300}')\s*>|(<!ENTITY)""")
_SIGNATURE = re.compile(
    r"""(?s)(?:<\?xml|<rdf:RDF|@prefix|@base|PREFIX|[\[{]\s*\{?\s*"@).*w3\.org/(?:2004/02/skos|2002/07/owl)"""
)

Graph = dict[Any, dict[str, list[Any]]]
"""By subject and predicate, the objects."""


def read_rdf(path: Path, options: ReadOptions) -> Entries:
    import pyoxigraph

    graph: Graph = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value, _ in _quads(whole_text(path, options), path):
        if predicate.value in _READ:
            graph[subject][predicate.value].append(value)
    named = {node: facts for node, facts in graph.items() if isinstance(node, pyoxigraph.NamedNode)}
    # A thesaurus may declare a few classes of its own, which are no subjects.
    chosen = [node for node, facts in named.items() if _is_concept(facts)]
    chosen = chosen or [node for node, facts in named.items() if _is_class(node, facts)]
    entries = {_uri(node): _entry(graph[node], graph) for node in chosen}
    for node in chosen:
        for narrower in map(entries.get, map(_uri, graph[node][f"{_SKOS}narrower"])):
            if narrower:
                narrower.broader.add(_uri(node))
    return entries


def _quads(text: str, path: Path) -> Iterator[Any]:
    from pyoxigraph import RdfFormat, parse

    is_xml = bool(_XML_START.match(text))
    if is_xml:
        text = _checked_xml(text, path)
    is_json = suffix_of(path) in (".jsonld", ".json")
    # Turtle includes N-Triples.
    format = RdfFormat.RDF_XML if is_xml else RdfFormat.JSON_LD if is_json else RdfFormat.TURTLE
    try:
        yield from parse(text, format, base_iri=_BASE, lenient=True)
    except SyntaxError as error:
        if "remote context" in error.msg or "LoadDocumentCallback" in error.msg:
            raise SourceError(
                f"{path} has a remote @context, which is never fetched. Put the context in the file, or export Turtle."
            ) from error
        place = f", line {error.lineno}" if error.lineno else ""
        cause = re.sub(r"^Parser error [^:]*: ", "", error.msg).rstrip(".")
        raise SourceError(
            f"{path}{place} is not valid {format.name}: {cause:.200}. Mend it, or export it again."
        ) from error


def _checked_xml(text: str, path: Path) -> str:
    """Without its declaration, whose encoding no longer holds. The RDF parser gives no line for broken XML."""
    from xml.parsers import expat

    if any(_ENTITY.findall(text)):
        raise SourceError(f"{path} declares an external, nested or long XML entity, which is not read. Export Turtle.")
    text = _XML_DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
    try:
        expat.ParserCreate().Parse(text, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise SourceError(
            f"{path}, line {error.lineno} is not valid XML: {cause}. Mend it, or export it again."
        ) from error
    if re.search(r"<(?:\w+:)?Ontology\b[^>]*>\s*(?:<Prefix|<Declaration)", text[:20_000]):
        raise SourceError(f"{path} is OWL/XML, which is not read. Save it as RDF/XML or Turtle.")
    return text


def _uri(node: Any) -> str:
    return node.value.removeprefix(_BASE)


def _types(facts: dict[str, list[Any]]) -> set[str]:
    return {kind.value for kind in facts[_TYPE]}


def _is_concept(facts: dict[str, list[Any]]) -> bool:
    """Some thesauri give their concepts only a type of their own."""
    types = _types(facts)
    is_labelled = any(facts[name] for name in _PREFERRED) and types.isdisjoint({*_NO_CONCEPTS, f"{_OWL}Class"})
    return f"{_SKOS}Concept" in types or is_labelled


def _is_class(node: Any, facts: dict[str, list[Any]]) -> bool:
    is_built_in = node.value.startswith((_OWL, _RDFS, _RDF, _OBO))
    return not is_built_in and not _types(facts).isdisjoint({f"{_OWL}Class", f"{_RDFS}Class", f"{_OWL}DeprecatedClass"})


def _entry(facts: dict[str, list[Any]], graph: Graph) -> VocabularyEntry:
    from pyoxigraph import Literal

    def labels(*predicates: str) -> list[Label]:
        values = (value for predicate in predicates for value in facts[predicate])
        literals = (
            literal
            for value in values
            for literal in ([value] if isinstance(value, Literal) else _values_of(graph.get(value)))
        )
        return [Label(one.value, tag_language(one.language)) for one in literals if isinstance(one, Literal)]

    broader = {_uri(node) for name in (f"{_SKOS}broader", _SUBCLASS) for node in facts[name]}
    is_deprecated = any(value.value.lower() in ("true", "1") for value in facts[f"{_OWL}deprecated"])
    return VocabularyEntry(
        preferred=labels(*_PREFERRED) or labels(_LABEL),
        alternative=labels(*_ALTERNATIVE, _LABEL),
        notes=labels(*_NOTES),
        broader=broader,
        related=set(map(_uri, facts[f"{_SKOS}related"])),
        notation=min((label.text for label in labels(f"{_SKOS}notation")), default=None),
        is_obsolete=is_deprecated
        or not {f"{_OWL}DeprecatedClass", f"{_OBO}ObsoleteClass"}.isdisjoint(broader | _types(facts)),
    )


def _values_of(facts: dict[str, list[Any]] | None) -> list[Any]:
    return [value for name in _VALUES for value in facts.get(name, ())] if facts else []


def _is_rdf(head: FileHead) -> bool:
    return head.suffix in (".xml", ".json", "") and bool(_SIGNATURE.match(head.ascii))


RDF = vocabulary_format(
    read_rdf,
    name="a SKOS or OWL vocabulary",
    suffixes=(".ttl", ".n3", ".nt", ".rdf", ".rdfs", ".owl", ".skos", ".jsonld"),
    signature=_is_rdf,
    needs="pyoxigraph",
    extra="vocabularies",
)
