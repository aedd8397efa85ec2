"""Tables from and to dicts of arrays, pandas and polars."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import evlang

CELLS = {
    "number": [1.5, None, -3.0],
    "whole": [1, 2, 3],
    "text": ["北京", None, "b"],
    "truth": [True, False, True],
    "interval": [[1.0, 2.0], [3.0, None], None],
}


def cells(table):
    return {name: [row[name] for row in table] for name in evlang.columns(table)}


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("export", ["to_dict", "to_pandas", "to_polars"])
def test_round_trip(ev, make, export):
    ev["t"] = make(CELLS)
    assert cells(ev["t"]) == CELLS
    ev["again"] = getattr(ev["t"], export)()
    assert cells(ev["again"]) == CELLS


def test_to_dict_gives_arrays(ev):
    ev["t"] = CELLS
    arrays = ev["t"].to_dict()
    np.testing.assert_array_equal(arrays["number"], [1.5, np.nan, -3])
    np.testing.assert_array_equal(arrays["interval"], [[1, 2], [3, np.nan], [np.nan, np.nan]])
    assert arrays["text"].tolist() == CELLS["text"]


def test_no_array_is_shared_with_the_caller(ev):
    given = np.array([1.0, 2.0])
    ev["t"] = {"x": given}
    given[0] = 9
    taken = ev["t"].to_dict()["x"]
    if taken.flags.writeable:
        taken[1] = 9
    assert ev.eval("t.x") == [1, 2]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pd.array([1, None], "Int64"), [1, None]),
        (pd.array([True, None], "boolean"), [True, None]),
        (pd.Categorical(["u", None]), ["u", None]),
        (pd.to_datetime(["2020-01-02", None]), ["2020-01-02", None]),
        (np.array([1, 255], np.uint8), [1, 255]),
        (np.array([2**60 + 1, 2**60 + 2]), [str(2**60 + 1), str(2**60 + 2)]),
    ],
)
def test_pandas_types(ev, column, expected):
    ev["t"] = pd.DataFrame({"x": column})
    assert ev.eval("t.x") == expected


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pl.Series([1.0, float("nan"), None]), [1, None, None]),
        (pl.Series(["u", None, "u"], dtype=pl.Categorical), ["u", None, "u"]),
        (pl.Series([None, None]), [None, None]),
        (pl.Series([[1, 2], [3, 4]], dtype=pl.Array(pl.Int32, 2)), [[1, 2], [3, 4]]),
    ],
)
def test_polars_types(ev, column, expected):
    ev["t"] = pl.DataFrame({"x": column})
    assert ev.eval("t.x") == expected


def test_a_pandas_index_of_names_becomes_a_column(ev):
    ev["t"] = pd.DataFrame({"x": [1, 2]}, index=pd.Index(["p", "q"], name="site"))
    assert cells(ev["t"]) == {"site": ["p", "q"], "x": [1, 2]}


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame])
def test_operators_take_python_tables(make):
    ranking = evlang.rank(make({"name": ["p", "q"], "x": np.array([1, 2])}))
    assert ranking.to_polars()["name"].to_list() == ["q", "p"]


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame])
def test_an_infinite_cell_is_named_by_row_and_column(ev, make):
    with pytest.raises(evlang.EvlangError, match=r"(?=.*\b2\b)(?=.*`depth`).*infinite"):
        ev["t"] = make({"x": np.ones(2), "depth": np.array([1, np.inf])})


@pytest.mark.parametrize(
    ("data", "pattern"),
    [
        ({"x": np.ones(2), "y": np.ones(3)}, "`y` has 3 rows.*`x` has 2"),
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), "two columns.*`x`"),
        ({"x": np.array([[1, 2], [4, 3]])}, "row 2, column `x`.*reversed"),
    ],
)
def test_bad_python_tables(ev, data, pattern):
    with pytest.raises(evlang.EvlangError, match=pattern):
        ev["t"] = data
