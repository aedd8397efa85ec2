"""A table never changes, and stays what it is when it is cut or sorted."""

from dataclasses import FrozenInstanceError

import pytest

import evlang
from evlang.frontends.topics import SAMPLES


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("rank offers", "{score}"),
        ("rank m", "{score}"),
        ("infer Water from river using fusion", "{grade, worst, good, fair, poor}"),
        ("compare(sensors)", "columns(t)"),
        ("fill faults", "{volts}"),
    ],
)
@pytest.mark.parametrize(
    "cut", ["head(t, 99)", "where(t, range(1, len(t)) > 0)", "sort(t, [])", "select(t, COLUMNS)"]
)
def test_it_plots_the_same_way(ev, table, columns, cut):
    ev.run(f"{SAMPLES}t = {table}")
    whole, part = ev.run(f"plot(t)\nplot({cut.replace('COLUMNS', columns)})")
    assert evlang.render(part) == evlang.render(whole)


def test_some_rows_of_a_ranking_plot_as_their_scores(ev):
    drawn = evlang.render(ev.eval(SAMPLES + 'plot(head(sort(rank offers, "name"), 2))'))
    assert [line.split()[0] for line in drawn.splitlines()] == ["Alder", "Birch"]


def test_some_decision_rules_are_still_a_model(ev):
    ev.run(SAMPLES + 'all = learn lem2 flu\nsome = where(all, all.flu == "yes")')
    assert ev.eval('(infer some from [{ache: "yes"}, {ache: "no"}]).prediction') == ["yes", None]


def test_it_cannot_be_altered():
    with pytest.raises(FrozenInstanceError):
        evlang.table({"x": [1]}).key = "x"
