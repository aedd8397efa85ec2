"""The functions that take tables apart and rearrange them."""

from collections import Counter

import pytest
from pytest import approx

import evlang

SHOPS = """
table plain key id decision d cost {price} = {
  | id  | price | size | town | d   |
  | s10 | 30    | 1    | Ayr  | no  |
  | s2  | 10    | *    | Ely  | yes |
  | s1  | 20    | 3    | Ayr  | yes |
  | s3  | 10    | 2    | *    | no  |
}
t = weight given plain with values = {price: 3, size: 1}
"""


@pytest.fixture
def shops(ev):
    ev.run(SHOPS)
    return ev


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("len(t)", 4),
        ("t.size", [1, None, 3, 2]),
        ('t." PRICE "', [30, 10, 20, 10]),
        ('t["s1"]', {"id": "s1", "price": 20, "size": 3, "town": "Ayr", "d": "yes"}),
        ("drop(t, {id})[2].town", "Ely"),
        ("[row.price for row in t]", [30, 10, 20, 10]),
        ("columns(select(t, {town, price}))", ["id", "town", "price", "d"]),
        ("columns(drop(t, {size, d}))", ["id", "price", "town"]),
        ('rename(t, {price: "size", size: "price"}).size', [30, 10, 20, 10]),
        ("extend(t, each = t.price / t.size).each", [30, None, 20 / 3, 5]),
        ("extend(t, price = t.price + 1).price", [31, 11, 21, 11]),
        ("extend(t, year = 2020).year", [2020] * 4),
        ("where(t, t.size > 1).id", ["s1", "s3"]),
        ("where(t, t.size == *).id", ["s2"]),
        ("len(where(t, t.price > 99))", 0),
        ('sort(t, "id").id', ["s1", "s2", "s3", "s10"]),
        ('sort(t, "price").id', ["s2", "s3", "s1", "s10"]),
        ('sort(t, "price", descending = true).id', ["s10", "s1", "s2", "s3"]),
        ('sort(t, "size", descending = true).size', [3, 2, 1, None]),
        ("sort(t, {town, price}).id", ["s1", "s10", "s2", "s3"]),
        ("head(t, 2).id", ["s10", "s2"]),
        ("len(head(t, 99))", 4),
        ("[g.id for g in groups(t, {town})]", [["s10", "s1"], ["s2"], ["s3"]]),
        ("[len(g) for g in groups(t, {price, d})]", [1, 1, 1, 1]),
        ("groups(head(t, 0), {town})", []),
        ("weights(drop(t, {size}))", {"price": 1}),
    ],
)
def test_values(shops, expression, expected):
    assert shops.eval(expression) == expected


@pytest.mark.parametrize(
    "expression",
    [
        "select(t, {size, price})",
        "drop(t, {town})",
        'rename(t, {town: "city"})',
        'extend(t, kind = "shop")',
        "extend(t, price = t.price * 2)",
        "where(t, t.price > 10)",
        'sort(t, "size")',
        "head(t, 1)",
        "groups(t, {town})[1]",
        "fill t",
    ],
)
def test_roles_and_weights_are_kept(shops, expression):
    result = shops.eval(expression)
    assert (result.key, result.decision, result.cost) == ("id", "d", ("price",))
    assert evlang.weights(result) == approx({"price": 0.75, "size": 0.25})


def test_roles_and_weights_follow_a_new_name(shops):
    result = shops.eval('rename(t, {id: "k", d: "e", price: "p"})')
    assert (result.key, result.decision, result.cost) == ("k", "e", ("p",))
    assert evlang.weights(result) == approx({"p": 0.75, "size": 0.25})


@pytest.mark.parametrize(
    ("expression", "pattern"),
    [
        ("select(t, {prize})", "`prize`.*`price`"),
        ("drop(t, {prize})", "`prize`.*`price`"),
        ('sort(t, "prize")', "`prize`.*`price`"),
        ('rename(t, {size: "price"})', "two columns.*`price`"),
        ("extend(t, x = [1, 2])", "2 items.*4 rows"),
        ("extend(t, id = t.d)", "key `yes`"),
        ("where(t, [true])", "1 item.*4 rows"),
        ("where(t, t.price)", "tru"),
        ('t["s11"]', "`s11`"),
        ("folds(t, 5)", "5 rows"),
    ],
)
def test_errors(shops, expression, pattern):
    with pytest.raises(evlang.EvlangError, match=pattern):
        shops.run(expression)


def test_folds_are_a_stratified_partition(ev):
    ev["data"] = {"id": list(range(23)), "d": ["a"] * 13 + ["b"] * 7 + ["c"] * 3}
    ev.run("table t key id decision d = data")
    tests = ev.eval("[f.test.id for f in folds(t, 4, seed = 1)]")
    assert sorted(key for test in tests for key in test) == list(range(23))
    assert {len(test) for test in tests} == {5, 6}
    for test, train in zip(tests, ev.eval("[f.train.id for f in folds(t, 4, seed = 1)]")):
        assert sorted(test + train) == list(range(23))
    for decisions in map(Counter, ev.eval("[f.test.d for f in folds(t, 4)]")):
        assert decisions["a"] in (3, 4) and decisions["b"] in (1, 2) and decisions["c"] <= 1
    assert tests != ev.eval("[f.test.id for f in folds(t, 4, seed = 2)]")


def test_confusion_counts_every_row():
    table = evlang.confusion(["a", "b", "b", None], ["a", "a", "b", "b"])
    assert [table["a"]["a"], table["a"]["b"], table["b"]["a"], table["b"]["b"]] == [1, 1, 0, 1]
    assert sum(sum(list(row.values())[1:]) for row in table) == 4
