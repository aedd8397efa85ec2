"""`fill`, against H′ computed afresh at each step."""

import random

import pytest
import table_definitions as plain
from table_definitions import declare, ends

import evlang


def gappy(rng, widths, offset=0):
    """A column of tenths, and some incomplete cells that reach no new extreme."""
    lows = [rng.randrange(25) for _ in range(rng.randint(1, 9))]
    pairs = [(low, low + rng.choice(widths)) for low in lows]
    column = [[round(offset + end / 10, 1) for end in pair] for pair in pairs]
    low, high = min(lows), max(pair[1] for pair in pairs)
    known = [round(offset + rng.randint(low, high) / 10, 1) for _ in range(2)]
    column += [None, [known[0], None], [None, known[1]]]
    return {"x": column, "d": [rng.randrange(3) for _ in column]}


def filled(cells, **options):
    return [list(ends(row["x"])) for row in evlang.fill(declare(cells), **options)]


@pytest.mark.parametrize("widths", [[0], [0, 1, 4], [3, 5, 8, 12]], ids=str)
@pytest.mark.parametrize("direction", ["up", "down"])
def test_each_cell_is_filled_as_defined(widths, direction):
    rng = random.Random(f"{widths}{direction}")
    for _ in range(25):
        cells, step = gappy(rng, widths, rng.choice([0, -1.3, 36.3])), rng.choice([0.1, 0.3, 0.25])
        x, d = cells["x"], cells["d"]
        expected = [plain.filled_cell(x, d, row, step, direction) for row in (-3, -2, -1)]
        assert filled(cells, step=step, direction=direction) == x[:-3] + expected, (cells, step)


def test_the_order_of_the_rows_changes_no_filled_value():
    rng = random.Random(0)
    for _ in range(40):
        cells = gappy(rng, [0, 0, 2, 5])
        other, order = plain.shuffled(cells, rng)
        result = filled(cells)
        assert filled(other) == [result[i] for i in order]


@pytest.mark.parametrize(
    ("column", "step"),
    [
        ([1, 5, 9, 9], 1),
        ([1, 1.5, 2.25, 2.25], 0.01),
        ([0.001, 40, 70, 70], 0.01),
        ([0, 3e6, 5e6, 5e6], 1000),
        ([1e-9, 5e-9, 9e-9, 9e-9], 1e-9),
    ],
)
def test_the_default_step_is_the_finest_place_within_10000_steps(column, step):
    cells = {"x": [*column, None]}
    assert filled(cells) == filled(cells, step=step)
    assert filled(cells) != filled(cells, step=step * 10)


def test_the_papers_icu_results():
    d = [2, 2, 2, 3, 3, 3, 1, 1, 1, 4, 4]
    c1 = [37.8, 37.7, 37.7, 37.3, 37.3, 37.3, None, 36.3, 36.4, 36.7, 36.7]
    c3 = [103, 120, None, 116, 116, 116, 142, 142, 142, 133, 133]
    assert filled({"x": c1, "d": d}, step=0.1)[6] == [36.3, 36.4]
    assert filled({"x": c3, "d": d}, step=0.1)[2] == [103, 115.9]


@pytest.mark.parametrize("method", ["entropy", "range"])
def test_a_known_end_past_the_extreme_fills_with_itself(method):
    result = filled({"x": [[2, 3], [4, 5], [9, None], [None, 1]]}, using=method)
    assert all(low <= high for low, high in result)
    assert result[2:] == [[9, 9], [1, 1]]


def test_range_gives_the_columns_extremes():
    column = [[2, 3], [4, 8], None, [5, None], [None, 6]]
    assert filled({"x": column}, using="range")[2:] == [[2, 8], [5, 8], [2, 6]]


def test_text_stays_missing_and_the_roles_stay():
    cells = {"id": [7, 8, 9], "x": [1, None, 4], "s": ["u", None, "v"], "d": [0, 0, 1]}
    t = declare(cells, "key id decision d cost {x}")
    result = evlang.fill(t)
    assert result[8]["s"] is None
    assert (result.key, result.decision, result.cost) == ("id", "d", ("x",))
    assert t[8]["x"] is None


def test_too_fine_a_step_is_refused():
    with pytest.raises(evlang.LimitError, match="step"):
        filled({"x": [0, 1000, None]}, step=1e-9)
