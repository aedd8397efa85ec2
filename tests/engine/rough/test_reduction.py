"""Reducts are minimal and sufficient."""

import random
from itertools import product

import pytest
import table_definitions as plain
from table_definitions import KINDS, declare, random_cells

import evlang


def samples(kind, decisions):
    rng = random.Random(f"{kind}{decisions}")
    for _ in range(15):
        cells = random_cells(rng, kind, rng.randint(2, 12), rng.randint(1, 5), decisions)
        yield cells, declare(cells), rng.choice([0.2, 0.5, 0.8])


def kept(t, **options):
    return frozenset(evlang.columns(evlang.reduce(t, **options))) - {"d"}


@pytest.mark.parametrize("decisions", [0, 2, 4])
@pytest.mark.parametrize("kind", KINDS)
def test_reducts_core_and_reduce(kind, decisions):
    for cells, t, alpha in samples(kind, decisions):
        expected = plain.reducts(cells, alpha)
        found = [frozenset(names) for names in evlang.reducts(t, alpha=alpha)]
        assert set(found) == set(expected)
        assert list(map(len, found)) == sorted(map(len, expected))
        assert set(evlang.core(t, alpha=alpha)) == frozenset.intersection(*expected)
        assert kept(t, alpha=alpha) in expected


@pytest.mark.parametrize("kind", KINDS)
def test_reduce_using_entropy(kind):
    for cells, t, alpha in samples(kind, 3):
        expected = plain.reducts(cells, alpha, plain.condition_entropy)
        assert kept(t, using="entropy", alpha=alpha) in expected


@pytest.mark.parametrize("method", ["region", "entropy"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_order_of_the_rows_does_not_choose_the_reduct(kind, method):
    rng = random.Random(0)
    for cells, t, _ in samples(kind, 2):
        assert kept(declare(plain.shuffled(cells, rng)[0]), using=method) == kept(t, using=method)


@pytest.mark.parametrize("method", ["region", "entropy"])
def test_parity_where_no_single_column_helps(method):
    rows = list(product([0, 1], repeat=7))
    cells = {f"c{j}": [row[j] for row in rows] for j in range(7)}
    cells |= {"copy": cells["c4"], "d": [row[2] ^ row[4] ^ row[6] for row in rows]}
    t = declare(cells)
    assert kept(t, using=method) in [{"c2", "c4", "c6"}, {"c2", "copy", "c6"}]
    assert set(evlang.core(t)) == {"c2", "c6"}


def test_only_entropy_keeps_what_separates_two_inconsistent_classes():
    t = declare({"x": [0, 0, 1, 1, 0], "y": [0, 0, 0, 0, 1], "d": [0, 1, 0, 1, 0]})
    assert kept(t, using="entropy") == {"x", "y"}
    assert kept(t, using="region") == {"y"}


def test_more_columns_than_a_word_has_bits():
    rng = random.Random(3)
    cells = random_cells(rng, "exact", 25, 90)
    names = kept(declare(cells))
    assert len(plain.region(cells, names=names)) == 25
    assert all(len(plain.region(cells, names=names - {name})) < 25 for name in names)
    with pytest.raises(evlang.LimitError, match="64"):
        evlang.reducts(declare(cells))


def test_levels_reduce_the_coarse_table_and_return_the_original_values():
    rng = random.Random(4)
    for _ in range(10):
        cells = {name: [round(rng.random(), 3) for _ in range(10)] for name in "wxyz"}
        coarse = {name: plain.levels(column, 3) for name, column in cells.items()}
        result = evlang.reduce(declare(cells), levels=3).to_dict()
        assert frozenset(result) in plain.reducts(coarse)
        assert all(list(column) == cells[name] for name, column in result.items())


@pytest.mark.parametrize("call", ["reduce t", "reducts(t)", "core(t)", "significance(t)"])
def test_raw_measurements_stop_and_ask_for_levels(ev, call):
    ev["t"] = declare({"raw": [x / 7 for x in range(8)], "d": [0, 1] * 4})
    with pytest.raises(evlang.EvlangError, match=r'`raw`.*levels = 3.*levels = "exact"'):
        ev.run(call)
    assert kept(ev["t"], levels="exact") == {"raw"}


def test_an_undeclared_name_column_asks_for_key_from_six_rows():
    assert kept(declare({"name": list("abcde"), "d": [0, 1, 0, 1, 0]})) == {"name"}
    with pytest.raises(evlang.EvlangError, match=r"`name`.*key"):
        evlang.reduce(declare({"name": list("abcdef"), "d": [0, 1] * 3}))
