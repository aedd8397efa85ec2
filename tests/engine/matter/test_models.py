"""The forms of a matter model, and the errors of bad ones."""

import pytest
from pytest import approx

import evlang


def declare(ev, *rows, header="feature | a | b | c"):
    ev.run("matter M = {\n" + "".join(f"| {row} |\n" for row in (header, *rows)) + "}")


def correlations(ev, reading):
    return list(evlang.correlation(ev["M"], {"x": reading})["x"].values())[1:]


def grades(ev, readings, method):
    return [row["grade"] for row in evlang.infer(ev["M"], {"x": readings}, using=method)]


@pytest.mark.parametrize("row", ["[0, 1] | [1, 2] | [2, 4]", "1 | 2 | 4", "≤1 | <2 | [*, 4]"])
def test_spellings_of_one_model(ev, row):
    declare(ev, f"x | {row}")
    assert correlations(ev, 1.25) == approx([-1 / 6, 0.5, -0.375])


def test_from_a_file(ev, tmp_path):
    (tmp_path / "limits.csv").write_text(
        "item,1,2,3,weight\nNH3-N,≤1,≤2,≤4,3\nDO,≥6,≥5,≥2,1\n", "utf-8"
    )
    ev.run('matter M = read("limits.csv")')
    assert ev.eval("weights(M)") == {"NH3-N": 0.75, "DO": 0.25}
    assert ev.eval('(infer M from {"nh3-n": 1.5, do: 5.5} using fusion).grade') == [2]


def test_a_joint_domain_widens_the_hull(ev):
    declare(ev, "x | 1 | 2 | 4 | [0, 10]", header="feature | a | b | c | joint")
    assert correlations(ev, 6) == approx([-5 / 9, -4 / 8, -2 / 6])
    assert grades(ev, [6, 11], "fusion") == ["c", "beyond"]


def test_a_joint_domain_of_lower_limits_is_in_the_readings_units(ev):
    declare(ev, "x | 8 | 4 | 2 | >= 1", header="feature | a | b | c | joint")
    assert correlations(ev, 1.25) == approx([-0.675 / 0.875, -0.55 / 0.75, -0.3 / 0.5])
    assert grades(ev, [1, 0.9], "fusion")[1] == "beyond"


@pytest.mark.parametrize("method", ["fusion", "correlation", "worst"])
@pytest.mark.parametrize("row", ["1 | 2 | 4", "[0, 1] | [1, 2] | [2, 4]"])
def test_past_the_last_grade_but_within_the_joint_domain_is_never_good(ev, row, method):
    declare(ev, f"x | {row} | [0, 10]", header="feature | a | b | c | joint")
    for answer in evlang.infer(ev["M"], {"x": [4.5, 9.9, 10]}, using=method):
        assert {answer["grade"], answer["worst"]} <= {"c", "beyond"}


def test_a_reading_in_a_gap_between_domains_does_not_meet_the_better_grade(ev):
    declare(ev, "x | [0, 50] | [51, 100] | [101, 150]")
    assert grades(ev, [50, 50.2, 100.2], "worst") == ["a", "b", "c"]


def test_nested_domains_give_the_best_grade_that_holds_the_reading(ev):
    declare(ev, "x | [6.5, 7.5] | [6, 8.5] | [5, 9]")
    assert grades(ev, [7, 8, 6, 5.5, 9, 9.1], "worst") == ["a", "b", "b", "c", "c", "beyond"]


@pytest.mark.parametrize("method", ["fusion", "correlation", "worst"])
@pytest.mark.parametrize(
    "row",
    [
        "[0, 0] | [0, 1] | [1, 2]",
        "<= 0 | <= 1 | <= 2",
        "<= 2 | <= 2 | <= 2",
        "[0, 2] | [0, 2] | [0, 2]",
    ],
)
def test_degenerate_domains_give_real_numbers(ev, row, method):
    declare(ev, f"x | {row}")
    answers = list(evlang.infer(ev["M"], {"x": [0, 1, 2]}, using=method))
    assert answers[0]["grade"] == "a"
    assert all(answer.get(grade, 0) is not None for answer in answers for grade in "abc")


@pytest.mark.parametrize(
    ("rows", "pattern"),
    [
        (["x | 1 | 3 | 2"], "`x`.*out of order"),
        (["x | <= 3 | <= 2 | <= 1"], "`x`.*out of order"),
        (["x | >= 1 | >= 2 | >= 3"], "`x`.*out of order"),
        (["x | <= 1 | >= 2 | <= 3"], "`x`.*upper and lower"),
        (["x | [0, 1] | <= 2 | <= 3"], "`x`.*intervals and limits"),
        (["x | 2 | 2 | 2"], "`x`.*direction"),
        (["x | >= 2 | >= 1 | >= 0"], "`x`.*intervals"),
        (["x | -3 | -2 | -1"], "`x`.*intervals"),
        (["x | [1, 0] | [1, 2] | [2, 3]"], "row 1.*`a`.*reversed"),
        (["x | 1 | * | 3"], "`x`.*`b`.*missing"),
        (["x | 1 | two | 3", "y | 1 | 2 | 3"], "`two`.*`b`"),
        (["x | 1 | 2 | 3", "x | 1 | 2 | 3"], "`x`.*already"),
        ([], "needs a feature"),
    ],
)
def test_bad_limits(ev, rows, pattern):
    with pytest.raises(evlang.EvlangError, match=pattern):
        declare(ev, *rows)


@pytest.mark.parametrize(
    ("column", "cell", "pattern"),
    [
        ("joint", "[0, 2]", "`x`.*joint domain"),
        ("weight", "-1", "weight.*`x`"),
        ("weight", "*", "`x`.*weight|weight.*`x`"),
        ("beyond", "9", "`beyond`"),
    ],
)
def test_bad_extra_columns(ev, column, cell, pattern):
    with pytest.raises(evlang.EvlangError, match=pattern):
        declare(ev, f"x | 1 | 2 | 3 | {cell}", header=f"feature | a | b | c | {column}")
