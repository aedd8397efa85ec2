"""The methods of `infer`, the `learn` methods on measurements, and the functions on models."""

from typing import Any, Literal

import numpy as np

from evlang.engine import limits, working
from evlang.engine.cases import fail
from evlang.engine.errors import EvlangError
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.classifiers import Classifier, Gaussian, Triangular
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import to_matrix
from evlang.engine.fuzzy.centroids import conclusions_of
from evlang.engine.fuzzy.inference import Inference
from evlang.engine.fuzzy.learning import learn_rules, term_names
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.engine.labels import label_text
from evlang.engine.matter import grading
from evlang.engine.matter.evidence import evidence as matter_evidence
from evlang.engine.matter.model import Matter
from evlang.engine.matter.samples import Samples
from evlang.engine.models import cases_of_rows
from evlang.engine.tables.induction import DecisionRules
from evlang.engine.tables.table import Table
from evlang.library import kinds
from evlang.library.kinds import Count, Data, Names, Positive, Single
from evlang.library.per_source import stated_weights
from evlang.library.registry import function, method

AREA = "Models"
Beyond = Literal["beyond", "clamp"]
Outside = Literal["unknown", "clamp"]
Norm = Literal["minimum", "product"]


def _samples(model: Matter, data: Table, outside: str, weights: Any = None) -> Samples:
    if isinstance(weights, Table):
        weights = weights.weights
    stated = (
        None if weights is None else stated_weights(weights, model.names, "feature", "`weights`")
    )
    return Samples(model, data, outside == "clamp", stated)


@method("infer", "infer Water from river", "Li, Wang and Qi 2011")
def fusion(
    model: Matter, data: Data, *, weights: Single = None, outside: Beyond = "beyond"
) -> Table:
    """Makes each feature a source, from its correlation with every grade, and fuses them by
    Dempster's rule. Good features can outvote a bad one, so see the column `worst`. A reading
    outside its joint domain gives `beyond`, unless `outside` is "clamp"."""
    return grading.by_fusion(_samples(model, data, outside, weights))


@method(
    "infer", "infer Water from river using correlation", "Li, Wang and Qi 2011", name="correlation"
)
def by_correlation(
    model: Matter, data: Data, *, weights: Single = None, outside: Beyond = "beyond"
) -> Table:
    """The classic evaluation: the grade with the largest weighted mean correlation. `level` places
    the sample between the grades."""
    return grading.by_correlation(_samples(model, data, outside, weights))


@method("infer", "infer Water from river using worst", "GB 3838-2002")
def worst(model: Matter, data: Data) -> Table:
    """The worst single feature decides. A reading on a limit meets it."""
    return grading.by_worst(Samples(model, data))


@method("infer", "infer Risk from {rain: 70}", "He, Fang and Guo 2004")
def belief(
    model: Rules,
    data: Data,
    *,
    activation: Norm = "minimum",
    implication: Norm = "minimum",
    points: Count = 1000,
    outside: Outside = "unknown",
) -> Table:
    """The expected centroid over every choice of one concluded set from each rule, taken at
    `points` places. For an output that is a frame, the most probable class. An input outside its
    range gives `*`, unless `outside` is "clamp"."""
    inference = Inference(model, data, activation == "product", outside == "clamp")
    if not isinstance(model.output, Fuzzy):
        return inference.classes()
    conclusions = conclusions_of(model, model.output, points, implication == "product")
    return inference.numbers(model.output, conclusions.expected_centroid, 8 * len(conclusions.sets))


@method("infer", "infer Plain from {rain: 70} using mamdani", "Mamdani")
def mamdani(
    model: Rules,
    data: Data,
    *,
    activation: Norm = "minimum",
    implication: Norm = "minimum",
    points: Count = 1000,
    outside: Outside = "unknown",
) -> Table:
    """The centroid of the maximum of the concluded terms, for rules that conclude no masses."""
    output = _fuzzy_output(model, "`using mamdani`")
    for number, rule in enumerate(model.rules, 1):
        if len(rule.conclusion) > 1:
            raise EvlangError(
                "`using mamdani` needs rules that conclude single terms, "
                f"and rule {number} concludes masses",
                "leave out `using mamdani`",
            )
    inference = Inference(model, data, activation == "product", outside == "clamp")
    return inference.numbers(
        output, conclusions_of(model, output, points, implication == "product").mamdani, 1
    )


def _fuzzy_output(model: Rules, what: str) -> Fuzzy:
    if not isinstance(model.output, Fuzzy):
        raise EvlangError(
            f"{what} needs a fuzzy output, and `{model.output.name}` is a frame, "
            "whose classes have no centroid"
        )
    return model.output


@method("infer", 'infer (learn lem2 flu) from {fever: "high", cough: "dry", ache: "no"}')
def vote(model: DecisionRules, data: Data) -> Table:
    """The decision rules that match a row vote by their support. No match or a tie gives `*`."""
    return model.infer(data)


@method("infer", "infer (learn gaussian birds) from {wing: 14}")
def dempster(model: Classifier, data: Data) -> Table:
    """Fuses the evidence of the columns by Dempster's rule, and takes the class of highest
    pignistic probability."""
    return model.infer(data)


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


@function(AREA, "evidence(Water, river)")
def evidence(
    model: Matter | Classifier, data: Single, outside: Beyond = "beyond", weights: Single = None
) -> Sources | None:
    """The sources behind `infer`: a case for each row of a table, and a source for each feature.
    A record gives sources without cases."""
    table = kinds.DATA.take(data, "`data` of `evidence`")
    cases = None if isinstance(data, dict) else cases_of_rows(table)
    if isinstance(model, Matter):
        return matter_evidence(_samples(model, table, outside, weights), cases)
    if weights is not None:
        raise EvlangError(
            "`weights` is for a matter model", "weight these sources with `weight given`"
        )
    return model.evidence(table, cases)


def _one_row(data: Table, name: str) -> Table:
    if len(data) != 1:
        raise EvlangError(
            f"`{name}` takes one record, not {len(data):,} rows", "take one: `t[KEY]`"
        )
    return data


@function(AREA, 'correlation(Water, river["Jan"])', "Li, Wang and Qi 2011")
def correlation(
    model: Matter, record: Data, peak: Positive = 1, outside: Beyond = "beyond"
) -> Table:
    """The correlation K of each feature with each grade: `peak` at a domain's middle, 0 on its
    limits, and negative outside it."""
    return grading.correlation_table(
        _samples(model, _one_row(record, "correlation"), outside), 0, peak
    )


@function(AREA, "structure(Risk, {rain: 70})", "He, Fang and Guo 2004")
def structure(
    model: Rules,
    record: Data,
    activation: Norm = "minimum",
    implication: Norm = "minimum",
    points: Count = 1000,
) -> Table:
    """The focal elements behind `infer`: each choice of one set from every rule that fires."""
    output = _fuzzy_output(model, "`structure`")
    inference = Inference(
        model, _one_row(record, "structure"), activation == "product", clamp=False
    )
    return inference.structure(
        output, conclusions_of(model, output, points, implication == "product")
    )


@function(AREA, "defuzzify(mass on risk {low: 0.3, high: 0.7})", "He, Fang and Guo 2004")
def defuzzify(m: Mass, points: Count = 1000) -> Any:
    """Σ mass × centroid, for a mass on a fuzzy variable."""
    if not isinstance(m.frame, Fuzzy):
        raise EvlangError(
            "`defuzzify` needs a mass on a fuzzy variable",
            "declare it with `mass m on VARIABLE = …`",
        )
    error = EvlangError("the empty set has no centroid", "combine by a rule that normalises")
    notes = fail(m.masses.of(0) > 0, error, m.cases, m.notes)
    focal = m.masses.focal()
    masks = [mask or m.frame.whole for mask in bits.decode(focal)]
    positions, grid = m.frame.sample(masks, points)
    centroids = np.asarray(grid @ positions / grid.sum(axis=1))
    return Mass(m.frame, m.masses, m.cases, notes).lift(
        m.frame.at(centroids @ to_matrix(m.masses, focal))
    )
