"""Shapes, conditions, frames in rules, rows without an answer, and bad declarations."""

import fuzzy_definitions as plain
import pytest
from pytest import approx

import evlang

# The support of `yes` is τ + (1 − τ) / 2, which shows a rule's activation τ.
PROBE = "frame out = {{yes, no}}\nrules R = {{ if {} then out is yes }}\n"
RAMPS = "".join(plain.variable(name, {"up": ("triangle", 0, 1, 1)}, 0, 1) for name in "abc")
RISK = """
fuzzy rain in [0, 100] = {light: triangle(0, 0, 40), heavy: triangle(60, 100, 100)}
fuzzy risk in [0, 10] = {low: triangle(0, 2, 4), high: triangle(6, 8, 10)}
frame soil = {clay, sand, rock}
rules R = {
  if rain is light then risk is low
  if rain is heavy and soil is not rock then risk is high
}
"""


def activations(ev, data, **options):
    return [2 * (row["yes"] or 0.5) - 1 for row in evlang.infer(ev["R"], data, **options)]


@pytest.mark.parametrize(
    "term",
    [
        ("gauss", 4, 1.5),
        ("triangle", 1, 4, 9),
        ("triangle", 0, 0, 5),
        ("triangle", 5, 10, 10),
        ("trapezoid", 1, 2, 6, 9),
        ("trapezoid", 2, 2, 6, 6),
        ("bell", 5, 2, 1.25),
        ("sigmoid", 5, 2),
        ("sigmoid", 5, -400),
    ],
    ids=str,
)
def test_shapes(ev, term):
    ev.run(plain.variable("x", {"it": term}, 0, 10) + PROBE.format("x is it"))
    xs = [k / 2 for k in range(21)]
    assert activations(ev, {"x": xs}) == approx([plain.membership(term, x) for x in xs], abs=1e-12)


def test_evenly_spaced_terms_cross_at_a_half(ev):
    ev.run("fuzzy x in [-2, 10] = {p, q, r, s}\n" + PROBE.format("x is q"))
    assert activations(ev, {"x": [-2, 0, 2, 4, 6]}) == approx([1 / 16, 0.5, 1, 0.5, 1 / 16])


@pytest.mark.parametrize(
    ("condition", "minimum", "product"),
    [
        ("a is up and b is up", 0.2, 0.1),
        ("a is up or b is up", 0.5, 0.6),
        ("a is not up", 0.8, 0.8),
        ("c is up or b is up and a is up", 0.9, 0.91),
        ("(c is up or b is up) and a is up", 0.2, 0.19),
        ("not (a is up or b is up) and c is up", 0.5, 0.36),
        ("not a is up and b is up", 0.5, 0.4),
        ("a is up and a is up", 0.2, 0.04),
    ],
)
def test_conditions(ev, condition, minimum, product):
    ev.run(RAMPS + PROBE.format(condition))
    record = {"a": 0.2, "b": 0.5, "c": 0.9}
    assert activations(ev, record) == approx([minimum])
    assert activations(ev, record, activation="product") == approx([product])


@pytest.mark.parametrize("activation", ["minimum", "product"])
@pytest.mark.parametrize("joint", ["and", "or"])
def test_a_faint_rule_still_fires(ev, activation, joint):
    ev.run(RISK + RAMPS + f"rules R = {{ if a is up {joint} b is up then risk is high }}")
    answer = evlang.infer(ev["R"], {"a": 1e-100, "b": 1e-100}, activation=activation)[1]
    assert answer["risk"] == approx(8)


def test_a_frame_as_output_is_dempsters_rule_on_discounted_conclusions(ev):
    conclusions = ["{u: 0.6, {u, v}: 0.4}", "{v: 0.7, *: rest}", "{{v, w}: 0.5, u: 0.5}"]
    rules = "".join(f"if {x} is up then land is {m}\n" for x, m in zip("abc", conclusions))
    ev.run(RAMPS + f"frame land = {{u, v, w}}\nrules R = {{\n{rules}}}")
    ev.run(f"s = [{', '.join(f'mass {m}' for m in conclusions)}]")
    for taus in ([0.9, 0.2, 0.5], [0, 1, 0.3], [1, 1, 1]):
        rates = [1 - tau for tau in taus]
        expected = ev.eval(f"pignistic(combine (modify discount s with rate = {rates}))")
        answer = evlang.infer(ev["R"], dict(zip("abc", taus)))[1]
        assert {name: answer[name] for name in "uvw"} == approx(expected)
        assert answer["land"] == max(expected, key=expected.get)


def test_a_tie_total_conflict_and_silence_give_no_class(ev):
    ev.run(
        RAMPS + "frame o = {u, v}\nrules R = {\nif a is up then o is u\nif b is up then o is v\n}"
    )
    answers = list(evlang.infer(ev["R"], {"a": [0.5, 1, 0, 1], "b": [0.5, 1, 0, 0.9]}))
    assert [row["o"] for row in answers] == [None, None, None, "u"]
    assert all(word in row["note"] for word, row in zip(["tie", "conflict", "no rule"], answers))


@pytest.mark.parametrize("method", ["belief", "mamdani"])
def test_rows_without_an_answer_say_why_and_the_others_go_on(ev, notes, method):
    ev.run(RISK)
    rows = [
        (100, "clay", 8, ""),
        (100, "rock", None, "no rule"),
        (50, "clay", None, "no rule"),
        (101, "clay", None, "rain 101"),
        (None, "clay", None, "rain"),
        (90, None, None, "soil"),
        (90, "Clay", None, "Clay"),
        (0, "rock", 2, ""),
    ]
    rain, soil, expected, reasons = map(list, zip(*rows))
    answers = evlang.infer(ev["R"], {"rain": rain, "soil": soil}, using=method)
    assert [row["risk"] for row in answers] == approx(expected)
    assert all(reason in (row["note"] or "") for reason, row in zip(reasons, answers))
    assert len(notes()) == 1 and "6 of 8" in notes()[0]
    data = {"rain": [-5, 500, None], "soil": ["sand"] * 3}
    clamped = evlang.infer(ev["R"], data, using=method, outside="clamp")
    assert [row["risk"] for row in clamped] == approx([2, 8, None])


@pytest.mark.parametrize(
    ("script", "pattern"),
    [
        ("infer R from {rainfall: 1, soil: 1}", "`rain`.*rainfall.*rename"),
        ('infer R from {rain: "wet", soil: "clay"}', "`wet`.*`rain`"),
        ("rules S = { if rain is hevy then risk is low }", "`hevy`.*`heavy`"),
        ("rules S = { if rain is heavy then risk is {hgh: 1} }", "`hgh`.*`high`"),
        ("rules S = { if rian is heavy then risk is low }", "`rian`.*`rain`"),
        ("rules S = { if rain is heavy then risk is {low: 0.5} }", "0.5"),
        ("rules S = { if rain is heavy then risk is {{}: 0.5, low: 0.5} }", r"empty|\{\}"),
        (
            "rules S = {\nif rain is light then risk is low\nif rain is heavy then soil is clay\n}",
            "(?=.*`risk`).*`soil`",
        ),
        (
            "rules S = { if rain is heavy then risk is {low: 0.5, high: 0.5} }\n"
            "infer S from {rain: 1} using mamdani",
            "rule 1",
        ),
        ("gauss(1, 0)", "sigma"),
        ("triangle(3, 2, 5)", "left to right"),
        ("trapezoid(1, 3, 2, 5)", "left to right"),
        ("bell(1, -1, 2)", "width"),
        ("sigmoid(1, 0)", "slope"),
        ("fuzzy x in [0, 1] = {far: triangle(2, 3, 4)}", "`far`.*zero over the whole range"),
        ("fuzzy x in [0, 1] = {far: triangle(1, 3, 4)}", "`far`.*zero over the whole range"),
        ("fuzzy x in [1, 0] = {p, q}", "range"),
        ("fuzzy x in [1, 1] = {p, q}", "range"),
        ("fuzzy x in [0, 1] = {p}", "two"),
        ("fuzzy x in [0, 1] = {p: true}", "`p`"),
        (
            "fuzzy z in [0, 1000] = {thin: triangle(0.9, 1, 1.1)}\n"
            "rules S = { if rain is light then z is thin }\n"
            "infer S from {rain: 1} with points = 1000",
            "`thin`.*points",
        ),
        ("defuzzify(mass on soil {clay: 1})", "fuzzy variable"),
        ("defuzzify(mass on risk {{}: 0.5, low: 0.5})", r"empty|\{\}"),
    ],
)
def test_errors(ev, script, pattern):
    ev.run(RISK)
    with pytest.raises(evlang.EvlangError, match=pattern):
        ev.run(script)
