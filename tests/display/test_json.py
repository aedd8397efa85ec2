"""The shapes of JSON output."""

import json

import pytest

import evlang
from evlang.frontends.topics import SAMPLES


@pytest.fixture
def plain(ev):
    ev.run(SAMPLES + "mass half = {a: 0.5, *: rest}")

    def plain(script):
        text = evlang.render(ev.eval(script), "json")
        assert "\n" not in text
        return json.loads(text)

    return plain


HALF = [{"set": ["a"], "mass": 0.5}, {"set": ["a", "b", "c"], "mass": 0.5}]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("1 / 3", 1 / 3),
        ('[*, true, "北京"]', [None, True, "北京"]),
        ("{b, 3}", ["b", 3]),
        ("F", ["a", "b", "c"]),
        ("{x: [1, 2], y: {z: *}}", {"x": [1, 2], "y": {"z": None}}),
        ("faults[2]", {"id": 2, "volts": [4.3, None], "fault": "none"}),
        ("head(offers, 1)", [{"name": "Alder", "price": 120, "quality": 9}]),
        ("where(offers, offers.price < 0)", []),
        ("half", HALF),
        ("mass {{}: 1}", [{"set": [], "mass": 1}]),
        ("[half, half]", [{"source": n} | row for n in (1, 2) for row in HALF]),
        ("contour(half)", {"a": 1, "b": 0.5, "c": 0.5}),
        ("best(combine batch)", [{"case": 1, "value": "a"}, {"case": 2, "value": "b"}]),
    ],
)
def test_shape(plain, script, expected):
    assert plain(script) == expected


def test_sources_list_focal_sets_only_by_case_and_source(plain):
    rows = plain("batch")
    assert rows[0] == {"case": 1, "source": "radar", "set": ["a"], "mass": 0.8}
    assert len(rows) == 10
    assert set(plain("combine batch")[0]) == {"case", "set", "mass"}


def test_long_tables_are_written_as_short_ones_are(ev):
    def text(times):
        ev["t"] = {
            'a "b"': ['x"\\\n\x1b', None, "北京"] * times,
            "number": [1 / 3, None, 1e-300] * times,
            "whole": [1, -2, 1e15] * times,
            "interval": [[1, None], None, [2.5, 3]] * times,
            "truth": [True, None, False] * times,
            "mixed": [1, "a", True] * times,
            "nothing": [None] * 3 * times,
        }
        return evlang.render(ev["t"], "json")

    assert json.loads(text(2000)) == json.loads(text(1)) * 2000


def test_many_cases_are_written_as_few_are():
    frame = evlang.Frame(["a", "b"])

    def rows(count):
        many = frame.sources([[[0, 0.5, 0, 0.5], [0, 0, 0.5, 0.5]]] * count)
        return json.loads(evlang.render(evlang.combine(many), "json"))

    few, many = rows(2), rows(2000)
    assert len(many) == 6000
    assert many[: len(few)] == few
