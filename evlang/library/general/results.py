"""Functions that read results: weights and winners."""

from dataclasses import replace
from itertools import islice
from typing import Annotated

import numpy as np

from evlang.base.arrays import TIE, Array, by_run, first_seen, leaders, ratio, scrambled
from evlang.base.errors import EvlangError, listing
from evlang.base.notes import notify
from evlang.engine.decision.ranking import Ranking
from evlang.engine.decision.selection import criterion_names, options_of
from evlang.engine.evidence import measures
from evlang.engine.evidence.decision import expected_losses
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.matter.model import Matter
from evlang.engine.models import input_columns
from evlang.library.evidence.measures import require_support
from evlang.library.evidence.per_source import numbers_in
from evlang.library.general.rank import ranked_by_case
from evlang.runtime import kinds
from evlang.runtime.calls import BATCH
from evlang.runtime.kinds import holds_numbers
from evlang.runtime.lifting import lift
from evlang.runtime.registry import function
from evlang.values.carriers import PerCase, cases_of
from evlang.values.columns import Column, Numbers, column_of, counting
from evlang.values.joins import free_name
from evlang.values.labels import LabelSet, label_text
from evlang.values.ragged import CaseTable
from evlang.values.table import Table
from evlang.values.value import Record, Value, kind_of

AREA = "Results"

Weighted = Annotated[Value, kinds.anything(kinds.SOURCES.accepts)]


@function(AREA, "weights(weight deng sensors)", sees=BATCH)
def weights(x: Weighted) -> Value:
    """The weight of each source, criterion or feature, by name. They are equal unless weighted."""
    if isinstance(x, Table | Matter):
        x = options_of(x) if isinstance(x, Table) else x
        if isinstance(x, Table) and x.weights:
            return dict(x.weights)
        names = criterion_names(x) if isinstance(x, Table) else x.names
        values = np.ones(len(names))
        if isinstance(x, Matter):
            values = (values if x.weights is None else x.weights) * [
                not f.is_gate for f in x.features
            ]
        return dict(zip(names, ratio(values, values.sum()).tolist()))
    sources = replace(kinds.SOURCES, description="sources or a table").take(x, "`weights`")
    named_places = sources.labels.distinct[0] * sources.counts.max() + sources.layout.places
    lineups = first_seen(sources.layout.reduce(np.add, scrambled(named_places)))[0]
    return lift(_weights_by_name, [sources, sources.by_case(lineups)], lambda *_: [True, False])


def _weights_by_name(sources: Sources, lineup: Value) -> Record:
    """Of cases whose sources have the same names in the same order."""
    names = sources.alone(0).distinct_labels()
    if len(names) < len(sources):  # a name repeats, so go by place
        names = list(map(label_text, counting(len(sources))))
    return dict(zip(names, map(sources.by_case, sources.shares().reshape(len(names), -1))))


def _is_judged_at_once(x: Value) -> bool:
    if isinstance(x, CaseTable):
        ranks = x.stacked.columns.get("rank")
        whole = isinstance(ranks, Numbers) and not ranks.missing().any()
        return bool(whole and x.stacked.key and x.counts.all())
    return isinstance(x, Mass) or (isinstance(x, dict) and holds_numbers(x))


@function(AREA, "best(combine sensors)", sees=BATCH)
def best(x: Annotated[Value, kinds.anything(_is_judged_at_once)]) -> Value:
    """What comes first: a mass's hypothesis of highest pignistic probability, a ranking's key, or
    a record's greatest field. On a tie, the set of them."""
    if isinstance(x, Mass):
        require_support(x)
        return x.by_case(x.frame.choices(leaders(x.masses.measure(measures.pignistic))))
    if isinstance(x, dict) and x:
        numbers = (np.atleast_1d(numbers_in(field, "`best`")) for field in x.values())
        fields = np.array(np.broadcast_arrays(*numbers))
        chosen = Frame(x).choices(leaders(fields)).masked(np.isnan(fields).any(axis=0))
        return PerCase(chosen, cases) if (cases := cases_of(x)) else chosen[0]
    if isinstance(x, CaseTable):
        return x.by_case(_first_ranked(x.stacked, x.counts))
    if isinstance(x, Table) and "rank" in x.columns and len(x):
        return _first_ranked(x, np.array([len(x)]))[0]
    hints: dict[type, str] = {Table: "`rank` it first", Sources: "`combine` them first"}
    raise EvlangError(
        f"`best` needs a mass, a ranking or a record, not {kind_of(x)}", hints.get(type(x))
    )


def _first_ranked(table: Table, counts: Array) -> Column:
    """For each run of rows, the key with the least rank, or the set of them."""
    ranks = table.complete("rank", "rank the table again")
    first = ranks == by_run(np.minimum, ranks, counts, np.nan).repeat(counts)
    keys, sharing = table.keys.take(np.flatnonzero(first)), by_run(np.add, first, counts, 0)
    if (sharing == 1).all():
        return keys
    cells = iter(keys)
    return column_of(
        next(cells) if n == 1 else LabelSet(islice(cells, n)) for n in sharing.tolist()
    )


@function(
    AREA, 'decide(m, [{act: "wait", a: 0, b: 9, c: 9}, {act: "fix", a: 4, b: 4, c: 4}])', sees=BATCH
)
def decide(m: Mass, losses: Table) -> Table | CaseTable:
    """Ranks actions by their expected loss, the least first. `losses` has a row for each action and
    a column for each hypothesis. `loss` takes the pignistic probabilities; `least` and `most` are
    its bounds, however the mass of each set is shared."""
    require_support(m)
    read = input_columns(losses, m.frame.names, "state")
    if not len(losses):
        raise EvlangError("the table of losses has no rows")
    if not losses.key:
        name = next((name for name in losses.columns if name not in read), None)
        losses = losses.with_roles(key=name) if name else losses
    if unread := [name for name in losses.numeric_conditions if name not in read]:
        notify(f"`decide` leaves out {listing(unread)}, which the frame does not have")
    matrix = np.array(
        [losses.complete(name, "give every action a loss in every state") for name in read]
    ).T
    figures = dict(zip(("loss", "least", "most"), expected_losses(m.masses, matrix)))
    key, tie = free_name(losses.key or "action", [*figures, "rank"]), TIE * abs(matrix).max()
    scores = -figures["loss"]
    return ranked_by_case(key, losses.keys, figures, scores, Ranking("loss"), m.cases, tie)
