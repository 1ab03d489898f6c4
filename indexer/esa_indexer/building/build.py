"""The build, from the user's arguments to the report."""

import os
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from esa_indexer.analysis import make_analyzer
from esa_indexer.analysis.languages import language_code
from esa_indexer.analysis.stem_check import record_stems
from esa_indexer.base.errors import SourceError
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.threads import worker_count
from esa_indexer.building.counting import check_counted, count_sources, job_name
from esa_indexer.building.disk_space import check_build_space, check_download_space
from esa_indexer.building.language import choose_language
from esa_indexer.building.link_table import LinkTable, save_link_table
from esa_indexer.building.report import BuildReport, make_report
from esa_indexer.building.segments import SegmentBuilder
from esa_indexer.building.selection import Selection, choose_concepts, concepts_by_source
from esa_indexer.building.shard import Analysis
from esa_indexer.building.vocabulary import MergedVocabulary
from esa_indexer.index.notes import Notes
from esa_indexer.index.reader import FORMS
from esa_indexer.index.schema import make_schema
from esa_indexer.index.writer import IndexWriter
from esa_indexer.io.file_options import FileOptions
from esa_indexer.sources.detect import open_sources
from esa_indexer.sources.named import default_index, resolve_names, users_files
from esa_indexer.sources.places import record_places
from esa_indexer.sources.source import ReadOptions, vocabulary_names, wiki_names
from esa_indexer.sources.vocabularies.examples import read_examples, with_examples
from esa_indexer.sources.vocabularies.label_table import list_notes

PathLike = str | os.PathLike[str]


def build(
    sources: Any,
    index: PathLike | None = None,
    *,
    language: str | None = None,
    select: str | None = None,
    min_words: int | None = None,
    min_links: int | None = None,
    min_df: int | None = None,
    max_concepts: int | None = None,
    title_column: str | None = None,
    text_column: str | Sequence[str] | None = None,
    id_column: str | Literal[False] | None = None,
    alias_column: str | None = None,
    keep: str | Sequence[str] | None = None,
    group_by: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    vocabulary: bool = False,
    examples: Any = None,
    allow_partial: bool = False,
    pages: PathLike | Sequence[PathLike] = (),
    all_languages: bool = False,
    mirror: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> BuildReport:
    """Index `sources` in the folder `index`. docs/building.md describes the options.

    `sources` is a path, a wiki's name, "starter", "wordnet", an iterable of (title, text) pairs or dicts, a DataFrame,
    or a list of these. `index` may be left out for a wiki's name. A failed build leaves an index as it was.
    """
    started = time.perf_counter()
    selection = Selection(select, min_words, min_links, min_df, max_concepts)
    jobs = worker_count(jobs)
    language = language and language_code(language)
    warc_files = [Path(page) for page in ([pages] if isinstance(pages, str | os.PathLike) else pages)]
    options = ReadOptions(
        title_column,
        text_column,
        group_by,
        allow_partial,
        warc_files,
        all_languages,
        delimiter=delimiter,
        header=header,
        encoding=encoding,
        sheet=sheet,
        id_column=id_column,
        alias_column=alias_column,
        keep=keep,
        language=language,
        vocabulary=vocabulary,
    )
    folder = default_index(sources) if index is None else Path(index).expanduser()

    with IndexWriter(folder, overwrite, jobs) as writer:
        check_download = partial(check_download_space, work_folder=writer.workspace.scratch, warn=progress)
        opened = open_sources(resolve_names(sources, mirror, progress, check_download), options)
        choice, opened = choose_language(language, opened)
        language = choice.code
        opened = selection.with_wikis_marked(opened, language)
        origins, advice = users_files(opened), list_notes(opened, options)
        if examples is not None:
            examples = read_examples(examples, FileOptions(encoding=encoding))
            opened, unknown = with_examples(opened, examples, language)
            origins = [*origins, *filter(None, [examples.path])]
            advice += unknown
        rules = [selection.rules_for(source) for source in opened]
        shard_folder = writer.workspace.shard_folder(
            job_name(opened, rules, language, options) if examples is None else None
        )
        analyzer = make_analyzer(language)
        analysis = Analysis.of(language, analyzer)
        check_build_space(opened, rules, analysis, shard_folder, warn=progress)
        shards, resumed = count_sources(opened, rules, analysis, shard_folder, jobs, scheduler, progress)
        check_counted(opened, shards)

        with progress_bar("Indexing", 2 * len(shards), " steps", progress) as advance:
            chosen = choose_concepts(shards, selection)
            min_df = selection.min_df_for(opened)
            terms = MergedVocabulary(shards, chosen, min_df, writer.workspace.scratch, jobs, advance)
            # Where every term is kept, titles alone make an index.
            if not (terms.text_term_count if min_df > 1 else terms.terms):
                remedy = (
                    f'stands in {min_df} concepts. Use `min_df=1`, or `select="all"`' if min_df > 1 else "is indexable"
                )
                raise SourceError(f"No word of {', '.join(map(str, opened))} {remedy}.")
            SegmentBuilder(shards, chosen, terms, jobs).write(writer, advance)
            writer.attach(FORMS, terms.surface_forms())
            save_link_table(writer, LinkTable.of(shards, chosen))

        kept, stems = concepts_by_source(shards, chosen), record_stems(language, chosen.stats.sample)
        notes = Notes(
            language=language,
            sources=kept,
            wikis=wiki_names(opened),
            vocabularies=vocabulary_names(opened),
            places=record_places(opened, folder),
            stems=stems,
            columns=options.chosen_columns(),
        )
        size = writer.commit(make_schema(analyzer), notes, origins)

    report = make_report(folder, choice, shards, chosen, terms, size, time.perf_counter() - started, resumed)
    return replace(report, advice=report.advice + advice)
