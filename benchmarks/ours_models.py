"""evlang's side of the workloads on assessments, rule bases, neighbours and networks."""

from importlib.resources import files

import numpy as np
from inputs import ASSESSMENT_VALUES, ASSESSMENT_WEIGHTS, OUTPUT_POINTS
from ours import infer, interpreter, named
from timing import Trial

import evlang

CAPTAIN = files("evlang.examples").joinpath("captain.ev").read_text().partition('"Days late"')[0]


def _points(name: str, points) -> str:
    terms = ", ".join(f"t{j}: {point}" for j, point in enumerate(points))
    return f"fuzzy {name} in [{min(points)}, {max(points)}] = {{{terms}}}"


def rule_base(points, cells, beliefs, weights) -> str:
    lines = [
        *(_points(name, points) for name in named(cells.T)),
        _points("z", OUTPUT_POINTS),
        "rules Model = {",
    ]
    for cell, own, weight in zip(cells, beliefs, weights):
        tests = " and ".join(f"{name} is t{term}" for name, term in named(cell).items())
        masses = ", ".join(f"t{j}: {belief}" for j, belief in enumerate(own))
        lines.append(f"if {tests} then z is {{{masses}}} with weight = {weight}")
    return "\n".join([*lines, "}\n"])


def rimer(points, cells, beliefs, weights, rows) -> Trial:
    return infer(rule_base(points, cells, beliefs, weights), rows, lambda table: table["z"])


def train(training, testing, _outputs) -> Trial:
    def error(model):
        return np.square(
            evlang.infer(model, named(testing[0].T)).to_dict()["z"] - testing[1]
        ).mean()

    data = {**named(training[0].T), "z": training[1]}
    return Trial(lambda: evlang.learn("brb", evlang.table(data, decision="z"), terms=7), error)


def assessment() -> str:
    values = " | ".join(map(str, ASSESSMENT_VALUES))
    rows = "".join(
        f"| {name} | {w} | {values} |\n" for name, w in named(ASSESSMENT_WEIGHTS).items()
    )
    head = "| attribute | weight | a | b | c | d | e |\n| utility | | 0 | 1 | 2 | 3 | 4 |\n"
    return f"assessment Model = {{\n{head}{rows}}}\n"


def assess(rows) -> Trial:
    return infer(assessment(), rows, lambda table: np.column_stack([table[g] for g in "abcde"]))


def knn(samples, classes, new) -> Trial:
    def call():
        table = evlang.table({**named(samples.T), "d": classes}, decision="d")
        return evlang.infer(evlang.learn("knn", table, scale="none"), named(new.T)).to_dict()[
            "prediction"
        ]

    return Trial(call)


def network(script) -> Trial:
    return Trial(lambda: evlang.Interpreter().eval(script).to_numpy())


def captain() -> Trial:
    return network(CAPTAIN + "marginal(Voyage, Arrival)")


def voyages(columns) -> Trial:
    voyage = interpreter(CAPTAIN)["Voyage"]
    return Trial(lambda: evlang.marginal(voyage, "Weather", columns).to_numpy())
