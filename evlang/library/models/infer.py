"""The methods of `infer`."""

from typing import Literal

from evlang.base.errors import EvlangError
from evlang.engine.classifiers.shapes import Classifier
from evlang.engine.fuzzy.centroids import conclusions_of
from evlang.engine.fuzzy.inference import Inference
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.engine.rough.induction import DecisionRules
from evlang.runtime.kinds import Count, Data
from evlang.runtime.registry import method
from evlang.values.table import Table

Outside = Literal["unknown", "clamp"]
Norm = Literal["minimum", "product"]


@method("infer", "infer Risk from {rain: 70}", "He, Fang and Guo 2004")
def belief(
    model: Rules,
    data: Data,
    *,
    activation: Norm = "minimum",
    implication: Norm = "minimum",
    points: Count | None = None,
    outside: Outside = "unknown",
) -> Table:
    """The expected centroid over every choice of one concluded set from each rule. `points` takes
    centroids on that many equal cells. For an output that is a frame, the most probable class. An
    input outside its range gives `*`, unless `outside` is "clamp"."""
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
    points: Count | None = None,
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
def vote(
    model: DecisionRules, data: Data, *, unmatched: Literal["unknown", "nearest"] = "unknown"
) -> Table:
    """The decision rules that match a row vote by their support. A tie gives `*`. So does a row
    that no rule matches, unless `unmatched` is "nearest": then the rules that it misses least
    vote."""
    return model.infer(data, unmatched == "nearest")


@method("infer", "infer (learn gaussian birds) from {wing: 14}")
def dempster(model: Classifier, data: Data) -> Table:
    """Fuses the evidence of the columns by Dempster's rule, and takes the class of highest
    pignistic probability."""
    return model.infer(data)
