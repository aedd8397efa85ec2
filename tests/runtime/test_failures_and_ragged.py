"""A case with no answer stays one, and each case keeps its own lists, records and tables."""

import pytest

import evlang

CASES = """
frame F = {a, b}
sources s case id = {
  | id | source | a   | b   | *   |
  | 1  | radar  | 0.6 |     | 0.4 |
  | 1  | camera | 0.2 | 0.1 | 0.7 |
  | 2  | radar  | 1   |     |     |
  | 2  | camera |     | 1   |     |
}
sources ragged case id = {
  | id | source | a   | b   | *   |
  | 1  | radar  | 0.6 |     | 0.4 |
  | 1  | camera | 0.2 | 0.1 | 0.7 |
  | 2  | radar  |     | 0.5 | 0.5 |
}
winner = best(pignistic(combine s))
"""


@pytest.fixture
def two(ev):
    ev.run(CASES)
    return ev


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('if winner == "a" then "accept" else "reject"', ["accept", None]),
        ("belief(s.radar, winner)", [0.6, None]),
        ('if best(contour(combine s)) == "a" then 1 else 0', [1, None]),
        ("len(pignistic(combine s))", [2, None]),
        ("sum([len(A) for A in focal(combine s)])", [4, None]),
        ("(rank (combine s)) == *", [False, True]),
        ("pignistic(combine s) != *", [True, False]),
        ("{first: combine s, second: combine s using yager}.second[*]", [0.34, 1]),
        ("sum(head([5, 5, 5], len(ragged)))", [10, 5]),
        ("len(focal(combine ragged))", [3, 2]),
        ("len(s)", [2, 2]),
        ("sum([m.a for m in ragged])", [0.8, 0]),
        ("len(weights(weight deng ragged))", [2, 1]),
        ("max(weights(weight given ragged with values = head([1, 3, 9], len(ragged))))", [0.75, 1]),
        ("max(weights(weight given ragged with values = {radar: 1, camera: 3}))", [0.75, 1]),
        ("case(s[1], max(1, case(s) - 1)).a", [0.6, 0.6]),
        ("case(s[1], case(s) + 1).a", [1, None]),
    ],
)
def test_each_case(two, expression, expected):
    assert two.eval(f"cases({expression})") == pytest.approx(expected)


@pytest.mark.parametrize(
    "table",
    [
        'sort(rank (combine s), "belief")',
        "select(rank (combine s), {score})",
        "extend(rank (combine s), x = 1)",
    ],
)
def test_a_failed_case_keeps_its_row_and_its_reason(two, table):
    two.run(f'save({table}, "t.csv")')
    assert two.eval('read("t.csv").case') == [1, 1, 2]
    assert "total conflict" in two.eval('read("t.csv").note[3]')


def test_a_failure_is_told_once(ev, notes):
    ev.run(CASES + 'winner\nwinner == "a"')
    assert notes() == ["1 of 2 cases has no answer (case 2: the sources are in total conflict)"]


def test_a_loop_over_equally_many_items_can_look_across_cases(two):
    assert two.eval("[mean(cases(s[i].a)) for i in range(1, len(s))]") == pytest.approx([0.8, 0.1])
    with pytest.raises(evlang.EvlangError, match="a list of its own"):
        two.run("[cases(m.a) for m in ragged]")


def test_ties_come_in_each_cases_own_order(ev):
    ev.run("frame F = {a, b, c}")
    ev.run('sources s case id = [{id: 1, a: 0.1, b: 0.2, c: 0.7}, {id: 2, "*": 1}]')
    assert ev.eval("[h for h in case(best(rank s[1]), 2)]") == ["a", "b", "c"]


def test_a_function_means_the_same_under_another_name(ev):
    ev.run("def total(xs) = sum(xs)\ndef inverse(x) = 1 / x\nadd = sum\nxs = [0, 1, 2]")
    assert ev.eval("if xs > 0 then inverse(xs) else 0") == [0, 1, 0.5]
    assert ev.eval("if xs > 0 then 1 / xs + total(xs) else 0") == [0, 4, 3.5]
    for name in ("sum", "total", "add", "len"):
        with pytest.raises(evlang.EvlangError, match="division by zero, at item 1"):
            ev.run(f"if xs > 0 then {name}(1 / xs) else 0")


def test_a_script_that_saves_under_another_name_may_use_the_file(ev):
    ev.run("frame X = {a, b}\nframe Y = {c, d}\nrules R = { if X is a then Y is c }\nkeep = save")
    assert ev.eval('keep(R, "kept.ev")\nuse "kept.ev"\nlen(kept)') == 1
