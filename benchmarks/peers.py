"""The peers' side of each workload. Each imports its own library, which no other environment has.

torch runs eagerly, without autograd, in double precision as evlang does.
"""

from functools import reduce

import numpy as np
from inputs import FUZZY_CENTRES, FUZZY_POINTS, FUZZY_RANGE, FUZZY_SIGMA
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
    sources = [source.contiguous() for source in torch.from_numpy(masses).unbind(-2)]
    return Trial(lambda: tb.combine(sources, frame, rule="dempster"), lambda r: r[0].numpy())


def torchbelief_pair(masses, hypotheses) -> Trial:
    torch, tb = _torch()
    frame, (first, second) = tb.Frame(hypotheses), torch.from_numpy(masses)
    return Trial(lambda: tb.dempster(first, second, frame), lambda r: r[0].numpy())


def torchbelief_sparse(masses, hypotheses) -> Trial:
    torch, tb = _torch()
    first, second = (
        tb.SparseMass(torch.tensor(list(m)), torch.from_numpy(np.array([*m.values()])), hypotheses)
        for m in map(_by_bits, masses)
    )
    return Trial(
        lambda: first.dempster(second)[0],
        lambda m: [float(m.weight @ (m.focal >> i & 1).double()) for i in range(hypotheses)],
    )


def _pybelief_masses(masses, hypotheses) -> list:
    from pybelief import MassFunction

    return [MassFunction([f"h{i}" for i in range(hypotheses)], mass) for mass in masses]


def pybelief_dense(masses, hypotheses) -> Trial:
    sources = _pybelief_masses([dict(enumerate(row)) for row in masses.tolist()], hypotheses)
    first, second = sources[:2]

    def fold():  # without `normalize`, dividing by 1 − K drifts until the masses collapse
        return reduce(lambda a, b: a.combine_dempster(b).normalize(), sources)

    return Trial(
        fold if len(sources) > 2 else lambda: first.combine_dempster(second),
        lambda fused: [fused[bits] for bits in range(2**hypotheses)],
    )


def pybelief_sparse(masses, hypotheses) -> Trial:
    first, second = _pybelief_masses(map(_by_bits, masses), hypotheses)
    return Trial(
        lambda: first.combine_dempster(second),
        lambda fused: [fused.plausibility(1 << i) for i in range(hypotheses)],
    )


def evidencelib_pcr6(masses, hypotheses) -> Trial:
    from evidencelib import Frame

    names = [f"h{i}" for i in range(hypotheses)]
    frame = Frame.dst(names)
    first, *others = (
        frame.mass({tuple(names[i] for i in subset): value for subset, value in mass.items()})
        for mass in masses
    )
    return Trial(lambda: first.pcr6(*others), lambda fused: list(map(fused.plausibility, names)))


def skcriteria_topsis(matrix) -> Trial:
    from skcriteria.agg.topsis import topsis
    from skcriteria.preprocessing.scalers import scale_by_vector
    from skcriteria.preprocessing.weighters import entropy_weights

    matrix = np.asfortranarray(matrix)  # its reductions run down the columns
    objectives = np.ones(matrix.shape[1])
    return Trial(
        lambda: topsis(scale_by_vector(matrix, axis=0), objectives, entropy_weights(matrix)),
        lambda result: result[-1],
    )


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
