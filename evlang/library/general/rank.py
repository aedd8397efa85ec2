"""The methods of `rank`, on tables and on masses."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from evlang.base import working
from evlang.base.arrays import TIE, Array, ranked, ratio
from evlang.engine.decision import ranking
from evlang.engine.decision.criteria import Criteria
from evlang.engine.evidence import measures
from evlang.engine.evidence.mass import Mass
from evlang.library.evidence.explaining import shown_case
from evlang.library.evidence.measures import require_support
from evlang.runtime.calls import BATCH
from evlang.runtime.kinds import Share
from evlang.runtime.registry import method
from evlang.values.cases import Cases
from evlang.values.columns import Column, Numbers, column_of
from evlang.values.joins import with_results
from evlang.values.ragged import CaseTable, table_for_each
from evlang.values.table import Table


def _ranking(criteria: Criteria, scores: Array, tie: float = 0, /, **figures: Array) -> Table:
    if work := working.listener.get():
        work.show(
            "Criteria", criteria.table.weight_rows(dict(zip(criteria.names, criteria.weights)))
        )
        work.show(
            "Values rescaled from 0, the worst, to 1, the best",
            criteria.as_table(criteria.rescaled()),
        )
        if figures:
            columns = {name: Numbers(values, computed=True) for name, values in figures.items()}
            work.show("Distances", with_results(criteria.table.keeping(()), columns))
    return ranking.ranking(criteria, scores, tie or criteria.tie)


@method("rank", "rank offers", "Liu, Li and Wang 2016")
def nearest(table: Table) -> Table:
    """Scores 1 − √(Σ w (1 − r)²): nearness to the best value of every criterion. r is each
    criterion rescaled to [0, 1], reversed for costs."""
    criteria = Criteria(table)
    return _ranking(criteria, ranking.nearness(criteria))


@method("rank", "rank offers using topsis", "Hwang and Yoon")
def topsis(table: Table, *, scale: Literal["vector", "minmax"] = "vector") -> Table:
    """Scores d⁻ / (d⁺ + d⁻), from the distances to the best and to the worst values."""
    criteria = Criteria(table)
    to_best, to_worst = ranking.ideal_distances(criteria, scale == "vector")
    return _ranking(
        criteria, ratio(to_worst, to_best + to_worst, 1.0), to_best=to_best, to_worst=to_worst
    )


@method("rank", "rank offers using vikor", "Opricovic and Tzeng")
def vikor(table: Table, *, v: Share = 0.5) -> Table:
    """Scores 1 − Q, where Q weighs the total regret S by `v` and the largest, R, by 1 − `v`."""
    criteria = Criteria(table)
    total, largest = ranking.regrets(criteria)
    q, tie = ranking.compromise(total, largest, v, criteria.tie)
    return _ranking(criteria, 1 - q, tie, S=total, R=largest, Q=q)


@method("rank", "rank offers using sum")
def sum_(table: Table) -> Table:
    """Scores Σ w r."""
    criteria = Criteria(table)
    return _ranking(criteria, ranking.weighted_sum(criteria))


def _hypotheses(m: Mass, by: str) -> Table | CaseTable:
    require_support(m)
    if work := working.listener.get():
        work.show("Masses", m.alone(shown_case(work, m)))
    figures = {"belief": measures.singletons, "plausibility": measures.contour}
    values = {name: m.masses.measure(measure).T for name, measure in figures.items()}
    values = {
        "score": values[by] if by in values else m.masses.measure(measures.pignistic).T,
        **values,
    }
    names = column_of(m.frame.hypotheses)
    return ranked_by_case("hypothesis", names, values, values["score"], ranking.Ranking(), m.cases)


def ranked_by_case(
    key: str,
    names: Column,
    figures: Mapping[str, Array],
    scores: Array,
    subject: ranking.Ranking,
    cases: Cases | None,
    tie: float = TIE,
) -> Table | CaseTable:
    """A ranking of the names for each case. The arrays have the shape (cases, names)."""
    order, _, ranks = ranked(np.ascontiguousarray(scores), tie)
    places = (order * len(order) + np.arange(len(order))[:, None]).ravel()
    columns = {n: Numbers(v.T.take(places), computed=True) for n, v in figures.items()}
    rows = {key: names.take(order.ravel()), **columns, "rank": Numbers(ranks.ravel())}
    return table_for_each(Table(rows, key=key, subject=subject), cases)


@method("rank", "rank m", "Smets", sees=BATCH)
def pignistic(m: Mass) -> Table | CaseTable:
    """Scores each hypothesis by its pignistic probability."""
    return _hypotheses(m, "pignistic")


@method("rank", "rank m using belief", sees=BATCH)
def belief(m: Mass) -> Table | CaseTable:
    """Scores each hypothesis by the mass that is surely its own."""
    return _hypotheses(m, "belief")


@method("rank", "rank m using plausibility", sees=BATCH)
def plausibility(m: Mass) -> Table | CaseTable:
    """Scores each hypothesis by the mass that does not rule it out."""
    return _hypotheses(m, "plausibility")
