"""Functions that read results: weights, winners and single cases."""

from typing import Any

import numpy as np

from evlang.engine.arrays import leaders
from evlang.engine.cases import PerCase, as_column, cases_of, one_case
from evlang.engine.columns import Column, Numbers, joint_codes
from evlang.engine.errors import EvlangError
from evlang.engine.evidence import measures
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.labels import LabelSet
from evlang.engine.matter.model import Matter
from evlang.engine.tables.criteria import criterion_names
from evlang.engine.tables.per_case import CaseTable
from evlang.engine.tables.table import Table
from evlang.engine.values import kind_of
from evlang.library import kinds
from evlang.library.evidence import decidable
from evlang.library.kinds import Anything
from evlang.library.per_source import numbers_in
from evlang.library.registry import function
from evlang.library.splitting import for_each

AREA = "Results"


@function(AREA, "weights(weight deng sensors)")
def weights(x: Anything) -> dict[str, Any]:
    """The weight of each source, criterion or feature, by name. They are equal unless weighted."""
    if isinstance(x, Table | Matter):
        if isinstance(x, Table) and x.weights:
            return dict(x.weights)
        names = criterion_names(x) if isinstance(x, Table) else x.names
        values = np.ones(len(names)) if isinstance(x, Table) or x.weights is None else x.weights
        return dict(zip(names, (values / values.sum()).tolist()))
    sources = kinds.SOURCES._replace(description="sources or a table").take(x, "`weights`")
    owners = Numbers(sources.layout.spread(np.arange(sources.count)))
    if joint_codes([owners, sources.labels], len(owners)).max() + 1 < len(owners):
        sources = sources.changed(names=None)  # a name repeats within a case, so go by place
    names, shares = sources.distinct_labels(), sources.shares()
    if not sources.cases:
        return dict(zip(names, shares.tolist()))
    return {
        name: sources.lift(np.append(shares, np.nan)[sources.rows_named(name)]) for name in names
    }


@function(AREA, "best(combine sensors)")
def best(x: Anything) -> Any:
    """What comes first: a mass's hypothesis of highest pignistic probability, a ranking's key, or
    a record's greatest field. On a tie, the set of them."""
    if isinstance(x, Mass):
        x = decidable(x)
        return x.lift(x.frame.choices(leaders(x.masses.measure(measures.pignistic))))
    if isinstance(x, dict) and x:
        fields = np.array(
            np.broadcast_arrays(*(np.atleast_1d(numbers_in(v, "`best`")) for v in x.values()))
        )
        chosen = Frame(x).choices(leaders(fields)).masked(np.isnan(fields).any(axis=0))
        return PerCase(chosen, found) if (found := cases_of(x)) else chosen[0]
    if isinstance(x, CaseTable) and "rank" in x.stacked.columns and x.stacked.key:
        codes, firsts = x.stacked.keys.distinct
        top, ranks = np.zeros((len(firsts), x.count), bool), x.stacked.midpoints("rank")
        top[codes, np.arange(x.count).repeat(x.height)] = ranks == 1
        return x.lift(Frame(x.stacked.keys.take(firsts)).choices(top))
    if isinstance(x, Table) and "rank" in x.columns and len(x):
        ranks = x.complete("rank", "rank the table again")
        keys = x.keys.take(np.flatnonzero(ranks == ranks.min())).tolist()
        return keys[0] if len(keys) == 1 else LabelSet(keys)
    if isinstance(x, PerCase):
        return for_each(lambda plain: best(*plain), [x], [x])
    hints = {Table: "`rank` it first", Sources: "`combine` them first"}
    raise EvlangError(
        f"`best` needs a mass, a ranking or a record, not {kind_of(x)}", hints.get(type(x))
    )


def _no_cases(name: str, x: Any) -> EvlangError:
    hint = (
        "for a table's row, write `t[KEY]`"
        if isinstance(x, Table)
        else "cases come from `sources s case COLUMN = …`"
    )
    return EvlangError(
        f"`{name}` needs a value with cases, and this is {kind_of(x)} without any", hint
    )


@function(AREA, "case(combine batch, 2)")
def case(x: Anything, key: kinds.Single = None) -> Any:
    """The value in one case. Without `key`, each case's own key, so that `t[case(x)]` is each
    case's row of a table."""
    if not (found := cases_of(x)):
        raise _no_cases("case", x)
    return PerCase(found.keys, found) if key is None else one_case(x, found.position(key))


@function(AREA, "cases(best(combine batch))")
def cases(x: Anything) -> Column | list[Any]:
    """A plain list of the value in each case, in order of first appearance."""
    if not (found := cases_of(x)):
        raise _no_cases("cases", x)
    column = as_column(x, found)
    return column if isinstance(x, PerCase) else column.tolist()
