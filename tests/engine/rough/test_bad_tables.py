"""Bad tables get an error that says where and what."""

import pytest

import evlang


def literal(*rows):
    return "{\n" + "".join(f"| {row} |\n" for row in rows) + "}"


def message(ev, script):
    with pytest.raises(evlang.EvlangError) as caught:
        ev.run(script)
    return str(caught.value)


def around(cell):
    """A table with this cell in row `q`, column `x`."""
    rows = ["id | x | y | d", "p | 1 | 1 | u", f"q | {cell} | 2 | v", "r | 3 | 1 | u"]
    return f"table t key id decision d = {literal(*rows)}\n"


NEED_NUMBERS = ["rank t", "weight entropy t", "weight critic t", "rank t using topsis"]
NEED_CLASSES = ["reduce t", "similarity(t)", "dependency(t)", "learn rules t"]


def test_reversed_ends(ev):
    text = message(ev, around("[5, 2]"))
    assert all(part in text for part in ("row 2", "column `x`", "reversed"))


@pytest.mark.parametrize(
    "call",
    [*NEED_NUMBERS, *NEED_CLASSES, "fill t", "discretize(t, 2)", "sum(t.x)", "learn fuzzy t"],
)
def test_a_word_among_numbers(ev, call):
    ev.run(around("oops") + "rank drop(t, {x})")
    text = message(ev, call)
    assert "`oops`" in text and "column `x`" in text
    assert "row 2" in text or "`q`" in text


@pytest.mark.parametrize("cell", ["*", "[2, *]"])
@pytest.mark.parametrize("call", NEED_NUMBERS)
def test_a_missing_value_suggests_fill(ev, call, cell):
    text = message(ev, around(cell) + call)
    assert all(part in text for part in ("`q`", "column `x`", "`fill`"))


@pytest.mark.parametrize("call", [*NEED_CLASSES, "reduce t with levels = 2", "discretize(t, 2)"])
def test_a_half_known_interval_must_be_filled_first(ev, call):
    text = message(ev, around("[2, *]") + call)
    assert all(part in text for part in ("`q`", "column `x`", "`fill`"))


def test_a_half_known_interval_is_named_by_its_own_row_without_a_key(ev):
    ev["t"] = {"x": [1, 2, [2, None]]}
    assert "row 3, column `x`" in message(ev, "discretize(t, 2)")


@pytest.mark.parametrize(
    ("roles", "rows", "call", "parts"),
    [
        ("key id", ["id | x", "p | 1", "q | 2", "p | 3"], "", ["`p`", "row 3", "row 1", "`id`"]),
        ("key id", ["id | x", "p | 1", "* | 2"], "", ["row 2", "`id`", "missing"]),
        ("", ["x | x", "1 | 2"], "", ["`x`", "column"]),
        ("key nme", ["name | x", "p | 1"], "", ["`nme`", "`name`"]),
        ("decision z", ["name | x", "p | 1"], "", ["`z`", "column"]),
        ("cost {prize}", ["price", "1"], "", ["`prize`", "`price`"]),
        ("cost {s}", ["s", "dear"], "rank t", ["`dear`", "row 1", "`s`"]),
        ("key x decision x", ["x", "1"], "", ["`x`", "two roles"]),
        ("", ["x | y", "[1, *] | 1", "* | 2"], "fill t", ["`x`", "no complete cell"]),
        ("", ["x | y", "* | 1", "* | 2"], "fill t", ["`x`", "no complete cell"]),
        ("", ["x | y", "* | 1", "* | 2"], "rank t", ["`x`", "row 1"]),
        ("", ["x | y", "1 | 2"], "weight entropy t", ["2 rows", "has 1"]),
        ("", ["x | y", "1 | 2"], "weight critic t", ["2 rows", "has 1"]),
        ("", ["x | y", "1 | 2", "1 | 2"], "weight entropy t", ["constant"]),
        ("", ["x | y", "1 | 2", "1 | 2"], "weight critic t", ["constant"]),
        ("", ["x", "1", "-2"], 'weight entropy t with scale = "none"', ["row 2", "negative"]),
        ("", ["x | y", "1 | 2"], "weight given t with values = [1]", ["2 numbers"]),
        ("", ["x | y", "1 | 2"], "weight given t with values = {x: 1}", ["`y`"]),
        ("", ["x | y", "1 | 2"], "weight given t with values = [0, 0]", ["zero"]),
        ("", ["x | y", "1 | 2"], "weight given t with values = [2, -1]", ["negative"]),
        ("", ["x", "1", "2"], "rank extend(weight equal t, y = t.x)", ["`y`", "no weight"]),
        ("", ["s", "p", "q"], "rank t", ["no numeric column"]),
        ("", ["x", "1"], "rank head(t, 0)", ["no rows"]),
        ("", ["x", "1"], "reduce head(t, 0)", ["no rows"]),
        ("", ["x", "1"], "reduce t with alpha = 2", ["alpha"]),
        ("", ["x", "1"], "learn rules t", ["decision"]),
        ("", ["x", "1"], "condition_entropy(t)", ["decision"]),
        ("decision d", ["x | d", "1 | u", "2 | *"], "reduce t", ["row 2", "`d`", "missing"]),
        ("decision d", ["x | d", "1 | yes"], 'lower(t, "yse")', ["`yse`", "yes"]),
        ("decision d", ["x | d", "[1, 2] | u"], "learn lem2 t", ["`x`", "intervals"]),
    ],
)
def test_the_message_names_the_fault(ev, roles, rows, call, parts):
    text = message(ev, f"table t {roles} = {literal(*rows)}\n{call}")
    assert [part for part in parts if part not in text] == [], text


def test_a_cell_of_a_file_keeps_its_row_number_through_sorting(ev, tmp_path):
    (tmp_path / "data.csv").write_text("x,y\n5,3\n,2\n7,1\n8,0\n")
    text = message(ev, 'rank sort(read("data.csv"), "y")')
    assert all(part in text for part in ("data.csv", "3", "column `x`"))
