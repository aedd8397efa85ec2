"""Local computation against listing every world, in exact fractions."""

import random
import re
from collections import defaultdict
from fractions import Fraction
from itertools import pairwise, product
from pathlib import Path

import pytest
from pytest import approx

import evlang


def random_network(rng):
    """The script, the variables' sizes, and each line as (test of a world, mass) pairs."""
    sizes = {f"x{i}": rng.choice([2, 2, 3]) for i in range(rng.randint(2, 6))}

    def proposition(depth):
        a, b, c = rng.choices(list(sizes), k=3)
        value = rng.randrange(sizes[a])
        if not depth:
            return rng.choice(
                [
                    (f"{a} is {value}", f"{a} == {value}"),
                    (f"{a} is not {{{value}}}", f"{a} != {value}"),
                ]
                + [
                    (text, text)
                    for text in (f"{a} + {b} > {c}", f"max({a}, {b}) == {c}", f"{a} <= {b}")
                ]
            )
        (p, p_), (q, q_), word = (
            proposition(depth - 1),
            proposition(rng.randrange(depth)),
            rng.choice(["and", "or", "==", "or not"]),
        )
        return f"({p}) {word} ({q})", f"({p_}) {word} ({q_})"

    texts, lines = [], []
    for name in [*sizes, *rng.choices(list(sizes), k=2)]:
        low, high = sorted(Fraction(rng.choice([0, 1, 3, 7, 10, 10]), 10) for _ in "ab")
        text, claim = proposition(rng.randrange(3))
        text += f" or {name} is 0 with belief = [{float(low)}, {float(high)}]"
        focal = [
            (f"({claim}) or {name} == 0", low),
            (f"not (({claim}) or {name} == 0)", 1 - high),
            ("True", high - low),
        ]
        if rng.random() < 0.4:
            text = f"{name} is {{0: {float(low)}, 1: {float(1 - high)}, *: rest}}"
            focal = [(f"{name} == 0", low), (f"{name} == 1", 1 - high), ("True", high - low)]
        if rng.random() < 0.4:
            written, condition = proposition(rng.randrange(2))
            text, focal = (
                f"if {written} then {text}",
                [(f"({test}) or not ({condition})", m) for test, m in focal],
            )
        texts.append(text)
        lines.append(focal)
    frames = "".join(
        f"frame {name} = {{{', '.join(map(str, range(size)))}}}\n" for name, size in sizes.items()
    )
    return frames + "network N = {\n" + "\n".join(texts) + "\n}\n", sizes, lines


def by_listing(sizes, lines, target):
    worlds = list(product(*map(range, sizes.values())))
    joint = {frozenset(worlds): Fraction(1)}
    for line in lines:
        sets = [
            (frozenset(w for w in worlds if eval(test, dict(zip(sizes, w)))), m)
            for test, m in line
            if m
        ]
        joint, before = defaultdict(Fraction), joint
        for (a, x), (b, y) in product(before.items(), sets):
            joint[a & b] += x * y
    conflict, marginal = joint.pop(frozenset(), 0), defaultdict(Fraction)
    for held, mass in joint.items():
        marginal[tuple(sorted({w[list(sizes).index(target)] for w in held}))] += mass / (
            1 - conflict
        )
    return marginal, conflict


@pytest.mark.parametrize("seed", range(8))
def test_random_networks_with_loops(seed):
    rng, compared = random.Random(seed), 0
    while compared < 8:
        script, sizes, lines = random_network(rng)
        ev = evlang.Interpreter()
        try:
            ev.run(script)
        except evlang.EvlangError as error:
            assert re.search("never hold|always holds", error.message)
            continue
        target, seen = rng.sample(list(sizes), 2)
        ev["rows"] = {seen: [None, 0, 1]}
        found, answers = (
            ev.eval(f"cases(marginal(N, {target}, rows))"),
            ev.eval(f"infer N from rows with target = {target}"),
        )
        for mass, answer, test in zip(found, answers, ["True", f"{seen} == 0", f"{seen} == 1"]):
            expected, conflict = by_listing(sizes, [*lines, [(test, 1)]], target)
            assert (mass is None) == (conflict == 1)
            assert (mass.to_dict() if mass else {}) == approx(expected, abs=1e-12)
            assert answer["conflict"] == approx(conflict, abs=1e-12)
            assert (answer["conflict"] == 0) == (conflict == 0)
        compared += 1


def declare(ev, names, lines):
    ev.run(f"frame {', '.join(names)} = {{0, 1}}\nnetwork N = {{\n" + "\n".join(lines) + "\n}")


def test_wide_gates(ev):
    events = [f"e{i}" for i in range(50)]
    priors = [f"{e} is 1 with belief = [0.01, 0.02]" for e in events]
    gates = ["(any is 1) == (" + " or ".join(f"{e} is 1" for e in events) + ")"]
    declare(ev, [*events, "any"], priors + gates)
    assert ev.eval("m = marginal(N, any)\n[belief(m, 1), plausibility(m, 1)]") == approx(
        [1 - 0.99**50, 1 - 0.98**50], abs=1e-12
    )
    declare(
        ev, [*events, "two"], [*priors[:20], "(two is 1) == (" + " + ".join(events[:20]) + " >= 2)"]
    )
    assert ev.eval("belief(marginal(N, two), 1)") == approx(
        1 - 0.99**20 - 20 * 0.01 * 0.99**19, abs=1e-12
    )


def test_masses_too_small_for_a_number_are_no_total_conflict(ev):
    names = [f"x{i}" for i in range(400)]
    declare(
        ev,
        names,
        [f"{a} == {b}" for a, b in pairwise(names)]
        + [f"{x} is {{0: 0.999, 1: 0.001}}" for x in names],
    )
    assert ev.eval("marginal(N, x0, {x399: 1})[1]") == 1


def test_total_conflict_names_what_suffices(ev):
    declare(
        ev,
        "ABCD",
        ["A == B", "D is 0", "B == C", "A is 1 with belief = 0.9", "if D is 0 then C is 1"],
    )
    with pytest.raises(evlang.EvlangError) as caught:
        ev.run("marginal(N, D, {B: 0, A: *})")
    assert (
        caught.value.message
        == "total conflict between line 4, line 5, line 7 and the observation of B"
    )
    notes = ev.eval(
        "(infer N from [{A: 1, B: 0}, {A: 1, B: 1}, {A: 1, D: 1}] with target = C).note"
    )
    assert notes[1] == ""
    assert notes[2] == "total conflict between line 4 and the observation of D"


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("network M = { A is 2 }", "unknown hypothesis `2`"),
        ('network M = { A != "one" }', "unknown hypothesis `one`"),
        ("network M = { A + B > 2 }", "can never hold"),
        (
            "network M = { (A + B + C + D + E > 4) and (A + B + C + D + E < 1) with belief = 0.5 }",
            "can never hold",
        ),
        ("network M = { A + B }", "`true` or `false`"),
        ("network M = { 1 / A > 0 }", "division by zero"),
        ("network M = { A is 1 with belief = 2 }", "`belief` is a number"),
        ("network M = { A is 1 with trust = 1 }", "unknown option `trust`"),
        ("network M = { 1 < 2 }", "names no variable"),
        ("marginal(N, C)", "no line of the network mentions `C`"),
        ("marginal(N, A, {Z: 1})", "mentions `Z`"),
        ("marginal(N, A, [{B: 1}, {B: 7}])", "`7`.*row 2, column `B`"),
        ("infer N from {A: 1, B: 1}", "needs a `target`"),
        ("A is 1", "rules and networks"),
    ],
)
def test_mistakes(ev, script, words):
    declare(ev, "ABCDE", ["A == B"])
    with pytest.raises(evlang.EvlangError, match=words):
        ev.run(script)


def test_explain_and_plot(ev):
    declare(ev, "ABC", ["A == B", "B == C with belief = 0.5"])
    assert "{B, C}" in evlang.render(ev.run("explain marginal(N, A)"))
    assert evlang.render(ev.eval("plot(N)")) == "line 3 │ A ─ B\nline 4 │ B ─ C"
    ev.run('plot(N, "n.svg")')
    assert "<!-- B -->" in Path("n.svg").read_text()


def test_a_condition_guards_its_claim_and_truths_are_observations(ev):
    declare(ev, "XY", ["if Y > 0 then X / Y == 1"])
    assert ev.eval("marginal(N, X, {Y: true})[1]") == 1
