"""The cautious rule, on the weights of the canonical decomposition (Denœux 2008)."""

from __future__ import annotations

import numpy as np

from evlang.base.arrays import ROUNDOFF, Array
from evlang.base.errors import LimitError
from evlang.engine.evidence.conjunction import conjoin, unnormalized
from evlang.engine.evidence.lattice import Lattice, smallest_lattice
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.storage import Masses, stack


def log_weights(lattice: Lattice, masses: Masses, precision: type = float) -> tuple[Array, Array]:
    """ln w(A) = −Σ μ(A, B) ln q(B), and a bound on its error. The frame must have mass."""
    log_q = np.log(lattice.transform("above", np.asarray(lattice.load(masses), precision)))
    log_w = -lattice.transform("mobius", log_q)
    error = _roundoff(precision) * lattice.depth * lattice.transform("spill", abs(log_q) + 1)
    log_w[-1] = 0
    return np.where(abs(log_w) > error, log_w, 0.0), error


def _roundoff(precision: type) -> float:
    return float(np.finfo(precision).eps) / 2


def cautious(block: Block, normalize: bool) -> Masses:
    """The mass whose weight on each set is the least of the sources' weights."""
    lattice = smallest_lattice(block.masses)
    parts = block.split(lattice.count * block.width, 2**20)
    return stack([_least(part, lattice, normalize) for part in parts])


def _least(block: Block, lattice: Lattice, normalize: bool) -> Masses:
    """Cases whose error could pass 1e-12 are done again with more digits. The change shows the
    error of the first try, and that of the second is smaller by the ratio of the roundoffs."""
    masses, bound = _least_in(float, block, lattice, normalize)
    if not len(unsure := np.flatnonzero(bound > 1e-12)):
        return masses
    finer, bound = _least_in(np.longdouble, block.take(unsure), lattice, normalize)
    if (gain := _roundoff(np.longdouble) / ROUNDOFF) < 1:
        bound = np.minimum(
            bound, 4 * gain * abs(finer.minus(masses.take(unsure)).values).max(initial=0)
        )
    if bound.max() > 1e-12:
        raise LimitError(
            "the canonical weights of these sources cancel too much for a result within 1e-12",
            "thin the sources with `modify summarize`, or merge some hypotheses",
        )
    rows = np.arange(block.cases)
    rows[unsure] = block.cases + np.arange(len(unsure))
    return stack([masses, finer]).take(rows)


def _least_in(
    precision: type, block: Block, lattice: Lattice, normalize: bool
) -> tuple[Masses, Array]:
    shape = (lattice.count, block.width, block.cases)
    log_w, error = (part.reshape(shape) for part in log_weights(lattice, block.masses, precision))
    # The result is the first source, combined with what the others say more strongly. Leaving
    # that source as it is keeps the rule exactly idempotent.
    lower, error = log_w.min(axis=1) - log_w[:, 0], 2 * error.max(axis=1)
    lower[lower > -error] = 0
    log_q = lower.sum(axis=0) - lattice.transform("above", lower)
    noise = _roundoff(precision) * lattice.depth * (4 + abs(lower).sum(axis=0))
    if normalize:
        log_q[0] = -np.inf
        log_q = np.maximum(log_q - log_q.max(axis=0), -700)
    q = np.exp(log_q)
    more, spill = lattice.transform("mobius", q), lattice.transform("spill", q * noise)
    more[more <= spill] = 0
    more = np.asarray(more / more.sum(axis=0), float)
    both = Block(stack([block.source(0), lattice.store(more)]), 2)
    bound = np.asarray(error.sum(axis=0) + spill.max(axis=0), float)
    return conjoin(both).masses if normalize else unnormalized(both), bound
