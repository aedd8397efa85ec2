"""The methods of `learn`."""

from typing import Literal

from evlang.base import limits, working
from evlang.base.errors import EvlangError
from evlang.engine.classifiers.common import Classifier
from evlang.engine.classifiers.neighbours import Neighbours
from evlang.engine.classifiers.shapes import Gaussian, Triangular
from evlang.engine.fuzzy.learning import learn_rules, term_names
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.engine.fuzzy.training import trained, untrained
from evlang.engine.rough import induction
from evlang.engine.rough.roughsets import LostValues, RoughTable
from evlang.runtime.kinds import LABELS, Count, Fields, Grain, Names, Share, Size
from evlang.runtime.registry import method
from evlang.values.columns import Column, Numbers
from evlang.values.labels import label_text
from evlang.values.table import Table
from evlang.values.value import Value, is_number


def _show_certainty(rough: RoughTable) -> RoughTable:
    rough.discrete().table.decision_for("`learn`")
    if work := working.listener.get():
        columns = {
            "row": rough.table.keys,
            "class": Numbers(rough.class_sizes),
            "others": Numbers(rough.conflicts),
        }
        work.show(
            "The size of each row's class, and how many in it have another decision", Table(columns)
        )
    return rough


@method("learn", "learn rules flu", "Han, Chen, Zhang and Li 2014")
def rules(table: Table, *, alpha: float = 0.5, levels: Grain = None) -> Table:
    """A certain rule for each distinct row whose class has one decision. Its support is the size
    of that class. An unknown cell contradicts nothing."""
    return induction.certain_rules(_show_certainty(LostValues(table, alpha, levels)))


@method("learn", "learn lem2 flu", "Grzymała-Busse")
def lem2(table: Table, *, levels: Grain = None) -> Table:
    """Few and short certain rules, for a table without intervals."""
    return induction.lem2(_show_certainty(LostValues(table, 0.5, levels, as_typed=True)))


@method("learn", "learn fuzzy birds with terms = 2", "He, Fang and Guo 2004")
def fuzzy(table: Table, *, terms: Count | Names = 5) -> Rules:
    """Fuzzy belief rules: evenly spaced Gaussian terms for each column, `terms` of them or with
    those names, and a rule for each combination that is some row's best match."""
    return _shown(learn_rules(table, _term_names(terms)))


def _term_names(terms: Value) -> list[str]:
    if is_number(terms) and terms == int(terms):
        limits.require(terms, limits.FUZZY_TERMS, "terms", "use fewer")
        return term_names(int(terms))
    return list(map(label_text, LABELS.take(terms, "`terms`")))


def _shown(model: Rules) -> Rules:
    if work := working.listener.get():
        variables = [*model.inputs.values(), model.output]
        rows = [
            {"variable": v.name, "values": v.range_text if isinstance(v, Fuzzy) else v.source()}
            for v in variables
        ]
        work.show("Variables", rows)
        work.show("Rules", model.rows())
    return model


def _fitted(model: Classifier) -> Classifier:
    if work := working.listener.get():
        work.show("The shape of each class in each column", model.rows())
    return model


@method("learn", "learn triangular birds")
def triangular(table: Table) -> Classifier:
    """For each class and numeric column, a triangle on its minimum, mean and maximum."""
    return _fitted(Triangular(table))


@method("learn", "learn gaussian birds")
def gaussian(table: Table) -> Classifier:
    """For each class and numeric column, a normal density. A class with no spread of its own takes
    the pooled one."""
    return _fitted(Gaussian(table))


@method("learn", "learn knn birds with k = 2", "Denœux 1995")
def knn(
    table: Table,
    *,
    k: Count = 5,
    alpha: Share = 0.95,
    tune: bool = True,
    scale: Literal["standard", "none"] = "standard",
) -> Classifier:
    """The evidential k nearest neighbours. One of class q at the distance d gives `alpha` · exp(−γ²
    d²) to q, and the rest to `*`; `alpha` must be below 1. Each class's γ² starts at 1 over its
    mean pairwise distance, and `tune` then minimises the leave-one-out squared error. Columns are
    standardised, unless `scale` is "none"."""
    model = Neighbours(table, k, alpha, tune, scale == "standard")
    if work := working.listener.get():
        work.show("The γ of each class", model.rows())
    return model


@method(
    "learn",
    "model = learn brb birds with terms = 2\n(infer model from {wing: 12}).kind",
    "Yang, Liu, Xu, Wang and Wang 2007",
)
def brb(
    table: Table,
    *,
    terms: Count | Fields | Names | None = None,
    outputs: Count | Column | None = None,
    start: Rules | None = None,
    seed: Size = 0,
) -> Rules:
    """Trains a belief rule base, with a rule for each combination of terms: its referential values,
    the weights of its rules and inputs, and its beliefs. `terms` is a count or names, or a record
    of those by column; by default 5 for up to three inputs, and else 3. `outputs` is a count, by
    default 5, or the points themselves. `start` tunes the given rules instead, and keeps their
    names."""
    if start is not None and (terms is not None or outputs is not None):
        raise EvlangError(
            "`start` has its own terms and outputs", "leave out `terms` and `outputs`"
        )
    usual = 5 if len(table.conditions) <= 3 else 3
    by_column = (
        {table.name(name): own for name, own in terms.items()} if isinstance(terms, dict) else {}
    )

    def names(column: str) -> list[str]:
        return _term_names(
            by_column.get(column, usual) if isinstance(terms, dict) else terms or usual
        )

    points = outputs or 5
    if isinstance(points, Column) and (not isinstance(points, Numbers) or points.missing().any()):
        raise EvlangError("`outputs` needs a count, or a list of numbers")
    limits.require(
        len(points) if isinstance(points, Column) else points,
        limits.FUZZY_TERMS,
        "terms",
        "use fewer",
    )
    model = start or untrained(
        table, names, points.to_numpy() if isinstance(points, Column) else points
    )
    return _shown(trained(model, table, start is not None, seed))
