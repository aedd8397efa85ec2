"""`assert`: whether a claim holds and, if not, what its two sides were."""

from __future__ import annotations

from typing import Any

import numpy as np

from evlang.display.cells import inline
from evlang.engine.cases import PerCase, aligned, one_case
from evlang.engine.columns import Column, is_number
from evlang.engine.errors import EvlangError
from evlang.engine.labels import label_text
from evlang.engine.tables.table import Table
from evlang.language import syntax as s
from evlang.language.evaluator import Evaluator
from evlang.language.scope import Scope
from evlang.library import comparison
from evlang.library.branching import all_true


def verify(node: s.Assertion, scope: Scope, evaluate: Evaluator) -> None:
    tolerance: Any = node.tolerance and evaluate(node.tolerance, scope)
    if node.tolerance and not (is_number(tolerance) and tolerance >= 0):
        raise EvlangError("`within` takes a number that is not negative").at(node.tolerance.place)
    evaluate.tolerance = tolerance
    try:
        _verify(node.claim, scope, evaluate)
    finally:
        evaluate.tolerance = None


def _verify(claim: s.Expression, scope: Scope, evaluate: Evaluator) -> None:
    sides: list[Any] = []
    try:
        if isinstance(claim, s.Chain) and claim.symbols[0] == "and":
            for part in claim.operands:
                _verify(part, scope, evaluate)
            return
        if isinstance(claim, s.Chain) and claim.symbols[0] in ("==", "!=", *comparison.INFIX):
            sides = [evaluate(side, scope) for side in claim.operands]
            result = evaluate.infix(claim.symbols[0], *sides)
        else:
            result = evaluate(claim, scope)
        verdict = all_true(result)
        if verdict is not True:
            _report(verdict, result, sides)
    except EvlangError as error:
        raise error.at(claim.place) from None


def _report(verdict: Any, result: Any, sides: list[Any]) -> None:
    where = ""
    if isinstance(verdict, PerCase):
        failing = np.flatnonzero(np.array(verdict.column.tolist()) != True)  # noqa: E712
        if not len(failing):
            return
        key = label_text(verdict.cases.keys[position := int(failing[0])])
        where = f" in {len(failing):,} of {verdict.count:,} cases, first in case {key}"
        result, *sides = one_case(aligned([result, *sides], verdict.cases), position)
    if sides and all(isinstance(side, Table) for side in sides):
        differing = (pair for pair in zip(*sides) if pair[0] != pair[1])
        sides = list(next(differing, sides))
        where += " at the first row that differs" * isinstance(sides[0], dict)
    if isinstance(result, list | Column):
        first = next(i for i, item in enumerate(result) if all_true(item) is not True)
        where += f" at item {first + 1:,}"
        if len(result) > 10:
            sides = [side[first] if isinstance(side, list | Column) else side for side in sides]
    shown = [f"{label} {inline(side, None)}" for label, side in zip(("left: ", "right:"), sides)]
    raise EvlangError("\n".join([f"assertion failed{where}", *shown]))
