"""Frames with different names are different variables, whatever their labels."""

import pytest

import evlang

TWO = """
frame Rain = {yes, no}
mass rain = {yes: 0.9, *: rest}
frame Alarm = {yes, no}
mass alarm = {no: 0.6, *: rest}
"""


@pytest.mark.parametrize(
    "expression",
    [
        "combine rain, alarm",
        "distance(rain, alarm)",
        "rain == alarm",
        "combine [unnamed, rain, alarm]",
        "combine [combine [unnamed, rain], alarm]",
    ],
)
def test_fusing_across_them_names_both(ev, expression):
    ev["unnamed"] = evlang.Frame(["yes", "no"]).mass({"*": 1})
    with pytest.raises(evlang.EvlangError, match=r"`Rain` and `Alarm`"):
        ev.run(TWO + expression)


def test_two_fuzzy_variables_are_two_variables(ev):
    ev.run("fuzzy u in [0, 1] = {low, high}\nfuzzy v in [0, 1000] = {low, high}")
    with pytest.raises(evlang.EvlangError, match="`u` and `v`"):
        ev.run("combine [mass on u {high: 1}, mass on v {high: 1}]")


def test_a_frame_declared_again_matches_and_a_mass_can_be_moved(ev):
    ev.run(TWO + "frame Rain = {yes, no}\nmass moved on Rain = alarm")
    assert ev.eval("(combine rain, mass {no: 0.6, *: rest}).yes") == pytest.approx(0.36 / 0.46)
    assert ev.eval("(combine rain, moved).yes") == pytest.approx(0.36 / 0.46)


def test_a_models_classes_match_a_frame_by_their_labels(ev):
    ev.run(
        'table t decision kind = {wing: [11, 13, 16, 20], kind: ["finch", "finch", "lark", "lark"]}'
    )
    ev.run("frame Bird = {finch, lark}")
    assert ev.eval("best(combine [evidence(learn gaussian t, {wing: 12}), mass {*: 1}])") == "finch"


def test_masses_on_two_variables_print_apart(ev):
    assert "name" not in evlang.render(ev.eval(TWO + "{rain: rain, alarm: alarm}"))
