"""Each limit refuses before the memory is taken, and scripts reach nothing but their files."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from evlang import EvlangError
from evlang.base import limits
from evlang.frontends.topics import SAMPLES

MEMORY, SECONDS = 2 * 2**30, 10
RUNNER = f"""
import json, resource, signal, sys
import evlang
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY}, {MEMORY}))
for name, script in json.load(sys.stdin).items():
    signal.alarm({SECONDS})
    try:
        evlang.render(evlang.Interpreter().eval(script))
        print(json.dumps([name, "no refusal", None]), flush=True)
    except evlang.EvlangError as error:
        print(json.dumps([name, error.message, error.hint]), flush=True)
"""


def frame(size):
    return "frame F = {" + ", ".join(f"h{i}" for i in range(size)) + "}\n"


def spread(size, left_out):
    """A mass on each set that lacks one of these hypotheses. They intersect in every way."""
    sets = (", ".join(f"h{i}" for i in range(size) if i != out) for out in left_out)
    return "mass normalized {" + ", ".join(f"{{{members}}}: 1" for members in sets) + "}"


def doubts(size, left_out):
    """Sources whose combination has 2 ** len(left_out) focal sets."""
    return "[" + ", ".join(spread(size, [out, -1]) for out in left_out) + "]"


def network(count, lines):
    names = ", ".join(f"x{i}" for i in range(count))
    return f"frame {names} = {{0, 1}}\nnetwork N = {{\n" + "\n".join(lines) + "\n}\n"


def table(rows):
    names = [*(f"c{i}" for i in range(len(rows[0]) - 1)), "d"]
    lines = ("| " + " | ".join(map(str, row)) + " |\n" for row in [names, *rows])
    return "table t decision d = {\n" + "".join(lines) + "}\n"


# Either of two columns tells each row from the first, so there are 2 ** 20 reducts.
TWINS = [[int(column // 2 == row) for column in range(40)] + [row >= 0] for row in range(-1, 20)]
RULES = (
    "rules R = {\n" + "if rain is light then risk is {low: 0.5, high: 0.3, *: rest}\n" * 20 + "}"
)
MANY = "sources s case id = [{id: i, h0: 0.5, h1: 0.5} for i in range(1, 1000)]\n"
PAST = {
    "HYPOTHESES": frame(limits.HYPOTHESES + 1),
    "HYPOTHESES as classes": "confusion(range(1, 1e5), range(1, 1e5))",
    "DENSE_HYPOTHESES": frame(40) + "modify base mass {h0: 1}",
    "DENSE_MASSES": frame(20) + MANY + "modify base s",
    "FOCAL_SETS": frame(40) + f"combine {doubts(40, range(40))}",
    "PAIRS": frame(40)
    + f"combine [combine {doubts(40, range(15))}, combine {doubts(40, range(15, 30))}]",
    "CHOICES": frame(10) + f"combine [{spread(10, range(10))} for i in range(1, 12)] using pcr5",
    "CLOSURE": frame(30) + f"x = {spread(30, range(-1, 30))}\ncombine [x, x] using cautious",
    "LIST_LENGTH": "range(1, 1e12)",
    "LIST_LENGTH by a small step": "range(0, 1, 1e-300)",
    "COMPREHENSION": "[x + y for x in range(1, 1e5) for y in range(1, 1e5)]",
    "COMPREHENSION nested": "[[x + y for x in range(1, 1e5)] for y in range(1, 1e5)]",
    "COMPREHENSION through a call": "xs = range(1, 1e5)\ndef f(y) = [x for x in xs]\n"
    "[len(f(y)) for y in xs]",
    "CASE_ITEMS": frame(2) + MANY + "s[1].h0 * range(1, 1e6)",
    "HELD by lists of lists": "xs = range(1, 50000)\n[xs * x for x in xs]",
    "HELD by ranges": "[range(i, i + 1e6) for i in range(1, 2000)]",
    "HELD by folds": "xs = range(1, 30000)\nfolds({x: xs, y: xs}, 30000)",
    "NESTING of lists": "[" * 5000 + "]" * 5000,
    "NESTING of signs": "-" * 5000 + "1",
    "NESTING of calls": "def f(x) = x\n" + "def f(x) = f(x)\n" * 2000 + "f(1)",
    "REDUCT_COLUMNS": table([[0] * 71, [1] * 71]) + "reducts(t)",
    "REDUCTS": table(TWINS) + "reducts(t)",
    "LISTED_PAIRS": "similarity([{x: x} for x in range(1, 20000)])",
    "FILL_STEPS": SAMPLES + "fill faults with step = 1e-12",
    "LEVELS": SAMPLES + "discretize(offers, 1e12)",
    "FUZZY_TERMS": SAMPLES + "learn fuzzy birds with terms = 50000",
    "POINTS": SAMPLES + "defuzzify(mass on risk {low: 1}, points = 1e12)",
    "RULES": "table t decision y = {(text(c)): [0, c] for c in range(1, 12)}"
    " |> extend(y = [1, 2])\nlearn brb t",
    "TRAINING": "xs = range(1, 20000)\n"
    "table t decision y = {(text(c)): sin(c * xs) for c in range(1, 10)}"
    " |> extend(y = xs)\nlearn brb t with terms = 2",
    "WORLDS": network(20, [f"x{i} != x{j} with belief = 0.5" for i in range(20) for j in range(i)]),
    "CLIQUE_PAIRS": network(
        8,
        [
            f"if x{i} == x{j} then x{(i + j) % 8} is 1 with belief = [0.2, 0.7]"
            for i in range(8)
            for j in range(i)
        ],
    )
    + "marginal(N, x0)",
    "DRAWN": network(400, [f"x{i} is 1" for i in range(400)]) + "plot(N)",
    "DPI": "plot([1, 2], dpi = 1e6)",
    "STRUCTURE": SAMPLES + RULES + "\nstructure(R, {rain: 10})",
}


@pytest.fixture(scope="module")
def refusals():
    """One process for as many scripts as it survives."""
    found, left = {}, dict(PAST)
    while left:
        done = subprocess.run(
            [sys.executable, "-c", RUNNER], input=json.dumps(left), capture_output=True, text=True
        )
        found |= {name: rest for name, *rest in map(json.loads, done.stdout.splitlines())}
        if done.returncode:
            name = next(name for name in left if name not in found)
            found[name] = [f"ended with status {done.returncode}: {done.stderr[-300:]}", None]
        left = {name: script for name, script in left.items() if name not in found}
    return found


@pytest.mark.parametrize("name", PAST)
def test_the_refusal_gives_the_limit_and_a_way_out(refusals, name):
    message, hint = refusals[name]
    assert re.search(rf"(limit of|about|at most) {getattr(limits, name.split()[0]):,}\b", message)
    assert hint


def test_every_limit_is_tried():
    assert {name.split()[0] for name in PAST} == {name for name in vars(limits) if name.isupper()}


def test_jobs_at_a_limit_run(ev):
    assert ev.eval(frame(limits.HYPOTHESES) + "best(combine [mass {h9: 1}, mass {*: 1}])") == "h9"
    assert ev.eval(f"len(range(1, {limits.LIST_LENGTH}))") == limits.LIST_LENGTH
    assert ev.eval("abs(" * (limits.NESTING - 5) + "1" + ")" * (limits.NESTING - 5)) == 1


@pytest.mark.parametrize(
    "value",
    ["1", '"a"', "[1]", "{x: 1}", "F", "m", "sensors", "offers", "Water", "Risk", "f", "sum"],
)
def test_python_attributes_are_out_of_reach(ev, value):
    ev.run(f"{SAMPLES}def f(x) = x\nx = {value}")
    for name in ["__class__", "__dict__", "__globals__", "frame", "columns", "rows", "function"]:
        for script in (f"x.{name}", f'x["{name}"]'):
            with pytest.raises(EvlangError):
                ev.run(script)


@pytest.mark.parametrize("name", ["__import__", "__builtins__", "eval", "open", "getattr", "np"])
def test_python_names_are_unknown(ev, name):
    with pytest.raises(EvlangError, match="unknown"):
        ev.run(f'{name}("1")')


@pytest.mark.parametrize(
    "script",
    [
        'read("https://data.invalid/t.csv")',
        'read("HTTP://data.invalid/t.parquet")',
        'read(" ftp://data.invalid/t.xlsx")',
        'save([1], "https://data.invalid/t.parquet")',
        'plot([1, 2], "https://data.invalid/t.png")',
        'use "https://data.invalid/t.ev"',
    ],
)
def test_urls_are_refused(ev, script):
    with pytest.raises(EvlangError, match="is a URL"):
        ev.run(script)
    assert not list(Path().iterdir())


def test_scripts_that_use_each_other_end(ev):
    Path("a.ev").write_text('use "b.ev"')
    Path("b.ev").write_text('use "a.ev"')
    with pytest.raises(EvlangError, match=r"a.ev → b.ev → a.ev"):
        ev.run('use "a.ev"')
