"""Scores for a table's rows. A higher score is always better."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from evlang.base.arrays import TIE, Array, ranked, ratio
from evlang.engine.decision.criteria import Criteria
from evlang.values.columns import Labels, Numbers
from evlang.values.table import Subject, Table, free_name, with_results


@dataclass(frozen=True)
class Ranking(Subject):
    """Rows with a score each."""

    score: str = "score"

    def in_columns(self, names: Mapping[str, str]) -> Subject | None:
        return replace(self, score=names[self.score]) if self.score in names else None


def nearness(criteria: Criteria) -> Array:
    """1 − √(Σ w (1 − r)²) (Liu, Li and Wang 2016)."""
    w = criteria.weights
    return np.concatenate(
        [1 - np.sqrt(np.minimum(w @ (1 - r) ** 2, 1)) for r in criteria.rescaled()]
    )


def weighted_sum(criteria: Criteria) -> Array:
    w = criteria.weights
    return np.concatenate([w @ r for r in criteria.rescaled()])


def ideal_distances(criteria: Criteria, by_length: bool) -> tuple[Array, Array]:
    """Each row's distance to the best and to the worst values (Hwang and Yoon 1981)."""
    w = criteria.weights * criteria.varies
    if by_length:  # x / ‖x‖ is r, stretched by the column's range over its length
        top = np.maximum(abs(criteria.low), abs(criteria.high))
        lengths = [
            np.linalg.norm(x) if 1e-100 < size < 1e100 else size * np.linalg.norm(x / (size or 1))
            for x, size in zip(criteria.values, top)
        ]
        w = w * ratio(criteria.high - criteria.low, np.array(lengths))
    squares = [(w**2 @ np.square(1 - r), w**2 @ np.square(r, out=r)) for r in criteria.rescaled()]
    to_best, to_worst = (np.sqrt(np.concatenate(side)) for side in zip(*squares))
    return to_best, to_worst


def regrets(criteria: Criteria) -> tuple[Array, Array]:
    """VIKOR's S = Σ w (1 − r) and R = max w (1 − r) (Opricovic and Tzeng 2004)."""
    w = criteria.weights[:, None]
    parts = [(g.sum(axis=0), g.max(axis=0)) for g in (w * (1 - r) for r in criteria.rescaled())]
    total, largest = map(np.concatenate, zip(*parts))
    return total, largest


def unit_range(values: Array) -> Array:
    span = values.max() - values.min()
    return np.asarray((values - values.min()) / span if span > TIE else np.zeros(len(values)))


def ranking(table: Table, scores: Array) -> Table:
    """The key and the text columns, with `score` and `rank`, best first."""
    order, ordered, ranks = ranked(scores)
    texts = [name for name, column in table.columns.items() if isinstance(column, Labels)]
    named = table.with_columns({n: table.columns[n] for n in [table.key, *texts] if n}).take(order)
    if not named.key:
        key = free_name("row", texts)
        named = replace(named, columns={key: Numbers(order + 1.0), **named.columns}, key=key)
    results = {"score": Numbers(ordered, computed=True), "rank": Numbers(ranks)}
    return with_results(named, results, Ranking())
