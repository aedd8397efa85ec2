"""`compare`: every rule and pipeline, side by side."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from evlang.base import limits, working
from evlang.base.context import setting
from evlang.base.errors import EvlangError
from evlang.base.notes import quietly
from evlang.engine.evidence.frame import common_frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.side_by_side import side_by_side
from evlang.engine.evidence.sources import Sources
from evlang.library.evidence.measures import AREA
from evlang.runtime import kinds
from evlang.runtime.calls import BATCH, Options, Routine
from evlang.runtime.lifting import lift
from evlang.runtime.registry import OPERATORS, function
from evlang.values.carriers import Cased
from evlang.values.failures import Failures
from evlang.values.value import Value

Step = tuple[str, str] | tuple[str, str, Options]
"""An operator, its method, and perhaps options."""
_PIPELINES: dict[str, list[Step]] = {
    "ni": [("modify", "base"), ("weight", "deng"), ("combine", "dempster")],
    "deng_yong": [("weight", "jousselme"), ("combine", "dempster")],
    "xiao": [("weight", "divergence"), ("weight", "deng", {"base": 2}), ("combine", "dempster")],
}
Further = Annotated[Value, kinds.anything(lambda value: isinstance(value, Mass))]


@function(AREA, "compare(sensors, softened = sensors |> modify base |> combine)", sees=BATCH)
def compare(sources: Sources, **more: Further) -> Value:
    """A row for every rule, for the methods of Ni, Deng Yong and Xiao, and for each named mass,
    with the hypothesis that wins. Those rows ignore weights, and the row `weighted` uses them. A
    rule that has no answer gets `*` and a note. Past 64 focal sets, the composite ones share a
    column."""
    if sources.cases and sources.frame.size > limits.DENSE_HYPOTHESES:
        # Ni's row gives every set a column. Without it, the columns depend on the case.
        return lift(lambda one, given: compare(one, **given), [sources, more])
    pipelines: dict[str, list[Step]] = {n: [("combine", n)] for n in OPERATORS["combine"].names}
    with quietly(), setting(working.listener, None):
        plain = sources.with_weights(None)
        rows = {name: _row(plain, steps) for name, steps in (pipelines | _PIPELINES).items()}
        if sources.weights is not None:
            rows["weighted"] = _row(sources, pipelines["dempster"])
    for name, given in more.items():
        value = given.call([sources], {}) if isinstance(given, Routine) else given
        mass = kinds.MASS.take(value, f"`{name}` of `compare`")
        common_frame([sources.frame, mass.frame])
        rows[f"{name}_given" if name in rows else name] = mass
    return side_by_side(rows, "rule", judged=True)


def _row(sources: Sources, steps: Sequence[Step]) -> Mass:
    value: Value = sources
    try:
        for step in steps:
            value = OPERATORS[step[0]].apply(step[1], [value], step[2] if len(step) == 3 else {})
    except EvlangError as error:
        failures = Failures.of(np.ones(sources.count, bool), error)
    else:
        assert isinstance(value, Cased)
        if isinstance(value, Mass):
            return value
        failures = value.failures
    return sources.member(1).under(sources.cases, failures)
