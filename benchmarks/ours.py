"""evlang's side of each workload, through the public interface only."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from inputs import FILL_STEP, FUZZY_CENTRES, FUZZY_RANGE, FUZZY_SIGMA, GRADE_LIMITS, RATES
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


def combine_sources(masses, hypotheses, using=None) -> Trial:
    frame = evlang.Frame(range(hypotheses))
    return Trial(lambda: evlang.combine(frame.sources(masses), using=using).to_numpy())


def combine_pair(masses, hypotheses) -> Trial:
    frame, (first, second) = evlang.Frame(range(hypotheses)), masses
    return Trial(lambda: evlang.combine(frame.mass(first), frame.mass(second)).to_numpy())


def combine_sparse(masses, hypotheses, using="dempster") -> Trial:
    frame = evlang.Frame(range(hypotheses))
    return Trial(
        lambda: [evlang.plausibility(evlang.combine(*map(frame.mass, masses), using=using), 0)]
    )


def pcr6(masses, hypotheses) -> Trial:
    return combine_sparse(masses, hypotheses, "pcr6")


def conflict_pipeline(masses, hypotheses) -> Trial:
    frame = evlang.Frame(range(hypotheses))
    return Trial(
        lambda: evlang.combine(
            evlang.weight("deng", evlang.modify("base", frame.sources(masses)))
        ).to_numpy()
    )


def topsis(matrix) -> Trial:
    def call():
        weighted = evlang.weight("entropy", named(matrix.T), scale="none")
        return evlang.rank(weighted, using="topsis").to_dict()

    return Trial(call, lambda ranked: ranked["score"][np.argsort(ranked["row"])])


def reduct(conditions, decision) -> Trial:
    data = {**named(conditions), "d": decision}
    return Trial(
        lambda: evlang.columns(evlang.reduce(evlang.table(data, decision="d"))),
        lambda names: [int(name[1:]) for name in names if name != "d"],
    )


def fill(ends) -> Trial:
    return Trial(lambda: evlang.fill({"c0": ends}, step=FILL_STEP).to_dict()["c0"][:, 1])


def infer(script: str, rows, answer, using=None) -> Trial:
    model = interpreter(script)["Model"]
    return Trial(
        lambda: evlang.infer(model, evlang.table(named(rows.T)), using=using).to_dict(), answer
    )


def mamdani(conditions, concluded, rows) -> Trial:
    script = fuzzy_model(conditions, [f"t{term}" for term in concluded])
    return infer(script, rows, lambda table: table["z"], "mamdani")


def fuzzy_belief(conditions, concluded, masses, rows) -> Trial:
    return infer(belief_model(conditions, concluded, masses), rows, lambda table: table["z"])


def grades(rows) -> Trial:
    return infer(matter_model(), rows, supports, "fusion")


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


def _discounted(frame, probabilities):
    sources = frame.probabilities(probabilities)
    return evlang.modify("discount", sources, rate=RATES[: probabilities.shape[1]])


def classifiers(probabilities) -> Trial:
    frame = evlang.Frame(range(probabilities.shape[2]))
    return Trial(
        lambda: evlang.pignistic(evlang.combine(_discounted(frame, probabilities))).to_numpy()
    )


def on_classes(job, probabilities) -> Trial:
    jobs = {
        "distance": lambda s: evlang.distance(s[1], s[2]).to_numpy(),
        "rank": lambda s: evlang.rank(s[1]).to_dict()["score"],
        "pignistic": lambda s: evlang.pignistic(s[1]).to_numpy(),
        "dubois_prade": lambda s: evlang.entropy(
            evlang.combine(s, using="dubois_prade"), "nonspecificity"
        ).to_numpy(),
    }
    frame = evlang.Frame(range(probabilities.shape[2]))
    return Trial(lambda: jobs[job](_discounted(frame, probabilities)))


def rough_sets(conditions, decision) -> Trial:
    def call():
        table = evlang.table({**named(conditions), "d": decision}, decision="d")
        return evlang.infer(evlang.learn("rules", evlang.reduce(table)), table).to_dict()[
            "prediction"
        ]

    return Trial(call)


def members(xs, ys) -> Trial:
    return Trial(lambda: interpreter(xs=xs, ys=ys).eval("xs in ys").to_numpy())


def learned_fuzzy(matrix) -> Trial:
    def call():
        table = evlang.table(named(matrix.T), decision="c0")
        return evlang.infer(evlang.learn("fuzzy", table), table).to_dict()["c0"]

    return Trial(call)


def summaries(columns) -> Trial:
    script = "[{n: len(g), x: mean(g.x), y: max(g.y), s: std(g.x)} for g in groups(t, {site})]"
    return Trial(lambda: interpreter(t=columns).eval(script).to_numpy())


def by_row(columns) -> Trial:
    script = "table u = {z: [if r.x > 0.5 then r.x * r.y else r.y + 1 for r in t]}\nu"
    return Trial(lambda: interpreter(t=columns).eval(script).to_dict()["z"])


def track(forget, masses, hypotheses) -> Trial:
    frame = evlang.Frame(range(hypotheses))
    return Trial(lambda: evlang.track(frame.mass(masses), forget).to_numpy())
