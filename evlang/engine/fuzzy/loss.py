"""The error of a belief rule base on some rows, and its gradient, from a vector of parameters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evlang.base.arrays import Array
from evlang.engine.fuzzy.firing import RuleIndex, by_side
from evlang.engine.models import between_values

_NO_MATCH = 1e-300


class Parameters(NamedTuple):
    """Free of constraints: each is a logarithm, up to a constant."""

    gaps: list[Array]
    """Between the referential values of each input. An input of classes has none."""
    rule_weights: Array
    input_weights: Array
    beliefs: Array
    """With shape (output terms, rules)."""

    def packed(self) -> Array:
        return np.concatenate(
            [*self.gaps, self.rule_weights, self.input_weights, self.beliefs.ravel()]
        )

    def like(self, vector: Array) -> Parameters:
        """Others of the same shapes."""
        parts, start = [], 0
        for own in (*self.gaps, self.rule_weights, self.input_weights, self.beliefs):
            parts.append(vector[start : (start := start + own.size)].reshape(own.shape))
        return Parameters(parts[:-3], *parts[-3:])


def softmax(logs: Array) -> Array:
    shares = np.exp(logs - logs.max(axis=0))
    return np.asarray(shares / shares.sum(axis=0))


def points_from(gaps: Array) -> Array:
    """Referential values from 0 to 1."""
    return np.append(0, np.cumsum(softmax(gaps)))


def _through_softmax(shares: Array, slopes: Array) -> Array:
    return np.asarray(shares * (slopes - (shares * slopes).sum(axis=0)))


class Loss:
    """The mean squared difference between `readout @ beliefs` and `targets`.

    `inputs` go from 0 at the first referential value to 1 at the last, or are the places of
    classes.
    """

    def __init__(
        self, index: RuleIndex, inputs: Sequence[Array], readout: Array, targets: Array
    ) -> None:
        self.index, self.inputs, self.readout, self.targets = index, inputs, readout, targets

    def matches(
        self, gaps: Sequence[Array]
    ) -> tuple[Array, list[tuple[Array, Array, Array]], Array]:
        """The rules that may fire; for each input the lower term, the upper share and the rules'
        sides; and the logarithms of the matches, with shape (inputs, rules, rows)."""
        positions = [
            between_values(points_from(own), x) if len(own) else (x, 0.0 * x)
            for own, x in zip(gaps, self.inputs)
        ]
        rules = self.index.candidates(np.array([lower for lower, _ in positions]))
        found = [
            (lower, share, self.index.sides(i, rules, lower))
            for i, (lower, share) in enumerate(positions)
        ]
        logs = [
            by_side(
                sides,
                np.log(1 - share + _NO_MATCH),
                np.log(share + _NO_MATCH),
                np.log(_NO_MATCH),
                0,
            )
            for _, share, sides in found
        ]
        return rules, found, np.array(logs)

    def __call__(self, at: Parameters) -> tuple[float, Parameters]:
        rules, found, logs = self.matches(at.gaps)
        powers, stated = np.exp(at.input_weights - at.input_weights.max()), softmax(at.beliefs)
        strengths = np.append(at.rule_weights, -1e4).take(rules) + np.tensordot(powers, logs, 1)
        w = softmax(strengths) * (1 - 1e-12)
        # With complete beliefs β, the ER algorithm gives shares of Π (1 − w + w β) − Π (1 − w).
        shortfall = stated.take(rules, axis=1) - 1
        factors = w * shortfall + 1
        products, idle = factors.prod(axis=1), (1 - w).prod(axis=0)
        total = products.sum(axis=0) - len(products) * idle
        beliefs = (products - idle) / total
        misses = self.readout @ beliefs - self.targets

        by_belief = self.readout.T @ misses * (2 / misses.shape[1])
        by_product = (by_belief - (by_belief * beliefs).sum(axis=0)) / total
        by_factor = (by_product * products)[:, None] / factors
        by_w = np.einsum("nkr,nkr->kr", by_factor, shortfall) + by_product.sum(axis=0) * idle / (
            1 - w
        )
        by_strength, count = _through_softmax(w, by_w), len(at.rule_weights)
        owners = rules.ravel() % count  # no rule has no weight, so it adds nothing to the last
        by_factor *= w
        by_stated = np.array([np.bincount(owners, part.ravel(), count) for part in by_factor])
        by_power = powers * np.tensordot(logs, by_strength, 2)
        by_power[at.input_weights.argmax()] -= by_power.sum()
        slopes = Parameters(
            [
                _by_gap(gaps, *own, power * by_strength)
                for gaps, own, power in zip(at.gaps, found, powers)
            ],
            np.bincount(owners, by_strength.ravel(), count),
            by_power,
            _through_softmax(stated, by_stated),
        )
        return float(np.square(misses).sum() / misses.shape[1]), slopes


def _by_gap(gaps: Array, lower: Array, share: Array, sides: Array, by_log: Array) -> Array:
    if not len(gaps):
        return gaps
    widths, inside = softmax(gaps), (share > 0) & (share < 1)
    share = np.where(inside, share, 0.5)
    by_share = (
        (by_log * by_side(sides, -1 / (1 - share), 1 / share, 0, 0)).sum(axis=0)
        * inside
        / widths[lower]
    )
    by_point = np.bincount(lower, by_share * (share - 1), len(gaps) + 1) - np.bincount(
        lower + 1, by_share * share, len(gaps) + 1
    )
    return _through_softmax(widths, np.cumsum(by_point[:0:-1])[::-1])
