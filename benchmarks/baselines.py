"""What evlang is timed against, or checked against, where no peer does the job."""

import subprocess
import sys
from functools import reduce

import inputs
import numpy as np
import ours
from timing import Trial

SAMPLE_ROWS = 10_000
SAMPLE_STEPS = 10
TIE = 1e-12


def conflict_pipeline(masses, hypotheses) -> np.ndarray:
    """The right answer for the first cases, whose sources have every set but the whole frame."""
    masses, sets = masses[:SAMPLE_ROWS], np.arange(2**hypotheses)
    modified = inputs.shares(masses[..., 1:] + 1 / (len(sets) - 2))
    entropy = -(modified * np.log(modified / (2.0 ** np.bitwise_count(sets[1:]) - 1))).sum(-1)
    average = np.einsum("cs,csa->ca", inputs.shares(np.exp(entropy)), modified)
    contains = (sets[1:, None] & sets[1:] == sets[1:]).astype(float)
    fused = (average @ contains) ** masses.shape[1] @ np.linalg.inv(contains)
    return np.pad(inputs.shares(fused), [(0, 0), (1, 0)])


def lexsort(conditions, decision) -> Trial:
    table = np.vstack([decision, conditions])
    return Trial(lambda: np.lexsort(table))


def _memberships(x, terms):
    return np.exp(-0.5 * ((x - inputs.FUZZY_CENTRES[terms]) / inputs.FUZZY_SIGMA) ** 2)


def _clipped_sets(conditions, concluded, row):
    """The points of the output's range, and each rule's sets there."""
    points = (np.arange(inputs.FUZZY_POINTS) + 0.5) * inputs.FUZZY_RANGE / inputs.FUZZY_POINTS
    activation = _memberships(row, conditions).min(axis=1)
    return points, np.minimum(activation[:, None, None], _memberships(points, concluded[..., None]))


def _each_choice(join: np.ufunc, rules):
    """Joins one item from every rule, in every way."""
    return reduce(lambda so_far, rule: np.concatenate([join(so_far, x) for x in rule]), rules)


def list_centroids(conditions, concluded, masses, rows) -> Trial:
    def call():
        points, sets = _clipped_sets(conditions, concluded, rows[0])
        centroids = _each_choice(np.add, sets @ points) / _each_choice(np.add, sets.sum(axis=-1))
        return [_each_choice(np.multiply, masses) @ centroids]

    return Trial(call)


def list_curves(conditions, concluded, masses, rows) -> Trial:
    def call():
        points, sets = _clipped_sets(conditions, concluded, rows[0])
        # All the curves at once would take gigabytes, so they come in blocks that stay in cache.
        block, others = _each_choice(np.add, sets[:4]), _each_choice(np.add, sets[4:])
        centroids = [(curves := block + other) @ points / curves.sum(axis=1) for other in others]
        return [_each_choice(np.multiply, masses) @ np.concatenate(centroids)]

    return Trial(call)


def _similarity(a, b):
    (low, high), (other_low, other_high) = a.T[..., None], b.T
    overlap = np.minimum(high, other_high) - np.maximum(low, other_low)
    return overlap.clip(0) / (np.maximum(high, other_high) - np.minimum(low, other_low))


def _entropy(similarity_sums):
    return -np.log2(similarity_sums / len(similarity_sums)).mean()


def fill_afresh(ends) -> Trial:
    """Every step costs the same, so a few are timed. A cheaper H′ finds how many there are."""
    unknown = np.isnan(ends[:, 1])
    complete = ends[~unknown]
    sums = _similarity(complete, complete).sum(axis=1)
    target, highest, steps = _entropy(sums), complete.max(), []

    def afresh(cell):
        cells = np.vstack([complete, cell])
        return _entropy(_similarity(cells, cells).sum(axis=1))

    def grow(anchor):
        tried, entropies = [], []
        for end in np.arange(anchor + inputs.FILL_STEP, highest + 1e-9, inputs.FILL_STEP).round(1):
            added = _similarity(cell := np.array([[anchor, end]]), complete)[0]
            entropy = _entropy(np.append(sums + added, 1 + added.sum()))
            steps.append((cell, entropy))
            if entropy <= target + TIE:
                return tried[-1] if tried else end
            tried.append(end)
            entropies.append(entropy)
        return tried[np.argmax(np.array(entropies) <= min(entropies) + TIE)]

    filled = list(map(grow, ends[unknown, 0]))
    cells, expected = zip(*steps[:SAMPLE_STEPS])

    def answer(entropies):
        np.testing.assert_allclose(entropies, expected, rtol=TIE)
        return filled

    return Trial(lambda: list(map(afresh, cells)), answer, len(steps) / SAMPLE_STEPS)


def grade_by_row(rows) -> Trial:
    low, high = inputs.GRADE_LIMITS[:, :-1], inputs.GRADE_LIMITS[:, 1:]
    joint_low, joint_high, half_width = low[:, :1], high[:, -1:], (high - low) / 2

    def grade(row):
        rho = np.maximum(low - row, row - high)
        joint = np.maximum(joint_low - row, row - joint_high)
        correlation = rho / np.where(rho <= 0, -half_width, joint - rho)
        support = inputs.shares(1 / (1 + np.exp(-correlation)).prod(axis=0))
        return support, support.argmax(), (rho <= 0).argmax(axis=1).max()

    return Trial(
        lambda: list(map(grade, rows[:SAMPLE_ROWS, :, None])),
        lambda graded: np.array([support for support, _grade, _worst in graded]),
        len(rows) / SAMPLE_ROWS,
    )


def polars_files(path) -> Trial:
    import polars as pl

    grades = ours.interpreter(ours.matter_model()).eval(
        f'infer Model from read("{path}") using fusion'
    )
    output = grades.to_polars().cast({"sample": pl.Int64})
    return Trial(lambda: (pl.read_csv(path), output.write_csv("grades.csv")), ours.saved_supports)


def import_dependencies() -> Trial:
    return Trial(lambda: subprocess.check_output([sys.executable, "-c", "import numpy, lark"]))


def classifiers(probabilities) -> Trial:
    def call():
        commonalities = probabilities * (1 - inputs.RATES[:, None]) + inputs.RATES[:, None]
        doubt = inputs.RATES.prod()
        return inputs.shares(commonalities.prod(axis=1) - doubt + doubt / probabilities.shape[2])

    return Trial(call)


def on_classes(job, probabilities) -> Trial:
    (r, s, _), size = inputs.RATES, probabilities.shape[2]

    def distance(a, b):
        return np.sqrt(
            (np.square(a - b).sum(axis=1) + (r - s) ** 2 + 2 * (r - s) * (a - b).sum(axis=1) / size)
            / 2
        )

    def rank(a, _):
        scores = a + r / size
        return np.take_along_axis(scores, np.argsort(-scores), 1).ravel()

    def dubois_prade(a, b):
        products, (i, j) = a[:, :, None] * b[:, None], np.triu_indices(size, 1)
        return (products[:, i, j] + products[:, j, i]).sum(axis=1) + r * s * np.log2(size)

    jobs = {
        "distance": distance,
        "rank": rank,
        "pignistic": lambda a, _: a + r / size,
        "dubois_prade": dubois_prade,
    }
    return Trial(lambda: jobs[job](*(probabilities * (1 - inputs.RATES[:2, None])).swapaxes(0, 1)))


def members(xs, ys) -> Trial:
    def call():
        known = set(ys.tolist())
        return np.array([x in known for x in xs.tolist()])

    return Trial(call)


def summaries(columns) -> Trial:
    import pandas as pd

    wanted = {"n": ("x", "size"), "x": ("x", "mean"), "y": ("y", "max"), "s": ("x", "std")}
    return Trial(lambda: pd.DataFrame(columns).groupby("site", sort=False).agg(**wanted).to_numpy())


def by_row(columns) -> Trial:
    import pandas as pd

    def call():
        t = pd.DataFrame(columns)
        return (t.x * t.y).where(t.x > 0.5, t.y + 1).to_numpy()

    return Trial(call)


def track(forget, masses, hypotheses) -> Trial:
    sets = np.arange(2**hypotheses)
    above = (sets[:, None] & sets == sets[:, None]).astype(float)
    mobius = np.linalg.inv(above)
    total = mobius[1:].sum(axis=0)

    def call():
        past, results = np.ones(len(sets)), np.empty_like(masses)
        for step, commonality in enumerate(masses @ above.T):
            past = ((1 - forget) * past + forget) * commonality
            past[0] = 0
            past /= total @ past
            results[step] = past
        results = results @ mobius.T
        results[:, 0] = 0
        return results

    return Trial(call)
