"""Each kind of value has a picture, in the terminal and in a file."""

import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import evlang
from evlang.frontends.topics import SAMPLES

PICTURES = {
    "m": ["belief", "plausibility", "pignistic"],
    "sensors": ["radar", "camera", "{a, b}"],
    "compare(sensors)": ["dempster", "pcr6"],
    "{mine: m, theirs: combine sensors}": ["mine", "theirs"],
    "combine batch": ["Pignistic probability in each case"],
    "pignistic(m)": ["0.6667"],
    "[{rate: r, square: r ^ 2} for r in range(0, 1, 0.25)]": ["rate", "square"],
    "[3, -1, *, 2]": ["value"],
    "rank offers": ["Alder", "Birch"],
    "weight entropy offers": ["price", "0.4973"],
    "infer Water from river using fusion": ["Jan: good", "poor"],
    "infer Risk from {rain: 70}": ["5.8"],
    "infer Bike from bikes": ["Ace: good", "unassigned", "utility"],
    "infer Leak from {flow: -4}": ["2."],
    "Leak": ["steady", "big"],
    "decide(m, {a: [1, 2], b: [3, 2], c: [0, 2]})": ["1.16"],
    "Risk": ["light", "heavy", "low", "high"],
    "gauss(5, 2)": ["gauss(5, 2)"],
    "fill faults": ["H′", "stops at"],
}


@pytest.fixture(autouse=True)
def samples(ev):
    ev.run(SAMPLES)


@pytest.mark.parametrize("value", PICTURES)
def test_in_the_terminal(ev, value):
    picture = evlang.render(ev.eval(f"plot({value})"))
    assert all(word in picture for word in ["│", *PICTURES[value]])
    assert max(map(len, picture.split("\n"))) <= 100


@pytest.mark.parametrize("value", PICTURES)
def test_as_svg(ev, value):
    assert ev.run(f'plot({value}, "p.svg")') == []
    drawing = Path("p.svg").read_text()
    assert ElementTree.fromstring(drawing).tag.endswith("svg")
    assert all(word in drawing for word in PICTURES[value])


def test_a_mass_is_drawn_to_scale(ev):
    a, b, _ = evlang.render(ev.eval("plot(mass {a: 0.5, {a, b}: 0.25, c: 0.25})")).split("\n")[:3]
    assert (a.count("█"), a.count("░") + a.count("●")) == (24, 12)
    assert a.endswith("0.500 to 0.750")
    assert "█" not in b


@pytest.mark.parametrize(("name", "start"), [("p.png", b"\x89PNG"), ("P.PDF", b"%PDF")])
def test_other_formats(ev, name, start):
    ev.run(f'plot(m, "{name}")')
    assert Path(name).read_bytes().startswith(start)


def test_labels_are_not_typeset(ev):
    ev["r"] = {r"$\nosuch$": 1, "<b>\x1b": 2}
    ev.run('plot(r, "p.svg")')
    assert ElementTree.parse("p.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize(
    ("script", "message"),
    [("plot(3)", "no picture"), ("plot(batch)", "one case"), ('plot(m, "p.gif")', r"\.png")],
)
def test_refusals(ev, script, message):
    with pytest.raises(evlang.EvlangError, match=message):
        ev.run(script)


def test_without_matplotlib(ev, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(evlang.EvlangError, match=r"needs matplotlib.*\[plot\]"):
        ev.run('plot(m, "p.png")')
    assert os.listdir() == []
    assert "belief" in evlang.render(ev.eval("plot(m)"))
