"""The shapes of fuzzy terms."""

from functools import partial
from typing import Annotated

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.engine.evidence.frame import Frame
from evlang.engine.fuzzy.terms import Fuzzy, Term
from evlang.runtime.arithmetic import Numeric
from evlang.runtime.calls import BATCH
from evlang.runtime.kinds import Positive, anything
from evlang.runtime.registry import function
from evlang.values.carriers import PerCase
from evlang.values.value import Record, Value

AREA = "Fuzzy terms"


def _cornered(shape: str, *corners: float) -> Term:
    if list(corners) != sorted(corners) or corners[0] == corners[-1]:
        raise EvlangError(
            f"the corners of a {shape} must go from left to right, and not all be equal"
        )
    return Term(shape, *corners)


@function(AREA, "gauss(5, 2)")
def gauss(centre: float, sigma: Positive) -> Term:
    """exp(−(x − centre)² / 2σ²)."""
    return Term("gauss", centre, sigma)


@function(AREA, "triangle(0, 5, 10)")
def triangle(a: float, b: float, c: float) -> Term:
    """Rises from 0 at `a` to 1 at `b`, and falls to 0 at `c`."""
    return _cornered("triangle", a, b, c)


@function(AREA, "trapezoid(0, 2, 6, 10)")
def trapezoid(a: float, b: float, c: float, d: float) -> Term:
    """Rises from 0 at `a` to 1 at `b`, stays there until `c`, and falls to 0 at `d`."""
    return _cornered("trapezoid", a, b, c, d)


@function(AREA, "bell(5, 2, 3)")
def bell(centre: float, width: Positive, slope: Positive) -> Term:
    """1 / (1 + |(x − centre) / width|^(2 · slope))."""
    return Term("bell", centre, width, slope)


@function(AREA, "sigmoid(5, -2)")
def sigmoid(centre: float, slope: float) -> Term:
    """1 / (1 + exp(−slope · (x − centre))). A negative slope makes it fall."""
    if slope == 0:
        raise EvlangError("the `slope` of a sigmoid cannot be 0")
    return Term("sigmoid", centre, slope)


@function(AREA, "membership(rain, 70)", sees=BATCH)
def membership(
    variable: Frame, x: Annotated[Value, anything(lambda value: isinstance(value, PerCase))]
) -> Record:
    """The degree to which a number, or each of a list, is each term of a fuzzy variable."""
    if not isinstance(variable, Fuzzy):
        raise EvlangError(f"`membership` needs a fuzzy variable, and {variable.title} has no terms")
    return {
        name: Numeric("membership", partial(_degrees, variable, bit))(x)
        for name, bit in variable.bits.items()
    }


def _degrees(variable: Fuzzy, mask: int, x: Array) -> Array:
    return np.where(np.isnan(x), np.nan, variable.membership(mask, x))
