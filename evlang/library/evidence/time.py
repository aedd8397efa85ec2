"""Functions that look back over the earlier cases of a series."""

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array, by_run, runs
from evlang.base.errors import EvlangError, NoAnswer
from evlang.engine.evidence.building import vacuous_where
from evlang.engine.evidence.layout import Layout
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.tracking import tracked
from evlang.runtime.calls import ALL_CASES
from evlang.runtime.kinds import Anything, Count, Share
from evlang.runtime.lifting import across
from evlang.runtime.registry import function
from evlang.values.carriers import PerCase, failures_in, taken
from evlang.values.cases import Cases
from evlang.values.failures import Failures, failed, first_failures
from evlang.values.merging import marked
from evlang.values.ragged import CaseList
from evlang.values.steps import Steps
from evlang.values.value import Value

AREA = "Time"


def _steps(name: str, x: Value) -> tuple[Value, Cases, Failures | None, Steps]:
    x, cases = across(name, x)
    failures = failures_in(x, cases)
    return x, cases, failures, Steps(cases, failed(failures, cases.count))


@function(AREA, "previous((combine batch).a)", sees=ALL_CASES)
def previous(x: Anything) -> Value:
    """The value at the step before, and `*` at the first. The last column of the cases' key is the
    time, and any others name the series. A step with no answer is passed over."""
    x, cases, failures, steps = _steps("previous", x)
    if not len(steps.order):
        return x
    earlier, first = steps.order[steps.of_case - 1], steps.places[steps.of_case] == 0
    if isinstance(x, PerCase):
        return marked(PerCase(x.column.take(earlier).masked(first), cases), cases, failures)
    none_yet = Failures.of(first, NoAnswer("there is no step before the first"))
    return marked(taken(x, earlier, cases), cases, first_failures([failures, none_yet]))


@function(AREA, "combine window(combine batch, 2) using pcr6", sees=ALL_CASES)
def window(x: Anything, n: Count) -> Value:
    """The last `n` steps, oldest first: sources for any rule, or a list of other values. The first
    steps of a series have fewer."""
    x, cases, failures, steps = _steps("window", x)
    if not len(steps.order):
        return x
    counts = np.minimum(steps.places[steps.of_case] + 1, min(n, cases.count))
    limits.require(
        counts.sum(), limits.CASE_ITEMS, "items in all cases", "take a shorter window, or `track`"
    )
    rows = steps.order[runs(steps.of_case + 1 - counts, counts)]
    if isinstance(x, Mass | Sources):
        return _as_sources(Sources.join([x]), rows, counts).under(cases, failures)
    return CaseList(taken(x, rows, Cases(len(rows))), counts, cases).under(cases, failures)


def _as_sources(steps: Sources, rows: Array, counts: Array) -> Sources:
    """For each run of `counts` of the rows, all the sources of those cases."""
    if steps.weights is not None:
        raise EvlangError(
            "weighted sources cannot be joined with others", "`combine` each step first"
        )
    sizes = steps.counts[rows]
    limits.require(
        sizes.sum() * (steps.masses.values.size // steps.masses.count),
        limits.DENSE_MASSES,
        "masses",
        "take a shorter window, or `track`",
    )
    layout = Layout(by_run(np.add, sizes, counts, 0))
    members = steps.layout.row(rows.repeat(sizes), runs(np.zeros_like(sizes), sizes))
    members = members[layout.arrange(*layout.listing())]
    return Sources(
        steps.frame,
        steps.masses.take(members),
        layout,
        names=steps.names and steps.names.take(members),
    )


@function(AREA, "track(combine batch, forget = 0.3)", sees=ALL_CASES)
def track(m: Mass, forget: Share = 0) -> Mass:
    """At each step, Dempster's rule on that step and on the result of the step before, discounted
    by `forget`. A step in total conflict with its past has no answer, and is passed over."""
    _, cases, failures, steps = _steps("track", m)
    if not len(steps.order):
        return m
    masses = tracked(m.masses.take(steps.order), steps.places, forget).take(steps.of_case)
    clash = masses.total(masses.values) == 0
    error = NoAnswer(
        "this step is in total conflict with those before it", "let the past fade: `forget = 0.01`"
    )
    return Mass(m.frame, vacuous_where(masses, clash)).under(
        cases, first_failures([failures, Failures.of(clash, error)])
    )
