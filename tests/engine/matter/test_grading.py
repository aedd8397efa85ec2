"""The three grading methods, against their definitions and against `combine`."""

import random

import matter_definitions as plain
import pytest
from matter_definitions import GRADES
from pytest import approx

import evlang


def samples(ev, weighted, count=12):
    """Random models `M`, and `data` with readings on limits, beyond them and missing."""
    rng = random.Random(weighted)

    def reading(feature):
        on_limit = rng.choice(feature.edges)
        inside = rng.uniform(min(feature.edges), max(feature.edges))
        return rng.choices([on_limit, inside, rng.uniform(0.01, 12), None], [3, 5, 2, 1])[0]

    for _ in range(count):
        features = {f"f{j}": plain.random_feature(rng) for j in range(rng.randint(1, 4))}
        weights = {name: rng.randint(1, 5) for name in features} if weighted else None
        data = {name: [reading(f) for _ in range(25)] for name, f in features.items()}
        ev["data"] = data
        ev.run(plain.source(features, weights))
        rows = [{n: x for n, x in zip(data, row) if x is not None} for row in zip(*data.values())]
        yield features, weights, rows


@pytest.mark.parametrize("outside", ["beyond", "clamp"])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("method", ["fusion", "correlation"])
def test_supports_and_grades(ev, method, weighted, outside):
    define = plain.fusion if method == "fusion" else plain.mean_correlations
    for features, weights, rows in samples(ev, weighted):
        answers = evlang.infer(ev["M"], ev["data"], using=method, outside=outside)
        for readings, answer in zip(rows, answers):
            worst = plain.worst(features, readings) if readings else None
            supports = [answer[grade] for grade in GRADES]
            assert answer["worst"] == worst
            if worst is None or worst == outside:
                assert (answer["grade"], supports) == (worst, [None] * 4)
                continue
            expected = define(features, readings, weights)
            assert supports == approx(expected, abs=1e-11)
            assert answer["grade"] == plain.best(expected)
            if method == "correlation" and max(expected) > min(expected) + 1e-6:
                assert answer["level"] == approx(plain.level(expected))
            assert all(name in answer["note"] for name in features if name not in readings)


def test_worst(ev):
    for features, _, rows in samples(ev, False):
        for readings, answer in zip(rows, evlang.infer(ev["M"], ev["data"], using="worst")):
            assert list(answer) == ["grade", "worst", "note"]
            worst = plain.worst(features, readings) if readings else None
            assert answer["grade"] == answer["worst"] == worst
            culprits = [n for n, x in readings.items() if plain.worst(features, {n: x}) == worst]
            assert not readings or any(name in answer["note"] for name in culprits)


@pytest.mark.parametrize("outside", ["beyond", "clamp"])
@pytest.mark.parametrize("weighted", [False, True])
def test_fusion_is_combine_of_the_evidence(ev, weighted, outside):
    for _ in samples(ev, weighted, count=6):
        answers = evlang.infer(ev["M"], ev["data"], using="fusion", outside=outside)
        ev["fused"] = evlang.combine(evlang.evidence(ev["M"], ev["data"], outside=outside))
        for grade in ("I", "IV"):
            assert ev.eval(f"cases(fused.{grade})") == approx([row[grade] for row in answers])


def test_the_correlation_table(ev):
    for features, _, rows in samples(ev, False):
        for readings in rows[:8]:
            if len(readings) == len(features) and plain.worst(features, readings) != "beyond":
                table = list(evlang.correlation(ev["M"], readings, peak=0.7))
                assert [row["feature"] for row in table] == list(features)
                for row, (name, feature) in zip(table, features.items()):
                    expected = feature.correlations(readings[name], 0.7)
                    assert [row[grade] for grade in GRADES] == approx(expected, abs=1e-12)


@pytest.mark.parametrize("method", ["fusion", "correlation"])
def test_weights_as_an_option_act_as_the_models_own(ev, method):
    features, weights, _ = next(s for s in samples(ev, True) if len(s[0]) > 2)
    expected = [row["II"] for row in evlang.infer(ev["M"], ev["data"], using=method)]
    ev.run(plain.source(features))
    backwards = dict(reversed(weights.items()))
    answers = evlang.infer(ev["M"], ev["data"], using=method, weights=backwards)
    assert [row["II"] for row in answers] == approx(expected)


@pytest.mark.parametrize("method", ["fusion", "correlation", "worst"])
def test_a_long_table_grades_each_row_as_a_short_one_does(ev, method):
    next(s for s in samples(ev, False) if len(s[0]) > 2)
    long = {name: column.repeat(1500) for name, column in ev["data"].to_dict().items()}
    few, many = (evlang.infer(ev["M"], data, using=method).to_dict() for data in (ev["data"], long))
    for name in ("grade", "worst", "note"):
        assert many[name].tolist() == few[name].repeat(1500).tolist()


def test_a_thousand_features_do_not_underflow(ev):
    names = [f"f{j}" for j in range(1200)]
    ev["limits"] = {"feature": names} | {g: [j + 1] * 1200 for j, g in enumerate(GRADES)}
    ev["sample"] = dict.fromkeys(names, 2.5)
    answer = ev.eval("matter M = limits\ninfer M from sample using fusion")[1]
    assert (answer["grade"], answer["III"]) == ("III", approx(1))
