"""From rule activations to one number: belief-structure and Mamdani defuzzification.

Positions are shares of the output's range. Activations have shape (rules, rows).
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from evlang.base.arrays import CACHE, Array, ratio, reciprocal_nodes, slices
from evlang.engine.fuzzy.rules import Rule, Rules
from evlang.engine.fuzzy.terms import Fuzzy


class Implied:
    """The area and moment of a sampled set under any activation, from prefix sums."""

    def __init__(self, weights: Array, memberships: Array, by_product: bool) -> None:
        order = np.flatnonzero(memberships)
        order = order[np.argsort(memberships[order])]
        self.levels, self.by_product = memberships[order], by_product
        weights = weights[:, order]
        self.below = np.pad(np.cumsum(weights * self.levels, axis=1), ((0, 0), (1, 0)))
        self.above = np.pad(np.cumsum(weights[:, ::-1], axis=1)[:, ::-1], ((0, 0), (0, 1)))

    def area_and_moment(self, activations: Array) -> Array:
        if self.by_product:
            return np.asarray(np.multiply.outer(self.below[:, -1], activations))
        uncut = np.searchsorted(self.levels, activations)
        return np.asarray(
            self.below.take(uncut, axis=1) + activations * self.above.take(uncut, axis=1)
        )


class Conclusions:
    """The rules' focal sets, padded to a rectangle (sets, rules) with masses of zero."""

    def __init__(
        self, output: Fuzzy, rules: Sequence[Rule], points: int | None, by_product: bool
    ) -> None:
        self.masks = list(dict.fromkeys(mask for rule in rules for mask in rule.conclusion))
        sampled = output.sample(self.masks, points)
        self.weights, self.grid = sampled.weights, sampled.grid
        self.implied = [Implied(self.weights, row, by_product) for row in self.grid]
        self.by_product = by_product
        width = max(len(r.conclusion) for r in rules)
        place = {m: i for i, m in enumerate(self.masks)}
        self.sets = np.array([([place[m] for m in r.conclusion] * width)[:width] for r in rules]).T
        self.masses = np.array(
            [([*r.conclusion.values()] + [0.0] * width)[:width] for r in rules]
        ).T

    def areas_and_moments(self, activations: Array) -> Array:
        """With shape (2, sets, rules, rows)."""
        both = np.empty((2, *self.sets.shape, activations.shape[1]))
        for which, implied in enumerate(self.implied):
            places, rules = np.nonzero(self.sets == which)
            both[:, places, rules] = implied.area_and_moment(activations[rules])
        return both

    def expected_centroid(self, activations: Array) -> Array:
        """Σ mass × centroid over all choices of one set from each rule, without listing them.

        A choice's centroid is Σn / Σa, and 1/Σa = ∫ exp(−t Σa) dt factors over the rules:
        the answer is ∫ Π φ · Σ ψ/φ dt, with φ = Σ m exp(−t a) and ψ = Σ m n exp(−t a).
        """
        both = self.areas_and_moments(activations)
        scale = both[0].max(axis=0).sum(axis=0)
        areas, moments = ratio(both, scale)  # so that activations of 1e-200 are like any others
        least = areas.min(axis=0).sum(axis=0)
        nodes, weights = reciprocal_nodes(max(least[scale > 0].min(initial=1), 1e-290), 1, step=0.4)
        masses, total = self.masses[:, :, None], np.zeros(activations.shape[1])
        for some in slices(len(nodes), areas.size):
            decay = np.exp(np.multiply.outer(-nodes[some], areas))
            decay *= masses
            phi = decay.sum(axis=1)
            psi = np.einsum("tjrc,jrc->trc", decay, moments)
            psi /= np.maximum(phi, 1e-300)
            total += weights[some] @ (phi.prod(axis=1) * psi.sum(axis=1))
        return total

    def mamdani(self, activations: Array) -> Array:
        """The centroid of the maximum of the implied terms."""
        strengths = np.array(
            [activations[self.sets[0] == k].max(axis=0) for k in range(len(self.grid))]
        )
        area, moment = self._by_overlaps(strengths) if self._overlaps else self._on_grid(strengths)
        return ratio(moment, area)

    def _on_grid(self, strengths: Array) -> Array:
        imply = np.multiply if self.by_product else np.minimum
        sums = np.empty((2, strengths.shape[1]))
        for rows in slices(strengths.shape[1], self.grid.shape[1], CACHE // 2):
            union = np.zeros((rows.stop - rows.start, self.grid.shape[1]))
            for strength, term in zip(strengths[:, rows, None], self.grid):
                np.maximum(union, imply(strength, term), out=union)
            sums[:, rows] = self.weights @ union.T
        return sums

    def _by_overlaps(self, strengths: Array) -> Array:
        """A maximum is the alternating sum of minima, and a minimum of cut terms is a cut term."""
        sums = np.zeros((2, strengths.shape[1]))
        for terms, implied in self._overlaps:
            sums -= (-1) ** len(terms) * implied.area_and_moment(strengths[terms].min(axis=0))
        return sums

    @cached_property
    def _overlaps(self) -> list[tuple[list[int], Implied]]:
        """The groups of terms that overlap, if they are few enough to beat the grid."""
        groups: list[tuple[list[int], Array]] = []
        for place, term in enumerate(self.grid):
            shared = [([*terms, place], np.minimum(common, term)) for terms, common in groups]
            groups += [([place], term), *(group for group in shared if group[1].any())]
            if self.by_product or len(groups) > max(1, self.grid.size // 50):
                return []
        return [(terms, Implied(self.weights, common, False)) for terms, common in groups]


@lru_cache(maxsize=4)
def conclusions_of(
    model: Rules, output: Fuzzy, points: int | None, by_product: bool
) -> Conclusions:
    """Kept, since sampling and sorting cost more than inferring one row."""
    return Conclusions(output, model.rules, points, by_product)
