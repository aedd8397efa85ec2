"""The similarity relation and the measures on it, against their definitions."""

import random

import numpy as np
import pytest
import table_definitions as plain
from pytest import approx
from table_definitions import KINDS, declare, random_cells

import evlang


def samples(kind, decisions=3, count=20):
    rng = random.Random(kind)
    for _ in range(count):
        cells = random_cells(rng, kind, rng.randint(1, 14), rng.randint(1, 4), decisions)
        yield cells, declare(cells), rng.choice([0.1, 0.25, 1 / 3, 0.5, 0.6, 1])


def positions(keys):
    return {int(key) - 1 for key in keys}


@pytest.mark.parametrize("kind", KINDS)
def test_similarity_and_classes(kind):
    for cells, t, alpha in samples(kind):
        matrix = [list(row.values())[-len(t) :] for row in evlang.similarity(t)]
        assert np.array(matrix) == approx(np.array(plain.similarity(cells)), abs=1e-12)
        found = [positions(row["class"]) for row in evlang.classes(t, alpha=alpha)]
        assert found == plain.classes(cells, alpha)


@pytest.mark.parametrize("kind", KINDS)
def test_lower_and_upper(kind):
    for cells, t, alpha in samples(kind):
        for decision in set(cells["d"]):
            target = {i for i, d in enumerate(cells["d"]) if d == decision}
            classes = list(enumerate(plain.classes(cells, alpha)))
            lower, upper = (f(t, decision, alpha=alpha) for f in (evlang.lower, evlang.upper))
            assert positions(lower) == {i for i, members in classes if members <= target}
            assert positions(upper) == {i for i, members in classes if members & target}


@pytest.mark.parametrize("kind", KINDS)
def test_entropies(kind):
    for cells, t, alpha in samples(kind):
        assert evlang.class_entropy(t, alpha=alpha) == approx(plain.class_entropy(cells, alpha))
        assert evlang.generalized_entropy(t) == approx(plain.generalized_entropy(cells))
        expected = plain.condition_entropy(cells, alpha)
        assert evlang.condition_entropy(t, alpha=alpha) == approx(expected)


@pytest.mark.parametrize("decisions", [0, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_dependency_and_significance(kind, decisions):
    for cells, t, alpha in samples(kind, decisions):
        whole, names = len(plain.region(cells, alpha)), plain.conditions(cells)
        assert evlang.dependency(t, alpha=alpha) == approx(whole / len(t))
        left = {n: len(plain.region(cells, alpha, set(names) - {n})) for n in names}
        expected = {name: 1 - left[name] / whole if whole else 0 for name in names}
        assert evlang.significance(t, alpha=alpha) == approx(expected)


@pytest.mark.parametrize("kind", ["exact", "missing", "interval"])
def test_a_table_of_many_blocks(kind):
    """Repeating every row changes no share."""
    rng = random.Random(1)
    cells = random_cells(rng, kind, 60, 4)
    t = declare(plain.shuffled({name: column * 25 for name, column in cells.items()}, rng)[0])
    assert evlang.dependency(t) == approx(len(plain.region(cells)) / 60)
    assert evlang.class_entropy(t) == approx(plain.class_entropy(cells))
    assert evlang.generalized_entropy(t) == approx(plain.generalized_entropy(cells))
    assert evlang.condition_entropy(t) == approx(plain.condition_entropy(cells))


def test_a_similarity_of_exactly_alpha_counts_despite_rounding():
    t = declare({"x": [[0.1, 0.3], [0.1, 0.5], [0.3, 0.5]]})
    assert [positions(row["class"]) for row in evlang.classes(t)] == [{0, 1}, {0, 1, 2}, {1, 2}]


def test_results_use_the_keys():
    t = declare({"id": ["u", "v", "w"], "x": [1, 1, 2], "d": [0, 1, 1]}, "key id decision d")
    assert (list(evlang.lower(t, 1)), list(evlang.upper(t, 0))) == (["w"], ["u", "v"])
    assert evlang.similarity(t)["u"] == {"id": "u", "u": 1, "v": 1, "w": 0}


@pytest.mark.parametrize("method", ["nearest", "width"])
@pytest.mark.parametrize("offset", [0, -7, 1000])
def test_even_levels_send_halfway_up(method, offset):
    rng = random.Random(offset)
    for _ in range(30):
        column = [round(offset + rng.randrange(13) / 10, 1) for _ in range(12)] + [None]
        count = rng.randint(2, 7)
        result = evlang.discretize(declare({"x": column}), count, method=method)
        assert [row["x"] for row in result] == plain.levels(column, count, method)


def test_frequency_levels_have_equal_counts_and_keep_ties_together():
    column = [x**3 for x in random.Random(0).sample(range(24), 24)]
    result = evlang.discretize(declare({"x": column}), 4, method="frequency")
    assert [row["x"] for row in result] == [sorted(column).index(x) // 6 + 1 for x in column]
    result = evlang.discretize(declare({"x": [1, 1, 1, 1, 2, 3]}), 2, method="frequency")
    assert [row["x"] for row in result] == [1, 1, 1, 1, 2, 2]


def test_mdl_levels():
    rng, seen = random.Random(2), set()
    for _ in range(15):
        d = [rng.randrange(3) for _ in range(60)]
        noise = rng.choice([0.2, 0.5, 3])
        x = [round(rng.gauss(k, noise), 2) for k in d]
        cuts = plain.mdl_cuts(sorted(zip(x, d)))
        result = evlang.discretize(declare({"x": x, "d": d}), method="mdl")
        assert [row["x"] for row in result] == [1 + sum(v > cut for cut in cuts) for v in x]
        seen.add(len(cuts))
    assert seen >= {0, 1, 2}


def test_discretize_leaves_the_key_the_decision_and_text():
    cells = {"id": [10, 20], "x": [5, 9], "flat": [4, 4], "s": ["u", "v"], "d": [7, 8]}
    result = evlang.discretize(declare(cells, "key id decision d"), 3)
    assert result[20] == {"id": 20, "x": 3, "flat": 1, "s": "v", "d": 8}
