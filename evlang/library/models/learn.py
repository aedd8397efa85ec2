"""The methods of `learn`."""

from evlang.base import limits, working
from evlang.engine.classifiers.shapes import Classifier, Gaussian, Triangular
from evlang.engine.fuzzy.learning import learn_rules, term_names
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.engine.rough import induction
from evlang.engine.rough.roughsets import LostValues, RoughTable
from evlang.runtime.kinds import Count, Grain, Names
from evlang.runtime.registry import method
from evlang.values.columns import Numbers
from evlang.values.labels import label_text
from evlang.values.table import Table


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
    limits.require(
        terms if isinstance(terms, int) else len(terms), limits.FUZZY_TERMS, "terms", "use fewer"
    )
    model = learn_rules(
        table, term_names(terms) if isinstance(terms, int) else list(map(label_text, terms))
    )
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
