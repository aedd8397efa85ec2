"""The picture that suits each kind of value. The terminal and matplotlib both draw these."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.display.describe import as_table
from evlang.display.plots.kinds import Bars, Chart, Lines, Panels, Ranges
from evlang.display.plots.terminal import Picture
from evlang.display.spelling import column_texts
from evlang.engine.decision.ranking import Ranking
from evlang.engine.evidence import measures
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.side_by_side import Comparison
from evlang.engine.evidence.sources import Sources
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.fuzzy.terms import Fuzzy, Term
from evlang.engine.models import Answers
from evlang.engine.rough.filling import Filled, Filler, Growth
from evlang.values.carriers import PerCase
from evlang.values.columns import Column, Labels, Numbers, counting
from evlang.values.failures import failed
from evlang.values.labels import label_text
from evlang.values.table import Table
from evlang.values.value import Value, kind_of

_MOST_ROWS, _MOST_PANELS = 40, 6


def chart_of(value: Value) -> Chart:
    if isinstance(value, Mass):
        return _cases(value) if value.cases else _mass(value)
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
    if isinstance(value, Rules):
        variables = [v for v in (*value.inputs.values(), value.output) if isinstance(v, Fuzzy)]
        if variables:
            return Panels(list(map(_terms, variables[-_MOST_PANELS:])))
    if (
        isinstance(value, dict)
        and value
        and all(isinstance(v, int | float) for v in value.values())
    ):
        return _bars("", Labels.of(list(value)), {"value": np.array(list(value.values()), float)})
    if isinstance(value, PerCase):
        value = Table({"case": value.cases.keys, "value": value.answers()}).with_roles(key="case")
    table = as_table(value) if not isinstance(value, str | int | float | None) else None
    if table is None or not len(table):
        raise EvlangError(
            f"`plot` has no picture for {kind_of(value)} like this",
            "plot a mass, a table or a list",
        )
    return _table(table, compared=isinstance(value, Sources))


def _bars(
    title: str, labels: Column, series: dict[str, Array], stacked: bool = False, axis: str = ""
) -> Bars:
    shown = np.arange(min(len(labels), _MOST_ROWS))
    if len(shown) < len(labels):
        title = f"{title} (the first {len(shown)} of {len(labels):,})".strip()
    return Bars(
        title,
        column_texts(labels.take(shown), 4),
        {n: v[shown] for n, v in series.items()},
        stacked,
        axis,
    )


def _mass(m: Mass) -> Ranges:
    figures = (measures.singletons, measures.contour, measures.pignistic)
    belief, plausibility, probability = (figure(m.masses)[:, 0] for figure in figures)
    shown = np.sort(np.argsort(-probability, kind="stable")[:_MOST_ROWS])
    return Ranges(
        [m.frame.names[i] for i in shown], belief[shown], plausibility[shown], probability[shown]
    )


def _cases(m: Mass) -> Bars:
    assert m.cases
    shares = m.masses.measure(measures.pignistic)
    shares[:, failed(m.failures, m.count)] = np.nan
    return _bars(
        "Pignistic probability in each case", m.cases.keys, dict(zip(m.frame.names, shares)), True
    )


def _terms(variable: Fuzzy) -> Lines:
    x = np.linspace(variable.low, variable.high, 401)
    return Lines(
        "",
        variable.name,
        "membership",
        x,
        {n: term.membership(x) for n, term in variable.terms.items()},
    )


def _curves(grown: Sequence[tuple[Filler, Growth]]) -> Chart:
    panels: list[Chart] = []
    for filler, growth in grown:
        ends, entropies = filler.whole_curve(growth)
        if len(ends) and len(panels) < _MOST_PANELS:
            series = {"H′": entropies, "H′₀": np.full(len(ends), filler.baseline)}
            cell = filler.table.cell(growth.row, filler.name).replace("`", "")
            title = f"{cell}: from {label_text(growth.anchor)}"
            panels.append(Lines(title, "free end", "bits", ends, series, stop=growth.end))
        if len(panels) == _MOST_PANELS:
            break
    if not panels:
        raise EvlangError("no cell was grown, so there is no H′ curve to draw")
    return Panels(panels)


def _table(table: Table, compared: bool) -> Chart:
    subject = table.subject
    numbers = {
        n: c.values for n, c in table.columns.items() if isinstance(c, Numbers) and n != table.key
    }
    texts = [name for name, column in table.columns.items() if isinstance(column, Labels)]
    if isinstance(subject, Filled):
        return _curves(subject.growths())
    if isinstance(subject, Ranking):
        return _bars("", table.keys, {subject.score: numbers[subject.score]}, axis=subject.score)
    if isinstance(subject, Answers):
        return _answers(table, numbers, subject)
    if table.weights:
        return _bars(
            "",
            Labels.of(list(table.weights)),
            {"weight": np.array(list(table.weights.values()))},
            axis="weight",
        )
    if numbers and (isinstance(subject, Comparison) or compared):
        first = subject.heading if isinstance(subject, Comparison) else next(iter(table.columns))
        labels = table.columns[first]
        sets = {n: v for n, v in numbers.items() if n != first and not n.startswith("weight")}
        answered = np.flatnonzero(~np.isnan(next(iter(sets.values()))))
        return _bars(
            "", labels.take(answered), {n: v[answered] for n, v in sets.items()}, axis="mass"
        )
    if not numbers:
        codes, firsts = (column := table.columns[(texts or list(table.columns))[-1]]).distinct
        return _bars("", column.take(firsts), {"count": np.bincount(codes) * 1.0}, axis="count")
    if table.key and isinstance(table.keys, Labels):
        return _bars("", table.keys, numbers)
    if texts and not table.key and texts[0] == next(iter(table.columns)):
        return _bars("", table.columns[texts[0]], numbers)
    name = table.key or (next(iter(numbers)) if len(numbers) > 1 else "item")
    x = table.midpoints(name) if name in table.columns else counting(len(table)).values
    order = np.argsort(x, kind="stable")
    return Lines("", name, "", x[order], {n: v[order] for n, v in numbers.items() if n != name})


def _answers(table: Table, numbers: dict[str, Array], subject: Answers) -> Chart:
    answer, supports = subject.answer, subject.supports
    if not supports and answer in numbers:
        return _bars("", table.keys, {answer: numbers[answer]}, axis=answer)
    if not supports or len(table) > _MOST_ROWS:
        codes, firsts = table.columns[answer].distinct
        return _bars(
            f"Rows by {answer}",
            table.columns[answer].take(firsts),
            {"rows": np.bincount(codes) * 1.0},
            axis="rows",
        )
    verdicts = column_texts(table.columns[answer], 4)
    if subject.worst:  # a picture must not hide a bad feature
        pairs = zip(verdicts, column_texts(table.columns[subject.worst], 4))
        verdicts = [
            grade if grade == worst else f"{grade} (worst {worst})" for grade, worst in pairs
        ]
    labels = Labels.of(
        [f"{key}: {verdict}" for key, verdict in zip(column_texts(table.keys, 4), verdicts)]
    )
    series = {name: numbers[name] for name in supports}
    return _bars(
        "", labels, series, stacked=not any((v < 0).any() for v in series.values()), axis="support"
    )
