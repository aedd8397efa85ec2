"""The conjunctive combination of a block of cases: the core of nearly every rule."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np

from evlang.base import limits
from evlang.base.arrays import ROUNDOFF, Array, slices
from evlang.engine.evidence.lattice import Fan, Lattice, PowerSet, closure
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.products import Crowded, dense_product, singles_product, sparse_product
from evlang.engine.evidence.storage import Dense, Masses, Singles, stack

_MEMORY = 2**20
"""How many commonalities to hold at a time."""


class Conjunction(NamedTuple):
    masses: Masses
    """Normalised by the sum over non-empty sets. A row in total conflict has no mass at all."""
    agreement: Array
    """That sum. It may underflow, so it does not tell whether the conflict is total."""
    rounding: Array
    """A bound on the agreement's error."""

    def conflict(self, block: Block) -> Array:
        """The mass of the empty set: what the agreement lacks, unless rounding explains it."""
        totals = block.masses.total(block.masses.values).reshape(block.width, -1)
        lacking = totals.prod(axis=0) ** block.copies - self.agreement
        return np.asarray(np.where(lacking > self.rounding, np.minimum(lacking, 1), 0.0))


def conjoin(block: Block) -> Conjunction:
    masses = block.masses
    if isinstance(masses, Dense):
        return _on_lattice(block, PowerSet(masses.size))
    if isinstance(masses, Singles):
        with suppress(FloatingPointError), np.errstate(under="raise"):
            product = singles_product(block)
            product = product.copy() if block.width == block.copies == 1 else product
            product[0] = 0
            return _summed(block, masses.with_values(product), np.ones(block.cases))
        return _on_lattice(block, Fan(masses.size))
    if masses.count >= 16 and (few := closure(masses, 256)):
        return _on_lattice(block, few)
    if masses.size > limits.DENSE_HYPOTHESES:
        return _summed(block, *sparse_product(block))
    with suppress(Crowded):
        return _summed(block, *sparse_product(block, most_pairs=2**masses.size / 2))
    return _on_lattice(block, PowerSet(masses.size))


@cache
def _intersections(size: int) -> Array:
    """[C, A, B] is 1 where A ∩ B = C. The empty set's layer instead marks all pairs that meet."""
    masks = np.arange(2**size)
    table = masks[:, None, None] == masks[:, None] & masks
    table[0] = ~table[0]
    return np.asarray(table.reshape(-1, 2**size), float)


def conjoin_two(a: Dense, b: Dense) -> Dense | None:
    """Two lone masses on a small frame, in two products. None if they need `conjoin`'s care."""
    joint = _intersections(a.size).dot(a.values).reshape(-1, len(a.values)).dot(b.values)
    if (agreement := joint.item(0)) < 1e-8:
        return None
    joint /= agreement
    joint[0, 0] = 0.0
    return Dense(a.size, joint)


def conflict_of(block: Block) -> Array:
    return conjoin(block).conflict(block)


def unnormalized(block: Block, conflict_to: int = 0) -> Masses:
    """The conjunction with its conflict on the set `conflict_to`."""
    joint = conjoin(block)
    return joint.masses.scaled(joint.agreement).plus_at(conflict_to, joint.conflict(block))


def _summed(block: Block, masses: Masses, scale: Array) -> Conjunction:
    total = masses.total(masses.values)
    rounding = np.full(block.cases, 8 * ROUNDOFF * block.width * block.copies)
    return Conjunction(masses.normalized(total), total * scale, rounding)


def _stacked(parts: Iterable[Conjunction]) -> Conjunction:
    masses, agreements, roundings = zip(*parts)
    return Conjunction(stack(masses), np.concatenate(agreements), np.concatenate(roundings))


def _on_lattice(block: Block, lattice: Lattice) -> Conjunction:
    """Multiply commonalities, and invert. Cases in which too much cancels are done again."""
    if block.cases > 1 and lattice.count * block.cases > _MEMORY:
        return _stacked(_on_lattice(part, lattice) for part in block.split(lattice.count, _MEMORY))
    sources = block.width * block.copies
    q, scale = _joint_commonality(block, lattice)
    error = ROUNDOFF * (sources + 1) * lattice.depth
    masses = lattice.transform("mobius", q)
    before, spill = -masses[0], lattice.largest_spill(q)
    cancelled = spill - before  # at least what any mass, or their sum, had to subtract
    masses[0] = 0
    if (masses[1:].min(axis=0) <= error * spill).any():
        np.putmask(masses, masses <= error * lattice.transform("spill", q), 0.0)
    total = masses.sum(axis=0)
    masses /= np.maximum(total, 1e-300)
    joint = Conjunction(lattice.store(masses), total * scale, error * (spill + total) * scale)

    tolerance = (1e-12 if sources <= 1000 else 1e-9) * total
    unsure = (error * cancelled > tolerance) | (abs(total - before) > tolerance)
    if not unsure.any():
        return joint
    again = block.take(np.flatnonzero(unsure))
    if isinstance(lattice, PowerSet) and scale[unsure].min() > 1e-200:
        exact = dense_product(again)
        exact[0] = 0
        redone = _summed(again, lattice.store(exact), np.ones(again.cases))
    else:
        redone = _summed(again, *sparse_product(again))
    both = _stacked([joint, redone])
    rows = np.where(unsure, block.cases + np.cumsum(unsure) - 1, np.arange(block.cases))
    return Conjunction(both.masses.take(rows), both.agreement[rows], both.rounding[rows])


def _joint_commonality(block: Block, lattice: Lattice) -> tuple[Array, Array]:
    """The product of the sources' commonalities on non-empty sets, as (product / scale, scale).

    Where it could underflow, mantissas are multiplied and exponents added. That is adding
    logarithms, but without their rounding, and a product is zero only if a factor is.
    """
    cost = lattice.count * block.cases

    def commonalities(sources: slice) -> Array:
        q = lattice.transform("above", lattice.load(block.sources(sources)))
        return q.reshape(lattice.count, -1, block.cases)

    product, power = None, np.zeros(block.cases, np.int64)
    if block.width <= 16:
        for sources in slices(block.width, cost):
            for q in commonalities(sources).swapaxes(0, 1):
                product = q if product is None else product * q
        assert product is not None
        product[0] = 0
    if product is None or (top := product.max(axis=0)).min() < 1e-8:
        product, exponents = np.ones((lattice.count, block.cases)), np.int64(0)
        product[0] = 0
        # A thousand mantissas, each at least 1/2, still multiply to a normal number.
        for sources in slices(block.width, cost, min(_MEMORY, 1000 * cost)):
            mantissas, powers = np.frexp(commonalities(sources))
            product, carry = np.frexp(product * mantissas.prod(axis=1))
            exponents = exponents + powers.sum(axis=1, dtype=np.int64) + carry
        power = np.where(product > 0, exponents, np.min(exponents)).max(axis=0)
        product = np.ldexp(product, exponents - power)
        top = product.max(axis=0)
    if block.copies == 1:
        return product, np.ldexp(1.0, power)
    product /= np.maximum(top, 1e-300)
    return product**block.copies, np.ldexp(top, power) ** block.copies
