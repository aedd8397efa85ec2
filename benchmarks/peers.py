"""The peers' side of each workload. Each imports its own library, which no other environment has.

torch runs eagerly, without autograd, in double precision as evlang does.
"""

from functools import partial

import numpy as np
from inputs import (
    ASSESSMENT_VALUES,
    ASSESSMENT_WEIGHTS,
    FUZZY_CENTRES,
    FUZZY_POINTS,
    FUZZY_RANGE,
    FUZZY_SIGMA,
    OUTPUT_POINTS,
)
from timing import Trial

FUZZYLITE_ROWS = 500
"""pyfuzzylite is fastest on blocks whose rows × points stay in cache."""


def _torch():
    import torch
    import torchbelief

    torch.set_grad_enabled(False)
    return torch, torchbelief


def _by_bits(mass: dict) -> dict:
    return {sum(1 << member for member in subset): value for subset, value in mass.items()}


def torchbelief_combine(masses, hypotheses) -> Trial:
    torch, tb = _torch()
    frame = tb.Frame(hypotheses)

    def call():
        sources = [source.contiguous() for source in torch.from_numpy(masses).unbind(-2)]
        return tb.combine(sources, frame, rule="dempster")[0].numpy()

    return Trial(call)


def torchbelief_pair(masses, hypotheses) -> Trial:
    torch, tb = _torch()
    frame = tb.Frame(hypotheses)
    return Trial(lambda: tb.dempster(*torch.from_numpy(masses), frame)[0].numpy())


def torchbelief_sparse(masses, hypotheses) -> Trial:
    torch, tb = _torch()

    def call():
        first, second = (
            tb.SparseMass(
                torch.tensor(list(m)), torch.from_numpy(np.array([*m.values()])), hypotheses
            )
            for m in map(_by_bits, masses)
        )
        fused = first.dempster(second)[0]
        return [float(fused.weight @ (fused.focal & 1).double())]

    return Trial(call)


def _pybelief(hypotheses):
    from pybelief import MassFunction

    return partial(MassFunction, [f"h{i}" for i in range(hypotheses)])


def pybelief_dense(masses, hypotheses) -> Trial:
    mass = _pybelief(hypotheses)

    def call():
        first, second, *others = (mass(dict(enumerate(row))) for row in masses.tolist())
        fused = first.combine_dempster(second)
        for other in others:  # without `normalize`, dividing by 1 − K drifts until they collapse
            fused = fused.normalize().combine_dempster(other)
        return np.array([fused[bits] for bits in range(2**hypotheses)])

    return Trial(call)


def pybelief_sparse(masses, hypotheses) -> Trial:
    mass = _pybelief(hypotheses)

    def call():
        first, second = map(mass, map(_by_bits, masses))
        return [first.combine_dempster(second).plausibility(1)]

    return Trial(call)


def evidencelib_pcr6(masses, hypotheses) -> Trial:
    from evidencelib import Frame

    names = [f"h{i}" for i in range(hypotheses)]
    frame = Frame.dst(names)

    def call():
        first, *others = (
            frame.mass({tuple(names[i] for i in subset): value for subset, value in mass.items()})
            for mass in masses
        )
        return [first.pcr6(*others).plausibility(names[0])]

    return Trial(call)


def skcriteria_topsis(matrix) -> Trial:
    from skcriteria.agg.topsis import topsis
    from skcriteria.preprocessing.scalers import scale_by_vector
    from skcriteria.preprocessing.weighters import entropy_weights

    objectives = np.ones(matrix.shape[1])

    def call():
        columns = np.asfortranarray(matrix)  # its reductions run down the columns
        return topsis(scale_by_vector(columns, axis=0), objectives, entropy_weights(columns))[-1]

    return Trial(call)


def fuzzylite_mamdani(conditions, concluded, rows) -> Trial:
    import fuzzylite as fl

    def variable(kind, name, **options):
        terms = [fl.Gaussian(f"t{j}", c, FUZZY_SIGMA) for j, c in enumerate(FUZZY_CENTRES)]
        return kind(name, minimum=0, maximum=FUZZY_RANGE, terms=terms, **options)

    inputs = [variable(fl.InputVariable, name) for name in "xy"]
    output = variable(
        fl.OutputVariable, "z", aggregation=fl.Maximum(), defuzzifier=fl.Centroid(FUZZY_POINTS)
    )
    rules = [
        fl.Rule.create(f"if x is t{x} and y is t{y} then z is t{z}")
        for (x, y), z in zip(conditions, concluded)
    ]
    block = fl.RuleBlock(
        conjunction=fl.Minimum(), implication=fl.Minimum(), activation=fl.General(), rules=rules
    )
    engine = fl.Engine(input_variables=inputs, output_variables=[output], rule_blocks=[block])

    def process(start):
        engine.input_values = rows[start : start + FUZZYLITE_ROWS]
        engine.process()
        return output.value

    return Trial(lambda: np.concatenate(list(map(process, range(0, len(rows), FUZZYLITE_ROWS)))))


def desdeo_rimer(points, cells, beliefs, weights, rows) -> Trial:
    from desdeo_brb import BRBModel, RuleBase

    values = [points] * cells.shape[1]
    base = RuleBase(
        precedent_referential_values=values,
        consequent_referential_values=OUTPUT_POINTS,
        belief_degrees=beliefs,
        rule_weights=weights,
        attribute_weights=np.ones(cells.shape),
        rule_antecedent_indices=cells,
    )
    model = BRBModel(values, OUTPUT_POINTS, rule_base=base)
    return Trial(lambda: model.predict_values(rows))


def desdeo_train(training, testing, outputs, backend="numpy", **options) -> Trial:
    """As in its own guide, each rule starts from the function's value, here at the nearest row."""
    from desdeo_brb import BRBModel

    samples, values = training

    def call():
        points = [np.linspace(column.min(), column.max(), 7) for column in samples.T]
        start = lambda x: values[np.square(samples - x).sum(axis=1).argmin()]  # noqa: E731
        return BRBModel(points, outputs, initial_rule_fn=start, backend=backend).fit(
            samples, values, **options
        )

    return Trial(
        call,
        lambda model: np.square(np.asarray(model.predict_values(testing[0])) - testing[1]).mean(),
    )


def ertool_assess(rows) -> Trial:
    from ertool.er import er_algorithm

    def call():
        beliefs = np.stack(
            [np.interp(rows, ASSESSMENT_VALUES, grade) for grade in np.eye(5)], axis=-1
        )
        return np.array(
            [er_algorithm(ASSESSMENT_WEIGHTS, own, 5, 5, round=15)[:5] for own in beliefs]
        )

    return Trial(call)


def evtools_knn(samples, classes, new) -> Trial:
    from evtools.classifiers import EkNN

    return Trial(lambda: EkNN(k=5).fit(samples, classes).predict(new))
