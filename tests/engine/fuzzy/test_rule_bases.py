"""RIMER against the analytic ER formula on every rule, and training."""

import random

import numpy as np
import pytest
from pytest import approx

import evlang
from evlang.engine.fuzzy import training

POINTS = {"x": [0, 2, 5, 10], "y": [10, 4, 0], "z": [0, 1, 3, 7, 10]}
OUTPUTS = [1, 4, 9]


def variable(name, points):
    return (
        f"fuzzy {name} in [0, 10] = {{{', '.join(f't{i}: {p}' for i, p in enumerate(points))}}}\n"
    )


def random_rules(rng, count):
    rules = []
    for _ in range(count):
        tests = {
            name: rng.randrange(len(POINTS[name]))
            for name in rng.sample(list(POINTS), rng.choice([1, 3, 3, 3]))
        }
        beliefs = [round(rng.random() / 3, 3) for _ in OUTPUTS]
        rules.append((tests, rng.choice(["and"] * 9 + ["or"]), beliefs, rng.choice([1, 0.3])))
    lines = [
        f"if {f' {word} '.join(f'{n} is t{t}' for n, t in tests.items())} then out is "
        f"{{{', '.join(f't{i}: {b}' for i, b in enumerate(beliefs))}, *: rest}} with weight = "
        f"{weight}"
        for tests, word, beliefs, weight in rules
    ]
    variables = "".join(map(variable, [*POINTS, "out"], [*POINTS.values(), OUTPUTS]))
    return rules, variables + "rules R = {\n" + "\n".join(lines) + "\n}\n"


def analytic(rules, row, powers):
    def match(name, term):
        order = np.argsort(POINTS[name])
        return np.interp(row[name], np.array(POINTS[name])[order], order == term) ** powers[name]

    strengths = []
    for tests, word, _, weight in rules:
        matches = np.array([match(*test) for test in tests.items()])
        strengths.append(weight * (matches.prod() if word == "and" else 1 - (1 - matches).prod()))
    w, beliefs = np.array(strengths) / sum(strengths), np.array([rule[2] for rule in rules])
    left = 1 - w * beliefs.sum(axis=1)
    each = (w[:, None] * beliefs + left[:, None]).prod(axis=0)
    return (each - left.prod()) / (each.sum() - 2 * left.prod() - (1 - w).prod())


@pytest.mark.parametrize("count", [30, 300])
@pytest.mark.parametrize("weights", [[1, 1, 1], [2, 1, 0.5], [1, 0, 1]])
def test_rimer(ev, count, weights):
    rng = random.Random(count)
    rules, script = random_rules(rng, count)
    ev["rows"] = rows = [
        {name: rng.choice([0, 10, 2, 4, rng.uniform(0, 10), rng.uniform(0, 10)]) for name in POINTS}
        for _ in range(40)
    ]
    named = ", ".join(f"{name}: {w}" for name, w in zip(POINTS, weights))
    for row, found in zip(rows, ev.eval(script + f"infer R from rows with weights = {{{named}}}")):
        expected = analytic(rules, row, dict(zip(POINTS, np.array(weights) / max(weights))))
        assert [found["t0"], found["t1"], found["t2"]] == approx(expected, abs=1e-11)
        assert found["least"] == approx(expected @ OUTPUTS + 1 - expected.sum())
        assert found["out"] == approx(expected @ OUTPUTS + 5 * (1 - expected.sum()))


def surface(rows, seed=0):
    a, b = np.random.default_rng(seed).random((2, rows))
    return {
        "a": a,
        "b": b,
        "kind": np.where(np.arange(rows) % 2, "p", "q"),
        "y": np.sin(3 * a) * b + np.arange(rows) % 2,
    }


@pytest.mark.parametrize("classes", [False, True])
def test_the_gradient_against_finite_differences(classes, monkeypatch):
    data, caught = surface(60), []
    data["y"] = np.where(data["y"] > 1, "hi", "lo") if classes else data["y"]
    monkeypatch.setattr(
        training, "fitted", lambda loss, starts: caught.append((loss, starts[0])) or starts[0]
    )
    evlang.learn("brb", evlang.table(data, decision="y"), terms=3)
    ((loss, start),) = caught
    at = start.packed() + np.random.default_rng(1).normal(0, 0.2, len(start.packed()))
    numeric = [
        (loss(start.like(at + h))[0] - loss(start.like(at - h))[0]) / 2e-7
        for h in 1e-7 * np.eye(len(at))
    ]
    assert loss(start.like(at))[1].packed() == approx(numeric, abs=1e-6, rel=1e-4)


def test_a_trained_model_is_saved_whole_and_holds_on_new_rows(ev):
    ev["t"], ev["new"] = surface(150), surface(200, 1)
    ev.run("table t decision y = t\nmodel = learn brb t with terms = 3")
    ev.run('save(model, "kept.ev")\nuse "kept.ev"')
    ours, kept = (
        ev.eval(f'(infer {name} from new with outside = "clamp").y') for name in ("model", "kept")
    )
    assert kept == approx(ours, abs=1e-12)
    assert np.square(ours - surface(200, 1)["y"]).mean() < 0.001


def test_himmelblau_between_its_rows():
    def grid(count):
        x, y = (v.ravel() for v in np.meshgrid(*[np.linspace(-6, 6, count)] * 2))
        return {"x": x, "y": y, "f": (x * x + y - 11) ** 2 + (x + y * y - 7) ** 2}

    model = evlang.learn("brb", evlang.table(grid(15), decision="f"), terms=7)
    assert np.square(evlang.infer(model, grid(40)).to_dict()["f"] - grid(40)["f"]).mean() < 400


def test_tuning_keeps_the_names_and_lowers_the_error(ev):
    ev.run(
        "fuzzy x in [0, 1] = {high: 1, none: 0, some: 0.5}\nfuzzy y in [0, 1] = {no: 0, yes: 1}\n"
        "rules R = "
        "{\nif x is none then y is no\n"
        "if x is some then y is {no: 0.5, *: rest}\nif x is high then y is yes\n}\n"
        "xs = range(0, 1, 0.01)\ntable t decision y = {x: xs, y: sqrt(xs)}\ntuned = learn brb t "
        "with start = R\n"
        "def error(m) = mean(((infer m from t).y - t.y) ^ 2)"
    )
    assert ev.eval("error(tuned) < error(R) / 20") is True
    assert ev.eval('tuned."if"') == ["x is none", "x is some", "x is high"]


def test_a_class_decision(ev):
    from evlang.frontends import examples

    ev["iris"] = evlang.read(examples.FOLDER / "data" / "iris.csv")
    ev.run("table t key id decision species = iris\nf = folds(select(t, {PL, PW}), 3)[1]")
    assert (
        ev.eval(
            "r = infer (learn brb f.train with terms = 3) from f.test with outside = "
            '"clamp"\naccuracy(r.species, f.test.species)'
        )
        >= 0.9
    )


VARIABLES = "fuzzy x in [0, 1] = {lo: 0, hi: 1}\nfuzzy z in [0, 1] = {no: 0, yes: 1}\n"


def test_a_table_with_one_column_for_the_output(ev):
    ev.run(VARIABLES + 'rules R on z = {X: ["lo", "HI"], z: ["no", "yes"], weight: [*, 0.5]}')
    assert "if x is hi then z is yes with weight = 0.5" in evlang.render(ev["R"])


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ('rules R on z = {x: ["mid"], z: ["no"]}', "`mid` in row 1, column `x`"),
        ('rules R on z = {x: ["lo"], no: [0.7], yes: [0.6]}', "row 1 sum to 1.3"),
        ('rules R on z = {x: ["lo"], w: ["lo"], no: [1]}', "`w` is no declared variable"),
        ('rules R = { if x is lo or x is hi then z is no }\nsave(R, "r.csv")', r"\.ev"),
        ("rules R = { if x is lo then z is no with weight = 2 }", "from 0 to 1"),
        ("fuzzy v in [0, 1] = {a: 0, b: gauss(1, 1)}", "mix"),
        ("fuzzy v in [0, 1] = {a: 0, b: 2}", "within"),
    ],
)
def test_mistakes(ev, script, words):
    with pytest.raises(evlang.EvlangError, match=words):
        ev.run(VARIABLES + script)
