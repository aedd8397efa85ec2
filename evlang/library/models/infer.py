"""The methods of `infer`."""

from typing import Literal

from evlang.base.errors import EvlangError
from evlang.engine.classifiers.shapes import Classifier
from evlang.engine.fuzzy.centroids import conclusions_of
from evlang.engine.fuzzy.inference import Inference
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.engine.matter import grading
from evlang.engine.matter.model import Matter
from evlang.engine.matter.samples import Samples
from evlang.engine.rough.induction import DecisionRules
from evlang.library.evidence.per_source import stated_weights
from evlang.runtime.kinds import Anything, Count, Data
from evlang.runtime.registry import method
from evlang.values.table import Table
from evlang.values.value import Value

Beyond = Literal["beyond", "clamp"]
Outside = Literal["unknown", "clamp"]
Norm = Literal["minimum", "product"]


def samples_of(model: Matter, data: Table, outside: str, weights: Value = None) -> Samples:
    if isinstance(weights, Table):
        weights = weights.weights
    stated = (
        None if weights is None else stated_weights(weights, model.names, "feature", "`weights`")
    )
    return Samples(model, data, outside == "clamp", stated)


@method("infer", "infer Water from river", "Li, Wang and Qi 2011")
def fusion(
    model: Matter, data: Data, *, weights: Anything = None, outside: Beyond = "beyond"
) -> Table:
    """Makes each feature a source, from its correlation with every grade, and fuses them by
    Dempster's rule. Good features can outvote a bad one, so see the column `worst`. A reading
    outside its joint domain gives `beyond`, unless `outside` is "clamp"."""
    return grading.by_fusion(samples_of(model, data, outside, weights))


@method("infer", "infer Water from river using correlation", "Li, Wang and Qi 2011")
def correlation(
    model: Matter, data: Data, *, weights: Anything = None, outside: Beyond = "beyond"
) -> Table:
    """The classic evaluation: the grade with the largest weighted mean correlation. `level` places
    the sample between the grades."""
    return grading.by_correlation(samples_of(model, data, outside, weights))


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
    output = fuzzy_output(model, "`using mamdani`")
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


def fuzzy_output(model: Rules, what: str) -> Fuzzy:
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
