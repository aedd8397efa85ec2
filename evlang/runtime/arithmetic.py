"""`+ - * / ^`, and the numeric functions built the same way."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.runtime.branching import negate
from evlang.runtime.itemwise import Itemwise, as_numbers
from evlang.values.cases import Cases
from evlang.values.columns import Column, Numbers
from evlang.values.failures import fail
from evlang.values.value import Value, kind_of


class Numeric(Itemwise):
    """A NumPy formula. Where it is `undefined`, `cause` says why."""

    def __init__(
        self,
        name: str,
        formula: Callable[..., Array],
        undefined: Callable[..., Array] | None = None,
        cause: str = "",
        quick: Callable[..., float] | None = None,
    ) -> None:
        self.name, self.formula, self.undefined, self.cause = name, formula, undefined, cause
        self.quick = quick

    def __call__(self, *values: Value) -> Value:
        # Most arithmetic in a script is on plain numbers, for which NumPy is slow.
        if self.quick and type(values[0]) is float and type(values[-1]) is float:
            try:
                if math.isfinite(result := self.quick(*values)):
                    return result
            except (ArithmeticError, ValueError):
                pass
        return super().__call__(*values)

    def single(self, *values: Value) -> Value:
        for value in values:
            if as_numbers(value) is None:
                hint = "take one set's mass, as in `m.a`, or `combine` masses"
                raise EvlangError(
                    f"`{self.name}` needs numbers, not {kind_of(value)}",
                    hint if isinstance(value, Mass) else None,
                )
        return self._compute([np.array([value], float) for value in values], None)[0]

    def keeps(self, *values: Value) -> Sequence[bool]:
        if any(isinstance(value, Mass | Sources) for value in values):
            self.single(*(value for value in values if isinstance(value, Mass | Sources)))
        return super().keeps(*values)

    def takes(self, *operands: Value) -> bool:
        return all(as_numbers(operand) is not None for operand in operands)

    def columns(self, cases: Cases, *operands: Value) -> Column:
        return self._compute([x for x in map(as_numbers, operands) if x is not None], cases)

    def _compute(self, numbers: list[Array], cases: Cases | None) -> Column:
        with np.errstate(all="ignore"):
            result = self.formula(*numbers)
        if (bad := ~np.isfinite(result)).any():
            new = bad & ~reduce(np.logical_or, map(np.isnan, numbers))
            if self.undefined:
                fail(new & self.undefined(*numbers), EvlangError(self.cause), cases)
            fail(new, EvlangError("the result is too large for a number"), cases)
            result = np.where(bad, np.nan, result)
        return Numbers(result)


class _Plus(Numeric):
    """It also joins texts."""

    def single(self, *values: Value) -> Value:
        texts = [value for value in values if isinstance(value, str)]
        return "".join(texts) if len(texts) == len(values) else super().single(*values)


def _power(base: Array, exponent: Array) -> Array:
    """Unlike NumPy's, `*` to the power 0 is `*`, and so is 1 to the power `*`."""
    return np.where(np.isnan(base) | np.isnan(exponent), np.nan, np.power(base, exponent))


ARITHMETIC = {
    "+": _Plus("+", np.add, quick=operator.add),
    "-": Numeric("-", np.subtract, quick=operator.sub),
    "*": Numeric("*", np.multiply, quick=operator.mul),
    "/": Numeric("/", np.divide, lambda a, b: b == 0, "division by zero", operator.truediv),
    "^": Numeric(
        "^",
        _power,
        lambda a, b: (a == 0) | ((a < 0) & (b != np.rint(b))),
        "a negative power of zero, or a fractional power of a negative number",
        math.pow,
    ),
}
PREFIX: dict[str, Itemwise] = {
    "-": Numeric("-", lambda x: 0.0 - x, quick=lambda x: 0.0 - x),
    "+": Numeric("+", np.positive),
    "not": negate,
}
