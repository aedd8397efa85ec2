"""Fuzzy terms, and the variables made of them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.base.keywords import RESERVED
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.frame import Frame
from evlang.engine.fuzzy.cells import cell_edges
from evlang.values.columns import Labels
from evlang.values.labels import label_source, label_text, number_text, quoted
from evlang.values.table import Structure, Table


def trapezoid_membership(x: Array, a: float, b: float, c: float, d: float) -> Array:
    rising = (x - a) / (b - a) if a < b else np.heaviside(x - a, 1)
    falling = (d - x) / (d - c) if c < d else np.heaviside(d - x, 1)
    return np.asarray(np.clip(np.minimum(rising, falling), 0, 1))


_SHAPES: dict[str, Callable[..., Array]] = {
    "gauss": lambda x, centre, sigma: np.exp(-0.5 * ((x - centre) / sigma) ** 2),
    "triangle": lambda x, a, b, c: trapezoid_membership(x, a, b, b, c),
    "trapezoid": trapezoid_membership,
    "bell": lambda x, centre, width, slope: 1 / (1 + abs((x - centre) / width) ** (2 * slope)),
    "sigmoid": lambda x, centre, slope: 1 / (1 + np.exp(-slope * (x - centre))),
}


POINT = "point"
"""The shape of a term that is a bare number. Its membership depends on its neighbours."""


class Term(Structure):
    kind = "a fuzzy term"

    def __init__(self, shape: str, *parameters: float) -> None:
        self.shape, self.parameters = shape, parameters

    def membership(self, x: Array) -> Array:
        with np.errstate(over="ignore"):
            return _SHAPES[self.shape](x, *self.parameters)

    def extent(self) -> tuple[float, float]:
        """A range in which to draw it."""
        if self.shape in ("triangle", "trapezoid"):
            return self.parameters[0], self.parameters[-1]
        centre, size = self.parameters[:2]
        reach = 6 / abs(size) if self.shape == "sigmoid" else 3.5 * size
        return centre - reach, centre + reach

    def source(self) -> str:
        if self.shape == POINT:
            return number_text(self.parameters[0])
        return f"{self.shape}({', '.join(map(number_text, self.parameters))})"

    def rows(self) -> Table:
        return Table({"term": Labels.of([self.source()])})


class Sampled(NamedTuple):
    """Cells by their middles and widths, as shares of the range, and each set's membership
    there."""

    positions: Array
    widths: Array
    grid: Array

    @property
    def weights(self) -> Array:
        """What a membership of 1 in each cell adds to the area and to the moment."""
        return np.array([self.widths, self.widths * self.positions])


class Fuzzy(Frame):
    """A range of numbers with named terms. It is also the frame of those terms."""

    kind = "a fuzzy variable"
    name: str

    def __init__(self, name: str, low: float, high: float, terms: Mapping[str, Term]) -> None:
        limits.require(len(terms), limits.FUZZY_TERMS, "terms", "use fewer terms")
        super().__init__(terms, name)
        self.low, self.high, self.terms = low, high, dict(terms)
        self.points = self._points()
        """The terms' numbers, if they are bare numbers."""
        for label, term in terms.items() if self.points is None else ():
            # A term peaks at one of its parameters, between two of them, or at an end of the range.
            corners = np.clip([low, high, *term.parameters], low, high)
            if not term.membership(np.append(corners, corners[:, None] / 2 + corners / 2)).any():
                raise EvlangError(
                    f"the term `{label}` is zero over the whole range of `{name}`, "
                    f"{self.range_text}",
                    "move the term, or widen the range",
                )

    def _points(self) -> Array | None:
        points = [term.parameters[0] for term in self.terms.values() if term.shape == POINT]
        if 0 < len(points) < self.size:
            raise EvlangError(
                f"the terms of `{self.name}` mix bare numbers and shapes", "use one kind"
            )
        if len(set(points)) < len(points) or not all(self.low <= x <= self.high for x in points):
            raise EvlangError(
                f"the numbers of `{self.name}` must all differ, and lie within {self.range_text}"
            )
        return np.array(points, float) if points else None

    def spell(self, mask: int) -> str:
        return f"not {super().spell(~mask)}" if mask < 0 else super().spell(mask)

    @property
    def range_text(self) -> str:
        return f"[{number_text(self.low)}, {number_text(self.high)}]"

    def membership(self, mask: int, x: Array) -> Array:
        """A set of terms stands for their union, and `~mask` for its negation."""
        if mask < 0:
            return 1 - self.membership(~mask, x)
        if self.points is None:
            terms = [self.terms[label_text(name)].membership(x) for name in self.subset(mask)]
        else:
            order = np.argsort(self.points)
            places = (place for place in range(self.size) if mask >> place & 1)
            terms = [np.interp(x, self.points[order], order == place) for place in places]
        return terms[0] if len(terms) == 1 else np.max(terms, axis=0)

    def sample(self, masks: Sequence[int], points: int | None) -> Sampled:
        """The sets on `points` equal cells or, by default, on cells that suit their terms."""
        if self.points is not None:  # a point's height is its area
            held = bits.members(bits.encode(masks, self.size), self.size).T
            return Sampled(
                (self.points - self.low) / (self.high - self.low), np.ones(self.size), 1.0 * held
            )
        if points is None:
            used = self.subset(reduce(operator.or_, (max(mask, ~mask) for mask in masks)))
            terms = [self.terms[label_text(name)] for name in used]
            edges = cell_edges([(t.shape, t.parameters) for t in terms], self.low, self.high)
        else:
            limits.require(points, limits.POINTS, "points", "take fewer `points`")
            edges = np.linspace(self.low, self.high, points + 1)
        limits.require(
            len(edges) * len(masks), limits.DENSE_MASSES, "memberships", "take fewer `points`"
        )
        middles, span = edges[:-1] / 2 + edges[1:] / 2, self.high - self.low
        grid = np.array([self.membership(mask, middles) for mask in masks])
        for mask, row in zip(masks, grid):
            if not row.any():
                raise EvlangError(
                    f"the term `{self.spell(mask)}` of `{self.name}` falls between the "
                    f"{len(middles):,} points at which centroids are taken",
                    "widen it" + (", or leave out `points`" if points else ""),
                )
        return Sampled((middles - self.low) / span, np.diff(edges) / span, grid)

    def at(self, shares: Array) -> Array:
        return np.asarray(self.low + shares * (self.high - self.low))

    def rows(self) -> Table:
        shapes = [term.source() for term in self.terms.values()]
        return Table({"term": Labels.of(self.names), "shape": Labels.of(shapes)})

    def source(self) -> str:
        terms = "".join(f"  {label_source(n)}: {t.source()},\n" for n, t in self.terms.items())
        return f"fuzzy {word(self.name)} in {self.range_text} = {{\n{terms}}}"


def word(label: object) -> str:
    """A label, quoted also where a rule would take it for one of its own words."""
    keyword = label in RESERVED or label in ("is", "on", "normalized")
    return quoted(str(label)) if keyword else label_source(label)


def even_terms(names: Sequence[str], low: float, high: float) -> dict[str, Term]:
    """Gaussian terms from one end to the other, whose neighbours cross at 0.5."""
    if len(names) < 2:
        raise EvlangError("evenly spaced terms need at least two names")
    sigma = (high - low) / (len(names) - 1) / float(np.sqrt(8 * np.log(2)))
    centres = np.linspace(low, high, len(names)).tolist()
    return {name: Term("gauss", centre, sigma) for name, centre in zip(names, centres)}
