"""Standards as they are printed: groups, single domains, open ends."""

import pytest
from pytest import approx

import evlang

GROUPED = """
matter M = {
  | feature | group | unit | weight | a    | b    | c   |
  | x       | one   | mg/L | 3      | <=1  | <=2  | <=4 |
  | y       | one   | 1/L  | 1      | >=8  | >=4  | >=2 |
  | z       | two   |      | 5      | <=10 | <=20 | >20 |
  | pH      | two   |      |        | 6-9  |      |     |
}
row = {x: 0.4, y: 3, z: 16, pH: 7}
"""


def test_two_levels_of_weights(ev):
    ev.run(GROUPED + "k = correlation(M, row, peak = 0.5)")
    x, y, z, _ = ev.eval("k.b")
    for record, expected in [
        ("row", 0.6 * (0.75 * x + 0.25 * y) + 0.4 * z),
        ("{x: *, y: 3, z: 16, pH: 7}", 0.6 * y + 0.4 * z),
    ]:
        found = ev.eval(f"infer M from {record} using correlation with groups = {{one: 6, two: 4}}")
        assert found[1]["b"] == approx(expected)


@pytest.mark.parametrize(("method", "one"), [("worst", "c"), ("fusion", "a"), ("correlation", "a")])
def test_each_group_has_its_own_grade(ev, method, one):
    found = ev.eval(GROUPED + f"infer M from row using {method}")[1]
    assert (found["one"], found["two"]) == (one, "b")


def test_fusion_with_groups_is_combine_of_the_evidence(ev):
    ev.run(GROUPED + "fused = infer M from row using fusion with groups = [1, 2]")
    assert ev.eval("(combine evidence(M, row, groups = [1, 2])).b == fused.b[1]") is True


@pytest.mark.parametrize("method", ["fusion", "correlation"])
def test_a_single_domain_passes_or_fails_and_moves_nothing(ev, method):
    ev.run(
        GROUPED + f"def graded(p) = (infer M from {{x: 1.4, y: 5, z: 3, pH: p}} using {method})[1]"
    )
    assert ev.eval("graded(6).b") == ev.eval("graded(8.9).b") == ev.eval("graded(*).b")
    assert ev.eval("[graded(5.9).grade, graded(9.1).grade]") == ["beyond"] * 2


@pytest.mark.parametrize("method", ["worst", "fusion", "correlation"])
@pytest.mark.parametrize(
    ("row", "readings"),
    [
        ("<=50 | <=60 | >60", [1, 55, 61, 1e9]),
        ("50 | 60 | >60", [1, 55, 61, 1e9]),
        ("<50 | 50~60 | >60", [1, 55, 61, 1e9]),
        ("[0, 50) | [50, 60) | [60, ∞)", [0, 50, 60, 1e9]),
        (">=6 | >=5 | <5", [1e3, 5.5, 4.9, 0]),
        (">7 | 7~5 | <5", [1e9, 6, 4.9, -40]),
    ],
)
def test_open_grades(ev, row, readings, method):
    ev.run(f"matter M = {{\n| f | a | b | c |\n| x | {row} |\n}}")
    assert [r["grade"] for r in evlang.infer(ev["M"], {"x": readings}, using=method)] == list(
        "abcc"
    )


def test_an_open_last_grade_is_as_wide_as_its_neighbour(ev):
    ev.run(GROUPED + "def k(z) = correlation(M, {x: 1, y: 8, z: z, pH: 7}).c[3]")
    assert ev.eval("[k(22.5), k(25), k(900)]") == approx([0.5, 1, 1])


def test_all_absent_features_are_named(ev):
    with pytest.raises(evlang.EvlangError, match=r"features `y`, `z` and `pH`.*absent"):
        ev.run(GROUPED + "infer M from {x: 1} using worst")


def test_breakdown(ev):
    ev["t"] = {"site": ["A", "B"], "x": [3, None], "y": [3, 9], "z": [20, 25], "pH": [4.5, 7]}
    found = ev.eval(GROUPED + 'breakdown(M, t, target = "b")')
    assert list(found.columns) == ["site", "feature", "reading", "grade", "excess"]
    assert [row["grade"] for row in found] == ["c", "c", "b", "beyond", None, "a", "c", "a"]
    assert [row["excess"] for row in found] == approx([0.5, 0.25, 0, 0.25, None, 0, 0.25, 0])


@pytest.mark.parametrize(
    ("cell", "note"),
    [("x: [1.5, *], y: 9", "x is at least b"), ("x: [*, 1.5], y: [*, 5]", "y is at least b")],
)
def test_a_reading_open_on_the_bad_side(ev, cell, note):
    (found,) = ev.eval(GROUPED + f'(infer M from {{{cell}}} using worst with absent = "skip").note')
    assert found.count("at least") == 1
    assert note in found


@pytest.mark.parametrize(
    ("row", "readings"),
    [
        ("<20 | <60 | ≥60", [19, 20, 60]),
        (">90 | 60~90 | <60", [91, 90, 59]),
        (">6 | >=5 | >=2", [7, 6, 2]),
    ],
)
@pytest.mark.parametrize("method", ["worst", "correlation"])
def test_strict_limits_also_after_saving(ev, row, readings, method):
    ev.run(
        f"matter M = {{\n| f | a | b | c |\n| x | {row} |\n}}\nsave(M, "
        f'"m.csv")\nmatter N = read("m.csv")'
    )
    for model in "MN":
        assert [r["grade"] for r in evlang.infer(ev[model], {"x": readings}, using=method)] == list(
            "abc"
        )


def test_a_group_written_once_and_a_column_that_numbers_the_rows(ev, notes):
    ev.run('matter M = {no: [1, 2], group: ["g", *], feature: ["x", "y"], a: [1, 1], b: [2, 2]}')
    assert ev.eval("(infer M from {x: 1, y: 2} using worst).g") == ["b"]
    ev.run('infer M from {x: 1, why: 2} using worst with absent = "skip"')
    assert "not on `why`" in notes()[0]
