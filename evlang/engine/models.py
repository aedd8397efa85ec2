"""What the models of `infer` share: finding their inputs, and shaping their answers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evlang.base import working
from evlang.base.arrays import Array, first_seen, leaders
from evlang.base.errors import EvlangError, listing, nearest
from evlang.base.notes import report_unanswered
from evlang.engine.evidence.frame import Frame
from evlang.values.cases import Cases
from evlang.values.columns import Column, Labels, Numbers
from evlang.values.failures import Failures
from evlang.values.joins import free_name, rows_matching, with_results
from evlang.values.keys import Compound
from evlang.values.labels import Label, folded, label_source, label_text, match, quoted
from evlang.values.notation import NUMBER_STARTS, printed
from evlang.values.table import Structure, Subject, Table
from evlang.values.value import Value


class Model(Structure):
    kind = "a model"


@dataclass(frozen=True)
class Answers(Subject):
    """What `infer` gives: the columns of the answer, of its supports, and of a cautious answer."""

    answer: str
    supports: tuple[str, ...]
    worst: str | None = None
    bounds: tuple[str, ...] = ()
    """The columns of a lower bound, an upper bound and their midpoint, if it has them."""

    def in_columns(self, names: Mapping[str, str]) -> Subject | None:
        if self.answer not in names:
            return None
        supports = tuple(names[name] for name in self.supports if name in names)
        bounds = tuple(names[name] for name in self.bounds if name in names)
        return Answers(
            names[self.answer],
            supports,
            names.get(self.worst or ""),
            bounds if len(bounds) == 3 else (),
        )


def input_columns(data: Table, names: Iterable[str], noun: str, also: str = "") -> list[str]:
    """The data's column for each name that a model reads. `also` is one more cure."""
    found = {name: match(name, data.columns) for name in names}
    if absent := [name for name, column in found.items() if column is None]:
        spare = [other for other in data.columns if other not in found.values()]
        name, guess = next(((n, g) for n in absent if (g := nearest(n, spare))), (absent[0], None))
        cure = f"`rename(data, {{{label_source(guess or 'OLD')}: {quoted(name)}}})`"
        lead = f"did you mean `{guess}`? Write" if guess else f"it has {listing(data.columns)}; try"
        raise EvlangError(
            f"the data has no column for the {noun}{'s' * (len(absent) > 1)} "
            f"{listing(absent, most=100)}",
            f"{lead} {cure}{also}",
        )
    return [column for column in found.values() if column]


class Remarks:
    """The `note` column. Each text is made once, however many rows share it."""

    def __init__(self, count: int) -> None:
        self.codes = np.zeros(count, np.int32)
        self.texts = [""]

    def add(self, where: Array, text: str) -> None:
        self.add_each(where, np.zeros(np.count_nonzero(where), np.intp), [text])

    def add_each(self, where: Array, codes: Array, texts: Sequence[str]) -> None:
        """Add `texts[code]` to the rows `where`, which have one code each."""
        if not len(codes):
            return
        rows = np.flatnonzero(where)
        if len(self.texts) == 1:
            self.codes[rows] = codes
            self.codes += where
            self.texts += texts
            return
        before = self.codes[rows].astype(np.intp)
        both, firsts = first_seen(before * len(texts) + codes)
        self.codes[rows] = len(self.texts) + both
        for old, new in zip(before[firsts].tolist(), codes[firsts].tolist()):
            self.texts.append(f"{self.texts[old]}; {texts[new]}" if old else texts[new])

    def add_cells(self, where: Array, column: Column, text: Callable[[Value], str]) -> None:
        """Add a text about its own cell to each of the rows `where`."""
        if not where.any():
            return
        cells = column.take(np.flatnonzero(where))
        codes, firsts = cells.distinct
        self.add_each(where, codes, list(map(text, cells.take(firsts))))

    def add_outside(self, where: Array, column: Column, name: str, domain: str) -> None:
        self.add_cells(where, column, lambda cell: f"{name} {label_text(cell)} is outside {domain}")

    def column(self) -> Labels:
        return Labels(self.codes, self.texts)

    def failures(self, where: Array) -> Failures | None:
        """The rows `where` as cases with no answer, for the reason that their notes give."""
        return Failures.of(where, lambda row: EvlangError(self.texts[self.codes[row]]))


def decide(frame: Frame, supports: Array, failed: Array, remarks: Remarks) -> Column:
    """The class with the most support; `*` on a tie."""
    chosen = leaders(supports) & ~failed
    tied = chosen.sum(axis=0) > 1
    if tied.any():
        remarks.add_cells(tied, frame.choices(chosen), lambda tie: f"a tie in {tie}")
    return frame.choices(chosen, ties=False)


def support_columns(frame: Frame, supports: Array, hidden: Array) -> dict[str, Column]:
    supports[:, np.flatnonzero(hidden)] = np.nan
    return {name: Numbers(row, computed=True) for name, row in zip(frame.names, supports)}


def answers(
    data: Table,
    read: Sequence[str],
    results: Mapping[str, Column],
    supports: Mapping[str, Column],
    remarks: Remarks,
    worst: str | None = None,
    more: Mapping[str, Column] | None = None,
    bounds: tuple[str, ...] = (),
) -> Table:
    """The columns that the model did not read, then the answer, the supports, `more` and the
    note."""
    more = {free_name(name, results): column for name, column in (more or {}).items()}
    answer = next(iter(results.values()))
    if (unanswered := answer.missing()).any():
        first = int(np.argmax(unanswered))
        example = f"{data.row_name(first)}: {remarks.texts[remarks.codes[first]]}"
        report_unanswered(int(unanswered.sum()), len(answer), "row", example)
    note = free_name("note", results)
    named = {free_name(name, [*results, *more, note]): column for name, column in supports.items()}
    given = data.with_columns(
        {n: c for n, c in data.columns.items() if n not in read or n == data.key}
    )
    subject = Answers(next(iter(results)), tuple(named), worst, bounds)
    return with_results(given, {**results, **named, **more, note: remarks.column()}, subject)


def cases_of_rows(data: Table, names: Sequence[Label] | None = None) -> Cases:
    """A case for each row, under its key or under its values in these columns."""
    if not len(data):
        raise EvlangError("the data has no rows")
    parts = {
        name: data.labels(name, "key", len(names or ()) == 1)
        for name in map(data.name, names or ())
    }
    if len(parts) < 2:
        return Cases(len(data), next(iter(parts.values()), data.keys))
    rows_matching(
        data, {name: part.take(np.arange(0)) for name, part in parts.items()}, 0
    )  # refuses repeats
    return Cases(len(data), Compound(parts))


def shown_row(work: working.Working, data: Table) -> int:
    """The position of the row whose working `explain` shows."""
    return work.pick(data.keys, "row", "explain x[KEY]")


def codes_in(column: Column, labels: Sequence[str]) -> Array:
    """For each cell, its position among the labels: −1 if it is missing, −2 if it is another."""
    codes, firsts = column.distinct
    positions = {label: position for position, label in enumerate(labels)}
    found = [-1 if c is None else positions.get(label_text(c), -2) for c in column.take(firsts)]
    return np.asarray(np.array(found, np.intp)[codes])


def classes_of(table: Table, method: str) -> tuple[Frame, Array]:
    """The decision's values as a frame, and each row's position in it."""
    column = table.labels(table.decision_for(f"`{method}`"), "decision")
    codes, firsts = column.distinct
    return Frame(column.take(firsts)), codes


def is_remark(name: str, column: Column) -> bool:
    """Whether a model's column is text, such as units. One in which anything starts like a number
    is a grade, perhaps with mistakes in it."""
    if folded(name) in ("unit", "units", "单位"):
        return True
    words = [cell for cell in column if cell is not None]
    return bool(words) and all(
        isinstance(cell, str) and cell[:1] not in NUMBER_STARTS and not printed(cell)
        for cell in words
    )


def grade_label(header: str) -> Label:
    return float(header) if re.fullmatch("0|[1-9][0-9]{0,8}", header) else header


def between_values(values: Array, readings: Array) -> tuple[Array, Array]:
    """For ascending values, the one at or below each reading, and the share that goes to the next.

    A reading past either end counts as that end.
    """
    if len(values) == 1:
        return np.zeros(len(readings), np.intp), np.zeros(len(readings))
    lower = np.searchsorted(values[1:-1], readings, "right")
    return lower, np.clip((readings - values[lower]) / np.diff(values)[lower], 0, 1)
