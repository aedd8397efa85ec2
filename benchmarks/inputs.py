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


RATES = np.array([0.1, 0.2, 0.3])
"""Of discount, for three classifiers."""
ASSESSMENT_WEIGHTS = np.array([0.3, 0.25, 0.2, 0.15, 0.1])
ASSESSMENT_VALUES = np.array([1, 20, 45, 70, 100])
OUTPUT_POINTS = np.array([0, 1, 2.5, 4, 7.0])


def probabilities(cases: int, sources: int, classes: int) -> tuple:
    return (shares(seeded().exponential(size=(cases, sources, classes))),)


def table_with_gaps(rows: int, missing: float) -> tuple:
    conditions = seeded().integers(0, 3, (12, rows)) * 1.0
    decision = conditions[[1, 4, 6, 7, 10]].sum(axis=0) // 3
    conditions[np.random.default_rng(1).random(conditions.shape) < missing] = np.nan
    return conditions, decision


def two_lists(items: int) -> tuple:
    return tuple(seeded().integers(0, 2 * items, (2, items)) / 4)


def grouped(rows: int, groups: int) -> tuple:
    rng = seeded()
    return ({"site": rng.integers(0, groups, rows), "x": rng.random(rows), "y": rng.random(rows)},)


def rule_grid(terms: int, count: int, rows: int) -> tuple:
    """Referential values, each rule's terms, beliefs and weight, and the data."""
    rng, cells = seeded(), np.array(list(product(range(terms), repeat=count)))
    beliefs = shares(rng.random((len(cells), len(OUTPUT_POINTS))))
    return (
        np.linspace(0, 1, terms),
        cells,
        beliefs,
        shares(rng.random(len(cells))),
        rng.random((rows, count)),
    )


def curve() -> tuple:
    """Rows to train on and to test on, each as inputs and outputs, and the peer's output points."""
    x = np.linspace(0, 3, 1000)
    rows = x[:, None], x * np.sin(x**2)
    return rows, rows, np.array([-2.5, -1, 1, 2, 3])


def himmelblau() -> tuple:
    def grid(count):
        x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-6, 6, count)] * 2))
        return np.column_stack([x, y]), (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2

    return grid(15), grid(40), np.array([0, 200, 500, 1000, 2200.0])


def blobs(rows: int, columns: int) -> tuple:
    """Three classes that overlap: samples to fit, their classes, and as many to predict."""
    rng = seeded()
    centres, classes = rng.normal(size=(3, columns)), rng.integers(0, 3, (2, rows))
    samples = rng.normal(centres[classes])
    return samples[0], classes[0], samples[1]


def voyages(rows: int) -> tuple:
    """Three observed variables, each missing in a fifth of the rows."""
    rng, sizes = seeded(), {"Arrival": 6, "Forecast": 2, "Repairs": 2}
    return (
        {
            name: np.where(
                rng.random(rows) < 0.2 * (rows > 1),
                np.nan,
                rng.integers(0, size, rows) * (rows > 1),
            )
            for name, size in sizes.items()
        },
    )


def _network(names: list[str], lines: list[str]) -> tuple:
    body = "\n".join(lines)
    return (
        f"frame {', '.join(names)} = {{0, 1}}\nnetwork N = {{\n{body}\n}}\nmarginal(N, "
        f"{names[-1]})",
    )


def chain(count: int) -> tuple:
    links = [f"x{i} == x{i + 1} with belief = 0.999" for i in range(count - 1)]
    return _network([f"x{i}" for i in range(count)], ["x0 is {1: 0.8, 0: 0.1, *: rest}", *links])


def fault_tree(events: int) -> tuple:
    """Gates of up to four inputs, `or` and `and` by turns."""
    level = names = [f"e{i}" for i in range(events)]
    lines, word = [f"{name} is 1 with belief = [0.1, 0.2]" for name in names], "or"
    while len(level) > 1:
        gates = [f"g{len(names) + i}" for i in range(-(-len(level) // 4))]
        for i, gate in enumerate(gates):
            tests = f" {word} ".join(f"{name} is 1" for name in level[4 * i : 4 * i + 4])
            lines.append(f"({gate} is 1) == ({tests})")
        names, level, word = names + gates, gates, "and" if word == "or" else "or"
    return _network(names, lines)
