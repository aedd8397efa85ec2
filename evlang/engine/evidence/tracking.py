"""Dempster's rule on each step and the discounted past, for all steps in linear time.

Steps are rows, series by series; `places` counts from 0 within each series. A step that is in
total conflict with its past gets no mass, and the later ones go on without it.
"""

import numpy as np

from evlang.base import limits
from evlang.base.arrays import ROUNDOFF, Array, positions_by_code, ratio
from evlang.base.errors import LimitError
from evlang.engine.evidence.conjunction import conjoin
from evlang.engine.evidence.lattice import Lattice, smallest_lattice
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.modification import discount
from evlang.engine.evidence.storage import Masses, stack

_FEW_SETS = 32


def tracked(steps: Masses, places: Array, forget: float) -> Masses:
    try:
        lattice = smallest_lattice(steps)
        limits.require(lattice.count * steps.count, limits.DENSE_MASSES, "masses", "split the log")
    except LimitError:
        return step_by_step(steps, places, forget)
    if forget == 0:
        return _by_commonalities(lattice, lattice.load(steps), places)
    if lattice.count <= _FEW_SETS and forget > 1e-100:
        return _by_composition(lattice, lattice.load(steps), places, forget)
    return step_by_step(steps, places, forget)


def step_by_step(steps: Masses, places: Array, forget: float) -> Masses:
    """The definition, on all series side by side."""
    rounds, results = positions_by_code(places), []
    past = steps.take(rounds[0]).scaled_plus(np.zeros(len(rounds[0])), np.ones(len(rounds[0])))
    for number, rows in enumerate(rounds):
        if number:
            past = past.take(np.searchsorted(rounds[number - 1], rows - 1))
        faded = discount(past, np.full(len(rows), forget))
        results.append(now := conjoin(Block(stack([faded, steps.take(rows)]), 2)).masses)
        clash = now.total(now.values) == 0
        past = now.plus(past.scaled(1.0 * clash)) if clash.any() else now
    return stack(results).take(np.argsort(np.concatenate(rounds)))


def _within_series(totals: Array, places: Array) -> Array:
    """Running totals that start with a column of zeros, less what came before each series."""
    if not places[-1] < len(places) - 1:
        return totals[:, 1:]
    return np.asarray(totals[:, 1:] - totals[:, np.arange(len(places)) - places])


def _running(values: Array) -> Array:
    totals = np.zeros((len(values), values.shape[1] + 1), np.int64)
    np.cumsum(values, axis=1, out=totals[:, 1:])
    return totals


def _clashes(impossible: Array, places: Array) -> Array:
    """The steps that rule out every set that is still possible.

    Each round finds a series' first such step, and with it all later ones that miss what was
    possible then. So there is at most one round more than there are hypotheses.
    """
    clash, series = np.zeros(len(places), bool), np.cumsum(places == 0)
    while True:
        ruled_out = _within_series(_running(impossible & ~clash), places) > 0
        dead = ruled_out.all(axis=0)
        if not len(firsts := np.flatnonzero(dead & ((places == 0) | ~np.roll(dead, 1)))):
            return clash
        before = np.zeros((len(impossible), series[-1] + 1), bool)
        before[:, series[firsts]] = ruled_out[:, firsts - 1] & (places[firsts] > 0)
        clash |= dead & (impossible | before[:, series]).all(axis=0)


def _by_commonalities(lattice: Lattice, masses: Array, places: Array) -> Masses:
    """With nothing forgotten, commonalities just multiply: as mantissas and powers of 2, so that
    a hypothesis that has long seemed hopeless can still come back."""
    q = lattice.transform("above", masses)[1:]
    impossible, clash = q == 0, np.zeros(len(places), bool)
    if has_zeros := impossible.any():
        clash = _clashes(impossible, places)
        q[impossible | clash] = 1
    mantissas, powers = np.frexp(q)
    products, exponents, carried = np.ones((len(q), len(places) + 1)), _running(powers), 0
    for start in range(0, len(places), 1000):  # a thousand mantissas cannot underflow
        run = slice(start + 1, start + 1001)
        products[:, run], more = np.frexp(
            mantissas[:, start : start + 1000].cumprod(axis=1) * products[:, start, None]
        )
        exponents[:, run] += more + carried
        carried = carried + more[:, -1:].astype(np.int64)
    exponents = _within_series(exponents, places)
    products = products[:, 1:] / products[:, np.arange(len(places)) - places]
    if has_zeros:
        gone = (_within_series(_running(impossible & ~clash), places) > 0) | clash
        products[gone], exponents[gone] = 0, exponents.min()
    joint = np.zeros(masses.shape)
    np.ldexp(
        products,
        (exponents - exponents.max(axis=0)).clip(min=-1100).astype(np.int32),
        out=joint[1:],
    )
    result = lattice.transform("mobius", joint)
    # Sets that the same steps hold have the very same product, so only the inversion rounds.
    np.putmask(
        result, result <= ROUNDOFF * 4 * lattice.depth * lattice.transform("spill", joint), 0.0
    )
    result[0] = 0
    return lattice.store(result).normalized()


def _by_composition(lattice: Lattice, masses: Array, places: Array, forget: float) -> Masses:
    """A step is linear in the unnormalised past, so runs of steps compose as matrices.

    Their entries are sums of products, in which nothing cancels. Forgetting keeps every
    hypothesis possible, so that what underflows can never matter.
    """
    masks, size, said = lattice.masks[1:], lattice.count - 1, masses[1:].sum(axis=0)
    # meets[step's set, result's set, past's set], with the past discounted first.
    meets = np.array([[[a & b == c for b in masks] for c in masks] for a in masks], float)
    meets = ((1 - forget) * meets + forget * meets[:, :, -1:]).reshape(size, -1)
    length = int(np.sqrt(len(places))) + 1
    count = -(-len(places) // length)

    def in_runs(values: Array) -> Array:
        """With shape (step of the run, run, …)."""
        padded = np.zeros((count * length, *values.shape[1:]), values.dtype)
        padded[: len(values)] = values
        return padded.reshape(count, length, *values.shape[1:]).swapaxes(0, 1).copy()

    steps = in_runs(ratio(masses[1:], said).T)
    starts = in_runs(places == 0)
    silent = ~in_runs(said > 0)
    vacuous = np.eye(size)[:, -1:]

    def matrices(step: int) -> Array:
        found = (steps[step] @ meets).reshape(count, size, size)
        if silent[step].any():
            found[silent[step]] = np.eye(size)
        if starts[step].any():  # whatever the past was, it counts as vacuous
            found[starts[step]] = found[starts[step]] @ vacuous
        return np.asarray(found)

    composed = np.broadcast_to(np.eye(size), (count, size, size))
    for step in range(length):
        composed = matrices(step) @ composed
        composed /= composed[:, :, -1].sum(axis=1)[:, None, None]
    states = np.tile(vacuous.T, (count, 1))
    for run in range(1, count):
        states[run] = (state := composed[run - 1] @ states[run - 1]) / state.sum()
    results = np.empty((length, count, size))
    for step in range(length):
        states = np.einsum("rcp,rp->rc", matrices(step), states)
        results[step] = states = states / states.sum(axis=1, keepdims=True)
    joint = np.zeros(masses.shape)
    joint[1:] = results.transpose(2, 1, 0).reshape(size, -1)[:, : len(places)] * (said > 0)
    return lattice.store(joint)
