"""Finding the parameters of a belief rule base.

Where the referential values start decides where they end. So starts are first sought with a model
that only interpolates between the rules, which least squares fits at once, and the best few race.
"""

from collections.abc import Sequence

import numpy as np

from evlang.base.arrays import Array
from evlang.base.notes import report_progress
from evlang.engine.fuzzy.loss import Loss, Parameters, softmax

_STARTS, _TRIALS, _WORK = 4, 120, 4e8
_NEGLIGIBLE = 1e-4
"""An error this small, as a share of the variance, is not worth bending the rules for."""


def starts(loss: Loss, sizes: Sequence[int], seed: int) -> list[Parameters]:
    """`sizes` counts the gaps of each input."""
    rng, count = np.random.default_rng(seed), loss.index.terms.shape[1]
    trials = int(
        min(
            _TRIALS,
            _WORK / (count**3 / 3 + 50 * loss.index.width**2 * loss.targets.shape[1]) / _STARTS,
        )
    )
    found = []
    for number in range(_STARTS if trials >= 10 and max(sizes) > 1 else 1):
        report_progress(f"seeking start {number + 1}")
        gaps = [rng.normal(0, 0.6 * (number > 0), size) for size in sizes]
        error, values = _interpolated(loss, gaps)
        for trial in range(trials if max(sizes) > 1 else 0):
            other = [
                own
                + rng.normal(0, 0.5 * (1 - trial / trials), len(own))
                * (rng.random(len(own)) < 3 / sum(sizes))
                for own in gaps
            ]
            if (result := _interpolated(loss, other))[0] < error:
                gaps, (error, values) = other, result
        found.append(
            Parameters(
                gaps, np.zeros(count), np.zeros(len(sizes)), _beliefs_for(values, loss.readout)
            )
        )
    return found


def _interpolated(loss: Loss, gaps: list[Array]) -> tuple[float, Array]:
    """The error of the best interpolation on these referential values, and its value at each
    rule."""
    rules, _, logs = loss.matches(gaps)
    weights, count, rows = softmax(logs.sum(axis=0)), loss.index.terms.shape[1], rules.shape[1]
    mean = loss.targets.mean(axis=1, keepdims=True)
    totals = np.bincount(rules.ravel(), weights.ravel(), count)
    sums = np.array(
        [np.bincount(rules.ravel(), (weights * own).ravel(), count) for own in loss.targets - mean]
    )
    values = sums / (totals + 0.1)  # means near each rule, which the fit then corrects
    if count <= 1000 and len(rules) ** 2 * rows <= 2e7:
        pairs = (rules[:, None] * count + rules).ravel()
        normal = np.bincount(pairs, (weights[:, None] * weights).ravel(), count**2).reshape(
            count, count
        )
        values = np.linalg.solve(normal + 0.1 * np.eye(count), (sums + 0.1 * values).T).T
    error = np.square((values[:, rules] * weights).sum(axis=1) + mean - loss.targets).sum() / rows
    unevenness = sum(float(np.square(own - own.mean()).sum()) for own in gaps if len(own))
    return error * (1 + unevenness / rows), values + mean


def _beliefs_for(values: Array, readout: Array) -> Array:
    if len(readout) > 1:  # classes
        return np.asarray(np.log(values.clip(0.02, 1)))
    points = readout[0]
    shares = np.array([np.interp(values[0], points, own) for own in np.eye(len(points))])
    return np.asarray(np.log(shares + 0.02))


def fitted(loss: Loss, candidates: list[Parameters]) -> Parameters:
    """Each round goes on with the better half of the candidates."""
    runs = [_Run(loss, start) for start in candidates]
    cost = loss.index.width * loss.targets.shape[1] * (loss.readout.shape[1] + len(loss.inputs))
    steps = int(np.clip(_WORK / cost, 100, 800))
    while len(runs) > 1:
        for run in runs:
            run.improve(steps // 5)
        runs = sorted(runs, key=lambda run: run.value)[: len(runs) // 2]
    runs[0].improve(steps)
    return runs[0].start.like(runs[0].vector)


class _Run:
    """Minimises n/2 · ln(error) + Σ (move / spread)² / 2: the most probable parameters under normal
    errors of unknown size, if each is expected to stay near its start. So few rows, or noisy ones,
    move them little."""

    def __init__(self, loss: Loss, start: Parameters) -> None:
        self.loss, self.start, self.origin = loss, start, start.packed()
        self.vector, self.value = self.origin, np.inf
        self.spreads = Parameters(
            [np.full(len(gaps), 0.3) for gaps in start.gaps],
            np.full(len(start.rule_weights), 0.5),
            np.full(len(start.input_weights), 0.1),
            np.full(start.beliefs.shape, 1.5),
        ).packed()

    def _objective(self, moves: Array) -> tuple[float, Array]:
        error, slopes = self.loss(self.start.like(self.origin + moves * self.spreads))
        rows, floored = self.loss.targets.shape[1], error + _NEGLIGIBLE
        report_progress(f"training, at {error:.2%} of the variance")
        return np.log(
            floored
        ) + moves @ moves / rows, slopes.packed() * self.spreads / floored + 2 * moves / rows

    def improve(self, steps: int) -> None:
        from scipy.optimize import Bounds, minimize

        moves = (self.vector - self.origin) / self.spreads
        options = {"maxfun": steps, "maxiter": steps, "ftol": 1e-8}
        reach = 8 / self.spreads
        found = minimize(
            self._objective,
            moves,
            method="L-BFGS-B",
            jac=True,
            bounds=Bounds(-reach, reach),
            options=options,
        )
        self.vector, self.value = self.origin + found.x * self.spreads, found.fun
