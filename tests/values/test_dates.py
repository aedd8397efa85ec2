"""Dates print as they were typed, and are ordered by time."""

import pytest

import evlang

SPELLINGS = {
    "iso": ["2021-11-03", "2021-02-13", "2020-12-30"],
    "slashes": ["2021/11/3", "2021/2/13", "2020/12/30"],
    "european": ["03.11.2021", "13.02.2021", "30.12.2020"],
    "american": ["11/3/2021", "2/13/2021", "12/30/2020"],
    "named": ["3 Nov 2021", "13 Feb 2021", "30 Dec 2020"],
    "times": ["2021-11-03 09:30", "2021-02-13 23:59", "2020-12-30 00:00"],
}


@pytest.mark.parametrize("dates", SPELLINGS.values(), ids=SPELLINGS)
def test_order_parts_and_spelling(ev, dates):
    ev["t"] = {"date": dates}
    assert ev.eval('sort(t, "date").date') == dates[::-1]
    assert ev.eval("[min(t.date), max(t.date)]") == [dates[2], dates[0]]
    assert ev.eval('t.date <= "2021-02-13"') == [False, True, True]
    assert ev.eval('t.date == "2021/2/13"') == [False, True, False]
    assert ev.eval("[year(t.date), month(t.date), day(t.date)]") == [
        [2021, 2021, 2020],
        [11, 2, 12],
        [3, 13, 30],
    ]
    assert ev.eval('save(t, "t.xlsx")\nread("t.xlsx") == t') is True


def test_dates_that_could_be_either_still_work_as_text(ev):
    ev["t"] = {"date": ["01/02/2021", "03/04/2021"], "x": [5, 6]}
    assert ev.eval('table k key date = t\n[k["03/04/2021"].x, t.date == "01/02/2021"]') == [
        6,
        [True, False],
    ]
    for script in ["max(t.date)", "month(t.date)", 't.date < "2021-03-01"']:
        with pytest.raises(evlang.EvlangError, match='dates = "dmy"'):
            ev.run(script)


def test_mixed_formats_are_text(ev):
    ev["t"] = {"date": ["2021-02-01", "soon"]}
    with pytest.raises(evlang.EvlangError):
        ev.run("max(t.date)")


def test_short_years_months_and_strays(ev, notes):
    with pytest.raises(evlang.EvlangError, match="ymd"):
        ev.run('table t = {d: ["24/01/15", "23/12/20"]}\nyear(t.d)')
    assert ev.eval('table t = {d: ["2021-10", "2021-01"]}\n[t.d >= "2021-02", month(t.d)]') == [
        [True, False],
        [10, 1],
    ]
    ev.run('sort(["13/02/2021", "02/01/2021", "pending"])')
    assert "`pending`" in notes()[0]
