"""`assert`: whether a claim holds and, if not, what its two sides were."""

from __future__ import annotations

import numpy as np

from evlang.base.errors import EvlangError
from evlang.display.spelling import inline
from evlang.language import syntax as s
from evlang.language.evaluator import Evaluator
from evlang.language.scope import Scope
from evlang.runtime.branching import all_true, flags
from evlang.runtime.comparison import COMPARISONS
from evlang.runtime.outcomes import announce, settled
from evlang.values.carriers import PerCase, aligned, each
from evlang.values.columns import Column
from evlang.values.table import Table
from evlang.values.value import Value, is_number


def verify(node: s.Assertion, scope: Scope, evaluate: Evaluator) -> None:
    if node.tolerance:
        tolerance = evaluate(node.tolerance, scope)
        if not (is_number(tolerance) and tolerance >= 0):
            raise EvlangError("`within` takes a number that is not negative").at(
                node.tolerance.place
            )
        evaluate.tolerance = tolerance
    try:
        _verify(node.claim, scope, evaluate)
    finally:
        evaluate.tolerance = None


def _verify(claim: s.Expression, scope: Scope, evaluate: Evaluator) -> None:
    sides: list[Value] = []
    try:
        if isinstance(claim, s.Chain) and claim.symbols[0] == "and":
            for part in claim.operands:
                _verify(part, scope, evaluate)
            return
        if isinstance(claim, s.Chain) and claim.symbols[0] in ("==", "!=", *COMPARISONS):
            sides = [evaluate(side, scope) for side in claim.operands]
            result = settled(evaluate.infix(claim.symbols[0], *sides))
        else:
            result = evaluate(claim, scope)
        announce(verdict := all_true(result))
        if verdict is not True:
            _report(verdict, result, sides)
    except EvlangError as error:
        raise error.at(claim.place) from None


def _report(verdict: Value, result: Value, sides: list[Value]) -> None:
    where = ""
    if isinstance(verdict, PerCase):
        failing = np.flatnonzero(~flags(verdict.answers()))
        if not len(failing):
            return
        key = verdict.cases.keys.text(int(failing[0]))
        where = f" in {len(failing):,} of {verdict.count:,} cases, first in case {key}"
        result, *sides = (each(aligned(v, verdict.cases), failing[:1])[0] for v in (result, *sides))
    tables = [side for side in sides if isinstance(side, Table)]
    if len(tables) == 2 and (pair := next((p for p in zip(*tables) if p[0] != p[1]), None)):
        sides, where = list(pair), f"{where} at the first row that differs"
    if isinstance(result, list | Column):
        first = next(i for i, item in enumerate(result) if all_true(item) is not True)
        where += f" at item {first + 1:,}"
        if len(result) > 10:
            sides = [side[first] if isinstance(side, list | Column) else side for side in sides]
    shown = [f"{label} {inline(side, None)}" for label, side in zip(("left: ", "right:"), sides)]
    raise EvlangError("\n".join([f"assertion failed{where}", *shown]))
