"""Proportional conflict redistribution, over all sources at once (Smarandache and Dezert)."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from evlang.engine import limits
from evlang.engine.arrays import CACHE, ROUNDOFF, Array, ratio, reciprocal_nodes, slices
from evlang.engine.errors import LimitError
from evlang.engine.evidence.conjunction import conjoin
from evlang.engine.evidence.lattice import Lattice, smallest_lattice
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.storage import Masses, Sparse, build, stack


def redistribute(block: Block, by_product: bool) -> Masses:
    """The conjunction, plus each conflicting product shared among the sets that made it.

    A set's claim is the product (PCR5) or the sum (PCR6) of the masses that it was given.
    """
    joint = conjoin(block)
    return joint.masses.scaled(joint.agreement).plus(_returns(block.expanded(), by_product))


def _returns(block: Block, by_product: bool) -> Masses:
    masses = block.masses
    focal_counts = masses.total(masses.values > 0).reshape(block.width, -1).max(axis=1).astype(int)
    choices = 2.0 ** min(np.log2(focal_counts).sum(), 1000)
    if not by_product:
        with suppress(LimitError):
            lattice = smallest_lattice(masses)
            if choices > min(20 * lattice.count, limits.CHOICES):
                parts = block.split(50 * lattice.count * block.width)
                return stack([_by_integral(part, lattice) for part in parts])
    limits.require(
        round(choices),
        limits.CHOICES,
        "choices of one focal set from each source",
        "use `pcr6`, which does not list them"
        if by_product
        else "thin the sources with `modify summarize`",
    )
    parts = block.split(round(choices) * block.width, 4 * CACHE)
    return stack([_by_listing(part, focal_counts, by_product) for part in parts])


def _by_listing(block: Block, focal_counts: Array, by_product: bool) -> Masses:
    entries: Sparse = block.masses.sparse()
    starts = entries.starts[:-1].reshape(block.width, 1, -1)
    ends = entries.starts[1:].reshape(block.width, 1, -1)
    strides = np.cumprod([1, *focal_counts])
    gains = np.zeros(len(entries.rows))
    for some in slices(int(strides[-1]), block.width * block.cases, 4 * CACHE):
        places = np.arange(some.start, some.stop) // strides[:-1, None] % focal_counts[:, None]
        chosen = (starts + places[:, :, None]).reshape(block.width, -1, block.cases)
        real = (chosen < ends).all(axis=0)
        chosen = np.minimum(chosen, ends - 1)
        meet = np.any([np.bitwise_and.reduce(words[chosen]) for words in entries.sets], axis=0)
        chosen = chosen[:, real & ~meet]
        claims = masses = entries.values[chosen]
        if by_product:
            sets, claims = entries.sets[:, chosen], np.empty_like(masses)
            for source in range(block.width):
                same = (sets == sets[:, source : source + 1]).all(axis=0)
                claims[source] = np.where(same, masses, 1).prod(axis=0) / same.sum(axis=0)
        shares = claims * ratio(masses.prod(axis=0), claims.sum(axis=0))
        gains += np.bincount(chosen.ravel(), shares.ravel(), len(gains))
    return build(entries.size, block.cases, entries.rows % block.cases, entries.sets, gains)


def _by_integral(block: Block, lattice: Lattice) -> Masses:
    """PCR6 in time linear in the sources.

    A choice's denominator is 1/Σm = ∫ exp(−t Σm) dt, which factors over the sources. So at each t,
    source i's set X gains m(X) times its tilted mass m·exp(−t m), times the tilted conjunction of
    the other sources on the sets that miss X. That last sum is Σ μ(∅, B) q(B) over B ⊆ X.
    """
    m = lattice.load(block.masses).reshape(lattice.count, block.width, block.cases)
    # Choices whose masses sum to less than 1e-9 carry far less than 1e-12 between them.
    smallest = max(np.where(m > 0, m, 1).min(axis=0).sum(axis=0).min(), 1e-9)
    nodes, weights = reciprocal_nodes(smallest, m.max(axis=0).sum(axis=0).max(), step=0.25)
    signs, gains = lattice.empty_row()[:, None], np.zeros((2, lattice.count, block.cases))
    for some in slices(len(nodes), m.size, 16 * CACHE):
        tilted = m[..., None] * np.exp(m[..., None] * -nodes[some])
        q = lattice.transform("above", tilted.reshape(lattice.count, -1)).reshape(tilted.shape)
        others = _products_of_the_others(q).reshape(lattice.count, -1)
        tilted *= m[..., None]
        for total, factor in zip(gains, (signs, abs(signs))):
            missing = lattice.transform("below", others * factor).reshape(tilted.shape)
            total += (missing * tilted).sum(axis=1) @ weights[some]
    gain, magnitude = gains
    return lattice.store(
        np.where(gain > 4 * ROUNDOFF * lattice.depth * block.width * magnitude, gain, 0)
    )


def _products_of_the_others(q: Array) -> Array:
    """Along the second axis, without dividing: what comes before, times what comes after."""
    others = np.ones_like(q)
    np.cumprod(q[:, :-1], axis=1, out=others[:, 1:])
    others[:, :-1] *= np.cumprod(q[:, :0:-1], axis=1)[:, ::-1]
    return others
