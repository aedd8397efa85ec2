"""The picture that suits each kind of value. The terminal and matplotlib both draw these."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array
from evlang.base.errors import EvlangError, nearest, plural, unknown
from evlang.base.notes import notify
from evlang.display.describe import as_table
from evlang.display.plots.kinds import Chart, Graph, Lines, Panels, Ranges
from evlang.display.plots.tabular import (
    MOST_BARS,
    bars,
    counts,
    date_column,
    lines,
    numbers_of,
    series_columns,
    table_chart,
)
from evlang.display.plots.terminal import Picture
from evlang.display.spelling import column_texts
from evlang.engine.assessment.hierarchy import Assessment
from evlang.engine.decision.ranking import Ranking
from evlang.engine.evidence import measures
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.side_by_side import Comparison
from evlang.engine.evidence.sources import Sources
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.fuzzy.terms import Fuzzy, Term
from evlang.engine.models import Answers
from evlang.engine.networks.network import Network
from evlang.engine.rough.filling import Filled, Filler, Growth
from evlang.values.carriers import PerCase, beside_keys, cases_of
from evlang.values.cases import Cases, key_columns
from evlang.values.columns import Column, Intervals, Labels, Numbers
from evlang.values.failures import failed
from evlang.values.labels import LabelSet, label_text, match
from evlang.values.notation import reading_text
from evlang.values.ordering import is_dated
from evlang.values.table import Table
from evlang.values.value import Value, kind_of

_MOST_PANELS = 6


def chart_of(
    value: Value, title: str | None = None, x: str | None = None, y: Sequence[str] = ()
) -> Chart:
    """`x` and `y` are columns to draw, or else labels for the axes."""
    table = _as_rows(value) if x or y else None
    across = _column(table, x) if x else None
    columns = [name for wanted in y if (name := _column(table, wanted))]
    if len(y) > max(1, len(columns)):
        raise unknown(
            "column", next(n for n in y if not _column(table, n)), table.columns if table else ()
        )
    _note_limits(table or (value if isinstance(value, Table) else None), columns)
    chart = table_chart(table, across, columns) if table and (across or columns) else _chart(value)
    return replace(
        chart,
        title=chart.title if title is None else title,
        x_name=x if x and not across else chart.x_name,
        y_name=y[0] if y and not columns else chart.y_name,
    )


def _column(table: Table | None, name: str) -> str | None:
    """A text that is nearly a column's name is a slip, not a label."""
    if table and not match(name, table.columns) and nearest(name, table.columns):
        raise unknown("column", name, table.columns)
    return match(name, table.columns) if table else None


def _note_limits(table: Table | None, names: Sequence[str]) -> None:
    for name, column in table.columns.items() if table and not table.subject else ():
        if isinstance(column, Intervals) and (not names or name in names):
            open_ended = np.isnan(column.low) != np.isnan(column.high)
            if count := int(open_ended.sum()):
                example = reading_text(column[int(open_ended.argmax())])
                notify(
                    f"the plot shows only the limit for {plural(count, 'reading')} of `{name}`, "
                    f"such as `{example}`"
                )


def _row_names(table: Table) -> Column:
    """Where the key only numbers the rows, a column of names says more."""
    names = (
        c for c in table.columns.values() if type(c) is Labels and len(c.distinct[1]) == len(c)
    )
    return next(names, table.keys) if table.key == "row" else table.keys


def _as_rows(value: Value) -> Table | None:
    if isinstance(value, Mass) and value.cases:
        shares = value.masses.measure(measures.pignistic)
        shares[:, failed(value.failures, value.count)] = np.nan
        columns = dict(zip(value.frame.names, map(Numbers, shares)))
        return beside_keys(columns, np.arange(value.count), value.cases, None)
    table = None if isinstance(value, str | int | float | None) else as_table(value)
    return table if table is not None and len(table) else None


def _chart(value: Value) -> Chart:
    if isinstance(value, Mass) and not value.cases:
        return _mass(value)
    if isinstance(value, Sources) and value.cases:
        raise EvlangError(
            "`plot` draws the sources of one case",
            "take one with `case(s, KEY)`, or `combine` them",
        )
    if isinstance(value, Picture):
        return value.chart
    if isinstance(value, Term):
        low, high = value.extent()
        return _terms(Fuzzy("x", low, high, {value.source(): value}))
    if isinstance(value, Fuzzy):
        return _terms(value)
    if isinstance(value, Assessment):
        nodes = [(value.attributes[row], depth) for row, depth in value.branch(None)]
        names = Labels.of(["  " * (depth - 1) + node.name for node, depth in nodes])
        return bars(
            names,
            {"weight": np.array([node.weight for node, _ in nodes])},
            x_name="weight among its siblings",
        )
    if isinstance(value, Network):
        return _graph(value)
    if isinstance(value, Rules):
        variables = [v for v in (*value.inputs.values(), value.output) if isinstance(v, Fuzzy)]
        if variables:
            return Panels(list(map(_terms, variables[-_MOST_PANELS:])))
    if (
        isinstance(value, dict)
        and value
        and all(isinstance(v, int | float) for v in value.values())
    ):
        return bars(Labels.of(list(value)), {"value": np.array(list(value.values()), float)})
    if (table := _as_rows(value)) is None:
        raise EvlangError(
            f"`plot` has no picture for {kind_of(value)} like this",
            "plot a mass, a table or a list",
        )
    if (
        isinstance(value, Mass | PerCase | dict)
        and (cases := cases_of(value))
        and len(table) == cases.count
    ):
        return _cases(table, cases, isinstance(value, Mass))
    return _table(table, compared=isinstance(value, Sources))


def _mass(m: Mass) -> Ranges:
    figures = (measures.singletons, measures.contour, measures.pignistic)
    belief, plausibility, probability = (figure(m.masses)[:, 0] for figure in figures)
    shown = np.sort(np.argsort(-probability, kind="stable")[:MOST_BARS])
    title = f"The {len(shown)} most probable of {m.frame.size:,}" * (len(shown) < m.frame.size)
    return Ranges(
        [m.frame.names[i] for i in shown],
        belief[shown],
        plausibility[shown],
        probability[shown],
        title=title,
    )


def _cases(table: Table, cases: Cases, are_shares: bool) -> Chart:
    """Cases are a run in time if they have dates, or are many."""
    *series, step = list(table.columns)[: len(key_columns(cases.keys))]
    numbers = numbers_of(table, but=[*series, step])
    title = "Pignistic probability in each case" * are_shares
    if not numbers:
        return table_chart(table, step, [list(table.columns)[len(series) + 1]])
    if len(table) <= MOST_BARS and not series and not is_dated(table.columns[step]):
        return bars(table.columns[step], numbers, are_shares, title=title)
    return replace(lines(table, step, list(numbers), series), title=title)


def _terms(variable: Fuzzy) -> Lines:
    corners = [p for term in variable.terms.values() for p in term.parameters]
    x = np.union1d(
        np.linspace(variable.low, variable.high, 401), np.clip(corners, variable.low, variable.high)
    )
    series = {name: (x, variable.membership(bit, x)) for name, bit in variable.bits.items()}
    return Lines(series, x_name=variable.name, y_name="membership")


def _curves(grown: Sequence[tuple[Filler, Growth]]) -> Chart:
    panels: list[Chart] = []
    for filler, growth in grown:
        ends, entropies = filler.whole_curve(growth)
        if len(ends) and len(panels) < _MOST_PANELS:
            series = {"H′": (ends, entropies), "H′₀": (ends, np.full(len(ends), filler.baseline))}
            cell = filler.table.cell(growth.row, filler.name).replace("`", "")
            title = f"{cell}: from {label_text(growth.anchor)}"
            panels.append(
                Lines(series, stop=growth.end, title=title, x_name="free end", y_name="bits")
            )
        if len(panels) == _MOST_PANELS:
            break
    if not panels:
        raise EvlangError("no cell was grown, so there is no H′ curve to draw")
    return Panels(panels)


def _table(table: Table, compared: bool) -> Chart:
    subject, numbers = table.subject, numbers_of(table, but=[table.key])
    if isinstance(subject, Filled):
        return _curves(subject.growths())
    if isinstance(subject, Ranking):
        return bars(
            _row_names(table), {subject.score: numbers[subject.score]}, x_name=subject.score
        )
    if isinstance(subject, Answers):
        return _answers(table, numbers, subject)
    if table.weights:
        weights = np.array(list(table.weights.values()))
        return bars(Labels.of(list(table.weights)), {"weight": weights}, x_name="weight")
    if numbers and (isinstance(subject, Comparison) or compared):
        first = subject.heading if isinstance(subject, Comparison) else next(iter(table.columns))
        sets = {
            n: v
            for n, v in numbers.items()
            if n != first and not n.startswith("weight") and np.nansum(v) > 0
        }
        answered = np.flatnonzero(~np.isnan(next(iter(numbers.values()))))
        shown = {name: values[answered] for name, values in sets.items()}
        return bars(table.columns[first].take(answered), shown, len(answered) > 3, x_name="mass")
    return table_chart(table, None, [])


def _answers(table: Table, numbers: dict[str, Array], subject: Answers) -> Chart:
    answer, supports = subject.answer, subject.supports
    # A picture must not hide a bad feature, so the worst grade stands beside a fused one.
    verdicts = [answer, *([subject.worst] if subject.worst and supports else [])]
    if (when := date_column(table)) and (answer in numbers or table.columns[answer].scale):
        return lines(
            table,
            when,
            verdicts,
            series_columns(table, when, but=[*verdicts, subject.worst, "note"]),
        )
    if answer in numbers and (not supports or "least" in numbers):
        return bars(table.keys, {answer: numbers[answer]}, x_name=answer)
    if subject.bounds and len(table) > MOST_BARS:
        return bars(table.keys, {name: numbers[name] for name in subject.bounds}, x_name="utility")
    if not supports or len(table) > MOST_BARS:
        return counts(table, verdicts)
    pairs = zip(*(column_texts(table.columns[name], 4) for name in (answer, verdicts[-1])))
    texts = [grade if grade == worst else f"{grade} (worst {worst})" for grade, worst in pairs]
    labels = Labels.of([f"{key}: {text}" for key, text in zip(column_texts(table.keys, 4), texts)])
    series = {name: numbers[name] for name in supports}
    if not subject.bounds:
        return bars(
            labels, series, not any((v < 0).any() for v in series.values()), x_name="support"
        )
    low, high, middle = (numbers[name] for name in subject.bounds)
    series["unassigned"], span = (
        1 - np.sum([*series.values()], axis=0),
        (min(0, low.min()), max(1, high.max())),
    )
    utilities = Ranges(
        column_texts(table.keys, 4),
        low,
        high,
        middle,
        ("least", "most", "utility"),
        span,
        x_name="utility",
    )
    return Panels([bars(labels, series, True, x_name="belief"), utilities])


def _graph(network: Network) -> Graph:
    limits.require(
        len(network.frames),
        limits.DRAWN,
        "variables to draw",
        "print the network, for a table of its lines",
    )
    links: dict[tuple[str, ...], list[str]] = {}
    for line in network.rows():
        names = line["variables"]
        assert isinstance(names, LabelSet)
        links.setdefault(tuple(sorted(map(label_text, names))), []).append(label_text(line["line"]))
    return Graph(links)
