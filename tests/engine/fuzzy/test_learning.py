"""`learn fuzzy`, and its model's way through `save` and `use`."""

import random

import fuzzy_definitions as plain
import pytest
from pytest import approx
from table_definitions import declare

import evlang


def answers(model, data, name="d"):
    return [row[name] for row in evlang.infer(model, data)]


@pytest.mark.parametrize(("count", "inputs"), [(2, 3), (3, 1), (3, 2), (4, 1)])
def test_the_model_is_as_defined(count, inputs):
    rng = random.Random(count)
    cells = {f"x{j}": [rng.uniform(-5, 20) for _ in range(8)] for j in range(inputs)}
    d = [rng.uniform(100, 130) for _ in range(8)]
    model = evlang.learn("fuzzy", declare(cells | {"d": d}), terms=count)

    rules = plain.learned_rules(cells.values(), d, count)
    terms = [plain.even_terms(min(column), max(column), count) for column in cells.values()]
    concluded = plain.even_terms(min(d), max(d), count)
    margin = 3 * concluded[0][2]
    output = plain.Output(dict(enumerate(concluded)), 1000, min(d) - margin, max(d) + margin)

    def answer(row):
        return output.belief(
            (
                min(plain.membership(t[k], x) for t, k, x in zip(terms, best, row)),
                {(j,): mass for j, mass in enumerate(masses)},
            )
            for best, masses in rules.items()
        )

    assert evlang.render(model).count(" then ") == len(rules)
    assert answers(model, cells) == approx(list(map(answer, zip(*cells.values()))), abs=3e-7)


def test_row_order_changes_no_answer():
    rng = random.Random(0)
    cells = {name: [rng.randrange(9) for _ in range(60)] for name in "xyd"}
    backwards = {name: column[::-1] for name, column in cells.items()}
    models = [evlang.learn("fuzzy", declare(c)) for c in (cells, backwards)]
    assert answers(models[0], cells) == approx(answers(models[1], cells))


def test_text_columns_become_frames():
    cells = {"x": [0, 1, 9, 10, 0, 10], "soil": list("ccccss"), "d": list("uuvvvu")}
    assert answers(evlang.learn("fuzzy", declare(cells), terms=2), cells) == cells["d"]


def test_terms_can_be_named():
    model = evlang.learn("fuzzy", declare({"x": [0, 1], "d": [0, 1]}), terms=["dry", "wet"])
    assert "if x is wet then d is" in evlang.render(model)


def check_round_trip(ev, cells, decision, terms="3"):
    ev["cells"] = cells
    ev["t"] = ev["cells"].with_roles(decision=decision)
    ev.run(f'model = learn fuzzy t with terms = {terms}\nsave(model, "kept.ev")')
    other = evlang.Interpreter()
    other.run('use "kept.ev"')
    expected = answers(ev["model"], cells, decision)
    assert None not in expected
    assert answers(other["kept"], cells, decision) == expected


AWKWARD = ["NH3-N", "rain (mm)", "氨氮", "if", "rank", "is", "rules", "2020", 'a "b" \\c', "#1"]
AWKWARD += ["kept", "model", "gauss", "low", "note", "*", "two\nlines", "m₁", "µg", "true"]


@pytest.mark.parametrize("name", AWKWARD)
def test_save_and_use_with_awkward_names(ev, name):
    numbers, others, texts = (
        [-1, 0.1, 2, 7],
        [3, 1e-3, 4, 1],
        [f"{name}!", f"{name}!", "b c", "rest"],
    )
    check_round_trip(ev, {name: numbers, "s": texts, "z": others}, "z")
    check_round_trip(ev, {name: texts, "x": numbers, "z": texts}, "z")
    if name != "note":
        check_round_trip(ev, {"x": numbers, name: others}, name)


@pytest.mark.parametrize(
    "column",
    [
        [1e-12, 3e-12, 4e-12, 9e-12],
        [1e20, 3e20, -4e20, 9e20],
        [1e9 + 0.1, 1e9 + 0.2, 1e9 + 0.5, 1e9 + 0.7],
        [True, True, False, False],
        ["1", "1", "01", "2.0"],
    ],
    ids=str,
)
def test_save_and_use_with_awkward_values(ev, column):
    check_round_trip(ev, {"x": column, "z": [1, 2, 5, 3]}, "z")
    check_round_trip(ev, {"x": [1, 2, 5, 9], "z": column}, "z", terms="9")


@pytest.mark.parametrize("terms", ["40", '{"very low", not, 3}'])
def test_save_and_use_with_awkward_terms(ev, terms):
    check_round_trip(ev, {"x": [1, 2, 5, 9], "z": [4, 1, 2, 8]}, "z", terms)


@pytest.mark.parametrize(
    ("cells", "pattern"),
    [
        ({"x": [1, 2], "y": [1, 2]}, "decision"),
        ({"x": [1, 2], "d": [3, 3]}, "`d` is constant"),
        ({"x": [1, 1], "d": [3, 4]}, "no condition column varies"),
        ({"x": [1, None, 2], "d": [3, 4, 5]}, "row 2, column `x`"),
        ({"x": [1, 2, 3], "d": [3, None, 5]}, "row 2, column `d`"),
    ],
)
def test_errors(cells, pattern):
    with pytest.raises(evlang.EvlangError, match=pattern):
        evlang.learn("fuzzy", declare(cells))
