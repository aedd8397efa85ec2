"""The methods of `fill`, and of `weight` on tables."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from evlang.engine import working
from evlang.engine.arrays import Array
from evlang.engine.columns import Column, Intervals, Labels, Numbers, numeric
from evlang.engine.errors import EvlangError
from evlang.engine.labels import label_text
from evlang.engine.tables import weighting
from evlang.engine.tables.criteria import criterion_names
from evlang.engine.tables.discretization import numeric_conditions
from evlang.engine.tables.filling import Filler, Growth
from evlang.engine.tables.table import Making, Table
from evlang.library.kinds import Positive, Single
from evlang.library.per_source import stated_weights
from evlang.library.registry import method


def _filled(table: Table, fill: Callable[[str], Intervals]) -> Table:
    columns: dict[str, Column] = dict(table.columns)
    for name in numeric_conditions(table):
        if np.isnan(table.midpoints(name)).any():
            filled = fill(name)
            columns[name] = numeric(filled.low, filled.high)
    result = table.with_columns(columns)
    if work := working.listener.get():
        cells = [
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


@method("fill", "fill faults", "Han, Chen, Zhang and Li 2014", name="entropy")
def fill_by_entropy(
    table: Table, *, step: Positive | None = None, direction: Literal["up", "down"] = "up"
) -> Table:
    """Grows each incomplete interval from its known end, a `step` at a time, and stops just before
    the column's generalised entropy H′ falls to that of its complete cells. A cell with no known
    end grows in `direction`. The default step is the column's finest decimal place."""
    grown: list[tuple[Filler, Growth]] = []

    def fill(name: str) -> Intervals:
        filler = Filler(table, name, step)
        filled, growths = filler.by_entropy(1 if direction == "up" else -1)
        grown.extend((filler, growth) for growth in growths)
        return filled

    result = _filled(table, fill)
    result.made_by = Making("fill", growths=grown)
    if (work := working.listener.get()) and grown:
        rows = list(dict.fromkeys(growth.row for _, growth in grown))
        row = rows[work.pick(table.keys.take(np.array(rows)), "filled row", "explain x[KEY]")]
        for filler, growth in grown:
            if growth.row == row:
                _show_curve(work, filler, growth)
    return result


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
    return _filled(table, lambda name: Filler(table, name).by_range())


def _weighted(table: Table, weights: Array, title: str = "Weights", **figures: Array) -> Table:
    result = weighting.weighted(table, criterion_names(table), weights)
    if work := working.listener.get():
        rows = result.weight_rows(result.weights or {}).columns
        shown = {name: Numbers(values, computed=True) for name, values in figures.items()}
        work.show(title, Table({"criterion": rows["criterion"], **shown, **rows}))
    return result


@method("weight", "weight entropy offers", "Liu, Li and Wang 2016", name="entropy")
def weight_by_entropy(table: Table, *, scale: Literal["minmax", "none"] = "minmax") -> Table:
    """In proportion to 1 − e, where e is the entropy of a criterion's values, rescaled to [0, 1]
    unless `scale` is "none". A criterion that tells rows apart weighs more."""
    divergences = weighting.divergences(weighting.spread_out(table), scale == "minmax")
    return _weighted(table, divergences, "Entropies and weights", entropy=1 - divergences)


@method("weight", "weight critic offers", "Diakoulaki, Mavrotas and Papayannakis")
def critic(table: Table) -> Table:
    """In proportion to a criterion's deviation times its contrast Σ (1 − correlation) with the
    others, so that criteria that repeat each other weigh less."""
    sigma, contrast = weighting.critic(weighting.spread_out(table))
    return _weighted(
        table,
        sigma * contrast,
        "Deviations, contrasts and weights",
        deviation=sigma,
        contrast=contrast,
    )


@method(
    "weight",
    """
    weight ahp offers with pairs = {
      | criterion | price | quality |
      | price     | 1     | 1/3     |
      | quality   |       | 1       |
    }
    """,
    "Saaty",
)
def ahp(table: Table, *, pairs: Table, max_ratio: float = 0.1) -> Table:
    """From judgements of how many times more a row's criterion matters than a column's. An empty
    cell is the reciprocal of its mirror. A consistency ratio above `max_ratio` is refused."""
    weights, consistency = weighting.ahp(criterion_names(table), pairs)
    if consistency > max_ratio + 1e-12:
        raise EvlangError(
            "the comparisons contradict each other: "
            f"their consistency ratio is {consistency:.3f}, above {max_ratio:g}",
            "revise them, or raise `max_ratio`",
        )
    return _weighted(
        table, weights, f"The principal eigenvector; the consistency ratio is {consistency:.4f}"
    )


@method("weight", "weight equal offers")
def equal(table: Table) -> Table:
    """Equal weights for the criteria, which is also what an unweighted table has."""
    return _weighted(table, np.ones(len(criterion_names(table))))


@method("weight", "weight given offers with values = {price: 2, quality: 1}")
def given(table: Table, *, values: Single) -> Table:
    """Weights for the criteria from a list, or from a record by name, rescaled to sum 1."""
    return _weighted(table, stated_weights(values, criterion_names(table), "criterion", "`values`"))
