"""Masses and sources from literals, tables and arrays, and the mistakes in each."""

import numpy as np
import pytest

import evlang

FRAME = evlang.Frame(["a", "b", "c"])
ALL = ("a", "b", "c")


@pytest.fixture
def ev(ev):
    ev.run("frame F = {a, b, c}")
    return ev


def table(*lines):
    return "{\n" + "".join(f"| {line} |\n" for line in lines) + "}"


@pytest.mark.parametrize(
    ("literal", "expected"),
    [
        ("{a: 0.5, {c, b}: 0.25, *: rest}", {("a",): 0.5, ("b", "c"): 0.25, ALL: 0.25}),
        ("{a: 0.7, b: 0.2, c: 0.1, *: rest}", {("a",): 0.7, ("b",): 0.2, ("c",): 0.1}),
        ("{a: rest, b: 1/4}", {("a",): 0.75, ("b",): 0.25}),
        ("{a: 0.5, b: 0.499}", {("a",): 500 / 999, ("b",): 499 / 999}),
        ("{a: 0.5, b: 0.501}", {("a",): 500 / 1001, ("b",): 501 / 1001}),
        ("{{}: 0.5, a: 0.5, b: 0}", {(): 0.5, ("a",): 0.5}),
        ("{a: 1e-300, *: rest}", {("a",): 1e-300, ALL: 1}),
        ("normalized {a: 3, b: 1}", {("a",): 0.75, ("b",): 0.25}),
        ("normalized {a: 3e-310, b: 1e-310}", {("a",): 0.75, ("b",): 0.25}),
    ],
)
def test_literals(ev, literal, expected):
    assert ev.eval(f"mass {literal}").to_dict() == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("literal", "message"),
    [
        ("{a: 0.5, b: 0.3}", r"sum to 0\.8.*`\*: rest`.*normalized"),
        ("{a: 0.5, b: 0.4989}", r"sum to 0\.9989"),
        ("{a: 0.9995}", r"sum to 0\.9995"),
        ("{a: 0.8, b: 0.7}", r"sum to 1\.5.*normalized"),
        ("{a: 0.8, b: 0.7, *: rest}", r"1\.5"),
        ("{a: -0.1, b: 1.1}", "negative"),
        ("normalized {a: -1, b: 2}", "negative"),
        ("normalized {a: 0}", "all zero"),
        ("{{a, b}: 0.5, {b, a}: 0.5}", "twice"),
        ("{{a, b, c}: 0.5, *: 0.5}", "twice"),
        ("{a: rest, b: rest}", "only one"),
        ("{d: 1}", "unknown hypothesis `d`"),
        ('{a: "one"}', "not a number"),
        ("{a: true}", "not a number"),
        ("{a: *, b: 1}", "not a number"),
    ],
)
def test_wrong_literals(ev, literal, message):
    with pytest.raises(evlang.EvlangError, match=message):
        ev.run(f"mass {literal}")


def test_a_mass_belongs_to_the_last_frame_unless_told(ev):
    ev.run("frame G = {1, 2}\nmass m = {1: 1}\nmass n on F = {a: 1}")
    assert ev["m"].frame.hypotheses == (1, 2)
    assert ev["n"].frame is ev["F"]


@pytest.mark.parametrize(
    ("header", "subset"),
    [
        *((header, ("a", "b")) for header in ("{a, b}", "a,b", "b, a", "m(a,b)", "m({a,b})")),
        *((header, ALL) for header in ("*", "Θ", "Ω", "m(Θ)", "{a,b,c}")),
        ("A", ("a",)),
        ("{}", ()),
    ],
)
def test_headers_spell_sets(ev, header, subset):
    ev.run("sources s = " + table(f"c | {header}", "0.25 | 0.75", " | 1"))
    assert [m.to_dict() for m in ev["s"]] == [{("c",): 0.25, subset: 0.75}, {subset: 1}]


def test_the_source_column_or_else_the_first_text_names_the_sources(ev):
    ev.run("sources s = " + table("site | source | a", "x | p | 1", "y | q | 1"))
    ev.run("sources t = " + table("site | maker | a", "x | p | 1", "y | q | 1"))
    assert [list(ev.eval(f"weights({name})")) for name in "st"] == [["p", "q"], ["x", "y"]]


def test_cases_come_in_order_of_first_appearance(ev):
    lines = ["id | a | b", "z | 1 | 3", "y | 1 | 1", "z | 1 | 0", "x | 0 | 2", "z | 3 | 1"]
    ev.run("sources s case id normalized = " + table(*lines))
    assert ev.eval("cases(len(s))") == [3, 1, 1]
    assert ev.eval("cases(s[1].a)") == [0.25, 0.5, 0]
    assert ev.eval('[m.a for m in case(s, "z")]') == [0.25, 1, 0.75]


@pytest.mark.parametrize(
    ("clauses", "lines", "message"),
    [
        ("", ["a | b", "0.5 | 0.5", "0.5 | 0.3"], r"row 2.* sum to 0\.8"),
        ("", ["a | b", "-0.5 | 1.5"], "row 1.*negative"),
        ("", ["a | bb", "0.5 | 0.5"], "column `bb` holds numbers, but its header is not a set"),
        ("", ["id | a", "1 | 1"], "case id"),
        ("", ["a,b | b,a", "0.5 | 0.5"], "same set"),
        ("", ["name", "x"], "no column"),
        ("", ["a | b", "[0.1, 0.5] | 0.5"], "interval"),
        ("", ["a | b", "1 | 0", "1 | 0", "one | 0"], "one"),
        ("", ["a | b"], "no rows"),
        ("normalized", ["a | b", "1 | 2", "1 | "], "column `b`"),
        ("case id", ["id | a", "1 | 1", " | 1"], "column `id`"),
        ("case key", ["id | a", "1 | 1"], "unknown column `key`"),
    ],
)
def test_wrong_tables(ev, clauses, lines, message):
    with pytest.raises(evlang.EvlangError, match=message):
        ev.run(f"sources s {clauses} = " + table(*lines))


def test_a_wrong_sum_in_a_file_gives_its_row(ev, tmp_path):
    (tmp_path / "s.csv").write_text("source,a,b\nx,0.5,0.5\ny,0.5,0.2\n")
    with pytest.raises(evlang.EvlangError, match=r"(row|line) 3.*sum to 0\.7") as caught:
        ev.run('sources s = read("s.csv")')
    assert "s.csv" in caught.value.message


@pytest.mark.parametrize("extension", ["csv", "json"])
@pytest.mark.parametrize("size", [3, 7])
def test_saved_sources_read_back(ev, extension, size):
    array = np.random.default_rng(0).dirichlet(np.ones(2**size), (3, 2))
    ev["G"] = frame = evlang.Frame([f"h{i}" for i in range(size)])
    ev["s"] = evlang.weight("deng", frame.sources(array))
    ev.run(f'save(s, "s.{extension}")\nsources t on G case case = read("s.{extension}")')
    assert abs(ev["t"].to_numpy() - array).max() <= 1e-15
    assert ev.eval("cases((combine s) == (combine t))") == [True] * 3


def test_bit_i_of_an_index_stands_for_hypothesis_i():
    array = [0, 0.5, 0, 0, 0, 0, 0.5, 0]
    assert FRAME.mass(array).to_dict() == {("a",): 0.5, ("b", "c"): 0.5}
    assert FRAME.mass({"a": 0.5, ("c", "b"): 0.5}).to_numpy().tolist() == array


@pytest.mark.parametrize(
    ("make", "shape"), [("mass", ()), ("mass", (3,)), ("sources", (1,)), ("sources", (3, 2))]
)
def test_arrays_round_trip_and_are_not_shared(make, shape):
    array = np.random.default_rng(0).dirichlet(np.ones(8), shape)
    before, value = array.copy(), getattr(FRAME, make)(array)
    array[...] = 0
    value.to_numpy()[...] = 0
    assert (value.to_numpy() == before).all()
    assert getattr(FRAME, make)(before * 7, normalized=True).to_numpy() == pytest.approx(before)


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize(
    ("wrong", "message"),
    [(np.nan, "missing"), (np.inf, "infinite"), (-1, "negative"), (0, "all zero")],
)
def test_a_wrong_array_names_the_source_and_the_case(wrong, message, normalized):
    array = np.zeros((3, 2, 8))
    array[..., 7] = 1
    array[2, 1, 7] = wrong
    with pytest.raises(evlang.EvlangError, match=f"source 2 in case 3.*{message}"):
        FRAME.sources(array, normalized=normalized)


@pytest.mark.parametrize(
    "array", [np.ones(8) / 8, np.ones((2, 7)) / 7, np.ones((0, 8)), [[1], [0, 1]], "text", None]
)
def test_an_array_of_the_wrong_shape(array):
    with pytest.raises(evlang.EvlangError, match="shape"):
        FRAME.sources(array)


@pytest.mark.parametrize(
    ("hypotheses", "message"),
    [([], "at least one"), (["a", "a"], "twice"), (["*"], "word"), (range(5000), "limit")],
)
def test_wrong_frames(hypotheses, message):
    with pytest.raises(evlang.EvlangError, match=message):
        evlang.Frame(hypotheses)
