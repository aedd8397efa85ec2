"""Proportional conflict redistribution, over all sources at once (Smarandache and Dezert)."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from evlang.base import limits
from evlang.base.arrays import CACHE, ROUNDOFF, Array, reciprocal_nodes, slices
from evlang.base.errors import LimitError
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.conjunction import conjoin
from evlang.engine.evidence.lattice import Lattice, smallest_lattice
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.storage import Masses, build, stack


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
    parts = block.split(block.width * min(round(choices), 64))
    return stack([_by_listing(part, round(choices), by_product) for part in parts])


def _slots(block: Block, most: int) -> tuple[Array, Array]:
    """Focal sets (words, source, slot, case) and masses (source, slot, case), padded with zeros.

    Where the cases use nearly the same sets they share slots, and the sets have one case.
    """
    entries = block.masses.sparse()
    source, case = np.divmod(entries.rows, block.cases)
    order, starts = bits.group(source, entries.sets)
    owners = source[order[starts]]
    shared = np.log2(np.bincount(owners)).sum() <= np.log2(most) + 1
    slot = np.arange(len(source)) - entries.starts[entries.rows]
    if shared:
        own = np.arange(len(starts)) - np.searchsorted(owners, owners)
        slot[order] = np.repeat(own, np.diff(starts, append=len(order)))
    masses = np.zeros((block.width, slot.max() + 1, block.cases))
    sets = np.zeros((len(entries.sets), *masses.shape[:2], 1 if shared else block.cases), np.uint64)
    masses[source, slot, case] = entries.values
    sets[:, source, slot, case * (not shared)] = entries.sets
    return sets, masses


def _by_listing(block: Block, choices: int, by_product: bool) -> Masses:
    sets, masses = _slots(block, choices)
    counts = masses.any(axis=2).sum(axis=1)
    strides, sources = np.cumprod([1, *counts]), np.arange(block.width)[:, None]
    gains = np.zeros(masses.shape)
    for some in slices(int(strides[-1]), block.width * block.cases):
        slots = np.arange(some.start, some.stop) // strides[:-1, None] % counts[:, None]
        clash = ~np.bitwise_and.reduce(sets[:, sources, slots], axis=1).any(axis=0)
        slots, clash = slots[:, clash.any(axis=1)], clash[clash.any(axis=1)]
        claims = given = masses[sources, slots]
        if by_product:
            claims = _product_claims(sets[:, sources, slots], given)
        claims *= given.prod(axis=0) * clash / np.maximum(claims.sum(axis=0), 1e-300)
        for gain, slot, shares in zip(gains, slots, claims):
            gain += _sums_by(slot, shares, len(gain))
    sets = np.broadcast_to(sets, (len(sets), *gains.shape)).reshape(len(sets), -1)
    return build(
        block.masses.size, block.cases, np.arange(gains.size) % block.cases, sets, gains.ravel()
    )


def _product_claims(sets: Array, masses: Array) -> Array:
    """The first source to choose a set claims the product of all who did; the others, nothing."""
    claims = masses.copy()
    for later in range(1, len(masses)):
        same = (sets[:, :later] == sets[:, later : later + 1]).all(axis=0)
        for first in np.flatnonzero(same.any(axis=(1, 2))):
            rows = np.flatnonzero(same[first].any(axis=1))
            claims[first, rows] *= np.where(same[first, rows], masses[later, rows], 1)
            claims[later, rows] *= ~same[first, rows]
    return claims


def _sums_by(slots: Array, shares: Array, count: int) -> Array:
    if count <= 32:
        return np.asarray((np.arange(count)[:, None] == slots) @ shares)
    cells = slots[:, None] * shares.shape[1] + np.arange(shares.shape[1])
    return np.bincount(cells.ravel(), shares.ravel(), count * shares.shape[1]).reshape(count, -1)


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
    if q.shape[1] > 64:  # then one slow pass beats many quick ones
        np.cumprod(q[:, :-1], axis=1, out=others[:, 1:])
        others[:, :-1] *= np.cumprod(q[:, :0:-1], axis=1)[:, ::-1]
        return others
    after = np.ones_like(q[:, 0])
    for source in range(1, q.shape[1]):
        np.multiply(others[:, source - 1], q[:, source - 1], out=others[:, source])
    for source in reversed(range(q.shape[1] - 1)):
        after *= q[:, source + 1]
        others[:, source] *= after
    return others
