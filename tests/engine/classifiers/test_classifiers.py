"""Evidence from measurements: `learn triangular|gaussian`, and what goes with them."""

import json
from collections import Counter
from fractions import Fraction
from statistics import NormalDist, mean, stdev

import evidence_definitions as plain
import numpy as np
import pytest
from engine.evidence.exact_masses import assert_mass

import evlang

both_methods = pytest.mark.parametrize("method", ["triangular", "gaussian"])


def rows(value):
    return json.loads(evlang.render(value, "json"))


def learn(ev, method, kinds, **columns):
    ev["raw"] = {**columns, "kind": list(kinds)}
    ev.run(f"table t decision kind = raw\nmodel = learn {method} t")


def infer(ev, record):
    (row,) = rows(ev.eval(f"infer model from {record}"))
    return row


def memberships(method, groups, x):
    if method == "gaussian":
        densities = [Fraction(NormalDist(mean(g), stdev(g)).pdf(x)) for g in groups]
        return [density / sum(densities) for density in densities]
    triangles = [(min(g), mean(g), max(g)) for g in groups]
    return [Fraction(max(0, min((x - a) / (b - a), (c - x) / (c - b)))) for a, b, c in triangles]


@both_methods
@pytest.mark.parametrize("size", [2, 3, 7])
def test_evidence_and_inference_meet_their_definition(ev, method, size):
    rng, whole = np.random.default_rng(size), 2**size - 1
    train = rng.normal(size=(3, size, 6)) + rng.uniform(0, 2, (3, size, 1))
    test = rng.uniform(-1, 3, (3, 12))
    kinds = [f"h{i}" for i in range(size) for _ in range(6)]
    learn(ev, method, kinds, **dict(zip("xyz", train.reshape(3, -1))))
    ev["test"] = dict(zip("xyz", test))
    evidence, answers = ev.run("evidence(model, test)\ninfer model from test")
    for key, (readings, row) in enumerate(zip(test.T.tolist(), rows(answers), strict=True), 1):
        sources = [
            plain.consonant(memberships(method, groups, x))
            for groups, x in zip(train.tolist(), readings)
        ]
        for name, m in zip("xyz", sources):
            assert_mass(evlang.case(evidence, key)[name], m)
        if fused := plain.dempster(sources, whole):
            scores = plain.pignistic(fused, whole)
            assert [row[f"h{i}"] for i in range(size)] == pytest.approx(scores, abs=1e-12)
            winners = [f"h{i}" for i in range(size) if scores[i] == max(scores)]
            assert row["prediction"] == (winners[0] if len(winners) == 1 else None)
        else:
            assert row["prediction"] is None


def test_fitted_parameters_leave_out_missing_values(ev):
    for method, names, expected in [
        ("triangular", ["minimum", "mean", "maximum"], [1, 3, 6]),
        ("gaussian", ["mean", "deviation"], [3, stdev([1, 2, 6])]),
    ]:
        learn(ev, method, "aaaabb", x=[1, 2, None, 6, 8, 9])
        assert [rows(ev["model"])[0][name] for name in names] == pytest.approx(expected)


def test_tied_classes_enter_together(ev):
    learn(ev, "triangular", "aabbcc", x=[0, 4, 3, 7, 10, 11])
    assert_mass(ev.eval("evidence(model, {x: 3.5}).x"), {3: 0.5, 7: 0.5})
    row = infer(ev, "{x: 3.5}")
    assert row["prediction"] is None
    assert "tie" in row["note"]


@both_methods
def test_a_missing_reading_is_vacuous(ev, method):
    learn(ev, method, "aabb", x=[0, 2, 5, 7], y=[0, 2, 5, 7])
    assert_mass(ev.eval("evidence(model, {x: *, y: 1}).x"), {3: 1})
    row = infer(ev, "{x: *, y: 1}")
    assert (row["prediction"], row["note"]) == ("a", "no reading for x")
    assert infer(ev, "{x: *, y: *}")["prediction"] is None


@both_methods
@pytest.mark.parametrize("x", [[1, 5, 7], [1, 6, 6]], ids=["one row", "no spread"])
def test_a_class_without_spread(ev, method, x):
    learn(ev, method, "abb", x=x)
    assert [infer(ev, f"{{x: {x}}}")["prediction"] for x in (1, 6)] == ["a", "b"]


@both_methods
def test_a_constant_column_says_nothing(ev, method):
    learn(ev, method, "aaabb", x=[0.1] * 5, y=[0, 1, 2, 5, 7])
    for x in (0.1, 9):
        assert_mass(ev.eval(f"evidence(model, {{x: {x}, y: 1}}).x"), {3: 1})


@pytest.mark.parametrize("x", ["1e3", "1e300"])
@both_methods
def test_a_reading_far_from_every_class_gets_a_note(ev, method, x):
    learn(ev, method, "aabb", x=[0, 2, 5, 9])
    row = infer(ev, f"{{x: {x}}}")
    assert "far from every class" in row["note"]
    assert row["prediction"] != "a"
    assert row["a"] + row["b"] == pytest.approx(1)


def test_gaussian_columns_are_never_in_total_conflict(ev):
    learn(ev, "gaussian", "aabb", x=[0, 1, 1000, 1001], y=[0, 1, 1000, 1001])
    row = infer(ev, "{x: 0, y: 1001}")
    assert [row["a"], row["b"]] == pytest.approx([0.5, 0.5])


def test_total_conflict_in_one_row_does_not_stop_the_others(ev, notes):
    learn(ev, "triangular", "aabb", x=[0, 2, 5, 7], y=[0, 2, 5, 7])
    first, second = rows(ev.eval("infer model from [{x: 1, y: 6}, {x: 1, y: 1}]"))
    assert first["prediction"] is first["a"] is None
    assert "total conflict" in first["note"]
    assert second["prediction"] == "a"
    assert len(notes()) == 1


@both_methods
@pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e12, 0), (1, 1e9)])
def test_the_unit_of_a_column_does_not_matter(ev, method, scale, shift):
    supports = []
    for a, b in [(1, 0), (scale, shift)]:
        learn(ev, method, "aaabbb", x=np.array([0, 2, 7, 3, 8, 10.0]) * a + b)
        supports.append(infer(ev, f"{{x: {5 * a + b}}}")["a"])
    assert supports[0] == pytest.approx(supports[1], abs=1e-6)


@both_methods
def test_infer_keeps_other_columns_and_takes_an_empty_table(ev, method):
    learn(ev, method, "aabb", x=[0, 2, 5, 7])
    assert list(infer(ev, "{id: 4, x: 1, a: 9}")) == ["id", "a_given", "prediction", *"ab", "note"]
    assert ev.eval("len(infer model from where(t, t.x > 99))") == 0


@both_methods
@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("learn METHOD raw", "decision"),
        ("learn METHOD where(t, t.x > 99)", "rows"),
        ("learn METHOD extend(t, y = [1, 2, *, *])", "class `b` has no value in column `y`"),
        ("infer model from {y: 1}", "`x`"),
        ('infer model from {x: "tall"}', "`x`"),
        ("evidence(model, where(t, t.x > 99))", "rows"),
        ("folds(t, 5)", "5 rows.*has 4"),
        ("folds(t, 1)", "from 2"),
        ('confusion(["a"], ["a", "b"])', "1.*2"),
    ],
)
def test_mistakes(ev, method, script, message):
    learn(ev, method, "aabb", x=[0, 2, 5, 7])
    with pytest.raises(evlang.EvlangError, match=message):
        ev.run(script.replace("METHOD", method))


@pytest.mark.parametrize("k", [2, 5, 23])
def test_folds_test_each_row_once_and_spread_each_class(ev, k):
    kinds = "a" * 13 + "b" * 9 + "c"
    learn(ev, "gaussian", kinds, x=list(range(23)))
    folds = ev.eval(f"[[f.train.x, f.test.x] for f in folds(t, {k}, seed = 3)]")
    tests = [list(map(int, test)) for _, test in folds]
    assert sorted(x for test in tests for x in test) == list(range(23))
    assert all(sorted([*train, *test]) == list(range(23)) for train, test in folds)
    for kind in ("a", "b", "c", "abc"):
        counts = [sum(kinds[x] in kind for x in test) for test in tests]
        assert max(counts) - min(counts) <= 1
    same, other = (ev.eval(f"[f.test.x for f in folds(t, {k}, seed = {s})]") for s in (3, 4))
    assert list(map(list, same)) == tests != list(map(list, other))


def test_confusion_counts_every_pair_and_the_unanswered(ev):
    rng = np.random.default_rng(0)
    actual, predicted = rng.choice([*"abc"], 60).tolist(), rng.choice([*"abd", None], 60).tolist()
    table = rows(evlang.confusion(predicted, actual))
    found = {(row["actual"], p): n for row in table for p, n in row.items() if p != "actual" and n}
    assert found == Counter((a, p or "*") for a, p in zip(actual, predicted))


def test_far_readings_give_no_false_tie(ev):
    ev.run('table t decision k = {k: ["a", "a", "b", "b"], x: [-1, 1, 9, 11], y: [-1, 1, 9, 11]}')
    ev["far"] = {"x": [-400, -200, -1e20, -3e9], "y": [300, 300, 5, 2e9]}
    assert ev.eval("(infer (learn gaussian t) from far).prediction") == ["a", "b", "a", "a"]
    assert ev.eval("cases(best(combine evidence(learn gaussian t, far)))") == [
        None,
        None,
        "a",
        None,
    ]
