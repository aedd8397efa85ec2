"""Functions on numbers. They work item by item on lists."""

import math

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.runtime.arithmetic import ARITHMETIC, Numeric
from evlang.runtime.calls import BATCH
from evlang.runtime.kinds import Items
from evlang.runtime.registry import function
from evlang.values.columns import Numbers
from evlang.values.labels import decimal_places
from evlang.values.value import Value

AREA = "Numbers and lists"

_ABS = Numeric("abs", np.abs, quick=abs)
_EXP = Numeric("exp", np.exp, quick=math.exp)
_LOG = Numeric(
    "log", np.log, lambda x: x <= 0, "the logarithm of zero or a negative number", math.log
)
_SQRT = Numeric("sqrt", np.sqrt, lambda x: x < 0, "the square root of a negative number", math.sqrt)


@function(AREA, "range(0, 1, 0.25)")
def range_(from_: float, to: float, step: float = 1) -> Numbers:
    """The numbers from `from` to `to`, both included."""
    if step == 0:
        raise EvlangError("the `step` of a range cannot be 0")
    steps = (to - from_) / step
    limits.require(steps + 1, limits.LIST_LENGTH, "items", "take a larger step")
    values = from_ + step * np.arange(max(0, math.floor(max(steps, -2) + 1e-9) + 1))
    places = max(decimal_places(from_), decimal_places(step))
    exact = 0 <= places <= 15 and max(abs(from_), abs(to)) < 10.0 ** (15 - places)
    return Numbers(np.round(values, places) + 0.0 if exact else values)


@function(AREA, "abs([-2, 3])", sees=BATCH)
def abs_(x: Items) -> Value:
    """The absolute value."""
    return _ABS(x)


@function(AREA, "exp(1)", sees=BATCH)
def exp(x: Items) -> Value:
    """e to the power `x`."""
    return _EXP(x)


@function(AREA, "log(8, base = 2)", sees=BATCH)
def log(x: Items, base: Items = None) -> Value:
    """The logarithm, natural unless `base` is given."""
    return _LOG(x) if base is None else ARITHMETIC["/"](_LOG(x), _LOG(base))


@function(AREA, "sqrt([4, 2])", sees=BATCH)
def sqrt(x: Items) -> Value:
    """The square root."""
    return _SQRT(x)


@function(AREA, "round([2.5, 2.675, 1234], 2)", sees=BATCH)
def round_(x: Items, digits: int = 0) -> Value:
    """Rounds to `digits` decimals. A half goes away from zero."""
    scale = 10.0 ** min(abs(digits), 300)

    def rounded(values: Array) -> Array:
        size = abs(values) * scale if digits >= 0 else abs(values) / scale
        whole = np.copysign(np.floor(size + 0.5 + np.minimum(size * 4e-16, 1e-3)), values) + 0.0
        return np.where(size < 2**52, whole / scale if digits >= 0 else whole * scale, values)

    return Numeric("round", rounded)(x)


@function(AREA, "floor([2.7, -0.5])", sees=BATCH)
def floor(x: Items) -> Value:
    """The greatest whole number that is not above `x`. As for `<`, the last bits do not count."""
    return Numeric("floor", lambda v: np.floor(v + np.minimum(abs(v) * 4e-16, 1e-3)) + 0.0)(x)


@function(AREA, "sin(1)", sees=BATCH)
def sin(x: Items) -> Value:
    """The sine of an angle in radians."""
    return Numeric("sin", np.sin, quick=math.sin)(x)


@function(AREA, "cos(0)", sees=BATCH)
def cos(x: Items) -> Value:
    """The cosine of an angle in radians."""
    return Numeric("cos", np.cos, quick=math.cos)(x)
