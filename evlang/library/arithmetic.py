"""`+ - * / ^`, and the numeric functions built the same way."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from evlang.engine.arrays import Array
from evlang.engine.columns import Column, Numbers
from evlang.engine.errors import EvlangError
from evlang.engine.evidence.mass import Mass
from evlang.engine.values import kind_of
from evlang.library.branching import negate
from evlang.library.elementwise import Elementwise, Faults, as_numbers

_TOO_LARGE = "the result is too large for a number"


class Numeric(Elementwise):
    """A NumPy formula. Where its result is not finite, `cause` says why, from the operands."""

    def __init__(
        self,
        name: str,
        formula: Callable[..., Any],
        undefined: Callable[..., Any] | None = None,
        cause: str = "",
        quick: Callable[..., Any] | None = None,
    ) -> None:
        self.name, self.formula, self.undefined, self.cause = name, formula, undefined, cause
        self.quick = quick

    def __call__(self, *values: Any) -> Any:
        # Most arithmetic in a script is on plain numbers, for which NumPy is slow.
        if self.quick and type(values[0]) is float and type(values[-1]) is float:
            try:
                if math.isfinite(result := self.quick(*values)):
                    return result
            except (ArithmeticError, ValueError):
                pass
        return super().__call__(*values)

    def single(self, *values: Any) -> Any:
        if self.name == "+" and all(isinstance(value, str) for value in values):
            return "".join(values)
        for value in values:
            if as_numbers(value) is None:
                hint = (
                    "take one set's mass, as in `m.a`, or `combine` masses"
                    if isinstance(value, Mass)
                    else None
                )
                raise EvlangError(f"`{self.name}` needs numbers, not {kind_of(value)}", hint)
        result, faults = self._compute([np.array([as_numbers(value)]) for value in values])
        for _, error in faults:
            raise error
        return result[0]

    def columns(self, *operands: Any) -> tuple[Column, Faults] | None:
        numbers = list(map(as_numbers, operands))
        return None if any(x is None for x in numbers) else self._compute(numbers)

    def _compute(self, numbers: list[Array]) -> tuple[Column, Faults]:
        with np.errstate(all="ignore"):
            result = self.formula(*numbers)
        bad = ~np.isfinite(result)
        if not bad.any() and self.name != "^":  # `*` to the power 0 is `*`
            return Numbers(result), []
        missing = np.any(np.broadcast_arrays(*map(np.isnan, numbers)), axis=0)
        undefined = bad & ~missing & (self.undefined(*numbers) if self.undefined else False)
        faults = [
            (undefined, EvlangError(self.cause)),
            (bad & ~missing & ~undefined, EvlangError(_TOO_LARGE)),
        ]
        return Numbers(np.where(bad | missing, np.nan, result)), [f for f in faults if f[0].any()]


INFIX = {
    "+": Numeric("+", np.add, quick=operator.add),
    "-": Numeric("-", np.subtract, quick=operator.sub),
    "*": Numeric("*", np.multiply, quick=operator.mul),
    "/": Numeric("/", np.divide, lambda a, b: b == 0, "division by zero", operator.truediv),
    "^": Numeric(
        "^",
        np.power,
        lambda a, b: (a == 0) | ((a < 0) & (b != np.rint(b))),
        "a negative power of zero, or a fractional power of a negative number",
        math.pow,
    ),
}
PREFIX: dict[str, Callable[[Any], Any]] = {
    "-": Numeric("-", lambda x: 0.0 - x, quick=lambda x: 0.0 - x),
    "+": Numeric("+", np.positive),
    "not": negate,
}
