"""Reading CSV, TSV and their relatives."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise

import numpy as np
import polars as pl

from evlang.base.arrays import slices
from evlang.base.errors import EvlangError, plural
from evlang.files.grid import series_of, table_from_grid
from evlang.files.header import SAMPLE, Row, header_of
from evlang.files.options import ReadOptions
from evlang.files.paths import File
from evlang.values.columns import Origin
from evlang.values.table import Table

ENCODINGS = (
    'say what it is: `read(…, encoding = "gbk")` for Chinese Windows, '
    '"cp1252" for Western, or "utf-16"'
)


class _Records:
    """The non-empty records of a text, by the standard library's reader, with their places."""

    def __init__(self, text: str, separator: str, options: ReadOptions, file: str) -> None:
        self.text, self.separator, self.skip, self.file = text, separator, options.skip, file
        self.ends: dict[int, tuple[int, int]] = {}
        """For the first rows: the line after each, and its offset."""

    def __iter__(self) -> Iterator[Row]:
        offset, number = 0, 1

        def lines() -> Iterator[str]:
            nonlocal offset
            in_comments = True
            for count, line in enumerate(re.finditer(r".*\n|.+", self.text), 1):
                offset, text = line.end(), "\n" if count in self.skip else line[0]
                in_comments &= text.startswith("#") or text.isspace()
                yield text.replace('"', "") if in_comments and text.count('"') % 2 else text

        reader = csv.reader(lines(), delimiter=self.separator, skipinitialspace=True)
        try:
            for cells in reader:
                if reader.line_num > number and not self._is_closed(cells, offset):
                    raise csv.Error("a quote is never closed")
                if "".join(cells).strip():
                    if len(self.ends) <= SAMPLE:
                        self.ends[number] = (reader.line_num + 1, offset)
                    yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            raise EvlangError(
                f"row {number} of {self.file} cannot be read: {error}", 'check its `"` marks'
            ) from None

    def _is_closed(self, cells: list[str], offset: int) -> bool:
        return (
            offset < len(self.text)
            or not cells[-1].endswith("\n")
            or self.text.rstrip().endswith('"')
        )


def read_delimited(file: File, encoding: str, separator: str | None, options: ReadOptions) -> Table:
    text = file.text(encoding, ENCODINGS)
    if "\r" in (first_line := text[:10_000].partition("\n")[0]):  # else any CR is inside a cell
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in first_line:
        raise EvlangError(f"row 1 of {file.name} is not {encoding.upper()} text", ENCODINGS)
    if stated := re.match(r'"?sep=(.)"?\n', text):
        separator, options = separator or stated[1], options._replace(skip={1, *options.skip})
    records = _Records(
        text, separator or _separator(text[:200_000], options, file), options, file.name
    )
    sample = list(islice(records, SAMPLE))
    header, start = header_of(sample, file.name, options)
    if options.names is None and _lacks_row_names(records, header, start, sample):
        header = ["", *header]
    line, offset = records.ends[sample[start - 1][0]] if start else (1, 0)
    body = (
        _regular_body(text[offset:], records.separator, len(header))
        if len(sample) == SAMPLE and (start or sample[0][0] == 1)
        else None
    )
    if body is None:
        rows = _checked(islice(records, start, None), list(header), file.name)
        numbers = np.array([n for n, _ in rows], np.intp)
        body = series_of([c for _, c in rows], len(header))
    else:
        numbers = line + np.arange(len(body[0]))
    options = options._replace(semicolons=records.separator == ";")
    return table_from_grid(header, body, Origin(file.name, numbers), options)


def _lacks_row_names(
    records: _Records, header: Sequence[str], start: int, sample: list[Row]
) -> bool:
    """Whether this is R's layout, in which each row starts with its own name, under no header."""
    if not sample[start:] or any(len(cells) != len(header) + 1 for _, cells in sample[start:]):
        return False
    rows = [cells for _, cells in islice(records, start, None)]
    trailing = not any(cells[-1].strip() for cells in rows)
    quoted_names = records.text.startswith(
        '"', records.ends[sample[start - 1][0]][1] if start else 0
    )
    decimal_commas = records.separator == "," and all(
        any(re.fullmatch(r"-?\d+,\d+", f"{a},{b}") for a, b in pairwise(cells)) for cells in rows
    )
    return (
        not trailing
        and not (decimal_commas and not quoted_names)
        and len({cells[0] for cells in rows}) == len(rows)
    )


def _separator(start: str, options: ReadOptions, file: File) -> str:
    """The one that splits most rows alike. The comma comes last, since it may be a decimal mark."""
    name, *cells = start[:2000].split("\n")[:-1] or [""]
    if (
        not re.search("[\t;,|]", name)
        and all(re.fullmatch(r"(-?\d+(,\d+)?)?", c) for c in cells)
        and cells
    ):
        return "\t"  # one column of numbers, perhaps with decimal commas
    expected = "\t" if file.suffix == ".tsv" else ","

    def regularity(separator: str) -> int:
        sample: list[Row] = []
        with suppress(EvlangError):
            sample += islice(_Records(start, separator, options, file.name), SAMPLE)
        counts = Counter(len(cells) for _, cells in sample if len(cells) > 1)
        usual = max(counts, key=counts.__getitem__, default=0)
        alike = sum(times for count, times in counts.items() if abs(count - usual) <= 1)
        return alike if separator == expected or alike > 1 or len(sample) <= 2 else 0

    scores = {separator: regularity(separator) for separator in "\t;,|"}
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    widths = {len(line.split()) for line in [name, *cells] if line.strip()}
    aligned = file.suffix not in (".csv", ".tsv") and len(widths) == 1 and widths != {1}
    return " " if aligned else expected


def _regular_body(text: str, separator: str, width: int) -> list[pl.Series] | None:
    """The columns by polars, which is ten times faster, if each line is one full record.

    Polars pads short rows without a word, so the separators are counted.
    """
    raw = text.encode().rstrip(b"\n")
    has_quotes = b'"' in raw
    odd = (has_quotes and f'{separator} "'.encode() in raw) or (b"#" in raw and b"\n#" in raw)
    if odd or separator == " " or not separator.isascii():
        return None
    try:
        schema = {str(place): pl.String for place in range(width)}
        # The empty line keeps polars from taking a text that starts with `x^` for compressed.
        columns = pl.read_csv(
            b"\n" + raw, has_header=False, separator=separator, schema=schema, skip_lines=1
        ).get_columns()
    except pl.exceptions.PolarsError:
        return None
    codes, rows = np.frombuffer(raw, np.uint8), len(columns[0])

    def count(character: str) -> int:
        return sum(
            int(np.count_nonzero(codes[s] == ord(character))) for s in slices(len(raw), 1, 2**18)
        )

    inside = sum(
        int(c.str.count_matches(separator, literal=True).sum()) for c in columns if has_quotes
    )
    regular = count("\n") + 1 == rows and count(separator) - inside == rows * (width - 1)
    return columns if regular else None


def _checked(rows: Iterator[Row], header: list[str], file: str) -> list[Row]:
    width = len(header)
    named = max(place for place, name in enumerate(header, 1) if name.strip())
    kept: list[Row] = []
    for number, cells in rows:
        if len(cells) != width:
            if (
                re.match(r"#(\s|#|$)" if len(cells) > 1 else r"#(?!\d)", cells[0])
                and len(cells) < named
            ):
                continue
            if len(cells) < named or "".join(cells[width:]).strip():
                few = len(cells) < named
                raise EvlangError(
                    f"row {number} of {file} has too {'few' if few else 'many'} fields: "
                    f"{plural(len(cells), 'field')}, where the header has {named}",
                    (
                        "keep the separator of an empty cell"
                        if few
                        else "quote a cell that holds the separator"
                    )
                    + f", or leave the row out with `read(…, skip = [{number}])`",
                )
            cells = [*cells, *[""] * width][:width]
        kept.append((number, cells))
    return kept
