"""Seeded inputs, as plain arrays. Each function gives the arguments of both sides of a workload."""

from itertools import product

import numpy as np

GRADE_LIMITS = np.outer(np.arange(1, 7), [0, 1, 2, 4, 7, 10.0])
"""For each of 6 features, the ends of the domains of 5 grades."""
FUZZY_RANGE = 10
FUZZY_CENTRES = np.linspace(0, FUZZY_RANGE, 5)
FUZZY_SIGMA = 1.2
"""Every fuzzy variable has these 5 Gaussian terms."""
FUZZY_POINTS = 1000
NEEDED_COLUMNS = [2, 5, 11, 14, 19, 23, 28]
FILL_STEP = 0.1


def seeded() -> np.random.Generator:
    return np.random.default_rng(2020)


def shares(weights: np.ndarray) -> np.ndarray:
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def dense_masses(*shape: int, hypotheses: int, ignorance: bool = True) -> tuple:
    """Mass on every non-empty set; without `ignorance`, on all but the whole frame."""
    masses = seeded().random((*shape, 2**hypotheses))
    masses[..., 0] = 0
    masses[..., -1] *= ignorance
    return shares(masses), hypotheses


def sparse_masses(sources: int, focal_sets: int, hypotheses: int, members: range) -> tuple:
    """For each source, {sorted members: mass}."""
    rng, masses = seeded(), []
    for _ in range(sources):
        subsets = {}
        while len(subsets) < focal_sets:
            chosen = rng.choice(hypotheses, rng.choice(members), replace=False)
            subsets[tuple(sorted(chosen.tolist()))] = None
        masses.append(dict(zip(subsets, shares(rng.random(focal_sets)).tolist())))
    return masses, hypotheses


def criteria(rows: int, columns: int) -> tuple:
    return (seeded().uniform(1, 100, (rows, columns)),)


def discrete_table(rows: int, columns: int) -> tuple:
    conditions = seeded().integers(0, 3, (columns, rows))
    return conditions, conditions[NEEDED_COLUMNS].sum(axis=0) // 3


def interval_table(rows: int, columns: int) -> tuple:
    """Ends of shape (columns, rows, 2), to one decimal, and a decision."""
    rng = seeded()
    low = rng.normal(50, 10, (columns, rows))
    ends = np.stack([low, low + rng.uniform(2, 20, low.shape)], axis=-1).round(1)
    return ends, (low[:3].sum(axis=0) // 25).astype(int)


def open_intervals(rows: int, unknown: int) -> tuple:
    """One column, whose first rows lack their upper end."""
    ends = interval_table(rows, 1)[0][0]
    ends[:unknown, 1] = np.nan
    return (ends,)


def readings(rows: int) -> tuple:
    return ((seeded().random((rows, len(GRADE_LIMITS))) * GRADE_LIMITS[:, -1]).round(3),)


def readings_file(rows: int) -> tuple:
    import polars as pl

    (values,) = readings(rows)
    table = pl.DataFrame(values, [f"c{i}" for i in range(values.shape[1])])
    table.with_row_index("sample").write_csv("readings.csv")
    return ("readings.csv",)


def mamdani_rules(rows: int) -> tuple:
    """A rule for each pair of terms of two inputs, the term that each concludes, and the data."""
    rng, conditions = seeded(), np.array(list(product(range(5), repeat=2)))
    return conditions, rng.integers(0, 5, 25), rng.uniform(0, FUZZY_RANGE, (rows, 2))


def belief_rules(rules: int, rows: int) -> tuple:
    """Rules on five inputs, the three terms that each concludes, their masses, and the data."""
    rng = seeded()
    conditions = rng.permutation(list(product(range(5), repeat=5)))[:rules]
    concluded = np.array([rng.choice(5, 3, replace=False) for _ in range(rules)])
    return conditions, concluded, shares(rng.random((rules, 3))), rng.uniform(3, 7, (rows, 5))


def nothing() -> tuple:
    return ()
