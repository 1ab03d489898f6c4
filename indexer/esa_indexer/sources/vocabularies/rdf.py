"""SKOS, SKOS-XL and OWL, in Turtle, TriG, RDF/XML, N-Triples, N-Quads and JSON-LD."""

import io
import logging
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import suffix_of
from esa_indexer.sources.formats import FileHead
from esa_indexer.sources.source import ReadOptions
from esa_indexer.sources.vocabularies.entries import (
    PART_OF,
    Entries,
    Label,
    VocabularyEntry,
    tag_language,
    vocabulary_format,
    whole_text,
)

logger = logging.getLogger(__name__)

_RDF, _RDFS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#"
_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_OWL, _OBO = "http://www.w3.org/2002/07/owl#", "http://www.geneontology.org/formats/oboInOwl#"
_ISO = "http://purl.org/iso25964/skos-thes#"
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
_BROADER, _NARROWER = (
    (f"{_SKOS}{way}", *(f"{_ISO}{way}{kind}" for kind in ("Generic", "Partitive", "Instantial")))
    for way in ("broader", "narrower")
)
_PROPERTY, _TARGET = f"{_OWL}onProperty", f"{_OWL}someValuesFrom"
_RELATIONS = *_BROADER, *_NARROWER, f"{_SKOS}related", _SUBCLASS, _PROPERTY, _TARGET
_CLASSES = {f"{_OWL}Class", f"{_RDFS}Class", f"{_OWL}DeprecatedClass"}
_OBSOLETE = {
    f"{_OWL}DeprecatedClass",
    f"{_OBO}ObsoleteClass",
    "http://purl.org/finnonto/schema/skosext#DeprecatedConcept",
}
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
    *(f"{_ISO}{name}" for name in ("ConceptGroup", "ThesaurusArray")),
    f"{_RDF}Property",
    *_CLASSES,
}
_BASE = "urn:vocabulary:/"
"""Stands in for a missing base, so that keys do not depend on the file's place."""
_XML_START = re.compile(r"\s*<(?:[?!]|[\w:.-]+\s+xmlns)")
_JSON_START = re.compile(r"\s*(?:\[\s*)?\{")
_OTHER_OWL_START = re.compile(r"(?:\s|#.*)*+(?:Prefix|Ontology)(?:\(|:\s)")
_WORDS = re.compile(r"(?<=[#/])[^\W\d](?:[^\W\d]|-)*\Z")
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_ENTITY = re.compile(r"""<!ENTITY\s+(?:%\s+)?\S+\s+(?:"[^"&<]{0,300}"|'[^'&<]{0,300}')\s*>|(<!ENTITY)""")
_SIGNATURE = re.compile(
    r"""(?s)(?:#[^\n]*\s*)*+(?:<\?xml|<!--|<!DOCTYPE rdf|<rdf:RDF|@prefix|@base|PREFIX|[\[{]\s*\{?\s*"@)"""
    r".*w3\.org\\?/(?:2004\\?/02\\?/skos|2002\\?/07\\?/owl)"  # PHP, and so Skosmos, escapes the slashes in JSON.
)

Graph = dict[Any, dict[str, list[Any]]]
"""By subject and predicate, the objects."""


def read_rdf(path: Path, options: ReadOptions) -> Entries:
    import pyoxigraph

    graph: Graph = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value, _ in _quads(whole_text(path, options), path):
        if predicate.value in _READ and not isinstance(value, pyoxigraph.Triple):
            graph[subject][predicate.value].append(value)
    named = {node: facts for node, facts in graph.items() if isinstance(node, pyoxigraph.NamedNode)}
    concepts = [node for node, facts in named.items() if _is_concept(facts)]
    classes = [node for node, facts in named.items() if _is_class(node, facts)]
    if blank := sum(f"{_SKOS}Concept" in _types(graph[node]) for node in graph.keys() - named.keys()):
        logger.warning("%s: concepts that have no URI, and so are left out: %d.", path, blank)
    # A thesaurus may declare a few classes, which are no subjects; an ontology may hold a few concepts.
    chosen = concepts + classes if len(classes) > len(concepts) else concepts
    entries = {_uri(node): _entry(graph[node], graph) for node in chosen}
    for node in chosen:
        entry = entries[_uri(node)]
        if not entry.preferred and not _is_concept(graph[node]) and (name := _WORDS.search(node.value)):
            # Protégé shows such a name as the label, so many authors give no other.
            entry.preferred.append(Label(_WORD_BREAK.sub(" ", name[0])))
        for other in (other for predicate in _NARROWER for other in graph[node][predicate]):
            if narrower := entries.get(_uri(other)):
                narrower.broader.add(_uri(node))
    return entries


def _quads(text: str, path: Path) -> Iterator[Any]:
    from pyoxigraph import RdfFormat, parse

    if _OTHER_OWL_START.match(text):
        raise SourceError(
            f"{path} is in OWL's functional or Manchester syntax, which is not read. Save it as RDF/XML or Turtle."
        )
    if is_xml := bool(_XML_START.match(text)):
        text, format = _checked_xml(text, path), RdfFormat.RDF_XML
    elif _JSON_START.match(text) or suffix_of(path) in (".jsonld", ".json"):
        format = RdfFormat.JSON_LD
    else:
        # Turtle includes N-Triples.
        format = {".trig": RdfFormat.TRIG, ".nq": RdfFormat.N_QUADS}.get(suffix_of(path), RdfFormat.TURTLE)
    try:
        yield from parse(text, format, base_iri=_BASE, lenient=True)
    except SyntaxError as error:
        if "remote context" in error.msg or "LoadDocumentCallback" in error.msg:
            raise SourceError(
                f"{path} has a remote @context, which is never fetched. Put the context in the file, or export Turtle."
            ) from error
        line = error.lineno or (is_xml and _line_of_fault(text))
        place = f", line {line}" if line else ""
        cause = " ".join(re.sub(r"^Parser error [^:]*: ", "", error.msg).split()).rstrip(".")
        raise SourceError(
            f"{path}{place} is not valid {format.name}: {cause:.200}. Mend it, or export it again."
        ) from error


class _LineByLine(io.BytesIO):
    def read(self, size: int | None = -1) -> bytes:
        return self.readline(size)


def _line_of_fault(xml: str) -> int:
    """The RDF/XML parser does not say, so it gets a line at a time until it stops."""
    from pyoxigraph import RdfFormat, parse

    file = _LineByLine(data := xml.encode())
    with suppress(SyntaxError):
        deque(parse(file, RdfFormat.RDF_XML, base_iri=_BASE, lenient=True), 0)
    return data.count(b"\n", 0, file.tell() - 1) + 1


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
    is_labelled = any(facts[name] for name in _PREFERRED) and types.isdisjoint(_NO_CONCEPTS)
    return f"{_SKOS}Concept" in types or is_labelled


def _is_class(node: Any, facts: dict[str, list[Any]]) -> bool:
    is_built_in = node.value.startswith((_OWL, _RDFS, _RDF, _OBO, _SKOS, _XL, _ISO))
    return not is_built_in and not _types(facts).isdisjoint(_CLASSES)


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

    broader = {_uri(node) for name in (*_BROADER, _SUBCLASS) for node in facts[name]}
    related = set(map(_uri, facts[f"{_SKOS}related"]))
    # OWL writes OBO's relationships as restrictions among the superclasses.
    for restriction in filter(None, map(graph.get, facts[_SUBCLASS])):
        is_part = PART_OF in map(_uri, restriction[_PROPERTY])
        (broader if is_part else related).update(map(_uri, restriction[_TARGET]))
    preferred = labels(*_PREFERRED)
    covered = {None, *(label.language for label in preferred)} if preferred else set()
    is_deprecated = any(value.value.lower() in ("true", "1") for value in facts[f"{_OWL}deprecated"])
    return VocabularyEntry(
        preferred=preferred + [label for label in labels(_LABEL) if label.language not in covered],
        alternative=labels(*_ALTERNATIVE, _LABEL),
        notes=labels(*_NOTES),
        broader=broader,
        related=related,
        notation=min((label.text for label in labels(f"{_SKOS}notation")), default=None),
        is_obsolete=is_deprecated or not _OBSOLETE.isdisjoint(broader | _types(facts)),
    )


def _values_of(facts: dict[str, list[Any]] | None) -> list[Any]:
    return [value for name in _VALUES for value in facts.get(name, ())] if facts else []


def _is_rdf(head: FileHead) -> bool:
    return head.suffix in (".xml", ".json", "") and bool(_SIGNATURE.match(head.ascii))


RDF = vocabulary_format(
    read_rdf,
    name="a SKOS or OWL vocabulary",
    suffixes=(
        ".ttl",
        ".n3",
        ".nt",
        ".trig",
        ".nq",
        ".rdf",
        ".rdfs",
        ".owl",
        ".owx",
        ".ofn",
        ".omn",
        ".skos",
        ".jsonld",
    ),
    signature=_is_rdf,
    needs="pyoxigraph",
    extra="vocabularies",
)
