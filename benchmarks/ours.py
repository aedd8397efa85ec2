"""evlang's side of each workload, through the public interface only."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from inputs import FILL_STEP, FUZZY_CENTRES, FUZZY_RANGE, FUZZY_SIGMA, GRADE_LIMITS
from timing import Trial

import evlang

COMMAND = Path(sys.executable).with_name("evlang")
GRADES = [f"g{j}" for j in range(GRADE_LIMITS.shape[1] - 1)]
SMALL_SCRIPT = """
frame Fault = {bearing, gear, shaft}
mass vibration = {bearing: 0.7, {bearing, gear}: 0.2, *: rest}
mass acoustic = {shaft: 0.9, *: rest}
combine vibration, acoustic
"""


def interpreter(script: str = "", **values) -> evlang.Interpreter:
    ev = evlang.Interpreter()
    for name, value in values.items():
        ev[name] = value
    ev.run(script)
    return ev


def named(columns) -> dict:
    return {f"c{i}": column for i, column in enumerate(columns)}


def matter_model() -> str:
    rows = [["feature", *GRADES]]
    for name, limits in named(GRADE_LIMITS).items():
        rows.append([name, *(f"<= {limit}" for limit in limits[1:])])
    return "matter Model = {\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows) + "}\n"


def fuzzy_model(conditions, conclusions: list[str]) -> str:
    terms = ", ".join(f"t{j}: gauss({c}, {FUZZY_SIGMA})" for j, c in enumerate(FUZZY_CENTRES))
    lines = [f"fuzzy {x} in [0, {FUZZY_RANGE}] = {{{terms}}}" for x in [*named(conditions.T), "z"]]
    lines.append("rules Model = {")
    for condition, conclusion in zip(conditions, conclusions):
        tests = " and ".join(f"{x} is t{term}" for x, term in named(condition).items())
        lines.append(f"if {tests} then z is {conclusion}")
    return "\n".join([*lines, "}\n"])


def belief_model(conditions, concluded, masses) -> str:
    entries = [[f"t{t}: {m}" for t, m in zip(*rule)] for rule in zip(concluded, masses)]
    return fuzzy_model(conditions, ["{" + ", ".join(rule) + "}" for rule in entries])


def supports(table) -> np.ndarray:
    return np.column_stack([table[grade] for grade in GRADES])


def combine_sources(masses, hypotheses) -> Trial:
    sources = evlang.Frame(range(hypotheses)).sources(masses)
    return Trial(lambda: evlang.combine(sources), evlang.Mass.to_numpy)


def combine_pair(masses, hypotheses) -> Trial:
    first, second = map(evlang.Frame(range(hypotheses)).mass, masses)
    return Trial(lambda: evlang.combine(first, second), evlang.Mass.to_numpy)


def combine_sparse(masses, hypotheses, using="dempster") -> Trial:
    sources = list(map(evlang.Frame(range(hypotheses)).mass, masses))
    return Trial(
        lambda: evlang.combine(*sources, using=using),
        lambda fused: list(evlang.contour(fused).values()),
    )


def pcr6(masses, hypotheses) -> Trial:
    return combine_sparse(masses, hypotheses, "pcr6")


def conflict_pipeline(masses, hypotheses) -> Trial:
    sources = evlang.Frame(range(hypotheses)).sources(masses)
    return Trial(
        lambda: evlang.combine(evlang.weight("deng", evlang.modify("base", sources))),
        evlang.Mass.to_numpy,
    )


def topsis(matrix) -> Trial:
    columns = {"id": np.arange(len(matrix)), **named(matrix.T)}
    table = interpreter("table t key id = data", data=columns)["t"]

    def scores_by_row(ranking):
        ranked = ranking.to_dict()
        return ranked["score"][np.argsort(ranked["id"])]

    return Trial(
        lambda: evlang.rank(evlang.weight("entropy", table, scale="none"), using="topsis"),
        scores_by_row,
    )


def reduct(conditions, decision) -> Trial:
    table = interpreter("table t decision d = data", data={**named(conditions), "d": decision})["t"]
    return Trial(
        lambda: evlang.reduce(table),
        lambda reduced: [int(name[1:]) for name in evlang.columns(reduced) if name != "d"],
    )


def fill(ends) -> Trial:
    table = interpreter(t={"c0": ends})["t"]
    return Trial(lambda: evlang.fill(table, step=FILL_STEP), lambda t: t.to_dict()["c0"][:, 1])


def _infer(script: str, rows, answer, using=None) -> Trial:
    ev = interpreter(script, data=named(rows.T))
    model, data = ev["Model"], ev["data"]
    return Trial(lambda: evlang.infer(model, data, using=using), lambda t: answer(t.to_dict()))


def mamdani(conditions, concluded, rows) -> Trial:
    script = fuzzy_model(conditions, [f"t{term}" for term in concluded])
    return _infer(script, rows, lambda table: table["z"], "mamdani")


def fuzzy_belief(conditions, concluded, masses, rows) -> Trial:
    return _infer(belief_model(conditions, concluded, masses), rows, lambda table: table["z"])


def grades(rows) -> Trial:
    return _infer(matter_model(), rows, supports)


def saved_supports(_) -> np.ndarray:
    import polars as pl

    return supports(pl.read_csv("grades.csv"))


def grade_file(path) -> Trial:
    ev = interpreter(matter_model())
    return Trial(
        lambda: ev.run(f'save(infer Model from read("{path}") using fusion, "grades.csv")'),
        saved_supports,
    )


def start() -> Trial:
    Path("small.ev").write_text(SMALL_SCRIPT)
    return Trial(lambda: subprocess.check_output([COMMAND, "run", "small.ev"]))
