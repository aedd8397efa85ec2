"""Functions that look inside a model."""

from evlang.base.errors import EvlangError
from evlang.engine.assessment.aggregation import Aggregation
from evlang.engine.assessment.hierarchy import Assessment
from evlang.engine.classifiers.checklist import Checklist
from evlang.engine.classifiers.common import Classifier
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import to_matrix
from evlang.engine.fuzzy.centroids import conclusions_of
from evlang.engine.fuzzy.inference import Inference
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.engine.matter import grading
from evlang.engine.matter.evidence import evidence as matter_evidence
from evlang.engine.matter.model import Matter
from evlang.engine.models import cases_of_rows
from evlang.library.models.grading import Absent, Beyond, samples_of
from evlang.library.models.infer import Norm, fuzzy_output
from evlang.runtime import kinds
from evlang.runtime.calls import BATCH
from evlang.runtime.kinds import Anything, Count, Data, Names, Positive
from evlang.runtime.registry import function
from evlang.values.failures import fail
from evlang.values.table import Table
from evlang.values.value import Value

AREA = "Models"


@function(AREA, "evidence(Water, river)")
def evidence(
    model: Matter | Classifier | Assessment | Sources,
    data: Anything,
    outside: Beyond = "beyond",
    weights: Anything = None,
    groups: Anything = None,
    absent: Absent = "error",
    case: Names | None = None,
) -> Sources | None:
    """The sources behind `infer`: a case for each row of a table, and a source for each feature,
    neighbour, top attribute or item of a checklist. A record gives sources without cases. `case`
    names the columns that key the cases, if not the table's own key."""
    table = kinds.DATA.take(data, "`data` of `evidence`")
    cases = None if isinstance(data, dict) else cases_of_rows(table, case)
    if isinstance(model, Matter):
        return matter_evidence(samples_of(model, table, outside, absent, weights, groups), cases)
    if weights is not None or groups is not None:
        raise EvlangError(
            "`weights` and `groups` are for a matter model",
            "weight these sources with `weight given`",
        )
    if isinstance(model, Assessment):
        return Aggregation(model, table, None).evidence(cases)
    return (Checklist(model) if isinstance(model, Sources) else model).evidence(table, cases)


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
        samples_of(model, _one_row(record, "correlation"), outside), 0, peak
    )


@function(AREA, "structure(Risk, {rain: 70})", "He, Fang and Guo 2004")
def structure(
    model: Rules,
    record: Data,
    activation: Norm = "minimum",
    implication: Norm = "minimum",
    points: Count | None = None,
) -> Table:
    """The focal elements behind `infer`: each choice of one set from every rule that fires."""
    output = fuzzy_output(model, "`structure`")
    inference = Inference(
        model, _one_row(record, "structure"), activation == "product", clamp=False
    )
    return inference.structure(
        output, conclusions_of(model, output, points, implication == "product")
    )


@function(
    AREA, "defuzzify(mass on risk {low: 0.3, high: 0.7})", "He, Fang and Guo 2004", sees=BATCH
)
def defuzzify(m: Mass, points: Count | None = None) -> Value:
    """Σ mass × centroid, for a mass on a fuzzy variable."""
    if not isinstance(m.frame, Fuzzy):
        raise EvlangError(
            "`defuzzify` needs a mass on a fuzzy variable",
            "declare it with `mass m on VARIABLE = …`",
        )
    error = EvlangError("the empty set has no centroid", "combine by a rule that normalises")
    fail(m.masses.of(0) > 0, error, m.cases)
    focal = m.masses.focal()
    masks = [mask or m.frame.whole for mask in bits.decode(focal)]
    sampled = m.frame.sample(masks, points)
    areas, moments = sampled.weights @ sampled.grid.T
    centroids = moments / areas
    return m.by_case(m.frame.at(centroids @ to_matrix(m.masses, focal)))
