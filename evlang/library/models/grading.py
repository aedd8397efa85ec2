"""What grades samples by a matter model: three methods of `infer`, and `breakdown`."""

from typing import Literal

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError, listing
from evlang.base.notes import notify
from evlang.display.spelling import is_numeric
from evlang.engine.matter import grading
from evlang.engine.matter.model import Matter
from evlang.engine.matter.samples import Samples
from evlang.library.evidence.per_source import stated_weights
from evlang.runtime.kinds import Anything, Data
from evlang.runtime.registry import function, method
from evlang.values.labels import match
from evlang.values.table import Table
from evlang.values.value import Value

Beyond = Literal["beyond", "clamp"]
Absent = Literal["error", "skip"]


def samples_of(
    model: Matter,
    data: Table,
    outside: str = "beyond",
    absent: str = "error",
    weights: Value = None,
    groups: Value = None,
) -> Samples:
    places = None
    if absent == "skip":
        places = [
            place for place, name in enumerate(model.names) if match(name, data.columns)
        ] or None
        _note_unread(model, data, places or [])
    return Samples(
        model,
        data,
        outside == "clamp",
        _feature_weights(model, weights, places),
        _group_weights(model, groups),
        places,
    )


def _note_unread(model: Matter, data: Table, places: list[int]) -> None:
    """A skipped feature may only be spelt in another way."""
    read = {match(model.names[place], data.columns) for place in places}
    unread = [
        name
        for name, column in data.columns.items()
        if is_numeric(column) and name not in (*read, data.key)
    ]
    if unread and 0 < len(places) < len(model.names):
        notify(
            f"graded on {len(places):,} of {len(model.names):,} features, "
            f"and not on {listing(unread)}; `rename` any that is a feature"
        )


def _feature_weights(model: Matter, weights: Value, places: list[int] | None) -> Array | None:
    if isinstance(weights, Table):
        weights = weights.weights
    if isinstance(weights, dict):  # a feature that cannot count needs no weight
        idle = (
            f.name
            for i, f in enumerate(model.features)
            if f.is_gate or (places and i not in places)
        )
        weights = {name: 0 for name in idle if not match(name, weights)} | weights
    return None if weights is None else stated_weights(weights, model.names, "feature", "`weights`")


def _group_weights(model: Matter, groups: Value) -> dict[str, float] | None:
    if groups is None:
        return None
    if not model.groups:
        raise EvlangError("`groups` needs a model with a column `group`")
    names = list(dict.fromkeys(model.groups))
    return dict(zip(names, stated_weights(groups, names, "group", "`groups`").tolist()))


@method("infer", "infer Water from river using worst", "GB 3838-2002", default=False)
def worst(model: Matter, data: Data, *, absent: Absent = "error") -> Table:
    """Which grade does the sample meet in every feature, as standards ask. A reading on a limit
    meets it. With `absent = "skip"`, features that have no column are left out."""
    return grading.by_worst(samples_of(model, data, absent=absent))


@method("infer", "infer Water from river using fusion", "Li, Wang and Qi 2011", default=False)
def fusion(
    model: Matter,
    data: Data,
    *,
    weights: Anything = None,
    groups: Anything = None,
    outside: Beyond = "beyond",
    absent: Absent = "error",
) -> Table:
    """Which grade do most features agree on, so that good ones outvote a bad one. Each feature is
    a source, from its correlation with every grade, and Dempster's rule fuses them. `groups`
    weights the groups, and `weights` then count within each. A reading outside its joint domain
    gives `beyond`, unless `outside` is "clamp"."""
    return grading.by_fusion(samples_of(model, data, outside, absent, weights, groups))


@method("infer", "infer Water from river using correlation", "Li, Wang and Qi 2011", default=False)
def correlation(
    model: Matter,
    data: Data,
    *,
    weights: Anything = None,
    groups: Anything = None,
    outside: Beyond = "beyond",
    absent: Absent = "error",
) -> Table:
    """Which grade is the sample nearest to on average, as in the classic evaluation. That is the
    grade with the largest weighted mean correlation. `level` places the sample between the
    grades. The options are those of `fusion`."""
    return grading.by_correlation(samples_of(model, data, outside, absent, weights, groups))


@function("Models", 'breakdown(Water, river, target = "fair")')
def breakdown(
    model: Matter, data: Data, target: str | float | None = None, absent: Absent = "error"
) -> Table:
    """A row for each sample and feature, with its reading and its own grade. `excess` is the share
    by which the reading is past the limit of the grade `target`, or 0."""
    samples = samples_of(model, data, absent=absent)
    return grading.breakdown(samples, None if target is None else model.grade(target))
