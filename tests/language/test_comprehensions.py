"""Rows and groups on the case axis give what the plain loop gives."""

import os

import pytest

import evlang
from evlang.frontends.topics import SAMPLES
from evlang.language import comprehensions
from evlang.runtime.calls import Routine
from evlang.runtime.signatures import Signature

SETUP = (
    SAMPLES
    + """
table t key id = {
  id: range(1, 40),
  x: [if i == 7 then * else i / 4 - 3 for i in range(1, 40)],
  w: [if i < 30 then i else [*, i] for i in range(1, 40)],
  site: [["p", "q", "r"][1 + i - 3 * floor(i / 3)] for i in range(1, 40)],
  level: ordered([if i > 11 then "low" else "high" for i in range(1, 40)], {low, high}),
}
def half(v) = v / 2
"""
)
BODIES = [
    "[r.x * 2 + r.id for r in t]",
    "[r for r in t if r.x > 5]",
    "[{s: r.site, h: half(r.x), w: r.w} for r in t]",
    "[if r.x > 0 then sqrt(r.x) else r.site for r in t]",
    "[1 / r.x for r in t]",
    "[1 / r.x == * for r in t]",
    "[r.nothing for r in t]",
    "[r.id * k for r in t for k in [1, 2] if r.id > 38]",
    "[r.id + (combine batch).a for r in t][3]",
    "[len(cases(batch)) + r.id for r in t]",
    "[case(r.id) for r in t]",
    "[best(mass {a: r.id / 40, b: rest}) for r in t]",
    "[len(where(t, t.x < r.x)) for r in t]",
    "[t[41 - r.id].site for r in t]",
    "[evidence(Water, [{ammonia: r.id / 40, oxygen: 7}]) for r in t][2]",
    "[{n: len(g), top: max(g.level), m: mean(known(g.x)), w: max(midpoint(g.w))} for g in "
    "groups(t, {site})]",
    '[head(sort(g, "x"), 2) for g in groups(t, {site})]',
    "[[r.id for r in g if r.x > 5] for g in groups(t, {site})]",
    "[g.x for g in groups(t, {site, level})]",
    "[g.x[12] for g in groups(t, {site, level})]",
    '[sum(g.x > 0) for g in groups(t, {id}) if g.site[1] == "p"]',
    "[mean(g.x) for g in [h for h in groups(t, {id})]]",
]


def outcome(script):
    try:
        return evlang.render(evlang.Interpreter().eval(SETUP + script), "json")
    except evlang.EvlangError as error:
        return str(error)


@pytest.mark.parametrize("script", BODIES)
def test_the_axis_gives_what_the_loop_gives(script, monkeypatch):
    at_once = outcome(script)
    monkeypatch.setattr(comprehensions, "_many_alike", lambda *_: None)
    assert at_once == outcome(script)


def test_the_body_is_evaluated_once(ev):
    calls = []
    ev.run(SETUP)
    ev.scope["spy"] = Spy(calls)
    ev.run("def f(v) = spy(v)\n[f(r.x) for r in t]\n[f(len(g)) for g in groups(t, {site})]")
    assert len(calls) == 2


class Spy(Routine):
    signature = Signature.plain("spy", ["v"])

    def __init__(self, calls):
        self.calls = calls

    def call(self, arguments, options):
        self.calls.append(arguments)
        return arguments[0]


def test_each_group_can_save_its_own_file(ev):
    ev.run(SETUP + 'x = [save(g, g.site[1] + ".csv") for g in groups(t, {site})]')
    assert sorted(os.listdir()) == ["p.csv", "q.csv", "r.csv"]
