"""The hidden case axis: an expression means for each case what it means for that case alone."""

import json
from random import Random

import evidence_definitions as plain
import pytest

import evlang

KEYS = ["k", "b", "z", "a", "m", "c", "y", "d"]
HEADERS = ["a", "b", "c", "a,b", "b,c", "*"]
DEFINITIONS = """
def soft(s) = s |> modify base |> weight deng |> combine
def careful(s) = if conflict(s) > 0.6 then combine s using yager else combine s
def sharp(m) = mass normalized {a: m.a ^ 2, b: m.b ^ 2, *: m[*]}
def support(m, s) = sum([1 - distance(m, other) for other in s])
def credible(s) = weight given s with values = [support(m, s) for m in s]
"""

WHOLE = [
    *(f"combine s using {rule}" for rule in plain.RULES),
    *(f"combine (weight deng s) using {rule}" for rule in plain.RULES),
    *(f"weight {method} s" for method in ("deng", "jousselme", "divergence", "equal")),
    *(f"rank s[1] using {method}" for method in ("pignistic", "belief", "plausibility")),
    *(f"{f}(s[1])" for f in ("pignistic", "dsmp", "contour", "entropy", "best")),
    *(f"{f}(s[2], {{a, b}})" for f in ("belief", "plausibility", "commonality", "condition")),
    *(f'entropy(s[1], kind = "{k}")' for k in ("nonspecificity", "pignistic", "jirousek_shenoy")),
    *(f"{f}(s[1].a - 0.25)" for f in ("abs", "exp", "log", "sqrt")),
    *(f"{f}([s[1].a, s[2].b, 0.2])" for f in ("sum", "mean", "min", "max")),
    *(f"s[1].a {operator} s[2].b" for operator in ("+", "-", "*", "/", "^", "<", ">=", "==", "!=")),
    *"""
    modify base s
    modify base s[1] with count = 3, all = true
    modify discount s with rate = 0.3
    modify contextual s with reliability = {a: 0.6, c: 0.1}
    modify summarize s with keep = 2
    combine [head(s, 2), s[1], mass {a: 0.5, *: rest}]
    combine [s, s] using pcr6
    combine s using er with reliability = 0.8
    head(weight deng s, 2)
    s[3]
    s.s3.a + 1
    len(s)
    conflict(s)
    conflict(weight jousselme s)
    distance(s[1], s[2])
    distance(mass {a: 1}, combine s)
    belief(s[1], best(combine s))
    plausibility(combine s)[2].plausibility
    weights(weight deng s).s2
    s[1] == s[2]
    round(entropy(s[1]), len(s))
    max(s[1].a, s[2].a, 0.3)
    sum(pignistic(combine s))
    best(contour(s[1]))
    best(rank (combine s) using belief)
    best(combine s) == "a"
    len(rank s[1])
    (rank s[1]).score
    (rank s[1]).hypothesis[1]
    (rank (combine s))["a"].rank
    head(rank s[1], 2)
    where(rank s[1], (rank s[1]).score > 0.3)
    sort(rank s[1], "belief")
    compare(s)["yager"].best
    soft(s)
    careful(s)
    sharp(s[1])
    mass {a: s[1].a, b: s[2].b, *: rest}
    mass {a: s[1].a, b: 0.6, *: rest}
    mass {a: 1 / (10 * s[1].a), *: rest}
    combine [sharp(s[1]), sharp(s[2])] using pcr5
    if s[1].a > 0 then 1 / s[1].a else -1
    if s[1].a > 0.2 then "high" else if s[1].b > 0.2 then 7 else *
    if conflict(s) < 1 then combine s else mass {*: 1}
    if s[1].a > 0.2 then s[1] else s[3]
    if s[1].a > 0.2 then weight deng s else s
    combine (if s[1].a > 0.2 then weight deng s else s)
    combine (if s[1].a > 0.2 then head(s, 2) else modify base s)
    if s[1].a > 0.2 then [1, 2] else [3]
    sum(if s[1].a > 0.2 then [1, s[1].b] else [3])
    (if s[1].a > 0.2 then {x: 1, y: s[1].b} else {x: 2}).y
    if s[1].a > 0.2 then rank s[1] else rank s[2]
    if [s[1].a, s[1].b] > 0.2 then 1 else 0
    if (combine s).a > 0.3 then 1 else 0
    s[1].a > 0 and 1 / s[1].a > 3
    s[1].a == 0 or 1 / s[1].a > 3
    not (s[1].a > 0.2 and s[2].b > 0.2 or len(s) == 2)
    modify discount s with rate = conflict(s)
    modify discount s with rate = 3 * s[1].a
    modify base s with count = len(s)
    modify base s with all = s[1].a > 0.2
    modify summarize s with keep = len(s) - 1
    modify contextual s with reliability = {a: s[1].a}
    weight deng s with base = len(s)
    combine s using er with reliability = s[1].a
    dsmp(s[1], epsilon = s[2].a)
    entropy(s[1], kind = if s[1].a > 0.2 then "deng" else "pignistic")
    s[1][best(s[2])]
    condition(s[1], best(s[2]))
    plausibility(s[1], if s[2].a > 0.2 then {a, b} else {c})
    s[len(s)]
    head(s, len(s) - 1)
    [10, 20, 30][len(s)]
    range(1, len(s))
    sum([s[i].a for i in range(1, len(s))])
    [x for x in [s[1].a, s[1].b, s[1].c] if x > 0.1]
    [1 / x for x in [s[1].a, s[1].b] if x > 0]
    counts([best(s[1]) == "a", true])
    """.strip().split("\n    "),
]
BY_SOURCE = """
    weights(weight divergence s)
    combine credible(s)
    weight given s with values = {s3: s[1].a, s1: s[1].b, s2: s[1].c}
    modify discount s with rate = [m.a for m in s]
    combine [sharp(m) for m in s]
    [entropy(m) for m in s] / sum([entropy(m) for m in s])
    max([distance(m, n) for m in s for n in s])
    sum([m.a for m in s if m.b > 0.1])
    mean([m.a for m in s if m.b > 0.3])
    min([m.a for m in s if m.b > 0.3])
    len([m for m in s if m.a > 0.1])
    [m.a for m in s if m.b > 0.1][1]
    [m.a for m in s if m.b > 0.1] * 2
    [x + 1 for x in [m.a for m in s if m.b > 0.1] if x > 0]
    [m.a * n.b for m in s if m.a > 0 for n in s if n.b > 0]
    sum([(combine m, s[1]).a for m in s if conflict([m, s[1]]) < 1])
    combine [m for m in s if m.a < 0.4]
    [m for m in s if m.a < 0.4] |> weight deng |> combine
    combine [if m.a > 0.3 then modify discount m with rate = 0.5 else m for m in s]
    sum([s[1][A] * len(A) for A in focal(s)])
    """.strip().split("\n    ")


def case_rows(ragged):
    """The first case is in total conflict, and the second is full of ties."""
    rng = Random(1)
    cases = [[[1, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0], [0, 0, 1, 0, 1, 0]], [[0, 0, 0, 1, 0, 1]] * 3]
    for count in [2, 4, 3, 2, 4, 2] if ragged else [3] * 6:
        cases.append([[rng.choice([0, rng.randint(1, 9)]) for _ in range(5)] for _ in range(count)])
        cases[-1] = [[*amounts, rng.randint(1, 3)] for amounts in cases[-1]]
    return [
        {"id": key, "source": f"s{place + 1}", **dict(zip(HEADERS, case[place]))}
        for place in range(4)
        for key, case in zip(KEYS, cases)
        if place < len(case)
    ]


def interpreter(rows, wide=False, clause="case id"):
    ev = evlang.Interpreter()
    ev["rows"] = {name: [row[name] for row in rows] for name in rows[0]}
    ev.run("frame F = {a, b, c, d, e, f, g}" if wide else "frame F = {a, b, c}")
    ev.run(f"sources s {clause} normalized = rows" + DEFINITIONS)
    return ev


@pytest.fixture(scope="module")
def worlds():
    """By shape: an interpreter with all the cases, and one for each case alone."""
    found = {}
    for shape in ("even", "ragged", "sparse"):
        rows, wide = case_rows(shape == "ragged"), shape == "sparse"
        alone = [interpreter([r for r in rows if r["id"] == key], wide, "") for key in KEYS]
        found[shape] = interpreter(rows, wide), alone
    return found


def data(value):
    return json.loads(evlang.render(value, "json"))


def leaves(value, path=()):
    if not isinstance(value, list | dict):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {path: "[]"} | {p: x for k, v in items for p, x in leaves(v, (*path, k)).items()}


def check(batch, alone, expression):
    batch.run(f"result = {expression}")
    assert data(batch["result"])
    for key, ev in zip(KEYS, alone):
        # Beside `s`, since a result that is the same for all cases has no case axis.
        found = leaves(data(evlang.case([batch["s"], batch["result"]], key)[1]))
        try:
            expected = leaves(data(ev.eval(expression)))
        except evlang.EvlangError:
            assert set(found.values()) <= {None, "[]"}, key
        else:
            assert found == pytest.approx(expected, abs=1e-12), key


@pytest.mark.parametrize("expression", WHOLE)
@pytest.mark.parametrize("shape", ["ragged", "sparse"])
def test_a_batch_equals_its_cases(worlds, shape, expression):
    check(*worlds[shape], expression)


@pytest.mark.parametrize("expression", BY_SOURCE)
@pytest.mark.parametrize("shape", ["even", "ragged", "sparse"])
def test_a_batch_equals_its_cases_source_by_source(worlds, shape, expression):
    check(*worlds[shape], expression)


@pytest.mark.parametrize(
    "expression",
    [
        "combine [s, T] using yager",
        "combine [s[1], T[2]]",
        "distance(s[1], T[2])",
        "s[1].a - T[2].b",
        "max([s[1].a, T[2].b])",
        "mass normalized {a: s[1].a, b: T[2].b, *: 1}",
        "if s[1].a > 0.2 then T[1] else s[2]",
        "s[1].a > 0.2 or T[1].b > 0.2",
        "modify discount s with rate = T[1].a",
        "weight given head(s, 2) with values = [T[1].a, 1]",
        "modify contextual s with reliability = {a: T[1].a}",
        "belief(s[1], best(T[2]))",
        "s[1][best(T[2])]",
        "sum([x for x in [s[1].a, T[1].a] if T[2].b > x])",
        "best({x: s[1].a, y: T[2].b})",
        "s[2] == T[2]",
        "compare(s, mine = T[1])",
    ],
)
def test_cases_are_joined_by_key_not_by_position(expression):
    rows = case_rows(ragged=True)
    ev = interpreter(rows)
    ev["t"] = interpreter(sorted(rows, key=lambda row: row["id"]))["s"]
    found, expected = (
        sorted(data(ev.eval(expression.replace("T", name))), key=lambda row: row["case"])
        for name in "ts"
    )
    assert leaves(found) == pytest.approx(leaves(expected), abs=1e-12)


def test_a_key_that_one_operand_lacks_is_an_error():
    rows = case_rows(ragged=False)
    ev = interpreter(rows)
    ev["t"] = interpreter([row for row in rows if row["id"] != "z"])["s"]
    for expression in ("combine [s, t]", "combine [t, s]", "s[1].a + t[1].a"):
        with pytest.raises(evlang.EvlangError, match="case `z`"):
            ev.run(expression)


@pytest.mark.parametrize(
    "expression",
    ["best(combine s)", "1 + entropy(combine [combine s, s[1]])", "max(pignistic(combine s))"],
)
def test_a_failed_case_gives_an_unknown_its_reason_and_one_note(worlds, notes, expression):
    failed, *others = data(worlds["even"][0].eval(expression))
    assert (failed["case"], failed["value"]) == ("k", None)
    assert "total conflict" in failed["note"]
    assert all(row["value"] is not None and not row["note"] for row in others)
    assert notes() == ["1 of 8 cases has no answer (case k: the sources are in total conflict)"]


@pytest.mark.parametrize(
    "expression",
    [
        "careful(s)",
        "s[1].a > 0 and 1 / s[1].a > 3",
        "[1 / m.a for m in s if m.a > 0]",
        "if s[1].a > 0 then modify base s with count = s[1].a else s",
        "if conflict(s) < 1 then combine (modify summarize s with keep = len(s) + 9) else s[1]",
        "if conflict(s) < 1 then condition(s[2], best(s[1])) else s[1]",
    ],
)
def test_a_branch_not_taken_gives_no_note(worlds, notes, expression):
    worlds["even"][0].eval(expression)
    assert notes() == []


@pytest.mark.parametrize("expression", ["[1, 2][len(s)]", "condition(s[2], best(s[1])).a"])
def test_failures_in_different_groups_give_one_note(worlds, notes, expression):
    failed = worlds["ragged"][0].eval(f"cases({expression})").count(None)
    (note,) = notes()
    assert note.startswith(f"{failed} of 8 cases")


def test_cases_gives_a_plain_list_in_order_of_first_appearance(worlds):
    ev = worlds["ragged"][0]
    assert [row["case"] for row in data(ev.eval("len(s)"))] == KEYS
    assert ev.eval("cases(len(s))") == [3, 3, 2, 4, 3, 2, 4, 2]
    assert ev.eval("mean(cases(len(s)) == 2)") == 3 / 8
    assert ev.eval("cases((combine s).a)")[0] is None
    with pytest.raises(evlang.EvlangError, match="unknown case `q`"):
        ev.run('case(s, "q")')


def test_assert_needs_every_case_and_names_one_that_fails(worlds):
    ev = worlds["ragged"][0]
    ev.run("assert conflict(s) >= 0")
    for claim in ("conflict(s) < 1", "(combine s).a >= 0"):
        with pytest.raises(evlang.EvlangError, match=r"case `?k"):
            ev.run(f"assert {claim}")


@pytest.mark.parametrize(
    "loop",
    [
        "[2 * x for x in xs if x > 50]",
        "[if x == 3 then * else 1 / (x - 3) for x in xs]",
        "[{n: x, half: x / 2} for x in xs if x < 4]",
        "[y for x in xs if x < 4 for y in [x, 7]]",
        "[[x, x + 1] for x in xs]",
    ],
)
def test_a_comprehension_over_a_long_column_equals_that_over_a_list(ev, loop):
    ev.run(f"xs = range(1, 2000)\nat_once = {loop}")
    ev.run("xs = [" + ", ".join(map(str, range(1, 2001))) + "]")
    assert evlang.render(ev["at_once"], "json") == evlang.render(ev.eval(loop), "json")
