"""A value to a file, in the format of its extension."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from evlang.base.errors import EvlangError, listing
from evlang.base.keywords import RESERVED
from evlang.display.describe import as_table
from evlang.display.formats import document
from evlang.display.latex import latex
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.fuzzy.tabular import table_of_rules
from evlang.files.paths import File
from evlang.values.labels import WORD
from evlang.values.table import Table
from evlang.values.value import Value, kind_of

_DOCUMENTS = {".json": "json", ".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html"}
_TABLES = (".csv", ".tsv", ".xlsx", ".parquet")


def save_value(
    value: Value, file: File, digits: int, caption: str | None = None, label: str | None = None
) -> None:
    if caption is None and label is None:
        write = _writer(value, file, digits)
    elif file.suffix == ".tex":
        write = _text_writer(latex(_one_table(value, "a captioned float"), digits, caption, label))
    else:
        raise EvlangError("`caption` and `label` are for a .tex file")
    with file.replacing() as temporary:
        write(temporary)


def _writer(value: Value, file: File, digits: int) -> Callable[[Path], object]:
    suffix = file.suffix
    if suffix == ".xlsx":
        from evlang.files.sheets import write_workbook

        return partial(write_workbook, _sheets(value))
    if suffix in _TABLES:
        from evlang.files import writing

        table = _one_table(value, f"a {suffix} file")
        if suffix in (".csv", ".tsv"):
            return lambda path: writing.delimited(table, "," if suffix == ".csv" else "\t", to=path)
        return partial(writing.write_parquet, table)
    if suffix == ".ev":
        text = _script(value, file.path.stem)
    elif suffix in _DOCUMENTS:
        text = "".join(
            document([value], _DOCUMENTS[suffix], digits, False, file.path.stem)
        ).removesuffix("\n")
    else:
        raise EvlangError(
            f"`save` cannot tell the format of `{file.name}`",
            f"end it in {listing([*_TABLES, *_DOCUMENTS, '.ev'], 'or')}",
        )
    return _text_writer(text)


def _text_writer(text: str) -> Callable[[Path], object]:
    return lambda path: path.write_text(text + "\n", "utf-8", newline="\n")


def _one_table(value: Value, holder: str) -> Table:
    if isinstance(value, Rules):
        return table_of_rules(value)
    if (table := as_table(value)) is None:
        raise EvlangError(
            f"{holder} holds one table, and this is several",
            'save each, or a record of them as a workbook: `save({First: a, Second: b}, "x.xlsx")`',
        )
    return table


def _sheets(value: Value) -> dict[str, Table]:
    """A record in which something is a table of its own has a sheet for each field."""
    if isinstance(value, dict) and (
        as_table(value) is None or any(map(_is_records, value.values()))
    ):
        return {name: _one_table(field, "a sheet") for name, field in value.items()}
    return {"Sheet1": _one_table(value, "a sheet")}


def _is_records(value: Value) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _script(value: Value, stem: str) -> str:
    if not isinstance(value, Rules):
        raise EvlangError(
            f"only fuzzy rules can be saved as a script, not {kind_of(value)}",
            "save a table as .csv",
        )
    name = re.sub(r"[-. ]", "_", stem)
    if not WORD.fullmatch(name) or name in RESERVED:
        raise EvlangError(
            f"the rules take their name from the file, and `{name}` cannot be a name",
            "call it `model.ev`, say",
        )
    return value.source(name)
