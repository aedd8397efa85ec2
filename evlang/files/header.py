"""Finding the header below a file's titles and comments."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from evlang.base.errors import EvlangError
from evlang.files.cells import ends_of

Row = tuple[int, Sequence[str]]
"""A row's number in its file, and its cells."""
SAMPLE = 100
"""How many rows to look at."""


def _is_numeric(cell: str) -> bool:
    return ends_of(cell.strip().replace(",", ".")) is not None


def header_position(rows: Sequence[Row], file: str) -> int:
    """The first of these non-empty rows that is not a title or a comment."""
    if not rows:
        raise EvlangError(f"{file} is empty", "a table needs a header and rows")
    filled = [[cell.strip() for cell in cells if cell.strip()] for _, cells in rows]
    numeric = [any(map(_is_numeric, cells)) for cells in filled]
    comment = [cells[0].startswith("#") for cells in filled]
    sizes = sorted(len(cells) for cells, remark in zip(filled, comment) if not remark) or [0]
    full = sizes[-1] if len(sizes) < 20 else sizes[len(sizes) * 9 // 10]
    starts = [next(i for i, cell in enumerate(cells) if cell.strip()) for _, cells in rows]

    def is_above_the_header(i: int) -> bool:
        size, after = len(filled[i]), len(filled[i + 1]) if i + 1 < len(rows) else 0
        names_follow = after > 0 and not numeric[i + 1]
        if comment[i]:  # but `#` alone is a common name for a column
            return size < full or (filled[i][0] != "#" and names_follow and any(numeric[i + 2 :]))
        if names_follow and any(cell.endswith(":") for cell in filled[i]):
            return True
        if size >= full or (size == full - 1 and starts[i] > min(starts)):
            return False  # row names often have no header
        if size == 1 or (names_follow and after > size):
            return True
        # A short row is a header with unnamed columns, unless it reads like `Date:, 2026-03-01`.
        return 2 * size <= full and (after < full or numeric[i] or filled[i][0].endswith(":"))

    position = next((i for i in range(len(rows)) if not is_above_the_header(i)), None)
    if position is None:
        raise EvlangError(f"{file} has no header", "a table needs a row of column names")
    if _holds_measurements(filled[position], [*filled, []][position + 1]):
        raise EvlangError(
            f"row {rows[position][0]} of {file} should be the header, but it holds numbers",
            "add a row of column names above it",
        )
    return position


def _holds_measurements(cells: list[str], next_row: list[str]) -> bool:
    """Whole numbers can name columns: years, or classes."""
    numbers = [cell for cell in cells if _is_numeric(cell)]
    if not all(number.isdecimal() for number in numbers):
        like_data = list(map(_is_numeric, cells)) == list(map(_is_numeric, next_row))
        return like_data or 2 * len(numbers) > len(cells)
    return numbers == cells and any(float(a) >= float(b) for a, b in pairwise(numbers))
