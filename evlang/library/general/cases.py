"""Functions that look across the cases, failed ones included."""

import numpy as np

from evlang.base.errors import EvlangError, unknown
from evlang.library.general.results import AREA
from evlang.runtime.calls import ALL_CASES
from evlang.runtime.kinds import Anything, Focus
from evlang.runtime.lifting import lift
from evlang.runtime.registry import function
from evlang.values.carriers import PerCase, aligned, cases_of, each, taken
from evlang.values.cases import Cases, UnmatchedKeys
from evlang.values.columns import Column, positions_among
from evlang.values.failures import fail
from evlang.values.table import Table
from evlang.values.value import Object, Value, kind_of

_OWN_KEY = Object()


def across(name: str, x: Value) -> tuple[Value, Cases]:
    """The value with all its parts in the same order of cases, and those cases."""
    if not (found := cases_of(x)):
        hint = "cases come from `sources s case COLUMN = …`"
        raise EvlangError(
            f"`{name}` needs a value with cases, and this is {kind_of(x)} without any",
            "for a table's row, write `t[KEY]`" if isinstance(x, Table) else hint,
        )
    if found.parent:
        raise UnmatchedKeys(
            f"`{name}` looks across the cases, but here each case goes through a list of its own",
            "sum up each case's list first, and look across the results",
        )
    return aligned(x, found), found


@function(AREA, "case(combine batch, 2)", sees=ALL_CASES)
def case(x: Anything, key: Focus = _OWN_KEY) -> Value:
    """The value in one case. The key may itself differ from case to case. Without `key`, each
    case's own key, so that `t[case(x)]` is each case's row of a table."""
    if key is _OWN_KEY:
        found = cases_of(x) or across("case", x)[1]
        return PerCase(found.keys, found)
    x, found = across("case", x)

    def look_up(key: Value) -> Value:
        if not isinstance(key, PerCase):
            return each(x, np.array([found.position(key)]))[0]
        positions = positions_among(key.column, found.keys)
        fail(positions < 0, lambda i: unknown("case", key.column.text(i), ()), key.cases)
        return taken(x, positions.clip(min=0), key.cases)

    return lift(look_up, [key], lambda key: [isinstance(key, PerCase)])


@function(AREA, "cases(best(combine batch))", sees=ALL_CASES)
def cases(x: Anything) -> Column | list[Value]:
    """A plain list of the value in each case, in order of first appearance."""
    x, found = across("cases", x)
    return x.answers() if isinstance(x, PerCase) else each(x, np.arange(found.count))
