"""`compare`: every rule and pipeline, side by side."""

from typing import Any

import numpy as np

from evlang.engine import working
from evlang.engine.columns import Labels
from evlang.engine.errors import EvlangError
from evlang.engine.evidence.comparison import side_by_side
from evlang.engine.evidence.frame import common_frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.tables.per_case import CaseTable
from evlang.engine.tables.table import Table
from evlang.library import kinds
from evlang.library.evidence import AREA
from evlang.library.kinds import Anything
from evlang.library.registry import OPERATORS, function


@function(AREA, "compare(sensors, softened = sensors |> modify base |> combine)")
def compare(sources: Sources, **more: Anything) -> Table | CaseTable:
    """A row for every rule, for the pipelines of Ni and of Deng Yong, and for each named mass, with
    the hypothesis that wins. A rule that has no answer gets `*` and a note. Past 64 focal sets,
    the composite ones share a column."""
    combine, modify, weight = (OPERATORS[name] for name in ("combine", "modify", "weight"))
    rules: dict[str, Any] = {
        name: lambda s, rule=name: combine(s, using=rule) for name in combine.names
    }
    rules["ni"] = lambda s: combine(weight("deng", modify("base", s)))
    rules["deng_yong"] = lambda s: combine(weight("jousselme", s))
    rows, frame = {}, sources.frame
    with working.quietly(), working.setting(working.listener, None):
        for name, rule in rules.items():
            try:
                rows[name] = rule(sources)
            except EvlangError as error:
                notes = Labels(np.zeros(sources.count, int), [error.message])
                rows[name] = Mass(frame, sources[1].masses, sources.cases, notes)
    for name, given in more.items():
        mass = kinds.MASS.take(
            given(sources) if callable(given) else given, f"`{name}` of `compare`"
        )
        common_frame([frame, mass.frame])
        rows[f"{name}_given" if name in rows else name] = mass
    return side_by_side(rows, "rule", best=True)
