"""Assessments against the recursive ER algorithm of Yang and Xu 2002."""

import numpy as np
import pytest
from pytest import approx

import evlang

HEAD = "| attribute | parent | weight | a | b | c |\n| utility | | | 1 | 0.4 | 0 |\n"


def declare(ev, *rows, head=HEAD):
    ev.run("assessment M = {\n" + head + "".join(f"| {row} |\n" for row in rows) + "}")


def recursive(beliefs, weights):
    said, unsure, idle = np.zeros(3), 0, 1
    for own, w in zip(beliefs, np.array(weights) / sum(weights)):
        m, left = w * np.array(own), w * (1 - sum(own))
        said = said * (m + left + 1 - w) + (unsure + idle) * m
        unsure, idle = unsure * (left + 1 - w) + idle * left, idle * (1 - w)
    return said / (said.sum() + unsure)


def test_three_levels(ev):
    declare(
        ev,
        "p | q | 2 | | |",
        "q | r | 1 | | |",
        "r | | 5 | | |",
        "s | q | 3 | | |",
        "t | r | 4 | 2 | 4 | 10",
        "u | | 1 | | |",
    )
    rng = np.random.default_rng(1)
    judged, readings = (
        rng.dirichlet(np.ones(4), (3, 30))[..., :3].round(3) * 0.99,
        rng.uniform(0, 12, 30),
    )
    cells = {
        name: [f"a: {a}, B: {b}; c: {c}" for a, b, c in own] for name, own in zip("psu", judged)
    }
    for found, p, s, u, t in zip(
        evlang.infer(ev["M"], {**cells, "t": readings}), *judged, readings
    ):
        measured = [np.interp(t, [2, 4, 10], own) for own in np.eye(3)]
        expected = recursive([recursive([recursive([p, s], [2, 3]), measured], [1, 4]), u], [5, 1])
        assert [found["a"], found["b"], found["c"]] == approx(expected, abs=1e-12)
        assert found["most"] == approx(expected @ [1, 0.4, 0] + 1 - expected.sum())
        assert ("t is past" in found["note"]) == (not 2 <= t <= 10)


def test_overlaps_are_noted_and_spellings_agree(ev):
    declare(ev, "p | | 1 | | |")
    cells = ["A", "b (50%), c (0.3)", "{(b, 0.5), (c, 0.3)}", "c", None]
    found = list(evlang.infer(ev["M"], {"p": cells[:4]}))
    assert [row["rank"] for row in found] == [1, 2, 2, 4]
    assert ["not sure" in row["note"] for row in found] == [False, True, True, False]
    (blank,) = evlang.infer(ev["M"], {"p": None})
    assert [blank[name] for name in ("grade", "unassigned", "least", "most")] == [None, 1, 0, 1]


@pytest.mark.parametrize(
    ("rows", "cell", "words"),
    [
        (["p | z | 1 | | |"], "a", "unknown parent `z` in row `p`"),
        (["p | | 1 | 1 | 3 | 2"], 1, "row `p` are out of order"),
        (["p | | 1 | 1 | | 2"], 1, "row `p` needs a number under every grade"),
        (["p | | 1 | | |", "q | | | | |"], "a", "weight in row `q`"),
        (["p | p | 1 | | |", "q | | 1 | | |"], "a", "`p` go round"),
        (["p | | 1 | | |"], "d", "unknown grade `d`, in row 1, column `p`"),
        (["p | | 1 | | |"], "a: 0.7, b: 0.6", "1.3, which is over 1, in row 1"),
        (["p | | 1 | | |"], "a: lots", "cannot be read"),
        (["q | | 1 | | |"], "a", "no column for the attribute `q`"),
    ],
)
def test_mistakes_name_their_row(ev, rows, cell, words):
    with pytest.raises(evlang.EvlangError, match=words):
        declare(ev, *rows)
        evlang.infer(ev["M"], {"p": cell})


def test_the_utilities_are_required(ev):
    with pytest.raises(evlang.EvlangError, match="row `utility`"):
        declare(ev, "p | | 1 | | |", "q | | 1 | | |", head=HEAD.split("\n")[0] + "\n")
