"""Finds the concepts that people's subjects stand for."""

from esa_indexer.index.columns import ALIASES, KEY
from esa_indexer.sources.vocabularies.examples import SubjectFinder
from esa_search.knowledge.knowledge_base import KnowledgeBase


def subject_finder(knowledge: KnowledgeBase) -> SubjectFinder:
    catalogue = knowledge.catalogue
    aliases = (names.split("\n") for names in catalogue.column(ALIASES))
    return SubjectFinder(catalogue.column(KEY).tolist(), catalogue.titles, aliases)
