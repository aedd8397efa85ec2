"""The methods of `infer`."""

from typing import Literal

from evlang.base.errors import EvlangError
from evlang.engine.assessment.aggregation import Aggregation
from evlang.engine.assessment.hierarchy import Assessment
from evlang.engine.classifiers.checklist import Checklist
from evlang.engine.classifiers.common import Classifier
from evlang.engine.evidence.sources import Sources
from evlang.engine.fuzzy.centroids import conclusions_of
from evlang.engine.fuzzy.inference import Inference
from evlang.engine.fuzzy.rimer import Rimer
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.engine.rough.induction import DecisionRules
from evlang.library.evidence.per_source import stated_weights
from evlang.runtime.kinds import Anything, Count, Data
from evlang.runtime.registry import method
from evlang.values.table import Table
from evlang.values.value import Value

Outside = Literal["unknown", "clamp"]
Norm = Literal["minimum", "product"]


@method(
    "infer",
    "infer Leak from {flow: -4}",
    "Yang, Liu, Wang, Sii and Wang 2006",
    default=lambda model: model.is_rule_base,
)
def rimer(
    model: Rules, data: Data, *, weights: Anything = None, outside: Outside = "unknown"
) -> Table:
    """Combines the rules that fire by the ER algorithm; the default for a belief rule base. A rule
    counts in proportion to its weight times the product of its matches, each to the power of its
    input's share of the largest of `weights`. `least` and `most` put what is unassigned on the
    lowest and on the highest point, and the answer is their midpoint."""
    if isinstance(model.output, Fuzzy) and model.output.points is None:
        raise EvlangError(
            f"`using rimer` needs an output of points or classes, "
            f"and the terms of `{model.output.name}` are shapes",
            "write them as bare numbers: `{none: 0, big: 8}`",
        )
    stated = model.input_weights if weights is None else input_weights(model, weights)
    return Rimer(model, data, outside == "clamp", stated).answers()


def input_weights(model: Rules, given: Value) -> dict[str, float]:
    names = list(model.inputs)
    return dict(zip(names, stated_weights(given, names, "input", "`weights`").tolist()))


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
    """Fuses the evidence of the columns, or of the neighbours, by Dempster's rule, and takes the
    class of highest pignistic probability."""
    return model.infer(data)


@method("infer", 'infer sensors from {radar: "yes", camera: 0.5}', name="dempster")
def checklist(model: Sources, data: Data) -> Table:
    """Takes sources as a checklist. The column named like each source says how far it applies: a
    number from 0 to 1, yes or no. An empty cell is no evidence."""
    return Checklist(model).infer(data)


@method("infer", "infer Bike from bikes", "Yang and Xu 2002")
def er(model: Assessment, data: Data, *, at: str | None = None) -> Table:
    """Combines each level of an assessment by the classic ER algorithm, up to the top or to the
    attribute `at`. `least` and `most` are the utility with what is unassigned on the worst and on
    the best grade, and `rank` goes by their midpoint."""
    return Aggregation(model, data, model.row_of(at)).answers()
