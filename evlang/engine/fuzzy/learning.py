"""Fuzzy belief rules learned from a table."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from evlang.base.arrays import TIE, Array, first_seen
from evlang.base.errors import EvlangError
from evlang.engine.evidence.frame import Frame
from evlang.engine.fuzzy.rules import Is, Join, Rule, Rules
from evlang.engine.fuzzy.terms import Fuzzy, even_terms
from evlang.values.columns import Labels
from evlang.values.labels import label_text
from evlang.values.table import Table

_NAMES = {
    2: ["low", "high"],
    3: ["low", "medium", "high"],
    4: ["very_low", "low", "high", "very_high"],
    5: ["very_low", "low", "medium", "high", "very_high"],
}


def term_names(count: int) -> list[str]:
    return _NAMES.get(count) or [f"t{place}" for place in range(1, count + 1)]


def learn_rules(table: Table, names: Sequence[str]) -> Rules:
    """A rule for each combination of terms that is some row's best match."""
    if len(set(names)) < len(names):
        raise EvlangError("two of the `terms` have the same name")
    output = _variable(table, table.decision_for("`learn fuzzy`"), names, margin=3)
    if output is None:
        raise EvlangError(
            f"the decision `{table.decision}` is constant, so there is nothing to learn"
        )
    inputs = [
        found for name in table.conditions if (found := _variable(table, name, names, margin=0))
    ]
    if not inputs:
        raise EvlangError("no condition column varies, so there is nothing to learn from")

    strength, cells, best_terms = np.ones(len(table)), np.zeros(len(table), np.intp), []
    for variable, values in inputs:
        best = values
        if isinstance(variable, Fuzzy):
            steps = (values - variable.low) / (variable.high - variable.low) * (variable.size - 1)
            best = np.ceil(steps - 0.5 - TIE).astype(np.intp)  # halfway goes to the lower term
            centres = np.array([term.parameters[0] for term in variable.terms.values()])
            first = next(iter(variable.terms.values()))
            strength = np.minimum(strength, first.membership(values - centres[best] + centres[0]))
        best_terms.append(best)
        cells = first_seen(cells * variable.size + best)[0]
    firsts = first_seen(cells)[1]

    frame, decisions = output
    memberships = (
        frame.membership(1 << j, decisions) if isinstance(frame, Fuzzy) else decisions == j
        for j in range(frame.size)
    )
    masses = np.array([np.bincount(cells, strength * membership) for membership in memberships])
    masses = (masses / masses.sum(axis=0)).T
    chosen = np.array(best_terms)[:, firsts]
    rules = []
    for cell in np.lexsort(chosen[::-1]):
        tests = tuple(
            Is(variable, 1 << term) for (variable, _), term in zip(inputs, chosen[:, cell].tolist())
        )
        conclusion = {1 << j: mass for j, mass in enumerate(masses[cell].tolist()) if mass}
        rules.append(Rule(Join("and", tests), conclusion))
    return Rules(frame, rules)


def _variable(
    table: Table, name: str, terms: Sequence[str], margin: float
) -> tuple[Frame, Array] | None:
    """A column's variable and its values, or None if it is a constant number.

    The range goes `margin` σ past the data, or the end terms' centroids would pull answers inward.
    """
    if isinstance(table.measured(name), Labels):
        column = table.labels(name, "value")
        codes, firsts = column.distinct
        return Frame(map(label_text, column.take(firsts)), name), codes
    values = table.complete(name, "complete the table with `fill`, or drop the row with `where`")
    low, high = float(values.min()), float(values.max())
    if low == high:
        return None
    shapes = even_terms(terms, low, high)
    margin *= shapes[terms[0]].parameters[1]
    return Fuzzy(name, low - margin, high + margin, shapes), values
