"""The methods of `fill`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from evlang.base import working
from evlang.engine.decision.selection import before_ranking
from evlang.engine.rough.filling import Filled, Filler, Growth
from evlang.runtime.kinds import Positive
from evlang.runtime.registry import method
from evlang.values.columns import Column, Intervals, Labels, Numbers, numeric
from evlang.values.labels import label_text
from evlang.values.table import Table
from evlang.values.value import Record


def _filled(table: Table, fill: Callable[[str], Intervals]) -> Table:
    columns: dict[str, Column] = dict(table.columns)
    for name in table.numeric_conditions:
        if np.isnan(table.midpoints(name)).any():
            filled = fill(name)
            columns[name] = numeric(filled.low, filled.high)
    result = table.with_columns(columns)
    if work := working.listener.get():
        cells: list[Record] = [
            {
                "row": table.keys[row],
                "column": name,
                "was": table.columns[name][row],
                "filled": column[row],
            }
            for name, column in columns.items()
            if column is not table.columns[name]
            for row in np.flatnonzero(np.isnan(table.midpoints(name)))[:100].tolist()
        ]
        work.show("Filled cells", Table.of_records(cells) if cells else "none")
    return result


@method("fill", "fill faults", "Han, Chen, Zhang and Li 2014")
def entropy(
    table: Table, *, step: Positive | None = None, direction: Literal["up", "down"] = "up"
) -> Table:
    """Grows each incomplete interval from its known end, a `step` at a time, and stops just before
    the column's generalised entropy H′ falls to that of its complete cells. A cell with no known
    end grows in `direction`. The default step is the column's finest decimal place."""
    table = before_ranking(table)
    grown: list[tuple[Filler, Growth]] = []

    def fill(name: str) -> Intervals:
        filler = Filler(table, name, step)
        filled, growths = filler.by_entropy(1 if direction == "up" else -1)
        grown.extend((filler, growth) for growth in growths)
        return filled

    result = _filled(table, fill)
    subject = Filled(grown, np.arange(len(table)), {name: name for name in table.columns})
    if (work := working.listener.get()) and grown:
        rows = list(dict.fromkeys(growth.row for _, growth in grown))
        row = rows[work.pick(table.keys.take(np.array(rows)), "filled row", "explain x[KEY]")]
        for filler, growth in grown:
            if growth.row == row:
                _show_curve(work, filler, growth)
    return replace(result, subject=subject)


def _show_curve(work: working.Working, filler: Filler, growth: Growth) -> None:
    ends, entropies = filler.whole_curve(growth)
    title = (
        f"H′ as {filler.table.cell(growth.row, filler.name)} grows from {label_text(growth.anchor)}"
    )
    stop = int(np.argmin(abs(ends - growth.end))) if len(ends) else 0
    steps = np.unique([*np.linspace(0, len(ends) - 1, 8).round(), stop - 1, stop, stop + 1]).astype(
        int
    )
    steps = steps[(steps >= 0) & (steps < len(ends))]
    curve = {
        "step": Numbers(steps + 1),
        "end": Numbers(ends[steps]),
        "H′": Numbers(entropies[steps], computed=True),
        "note": Labels(1 * (steps == stop), ["", "stops here"]),
    }
    work.show(
        f"{title}, against H′₀ = {filler.baseline:.4f}",
        Table(curve) if len(steps) else "no room for a step",
    )


@method("fill", "fill faults using range", "Han, Chen, Zhang and Li 2014")
def range_(table: Table) -> Table:
    """Gives each unknown end the extreme of its column."""
    table = before_ranking(table)
    return _filled(table, lambda name: Filler(table, name).by_range())
