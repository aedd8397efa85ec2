"""Numbers read off mass functions. Each gives one for every row, or every hypothesis and row."""

from __future__ import annotations

import numpy as np

from evlang.base.arrays import Array, ratio, x_log_x
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.lattice import PowerSet
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.products import pair_up
from evlang.engine.evidence.storage import Dense, Masses, Singles

LN2 = float(np.log(2))


def belief(m: Masses, mask: int) -> Array:
    return m.where(bits.meeting(m.sets, mask) & ~bits.meeting(m.sets, 2**m.size - 1 - mask))


def plausibility(m: Masses, mask: int) -> Array:
    return m.where(bits.meeting(m.sets, mask))


def commonality(m: Masses, mask: int) -> Array:
    return m.where(~bits.meeting(~m.sets, mask))


def singletons(m: Masses) -> Array:
    return m.by_hypothesis(m.values * (bits.cardinality(m.sets) == 1))


def contour(m: Masses) -> Array:
    return m.by_hypothesis(m.values)


def pignistic(m: Masses) -> Array:
    """Each mass shared equally among its members (Smets). Zero if all mass is on the empty set."""
    shares = m.by_hypothesis(m.values / np.maximum(1.0 * bits.cardinality(m.sets), 1))
    totals = shares.sum(axis=0)
    shares /= np.where(totals == 0, 1, totals)
    return shares


def dsmp(m: Masses, epsilon: float) -> Array:
    """Each mass shared in proportion to its members' own masses plus ε."""
    entries, own = m.sparse(), singletons(m) + epsilon
    hypotheses, which = bits.listed(entries.sets, m.size)
    claims = own[hypotheses, entries.rows[which]]
    totals = np.bincount(which, claims, len(entries.rows))[which]
    sizes = bits.cardinality(entries.sets)[which]
    parts = entries.values[which] * np.where(totals > 0, ratio(claims, totals), 1 / sizes)
    cells = hypotheses * m.count + entries.rows[which]
    shares = np.bincount(cells, parts, own.size).reshape(own.shape)
    return ratio(shares, shares.sum(axis=0))


def deng_entropy(m: Masses) -> Array:
    """−Σ m ln(m / (2^|A| − 1)), in nats (Deng 2016)."""
    sizes = np.maximum(bits.cardinality(m.sets), 1)
    log_states = sizes * LN2 + np.log1p(-np.exp2(-sizes))  # 2^|A| itself would overflow
    return m.where(np.where(sizes > 1, log_states, 0)) - m.total(x_log_x(m.values))


def nonspecificity(m: Masses) -> Array:
    return m.where(np.log(np.maximum(bits.cardinality(m.sets), 1)))


def shannon(probabilities: Array) -> Array:
    return np.asarray(0.0 - x_log_x(probabilities).sum(axis=0))


def pignistic_entropy(m: Masses) -> Array:
    return shannon(pignistic(m))


def jirousek_shenoy_entropy(m: Masses) -> Array:
    plausibilities = contour(m)
    return np.asarray(
        shannon(ratio(plausibilities, plausibilities.sum(axis=0))) + nonspecificity(m)
    )


def jaccard(a: Array, b: Array) -> Array:
    return ratio(bits.cardinality(a & b), bits.cardinality(a | b), 1.0)


def distance(a: Masses, b: Masses) -> Array:
    """√(½ dᵀ J d), with d = a − b and J the Jaccard index of two sets (Jousselme 2001)."""
    difference = a.minus(b)
    if isinstance(difference, Dense):
        square = _dense_square(difference)
    elif isinstance(difference, Singles):  # only the frame overlaps with another set
        values = difference.values
        square = np.einsum("sr,sr->r", values, values) + 2 / a.size * values[-1] * values[1:-1].sum(
            axis=0
        )
    else:
        d, square = difference.sparse(), np.zeros(a.count)
        for i, j in pair_up(d, d):
            terms = d.values[i] * d.values[j] * jaccard(d.sets[:, i], d.sets[:, j])
            square += np.bincount(
                np.broadcast_to(d.rows[i], terms.shape).ravel(), terms.ravel(), d.count
            )
    return np.asarray(np.sqrt(np.maximum(square, 0) / 2))


def _dense_square(d: Dense) -> Array:
    if d.size <= 9:
        return d.total(d.values * (jaccard(d.sets, d.sets.transpose(0, 2, 1)) @ d.values))
    # |A ∩ B| = |A| + |B| − |A ∪ B|, so it is enough to know the products' weight on each union.
    lattice, sizes = PowerSet(d.size), bits.cardinality(d.sets)
    plain, sized = (lattice.transform("below", v) for v in (d.values, d.values * sizes))
    unions = lattice.transform("mobius", (2 * plain * sized)[::-1].copy())[::-1]
    both_empty = d.values[0] ** 2
    return np.asarray(d.total(unions / np.maximum(sizes, 1)) - plain[-1] ** 2 + 2 * both_empty)


def divergence(a: Masses, b: Masses) -> Array:
    """The belief Jensen–Shannon divergence, in bits (Xiao 2019)."""
    both = a.plus(b)
    own = a.total(x_log_x(a.values)) + b.total(x_log_x(b.values))
    nats = own / 2 - both.total(x_log_x(both.values / 2))
    return np.asarray(np.where(nats > 1e-14, nats / LN2, 0.0))


def focal_count(block: Block) -> Array:
    """How many distinct non-empty sets have mass in any source of each case."""
    pooled = block.masses.folded(block.width)
    return pooled.total((pooled.values > 0) & pooled.sets.any(axis=0)).astype(float)
