"""A square matrix that scores every pair of some texts, as Lee50 is published."""

from itertools import combinations
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.cells import as_number
from esa_indexer.io.file_options import FileOptions
from esa_indexer.io.header import ExpectedColumns
from esa_indexer.io.table import open_table

Matrix = list[list[float | None]]


class _Numbers(ExpectedColumns):
    least = 3


def read_matrix(path: Path, options: FileOptions) -> Matrix | None:
    """None unless the file holds numbers alone, in three columns or more. An empty cell is None."""
    if not path.is_file():
        return None  # A stream can be read only once.
    try:
        with open_table(path, options, _Numbers()) as table:
            cells = [cell for row in table.head for cell in row.cells if cell]
            if len(table.head) < 3 or any(as_number(cell) is None for cell in cells):
                return None
            width = max(len(row.cells) for row in table.head)
            rows = [row for block in table.blocks(1, width) for row in block.rows()]
    except SourceError:
        return None  # Reading it as pairs or texts names the fault.
    for number, row in rows:
        if len(row) < len(rows) or any(row[len(rows) :]):
            raise SourceError(
                f"{path} holds numbers alone but is no square matrix: it has {len(rows)} rows, "
                f"and line {number} has {len(row)} cells. Download or save it again."
            )
    return [list(map(as_number, row)) for _, row in rows]


def matrix_pairs(texts: list[str], matrix: Matrix, path: Path) -> tuple[list[tuple[str, str]], list[float]]:
    """Each pair once, with its score from above the diagonal, or from below if nothing stands above."""
    places = list(combinations(range(len(texts)), 2))
    above = [matrix[row][column] for row, column in places]
    below = [matrix[column][row] for row, column in places]
    if any(above) and any(below) and above != below:
        raise SourceError(f"{path} gives a pair different scores above and below the diagonal. Keep one half.")
    scores = [score for score in (above if any(above) else below) if score is not None]
    if len(scores) < len(places):
        raise SourceError(f"{path} lacks {len(places) - len(scores)} of its scores. Fill every cell of one half.")
    return [(texts[row], texts[column]) for row, column in places], scores
