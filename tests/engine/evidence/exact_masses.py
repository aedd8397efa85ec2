"""Random masses in exact fractions, and the way between them and evlang's values."""

from fractions import Fraction
from functools import cache

import numpy as np

import evlang


@cache
def frame_of(size):
    return evlang.Frame([f"h{i}" for i in range(size)])


def labels(subset):
    return tuple(f"h{i}" for i in range(subset.bit_length()) if subset >> i & 1)


def random_set(rng, size):
    """Small and large sets alike, so that there is both conflict and agreement at any size."""
    count = rng.choice([1, 2, rng.randint(1, size), size - 1])
    pool = range(size) if count > 2 else sorted({0, size // 3, size // 2, size - 1})
    return sum(1 << i for i in rng.sample(pool, max(1, min(count, len(pool)))))


def random_mass(rng, size, focal=3, including=()):
    sets = {random_set(rng, size) for _ in range(focal)} | set(including)
    return on_sets(rng, sorted(sets))


def on_sets(rng, sets):
    amounts = {subset: rng.randint(1, 999) for subset in sets}
    total = sum(amounts.values())
    return {subset: Fraction(amount, total) for subset, amount in amounts.items()}


def sources_for(rule, rng, size, count, focal=3):
    """Sources on which the rule is defined."""
    needed = {"cautious": [2**size - 1], "bold": [0]}.get(rule, [])
    return [random_mass(rng, size, focal, needed) for _ in range(count)]


def mass_of(m, size):
    return frame_of(size).mass({labels(subset): float(mass) for subset, mass in m.items()})


def masses_of(sources, size):
    return [mass_of(m, size) for m in sources]


def array_of(sources, size):
    array = np.zeros((len(sources), 2**size))
    for row, m in zip(array, sources):
        row[list(m)] = list(map(float, m.values()))
    return array


def focal_masses(mass):
    return {mass.frame.mask(subset): value for subset, value in mass.to_dict().items()}


def assert_mass(mass, expected, within=1e-12):
    """Close to the exact mass, with nothing negative and nothing on a set that cannot be focal."""
    found = focal_masses(mass)
    assert all(value > 0 for value in found.values())
    ghosts = {subset: found[subset] for subset in found if subset not in expected}
    assert not ghosts
    error = max(abs(found.get(subset, 0) - float(value)) for subset, value in expected.items())
    assert error <= within
