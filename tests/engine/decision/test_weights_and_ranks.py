"""The weightings and the rankers, against their definitions."""

import random
import statistics

import numpy as np
import pytest
import table_definitions as plain
from pytest import approx
from table_definitions import declare

import evlang

RANKERS = [
    ("nearest", {}),
    ("sum", {}),
    ("topsis", {}),
    ("topsis", {"scale": "minmax"}),
    ("vikor", {}),
    ("vikor", {"v": 0.2}),
]
COSTS = [False, True, False, True]


def samples(seed, count=12):
    rng = random.Random(seed)
    for _ in range(count):
        n = rng.randint(4, 12)
        columns = {name: [rng.uniform(-3, 9) for _ in range(n)] for name in "wxyz"}
        if rng.random() < 0.3:
            columns[rng.choice("wxyz")] = [0.1] * n
        yield columns, rng


def table(columns):
    return declare({"id": list(range(plain.length(columns)))} | columns, "key id cost {x, z}")


def weights(method, t, **options):
    return list(evlang.weights(evlang.weight(method, t, **options)).values())


def scores(ranking):
    return [ranking[i]["score"] for i in range(len(ranking))]


def test_entropy_weights():
    for columns, _ in samples(0):
        r = list(map(plain.rescaled, columns.values(), COSTS))
        assert weights("entropy", table(columns)) == approx(plain.entropy_weights(r), abs=1e-12)
        raw = {name: [max(x, 0) + (x > -1) for x in c] for name, c in columns.items()}
        expected = plain.entropy_weights(raw.values())
        assert weights("entropy", table(raw), scale="none") == approx(expected, abs=1e-12)


def test_critic_weights():
    for columns, _ in samples(1):
        r = list(map(plain.rescaled, columns.values(), COSTS))
        varying = [c for c in r if len(set(c)) > 1]
        expected = [
            statistics.pstdev(c) * sum(1 - statistics.correlation(c, other) for other in varying)
            if c in varying
            else 0
            for c in r
        ]
        assert weights("critic", table(columns)) == approx(plain.shares(expected), abs=1e-12)


def test_ahp_recovers_consistent_weights_in_any_order():
    w = {"z": 1, "w": 4, "y": 2, "x": 3}
    pairs = declare({"criterion": list(w)} | {n: [w[m] / w[n] for m in w] for n in "yxzw"})
    t = table(next(samples(2))[0])
    assert weights("ahp", t, pairs=pairs) == approx([0.4, 0.3, 0.2, 0.1])


def test_ahp_refuses_circular_judgements_unless_allowed():
    t = declare({"a": [1, 2], "b": [1, 2], "c": [1, 2]})
    pairs = declare({"of": list("abc"), "a": [1, None, 3], "b": [3, 1, None], "c": [None, 3, 1]})
    with pytest.raises(evlang.EvlangError, match=r"consistency ratio is 1\.1.*max_ratio"):
        weights("ahp", t, pairs=pairs)
    assert weights("ahp", t, pairs=pairs, max_ratio=2) == approx([1 / 3] * 3)


def test_given_and_equal_weights_and_weighting_again_multiplies():
    t = table(next(samples(3))[0])
    assert weights("equal", t) == [0.25] * 4
    once = evlang.weight("given", t, values={"z": 4, "y": 3, "x": 2, "w": 1})
    assert weights("equal", once) == approx([0.1, 0.2, 0.3, 0.4])
    assert weights("given", once, values=[6, 3, 2, 0]) == approx([1 / 3, 1 / 3, 1 / 3, 0])


@pytest.mark.parametrize(("method", "options"), RANKERS)
def test_scores_and_ranks(method, options):
    for columns, rng in samples(method):
        w = plain.shares([rng.random() for _ in columns])
        t = evlang.weight("given", table(columns), values=w)
        ranking = evlang.rank(t, using=method, **options)
        expected = plain.scores(method, list(columns.values()), COSTS, w, **options)
        assert scores(ranking) == approx(expected, abs=1e-12)
        assert [row["score"] for row in ranking] == approx(sorted(expected, reverse=True))
        for i, score in enumerate(expected):
            assert ranking[i]["rank"] == 1 + sum(other > score + 1e-12 for other in expected)


@pytest.mark.parametrize("weighting", ["entropy", "critic"])
@pytest.mark.parametrize(("method", "options"), RANKERS)
def test_row_order_and_units_change_no_score(weighting, method, options):
    def scored(columns):
        t = evlang.weight(weighting, table(columns))
        return scores(evlang.rank(t, using=method, **options))

    for columns, rng in samples(4, count=3):
        expected = scored(columns)
        other, order = plain.shuffled(columns, rng)
        assert scored(other) == approx([expected[i] for i in order], abs=1e-12)
        for unit in (1e-200, 1e200):
            other = columns | {"x": [x * unit for x in columns["x"]]}
            assert scored(other) == approx(expected, abs=1e-12)


@pytest.mark.parametrize(("method", "options"), RANKERS)
@pytest.mark.parametrize(
    "columns",
    [
        {"a": [3]},
        {"a": [0, 0], "b": [0, 0]},
        {"a": [0, 1], "b": [1, 0]},
        {"a": [0, 0, 0], "b": [-1, 0, 1]},
        {"a": [1e-320, 0], "b": [1e300, -1e300]},
    ],
    ids=str,
)
def test_degenerate_tables_get_real_scores(method, options, columns):
    found = evlang.rank(declare(columns), using=method, **options).to_dict()["score"]
    assert np.all((found >= 0) & (found <= 1))


@pytest.mark.parametrize("method", ["entropy", "critic"])
def test_degenerate_tables_get_real_weights(method):
    assert weights(method, declare({"a": [1, 2, 4]})) == [1]
    assert weights(method, declare({"a": [1, 2, 4], "flat": [0, 0, 0]})) == [1, 0]
    twins = declare({"a": [1, 2, 4], "b": [0.1, 0.2, 0.4], "c": [1.3, 2.3, 4.3]})
    assert weights(method, twins) == approx([1 / 3] * 3)


@pytest.mark.parametrize(("method", "options"), RANKERS)
def test_rounding_does_not_break_a_tie(method, options):
    values = [0.1, 0.2, 0.7, 0.4, 0.9]
    t = declare(
        {"id": list("vwxyz")} | {f"c{k}": values[k:] + values[:k] for k in range(5)}, "key id"
    )
    ranking = evlang.rank(t, using=method, **options)
    assert [(row["id"], row["rank"]) for row in ranking] == [(key, 1) for key in "vwxyz"]


def test_a_ranking_keeps_text_and_takes_midpoints():
    t = declare({"id": list("pqrs"), "town": list("ABCD"), "x": [[0, 2], 5, [4, 6], 2]}, "key id")
    assert [list(row.values()) for row in evlang.rank(t, using="sum")] == [
        ["q", "B", 1, 1],
        ["r", "C", 1, 1],
        ["s", "D", 0.25, 3],
        ["p", "A", 0, 4],
    ]
