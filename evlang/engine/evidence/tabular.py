"""Sources from a table: a row for each source and a column for each set, or `set` and `mass`."""

from __future__ import annotations

import re

import numpy as np

from evlang.base.arrays import Array, order_by_code, runs
from evlang.base.errors import EvlangError, suggest
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.building import DUST, checked, vacuous_where
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.layout import Layout
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import Masses, build, from_matrix
from evlang.values.cases import Cases
from evlang.values.columns import Column, Intervals, Labels, counting, joint_codes
from evlang.values.failures import Failures, collecting, first_failures
from evlang.values.keys import Compound
from evlang.values.labels import LabelSet, label_text, match
from evlang.values.table import Table

_MEMBER = re.compile(r'\s*("(?:[^"\\]|\\.)*"|[^,，]+)')


def spelt_set(frame: Frame, header: str) -> int | None:
    """The set that a header spells, if it does: `a`, `{a, b}`, `a,b`, `m(a,b)`, `*`, `Θ`."""
    if name := match(header, frame.bits):
        return frame.bits[name]
    header = header.strip()
    if header in ("*", "Θ", "Ω", "θ", frame.name):
        return frame.whole
    if header in ("{}", "∅"):
        return 0
    if inner := re.fullmatch(r"[mM]\((.+)\)", header):
        return spelt_set(frame, inner[1])
    words = _MEMBER.findall(header[1:-1] if re.fullmatch(r"\{.*\}", header) else header)
    words = [re.sub(r"\\(.)", r"\1", w[1:-1]) if w.startswith('"') else w.strip() for w in words]
    names = [match(word, frame.bits) for word in words]
    return frame.mask(names) if names and all(names) else None


def sources_from_table(
    frame: Frame,
    table: Table,
    case: object = None,
    normalized: bool = False,
    incomplete: bool = False,
) -> Sources:
    if not len(table):
        raise EvlangError("there are no sources: the table has no rows")
    if normalized and incomplete:
        raise EvlangError("sources are either `normalized` or `incomplete`, not both")
    by_row = case == "row" and not match("row", table.columns)
    wanted = case if isinstance(case, LabelSet | list) else [case]
    case_names = [] if case is None or by_row else list(map(table.name, wanted))
    others = [name for name in table.columns if name not in case_names]
    masks = {name: mask for name in others if (mask := spelt_set(frame, name)) is not None}
    long = "set" in others and "mass" in others
    others = [name for name in others if name not in (("set", "mass") if long else masks)]
    texts = [name for name in others if _is_text(table.columns[name])]
    unanswered = _unanswered(table, [] if long or not case_names else list(masks))
    source = (
        match("source", others)
        or match("source_", others)
        or next((n for n in texts if n != "note" or not unanswered.any()), None)
    )
    weight = match("weight", others) or match("weight_", others)
    for name in others:
        if name not in (source, weight, *texts) and not table.columns[name].missing().all():
            hint = suggest(name, frame.names) or ""
            raise EvlangError(
                f"column `{name}` holds numbers, but its header is not a set of {frame.title}",
                hint
                if hint.startswith("did")
                else f"if it groups the rows, write `case {name}`; else `drop` it",
            )
    if long:
        table, masses = _from_entries(
            frame, table, [name for name in (*case_names, source) if name]
        )
    else:
        masses = vacuous_where(_from_columns(frame, table, masks, normalized), unanswered)
    if incomplete:
        left = 1 - masses.total(masses.values)
        masses = masses.plus_at(frame.whole, np.where(left > DUST, left.round(15), 0))
    masses = checked(masses, normalized, lambda row: f" in {table.row_name(row)}", "normalized")

    cases, owner = None, np.zeros(len(table), np.intp)
    if case_names or by_row:
        parts = {name: table.labels(name, "case key") for name in case_names}
        keys = (
            Compound(parts) if len(parts) > 1 else next(iter(parts.values()), counting(len(table)))
        )
        owner, firsts = keys.distinct
        cases = Cases(len(firsts), keys.take(firsts))
    layout = Layout(np.bincount(owner))
    places = np.empty_like(owner)
    places[order_by_code(owner)] = runs(np.zeros_like(layout.counts), layout.counts)
    order = layout.arrange(owner, places)
    failures = None
    if unanswered.any():  # their names and weights are missing too, so they borrow some
        notes = table.columns["note"]
        stand_ins = np.where(unanswered, unanswered.argmin(), np.arange(len(table)))
        failures = Failures.of(unanswered, lambda row: EvlangError(notes.text(row)))
        failures = failures and failures.by_owner(owner, len(layout.counts))
        table = table.take(stand_ins)
    names = table.labels(source, "source's name").take(order) if source else None
    sources = Sources(frame, masses.take(order), layout, cases, names=names)
    if not weight:
        return sources.under(cases, failures)
    with collecting() as found:
        return sources.weighted(_weights(table, weight)[order]).under(
            cases, first_failures([failures, found.failures])
        )


def _is_text(column: Column) -> bool:
    return type(column) is Labels and not column.missing().all()


def _unanswered(table: Table, sets: list[str]) -> Array:
    """The rows that `save` writes for cases with no answer: no masses, and a note."""
    if not sets or "note" not in table.columns:
        return np.zeros(len(table), bool)
    return np.asarray(
        np.all([table.columns[name].missing() for name in sets], axis=0)
        & ~table.columns["note"].missing()
    )


def _weights(table: Table, name: str) -> Array:
    weights = table.complete(name, "give every source a weight, or drop the column")
    if weights.min() < 0:
        raise EvlangError(f"the weight in {table.cell(int(weights.argmin()), name)}, is negative")
    return weights


def _amounts(table: Table, name: str, needed: bool) -> Array:
    column = table.columns[name]
    if isinstance(column, Intervals):
        row = int(np.argmax((column.low != column.high) & ~column.missing()))
        raise EvlangError(f"the mass in {table.cell(row, name)}, is an interval, not a number")
    if needed:
        return table.complete(name, "write 0: under `normalized`, no sum would catch a slip")
    return np.nan_to_num(table.midpoints(name))


def _from_columns(frame: Frame, table: Table, masks: dict[str, int], normalized: bool) -> Masses:
    if not masks:
        raise EvlangError(
            f"no column's header is a set of {frame.title}",
            "write headers such as `a`, `{a, b}` and `*`, or name the frame with `on`",
        )
    seen: dict[int, str] = {}
    for name, mask in masks.items():
        if seen.setdefault(mask, name) != name:
            raise EvlangError(f"columns `{seen[mask]}` and `{name}` are the same set")
    values = np.array([_amounts(table, name, normalized) for name in masks])
    return from_matrix(frame.size, list(masks.values()), values)


def _from_entries(frame: Frame, table: Table, owners: list[str]) -> tuple[Table, Masses]:
    """The first row of each source, and its masses."""
    spellings = table.columns["set"]  # a cell that reads as missing is `*`, the whole frame
    codes, firsts = spellings.distinct
    masks = []
    for row, cell in zip(firsts, spellings.take(firsts)):
        mask = spelt_set(frame, cell) if isinstance(cell, str) else frame.mask(cell)
        if mask is None:
            raise EvlangError(
                f"`{label_text(cell)}` in {table.cell(row, 'set')}, is not a set of {frame.title}"
            )
        masks.append(mask)
    rows = joint_codes([table.columns[name] for name in owners], len(table))
    sets = bits.encode(masks, frame.size)[:, codes]
    order, starts = bits.group(rows, sets)
    if len(starts) < len(rows):
        again = int(np.delete(order, starts).min())
        raise EvlangError(f"the set in {table.row_name(again)} is written twice for one source")
    masses = build(frame.size, rows.max() + 1, rows, sets, _amounts(table, "mass", False))
    return table.take(np.unique(rows, return_index=True)[1]), masses
