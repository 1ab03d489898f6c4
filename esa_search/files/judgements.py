"""Pairs of texts with the scores that people gave them."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.cells import as_number, shorten
from esa_indexer.io.compression import STANDARD_INPUT, plain_name
from esa_indexer.io.file_options import FileOptions
from esa_indexer.io.header import ColumnError
from esa_indexer.io.limits import TooLargeError
from esa_indexer.io.pair_layout import PairColumns, find_pair_layout
from esa_indexer.io.pairs import pair_blocks
from esa_indexer.io.table import has_table_suffix, open_table
from esa_search.files.score_matrix import matrix_pairs, read_matrix
from esa_search.files.texts import read_lines


@dataclass(frozen=True)
class Judgements:
    name: str
    """The file's name without its suffix."""
    pairs: list[tuple[str, str]]
    scores: list[float]


def read_judgements(
    paths: Iterable[str | os.PathLike[str]] | str | os.PathLike[str],
    *,
    text_column: Sequence[str] | None = None,
    score_column: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> list[Judgements]:
    """A set for each file of scored pairs, and for each matrix of scores with the file of its texts."""
    options = FileOptions(delimiter=delimiter, header=header, encoding=encoding, sheet=sheet)
    expected = PairColumns(texts=text_column, score=score_column)
    files = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    matrices = {position: matrix for position, path in enumerate(files) if (matrix := read_matrix(path, options))}
    found: dict[int, Judgements] = {}
    for position, matrix in matrices.items():
        for _, other in sorted((abs(other - position), other) for other in range(len(files))):
            if other in matrices or other in found or _has_scores(files[other], options, expected):
                continue
            texts = [" ".join(line.split()) for chunk in read_lines(files[other], encoding) for line in chunk]
            if len(texts) != len(matrix):
                raise SourceError(
                    f"{files[position]} scores {len(matrix)} texts, but {files[other]} has {len(texts)} "
                    "lines. Give the file of texts that belongs to the matrix."
                )
            found[other] = Judgements(_name(files[other]), *matrix_pairs(texts, matrix, files[position]))
            break
        else:
            raise SourceError(
                f"{files[position]} is a matrix of scores. Name the file of its {len(matrix)} texts with it."
            )
    return [
        found.get(position) or _read_alone(path, options, expected)
        for position, path in enumerate(files)
        if position not in matrices
    ]


def _read_alone(path: Path, options: FileOptions, expected: PairColumns) -> Judgements:
    try:
        return _read_table(path, options, expected)
    except (ColumnError, TooLargeError):
        raise
    except SourceError as error:
        if path.is_file() and _is_prose(path, options.encoding):
            raise SourceError(
                f"{path} has no column of scores. Give rows of two texts and a number, "
                "or name the matrix of scores that belongs to these texts with it."
            ) from error
        raise


def _is_prose(path: Path, encoding: str | None) -> bool:
    """Whether a file that is not named as a table has lines of which none ends in a digit."""
    if has_table_suffix(path):
        return False
    return not any(line[-1].isdigit() for line in next(read_lines(path, encoding)))


def _has_scores(path: Path, options: FileOptions, expected: PairColumns) -> bool:
    try:
        return path != STANDARD_INPUT and bool(_read_table(path, options, expected))
    except SourceError:
        return False


def _read_table(path: Path, options: FileOptions, expected: PairColumns) -> Judgements:
    judgements = Judgements(_name(path), [], [])
    with open_table(path, options, expected) as table:
        layout = find_pair_layout(table, expected, options.header)
        if not layout.scores:
            raise SourceError(f"{table.label} has no column of scores. Give rows of two texts and a number.")
        if len(layout.scores) > 1:
            raise SourceError(
                f"{table.label} has {len(layout.scores)} columns of numbers. Choose with `score_column`; "
                "a decimal comma between commas needs quotes."
            )
        column = layout.scores[0]
        for block in pair_blocks(table, layout):
            for row in block.rows():
                pair, cell = (row.cells[layout.first], row.cells[layout.second]), row.cell(column)
                score = as_number(cell)
                if score is None:
                    raise SourceError(
                        f"{table.place} {row.number} has the score {shorten(cell)}, which is no number. "
                        "Mend or remove the row."
                    )
                if not all(pair):
                    raise SourceError(
                        f"{table.place} {row.number} has a score but lacks a text. Mend or remove the row."
                    )
                judgements.pairs.append(pair)
                judgements.scores.append(score)
    return judgements


def _name(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else plain_name(path).stem
