"""Finding the few rules that a row fires, where inputs are referential values or classes.

A row lies between two terms of each input, so of a grid of rules on d inputs at most 2ᵈ fire.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from evlang.base.arrays import Array
from evlang.engine.evidence.frame import Frame
from evlang.engine.fuzzy.rules import Rules, conjuncts
from evlang.engine.fuzzy.terms import Fuzzy

ANY = -1


def is_indexed(variable: Frame) -> bool:
    return not isinstance(variable, Fuzzy) or variable.points is not None


def term_places(model: Rules, inputs: Sequence[str]) -> tuple[list[int], Array]:
    """The rules that can be looked up, and for each input the place of their term, or ANY.

    Referential values count in ascending order.
    """
    ranks = {}
    for name, variable in model.inputs.items():
        points = variable.points if isinstance(variable, Fuzzy) else None
        ranks[name] = (
            range(variable.size) if points is None else points.argsort().argsort().tolist()
        )
    rules, places = [], []
    for number, rule in enumerate(model.rules):
        tests = conjuncts(rule.condition)
        if tests and all(
            mask.bit_count() == 1 and is_indexed(model.inputs[name]) for name, mask in tests.items()
        ):
            rules.append(number)
            places.append(
                [
                    ranks[name][tests[name].bit_length() - 1] if name in tests else ANY
                    for name in inputs
                ]
            )
    return rules, np.array(places, np.intp).reshape(len(rules), len(inputs)).T


class _Grid:
    """Rules that test the same inputs, no two of them in the same way."""

    def __init__(
        self, rules: Array, terms: Array, inputs: list[int], sizes: Array, graded: Array
    ) -> None:
        self.rules, self.inputs = rules, inputs
        cells = math.prod((sizes[inputs] + 1).tolist())
        self.table = None
        if 2 ** int(graded[inputs].sum()) < len(rules) and cells <= 2**22:
            self.strides = np.cumprod([1, *(sizes[inputs] + 1)])[:-1]
            self.table = np.full(cells, -1)
            self.table[self.strides @ terms[inputs][:, rules]] = rules
            self.corners = (
                np.array([*product(*(range(1 + graded[i]) for i in inputs))]) @ self.strides
            )

    def candidates(self, lower: Array) -> Array:
        if self.table is None:
            return np.broadcast_to(self.rules[:, None], (len(self.rules), lower.shape[1]))
        return np.asarray(
            self.table.take(self.corners[:, None] + self.strides @ lower[self.inputs])
        )


class RuleIndex:
    def __init__(self, terms: Array, inputs: Sequence[Frame]) -> None:
        """`terms[input, rule]`. An input has referential values, or else classes."""
        self.terms = terms
        sizes = np.array([variable.size for variable in inputs])
        graded = np.array([isinstance(variable, Fuzzy) for variable in inputs])
        times: Counter[tuple[int, ...]] = Counter()
        grids: dict[tuple[tuple[bool, ...], int], list[int]] = {}
        for rule, own in enumerate(map(tuple, terms.T.tolist())):
            times[own] += 1
            grids.setdefault((tuple(term != ANY for term in own), times[own]), []).append(rule)
        self.grids = [
            _Grid(np.array(rules), terms, np.flatnonzero(tested).tolist(), sizes, graded)
            for (tested, _), rules in grids.items()
        ]
        self.width = sum(len(g.rules) if g.table is None else len(g.corners) for g in self.grids)

    def candidates(self, lower: Array) -> Array:
        """With shape (width, rows), from the place of the term at or below each row in each input.

        Every rule that fires is among them once; −1 is no rule.
        """
        return np.concatenate([grid.candidates(lower) for grid in self.grids])

    def sides(self, place: int, rules: Array, lower: Array) -> Array:
        """For one input: 0 where a rule's term is the one below the row, 1 where it is the one
        above, 2 where it is another, and 3 where the rule does not test the input."""
        terms = self.terms[place].take(rules)
        sides = np.minimum((terms - lower).view(np.uintp), 2).view(np.intp)
        return np.where(terms == ANY, 3, sides) if self.terms[place].min() == ANY else sides


def by_side(sides: Array, *choices: Array | float) -> Array:
    """For each of `sides`, its row's one of the four choices."""
    rows = sides.shape[1]
    table = np.empty((4, rows))
    table[0], table[1], table[2], table[3] = choices
    return np.asarray(table.take(sides * rows + np.arange(rows)))
