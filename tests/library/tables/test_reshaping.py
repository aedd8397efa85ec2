"""Pivots, joins and statistics, against pandas and NumPy."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import evlang


def long_table(seed, rows=300):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "site": rng.choice(list("pqrstu"), rows),
            "day": rng.integers(1, 9, rows) * 1.0,
            "item": rng.choice(["x", "y", "z"], rows),
            "v": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
        }
    )


@pytest.mark.parametrize("how", ["mean", "min", "max"])
def test_pivot(how):
    data = long_table(1)
    found = evlang.pivot(data, names="item", values="v", repeats=how).to_pandas()
    expected = data.groupby(["site", "day", "item"]).v.agg(how).unstack()
    assert list(zip(found.site, found.day)) == list(dict.fromkeys(zip(data.site, data.day)))
    found = found.set_index(["site", "day"]).sort_index()[["x", "y", "z"]]
    assert found.to_numpy() == approx(expected.to_numpy(), nan_ok=True)


def test_unpivot_undoes_pivot(ev):
    ev.run('t = {site: ["a", "b"], x: [1, [*, 2]], y: [3, *]}')
    assert ev.eval('pivot(unpivot(t, {x, y}), "name", "value") == extend(t)') is True


def test_pivot_finds_the_numbers_among_words(ev):
    Path("t.csv").write_text(
        "id,p,v\n1,smell,none\n1,look,clear\n1,lead,<0.5\n2,smell,bad\n2,lead,2\n"
    )
    assert ev.eval('midpoint(pivot(read("t.csv"), "p", "v").lead)') == [0.25, 2]


def test_a_unit_column_that_splits_the_rows_is_noted(ev, notes):
    ev.run(
        'pivot({id: [1, 1, 2], p: ["x", "y", "x"], unit: ["g", "m", "g"], v: [1, 2, 3]}, "p", "v")'
    )
    assert "`unit` goes with the names" in notes()[0]


def test_join(notes):
    a, b = long_table(2), long_table(3).drop_duplicates(["site", "day"]).head(30)
    found = evlang.join(a, b, ["site", "day"]).to_pandas()
    expected = a.merge(b, "left", on=["site", "day"], suffixes=("", "_right"))
    assert list(found) == list(expected)
    assert found.v_right.to_numpy() == approx(expected.v_right.to_numpy(), nan_ok=True)
    assert notes()[0].startswith(f"{expected.item_right.isna().sum()} of 300 rows")


def test_join_matches_dates_however_they_are_spelt_and_never_a_missing_key(ev):
    a, b = '{d: ["2021/3/9", *], x: [1, 2]}', '{d: ["2021-03-09", *], y: [5, 6]}'
    assert ev.eval(f"join({a}, {b}, {{d}}).y") == [5, None]


def test_append_joins_columns_whatever_their_case(ev):
    assert ev.eval("append([{Lead: 1}], [], {lead: [2, 3]}).Lead") == [1, 2, 3]


def test_statistics_of_groups(ev):
    ev["t"] = data = long_table(4).dropna()
    parts = "m: median(g.v), q: quantile(g.v, 0.85), s: std(g.v), p: prod(g.v)"
    found = pd.DataFrame(ev.eval(f"[{{{parts}}} for g in groups(t, {{site, day}})]"))
    v = data.groupby(["site", "day"], sort=False).v
    expected = np.transpose([v.median(), v.quantile(0.85), v.std(), v.prod()])
    assert found.to_numpy(float) == approx(expected, nan_ok=True)


def test_midpoints(ev, notes):
    ev.run("table t = {x: [[1, 3], 5, [*, 0.02], *]}")
    assert ev.eval("midpoint(t.x)") == ev.eval("[midpoint(r.x) for r in t]") == [2, 5, 0.01, None]
    assert "1 reading" in notes()[0]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("midpoint([[15, *]])", ">15"),
        ("midpoint([[*, 0]])", "<0"),
        ("mean([[1, 2], 3])", "midpoint"),
        ("max([[1, 2], 3])", "midpoint"),
        ("append([1], 2)", "lists or tables"),
        ('pivot({p: ["x", "x"], v: [[*, 1], 2]}, "p", "v", repeats = "max")', "midpoint"),
        ('pivot({p: ["id"], id: [1], v: [2]}, "p", "v")', "two columns"),
    ],
)
def test_refusals(ev, script, words):
    with pytest.raises(evlang.EvlangError, match=words):
        ev.run(script)


def test_a_missing_value_in_a_mean_names_the_cure(ev, notes):
    assert ev.eval("mean([1, *])") is None
    assert "known(xs)" in notes()[0]


def test_grades_pivot_by_their_order_and_readings_print_whole(ev):
    ev.run(
        't = {p: ["x", "x"], v: ordered(["high", "low"], {low, high})}\nu = '
        "{\n| v |\n| <0.5 |\n| 0.00012 |\n}"
    )
    assert ev.eval('pivot(t, "p", "v", repeats = "max").x') == ["high"]
    assert ev.eval("text(u.v, 5)") == ["<0.5", "0.00012"]
    assert "0.00012" in evlang.render(ev["u"])


@pytest.mark.parametrize("slip", ["weir", "Weir.", "Ｗeir"])
@pytest.mark.parametrize("job", ['pivot(t, "p", "v", by = {site})', "groups(t, {site})"])
def test_labels_that_look_alike_stay_apart_with_a_note(ev, notes, job, slip):
    ev.run(f'table t = {{site: ["Weir", "{slip}", "Pond"], p: ["x", "y", "x"], v: [1, 2, 3]}}')
    assert ev.eval(f"len({job})") == 3
    assert f"both `Weir` and `{slip}`" in notes()[0]
