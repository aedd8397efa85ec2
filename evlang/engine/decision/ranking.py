"""Scores for a table's rows. A higher score is always better."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from evlang.base.arrays import Array, ranked, ratio
from evlang.engine.decision.criteria import Criteria
from evlang.values.columns import Labels, Numbers
from evlang.values.joins import free_name, with_results
from evlang.values.table import Subject, Table


@dataclass(frozen=True)
class Ranking(Subject):
    """Rows with a score each."""

    score: str = "score"
    criteria: tuple[tuple[str, bool, float], ...] = ()
    """Each with whether it is a cost, and its weight."""
    unscored: tuple[str, ...] = ()

    def remarks(self) -> list[str]:
        counted = (
            f"{n} ({'cost' if cost else 'benefit'}, {w:.4g})" for n, cost, w in self.criteria
        )
        lines = {"criteria": ", ".join(counted), "not scored": ", ".join(self.unscored)}
        return [f"{title}: {text}" for title, text in lines.items() if text]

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


def compromise(total: Array, largest: Array, v: float, tie: float) -> tuple[Array, float]:
    """VIKOR's Q, and how close two of them must be to be equal."""
    q, widest = np.zeros(len(total)), tie
    for regrets, share in ((total, v), (largest, 1 - v)):
        if (span := float(np.ptp(regrets))) > tie:
            q += share * (regrets - regrets.min()) / span
            widest = max(widest, min(tie / span, 1e-6))
    return q, widest


def ranking(criteria: Criteria, scores: Array, tie: float) -> Table:
    """The key and the text columns, with `score` and `rank`, best first."""
    table, (order, ordered, ranks) = criteria.table, ranked(scores, tie)
    unscored = [name for name in table.conditions if name not in criteria.names]
    texts = [
        n for n, c in table.columns.items() if isinstance(c, Labels) and n not in criteria.names
    ]
    named = table.with_columns({n: table.columns[n] for n in [table.key, *texts] if n}).take(order)
    if not named.key:
        key = free_name("row", texts)
        named = replace(named, columns={key: Numbers(order + 1.0), **named.columns}, key=key)
    results = {"score": Numbers(ordered, computed=True), "rank": Numbers(ranks)}
    counted = tuple(zip(criteria.names, criteria.cost.tolist(), criteria.weights.tolist()))
    return with_results(named, results, Ranking("score", counted, tuple(unscored)))
