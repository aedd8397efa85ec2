"""Finding the header below a file's titles and comments."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from evlang.base.errors import EvlangError
from evlang.files.cells import MISSING
from evlang.files.options import ReadOptions
from evlang.values.notation import ends_of

Row = tuple[int, Sequence[str]]
"""A row's number in its file, and its cells."""
SAMPLE = 100
"""How many rows to look at."""


_OWN_COLUMNS = frozenset(
    {"source", "actual", "case", "rule", "name", "row", "feature", "item", "set"}
)
"""evlang itself writes tables that start with these, and go on with numbers for names."""


def _is_numeric(cell: str) -> bool:
    return ends_of(cell.strip().replace(",", ".")) is not None


def _position(rows: Sequence[Row], file: str) -> int:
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
    return position


def _holds_measurements(cells: list[str], below: list[list[str]]) -> bool:
    numbers = [cell for cell in cells if _is_numeric(cell)]
    like_data = list(map(_is_numeric, cells)) == list(map(_is_numeric, (below or [[]])[0]))
    if not all(re.fullmatch("-?[0-9]+", number) for number in numbers):
        return like_data or 2 * len(numbers) > len(cells)
    if (
        not numbers
        or cells[0] in _OWN_COLUMNS
        or cells[1:] == [row[0] for row in below][: len(cells)]
    ):
        return False
    values = list(map(int, numbers))
    if all(1800 <= value <= 2200 for value in values) or (
        len(values) > 1 and values == sorted(set(values))
    ):
        return False
    # A word above numbers is a name, and then so are the numbers beside it.
    return not any(
        not _is_numeric(cell) and cell not in MISSING and all(map(_is_numeric, column))
        for cell, *column in zip(cells, *(row for row in below if len(row) == len(cells)))
        if column
    )


def may_pass_for_data(names: list[str]) -> bool:
    """Whether `read` might not take these names for a header, whatever stands below them."""
    return bool(names) and _holds_measurements(names, [names])


def header_of(rows: Sequence[Row], file: str, options: ReadOptions) -> tuple[Sequence[str], int]:
    """The names of the columns, and the position among the rows at which the data starts."""
    position = _position(rows, file)
    number, cells = rows[position]
    if options.names is not None and not options.header:
        return _named(cells, file, options), position
    if options.header is False:
        return [f"column_{place}" for place in range(1, len(cells) + 1)], position
    filled = [[cell.strip() for cell in row if cell.strip()] for _, row in rows[position:]]
    if not options.header and _holds_measurements(filled[0], filled[1:]):
        raise EvlangError(
            f"row {number} of {file} should be the header, but it holds numbers",
            "if the file has no header, write `read(…, names = {a, b, …})`; "
            "if that row is the header, add `header = true`",
        )
    if len(rows) > position + 2 and _goes_on(cells, rows[position + 1][1], rows[position + 2][1]):
        position += 1
    if (
        position
        and rows[position - 1][0] + 1 == rows[position][0]
        and _is_upper(rows[position - 1][1], rows[position][1])
    ):
        return _named(
            _joined(rows[position - 1][1], rows[position][1]), file, options
        ), position + 1
    return _named(rows[position][1], file, options), position + 1


def _named(cells: Sequence[str], file: str, options: ReadOptions) -> Sequence[str]:
    spare = len(cells) - len(options.names or cells)
    if spare > 0 and not "".join(cells[-spare:]).strip():
        return [*(options.names or ()), *[""] * spare]
    return options.renamed(cells, file)


def _is_upper(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether a row names groups of the columns that the next row names.

    A merged cell has its text in its first column only, so a group is a text and the gap after it.
    """
    upper, lower = ([cell.strip() for cell in row] for row in (upper, lower))
    upper += [""] * (len(lower) - len(upper))
    groups = any(
        a and not b and c and d for (a, b), (c, d) in zip(pairwise(upper), pairwise(lower))
    )
    alone = any(above and not own for above, own in zip(upper, lower))
    texts = [cell for cell in upper if cell]
    remark = any(cell.endswith(":") or cell.startswith("#") for cell in texts)
    return (
        groups
        and not remark
        and (alone or len(texts) > 1 or len(set(filter(None, lower))) < sum(map(bool, lower)))
    )


def _goes_on(upper: Sequence[str], lower: Sequence[str], data: Sequence[str]) -> bool:
    """Whether the row below the header is its second half: words above numbers, or else any names
    that leave empty just the columns that are in no group."""
    if not _is_upper(upper, lower):
        return False
    upper, lower, data = ([cell.strip() for cell in row] for row in (upper, lower, data))
    alone = [
        not own for above, beside, own in zip(upper, [*upper[1:], "end"], lower) if above and beside
    ]
    if alone and all(alone) and all(cell.isdecimal() or not _is_numeric(cell) for cell in lower):
        return all(cell for own, above, cell in zip(lower, upper, data) if above and not own)
    return not any(map(_is_numeric, lower)) and any(
        _is_numeric(cell) and word not in MISSING and not above
        for above, word, cell in zip(upper, lower, data)
    )


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """The lower row's names, joined to the upper only where they would repeat."""
    names, group, times = [], "", Counter(cell.strip() for cell in lower)
    for above, own in zip_longest(upper, lower, fillvalue=""):
        above, own = above.strip(), own.strip()
        group = above or group
        names.append(f"{group} {own}".strip() if own and times[own] > 1 else own or above)
    return names
