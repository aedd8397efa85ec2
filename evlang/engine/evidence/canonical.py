"""The cautious rule, on the weights of the canonical decomposition (Denœux 2008)."""

from __future__ import annotations

import numpy as np

from evlang.base.arrays import ROUNDOFF, Array
from evlang.engine.evidence.conjunction import conjoin, unnormalized
from evlang.engine.evidence.lattice import Lattice, smallest_lattice
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.storage import Masses, stack


def log_weights(lattice: Lattice, masses: Masses) -> tuple[Array, Array]:
    """ln w(A) = −Σ μ(A, B) ln q(B), and a bound on its error. The frame must have mass."""
    log_q = np.log(lattice.transform("above", lattice.load(masses)))
    log_w = -lattice.transform("mobius", log_q)
    error = ROUNDOFF * lattice.depth * lattice.transform("spill", abs(log_q) + 1)
    log_w[-1] = 0
    return np.where(abs(log_w) > error, log_w, 0.0), error


def cautious(block: Block, normalize: bool) -> Masses:
    """The mass whose weight on each set is the least of the sources' weights."""
    lattice = smallest_lattice(block.masses)
    parts = block.split(lattice.count * block.width, 2**20)
    return stack([_least(part, lattice, normalize) for part in parts])


def _least(block: Block, lattice: Lattice, normalize: bool) -> Masses:
    shape = (lattice.count, block.width, block.cases)
    log_w, error = (part.reshape(shape) for part in log_weights(lattice, block.masses))
    # The result is the first source, combined with what the others say more strongly. Leaving
    # that source as it is keeps the rule exactly idempotent.
    lower = log_w.min(axis=1) - log_w[:, 0]
    lower[lower > -2 * error.max(axis=1)] = 0
    log_q = lower.sum(axis=0) - lattice.transform("above", lower)
    noise = ROUNDOFF * lattice.depth * (4 + abs(lower).sum(axis=0))
    if normalize:
        log_q[0] = -np.inf
        log_q = np.maximum(log_q - log_q.max(axis=0), -700)
    q = np.exp(log_q)
    more = lattice.transform("mobius", q)
    more[more <= lattice.transform("spill", q * noise)] = 0
    both = Block(stack([block.source(0), lattice.store(more / more.sum(axis=0))]), 2)
    return conjoin(both).masses if normalize else unnormalized(both)
