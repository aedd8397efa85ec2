"""Belief rule bases trained on a table: from variables and rules to parameters, and back."""

import math
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array, some_of
from evlang.base.errors import EvlangError
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.measures import pignistic
from evlang.engine.fuzzy.firing import RuleIndex, is_indexed, term_places
from evlang.engine.fuzzy.fitting import fitted, starts
from evlang.engine.fuzzy.guide import with_guide
from evlang.engine.fuzzy.learning import term_names
from evlang.engine.fuzzy.loss import Loss, Parameters, points_from, softmax
from evlang.engine.fuzzy.rimer import Rimer
from evlang.engine.fuzzy.rules import Is, Join, Rule, Rules, tests_in
from evlang.engine.fuzzy.terms import POINT, Fuzzy, Term
from evlang.engine.models import codes_in
from evlang.values.columns import Labels
from evlang.values.table import Table

_MOST_ROWS = 20_000


def untrained(table: Table, terms: Callable[[str], Sequence[str]], outputs: int | Array) -> Rules:
    """A rule for every combination of terms, on evenly spaced referential values."""
    decision = table.decision_for("`learn brb`")
    inputs = [found for name in table.conditions if (found := _variable(table, name, terms(name)))]
    if not inputs:
        raise EvlangError("no condition column varies, so there is nothing to learn from")
    limits.require(
        math.prod(variable.size for variable in inputs),
        limits.RULES,
        "rules, one for each combination of terms,",
        "take fewer `terms`, or fewer columns: `reduce t with levels = 3`",
    )
    if not (
        output := _variable(
            table,
            decision,
            term_names(outputs if isinstance(outputs, int) else len(outputs)),
            outputs,
        )
    ):
        raise EvlangError(f"the decision `{decision}` is constant, so there is nothing to learn")
    cells = product(*([Is(variable, bit) for bit in variable.bits.values()] for variable in inputs))
    return Rules(output, [Rule(Join("and", tests), {output.whole: 1.0}) for tests in cells])


def _variable(
    table: Table, name: str, terms: Sequence[str], points: int | Array = 0
) -> Frame | None:
    """An output, which has `points`, reaches past the data, or only certainty would give its
    ends."""
    if isinstance(table.measured(name), Labels):
        column = table.labels(name, "value")
        return Frame(column.take(column.distinct[1]), name) if len(column.distinct[1]) > 1 else None
    values = table.complete(name, "complete the table with `fill`, or drop the row with `where`")
    if values.min() == values.max():
        return None
    if len(set(terms)) < max(2, len(terms)):
        raise EvlangError(f"`{name}` needs at least two terms, each with its own name")
    if isinstance(points, int):
        margin = np.ptp(values) / 4 if points else 0
        points = np.linspace(values.min() - margin, values.max() + margin, len(terms))
    return _on_points(name, points.min(), points.max(), terms, np.sort(points))


def _on_points(name: str, low: float, high: float, terms: Sequence[str], points: Array) -> Fuzzy:
    return Fuzzy(
        name, float(low), float(high), {n: Term(POINT, x) for n, x in zip(terms, points.tolist())}
    )


def _points(variable: Frame) -> Array | None:
    return variable.points if isinstance(variable, Fuzzy) else None


def trained(model: Rules, table: Table, from_its_own: bool, seed: int) -> Rules:
    """With `from_its_own`, training starts from what the rules say, and stays near that."""
    numbers, terms = term_places(model, list(model.inputs))
    if len(numbers) < len(model.rules) or not is_indexed(model.output):
        raise EvlangError(
            "only rules that join single terms by `and` can be trained, on bare numbers or classes",
            "write the terms as numbers, as in `{low: 0, high: 10}`, and a rule for each term",
        )
    variables = list(model.inputs.values())
    loss = _loss(model, table, RuleIndex(terms, variables))
    sizes = [variable.size - 1 if isinstance(variable, Fuzzy) else 0 for variable in variables]
    if from_its_own:
        return _with(model, fitted(loss, [_own(model)]))
    loss.inputs, loss.targets = with_guide(
        loss.inputs, loss.targets, len(model.rules) * (model.output.size + 1), seed
    )
    return _with(model, fitted(loss, starts(loss, sizes, seed)))


def _loss(model: Rules, table: Table, index: RuleIndex) -> Loss:
    decision, output = table.decision_for("`learn brb`"), model.output
    table = table.take(np.sort(some_of(len(table), _MOST_ROWS)))
    limits.require(
        index.width * len(table) * output.size,
        limits.TRAINING,
        "beliefs of rules that fire in the rows",
        "take fewer rows, or fewer columns: `reduce t with levels = 3`",
    )
    inference = Rimer(model, table, True, None)
    silent = inference.inference.failed | ~inference.fired(slice(0, len(table)))[1].any(axis=0)
    if silent.any():
        row = int(silent.argmax())
        raise EvlangError(
            f"the rules cannot be trained on {table.row_name(row)}: "
            f"{inference.inference.remarks.column()[row] or 'no rule fires'}",
            "add a rule for it, or drop the row with `where`",
        )
    inputs = []
    for name, variable in model.inputs.items():
        values, points = inference.inference.values[name], _points(variable)
        inputs.append(
            values
            if points is None
            else ((values - points.min()) / (np.ptp(points) or 1)).clip(0, 1)
        )
    if (points := _points(output)) is not None:
        values = table.complete(decision, "drop the row with `where`")
        unit = values.std() or 1
        return Loss(index, inputs, points[None] / unit, values[None] / unit)
    codes = codes_in(table.labels(decision, "decision"), output.names)
    if (codes < 0).any():
        output.mask(
            table.columns[decision].text(int(codes.argmin()))
        )  # which names the unknown class
    return Loss(index, inputs, np.eye(output.size), np.eye(output.size)[:, codes])


def _own(model: Rules) -> Parameters:
    """What a rule leaves unassigned is shared evenly. No weight or belief is quite 0."""
    gaps = [
        np.zeros(0) if (p := _points(v)) is None else np.log(np.diff(np.sort(p)))
        for v in model.inputs.values()
    ]
    weights = np.array([(model.input_weights or {}).get(name, 1) for name in model.inputs])
    logs = (
        np.log(np.maximum(part, 0.01))
        for part in (model.weights, weights / weights.max(), pignistic(model.conclusions))
    )
    return Parameters(gaps, *logs)


def _short(values: Array) -> list[float]:
    return [float(f"{value:.6g}") for value in values.tolist()]


def _with(model: Rules, found: Parameters) -> Rules:
    variables = dict(model.inputs)
    for (name, variable), gaps in zip(model.inputs.items(), found.gaps):
        if isinstance(variable, Fuzzy) and variable.points is not None and len(gaps):
            ends = variable.points.min(), variable.points.max()
            points = np.interp(points_from(gaps), [0, 1], ends)
            points[-1] = ends[1]
            variables[name] = _on_points(
                name,
                variable.low,
                variable.high,
                variable.names,
                points[variable.points.argsort().argsort()],
            )
    weights, rules = _short(np.exp(found.rule_weights - found.rule_weights.max())), []
    for rule, weight, beliefs in zip(model.rules, weights, softmax(found.beliefs).T):
        tests = tuple(
            Is(variables[str(test.variable.name)], test.terms) for test in tests_in(rule.condition)
        )
        millionths = np.diff(np.rint(np.cumsum(beliefs) * 1e6), prepend=0) / 1e6  # so they sum to 1
        conclusion = {
            1 << place: belief for place, belief in enumerate(millionths.tolist()) if belief
        }
        rules.append(Rule(Join("and", tests), conclusion, weight))
    powers = dict(zip(variables, _short(np.exp(found.input_weights - found.input_weights.max()))))
    return Rules(model.output, rules, model.name, powers if len(powers) > 1 else None)
