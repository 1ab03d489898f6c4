"""Thesauri, taxonomies and ontologies, with a concept for each entry. Nothing that they refer to is ever fetched."""

from esa_indexer.sources.vocabularies.obo import OBO
from esa_indexer.sources.vocabularies.rdf import RDF
from esa_indexer.sources.vocabularies.subject_list import SUBJECT_LIST

__all__ = ["OBO", "RDF", "SUBJECT_LIST"]
