"""Rows that are not data are refused; rows that only sound so are kept."""

from pathlib import Path

import pytest

from evlang import EvlangError

DATA = "no,name,price,q\n1,A,100,8\n2,B,80,6\n3,C,120,9\n"


@pytest.mark.parametrize(
    "rows",
    [
        "4,Total,300,23",
        ",Total (3 items),300,23",
        ",Average price,100,7.7",
        ",Subtotal,300,23\n4,D,1,1",
    ],
)
def test_a_total_is_refused_by_its_row(ev, rows):
    Path("t.csv").write_text(DATA + rows)
    with pytest.raises(EvlangError, match=r"row 5 of t\.csv .* total"):
        ev.run('read("t.csv")')


@pytest.mark.parametrize("label", ["Total phosphorus", "mean"])
def test_a_namesake_with_its_own_numbers_is_data(ev, label):
    Path("t.csv").write_text(f"{DATA}4,{label},0.2,1")
    assert ev.eval('read("t.csv").name[4]') == label


def test_saved_results_have_no_needless_apostrophes_and_read_back(ev):
    ev.run('frame F = {a, b}\nmass m = {a: 0.6, *: rest}\nsave(m, "m.csv")')
    ev.run('save(compare([m, m]), "rules.csv")')
    assert Path("m.csv").read_text() == "set,mass\na,0.6\n*,0.4\n"
    assert "\nmean," in Path("rules.csv").read_text()
    assert ev.eval('mass again = read("m.csv")\nagain == m')
    ev.run('t = select([{k: "a", x: 1}, {k: "b", x: 3}, {k: "mean", x: 2}], {k, x})')
    assert ev.eval('save(t, "t.csv")\nread("t.csv") == t')


def test_json_takes_skip_and_missing(ev):
    Path("t.json").write_text('[{"x": 1}, {"x": 2}, {"x": -999}]')
    assert ev.eval('read("t.json", skip = [2], missing = [-999]).x') == [1, None]


def test_a_row_of_dashes_for_units_is_refused(ev):
    Path("t.csv").write_text("site,ph,index\n,-,-\nJan,7,2\nFeb,8,3\n")
    with pytest.raises(EvlangError, match=r"row 2 of t\.csv looks like a row of units"):
        ev.run('read("t.csv")')
