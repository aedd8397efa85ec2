"""Functions that look across the cases, failed ones included."""

import numpy as np

from evlang.base.errors import unknown
from evlang.library.general.results import AREA
from evlang.runtime.calls import ALL_CASES
from evlang.runtime.kinds import Anything, Focus
from evlang.runtime.lifting import across, lift
from evlang.runtime.registry import function
from evlang.values.carriers import PerCase, as_column, cases_of, each, taken
from evlang.values.columns import Column
from evlang.values.failures import fail
from evlang.values.keys import Compound, positions_among
from evlang.values.value import Object, Value

_OWN_KEY = Object()


@function(AREA, "case(combine batch, 2)", sees=ALL_CASES)
def case(x: Anything, key: Focus = _OWN_KEY) -> Value:
    """The value in one case. Where several columns make the key, it is a record. The key may itself
    differ from case to case. Without `key`, each case's own key, so that `t[case(x)]` is each
    case's row of a table."""
    if key is _OWN_KEY:
        found = cases_of(x) or across("case", x)[1]
        if isinstance(found.keys, Compound):
            return {name: PerCase(part, found) for name, part in found.keys.parts.items()}
        return PerCase(found.keys, found)
    x, found = across("case", x)

    def look_up(key: Value) -> Value:
        if not (own := cases_of(key)):
            return each(x, np.array([found.position(key)]))[0]
        keys = (
            Compound({n: as_column(v, own) for n, v in key.items()})
            if isinstance(key, dict)
            else as_column(key, own)
        )
        positions = positions_among(keys, found.keys)
        fail(positions < 0, lambda i: unknown("case", keys.text(i), ()), own)
        return taken(x, positions.clip(min=0), own)

    return lift(look_up, [key], lambda key: [isinstance(key, PerCase | dict)])


@function(AREA, "cases(best(combine batch))", sees=ALL_CASES)
def cases(x: Anything) -> Column | list[Value]:
    """A plain list of the value in each case, in order of first appearance."""
    x, found = across("cases", x)
    return x.answers() if isinstance(x, PerCase) else each(x, np.arange(found.count))
