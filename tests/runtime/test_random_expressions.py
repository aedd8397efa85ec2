"""A batch equals its cases, for random expressions of every type."""

from batches import batches, check
from hypothesis import given, settings
from hypothesis import strategies as st

# Each type's forms. The first ones have no holes, and end the recursion. A hole names a type.
# No form leaves a part of a written list unused, since such a part's failure is not passed on.
FORMS = {
    "sources": [
        "s",
        "weight deng <sources>",
        "head(<sources>, <count>)",
        "modify discount <sources> with rate = <number>",
        "[<mass>, <mass>]",
        "[m for m in <sources> if m.a < <number>]",
        "if <truth> then <sources> else <sources>",
    ],
    "mass": [
        "s[1]",
        "m",
        "combine <sources>",
        "combine <sources> using yager",
        "(weight equal <sources>)[<count>]",
        "condition(<mass>, <label>)",
        "mass {a: <number>, *: rest}",
        "if <truth> then <mass> else <mass>",
    ],
    "count": [
        "1",
        "2",
        "len(s)",
        "len(<numbers>)",
        "len(<table>)",
        "len(focal(<mass>))",
        "len(<record>)",
    ],
    "number": [
        "0.25",
        "s[1].a",
        "s[1].b",
        "<count>",
        "<mass>.a",
        "<mass>[<label>]",
        "<number> - <number>",
        "<number> / <number>",
        "sqrt(<number>)",
        "sum(<numbers>)",
        "mean(<numbers>)",
        "max(<record>)",
        "min(<number>, <number>)",
        "conflict(<sources>)",
        "(<numbers> * 1)[<count>]",
        "<table>[<label>].score",
        "if <truth> then <number> else <number>",
    ],
    "truth": [
        "true",
        "s[1].a > 0.2",
        "<number> < <number>",
        "<label> == <label>",
        "<truth> and <truth>",
        "<truth> or <truth>",
        "not <truth>",
        "<number> in <numbers>",
        "<mass> == <mass>",
        "<record> == <record>",
    ],
    "label": [
        '"a"',
        "best(s[1])",
        "best(<mass>)",
        "best(<table>)",
        "focal(<mass>)[<count>]",
        "if <truth> then <label> else <label>",
    ],
    "numbers": [
        "[0, 1, 2]",
        "[m.a for m in s]",
        "[<number>, <number>]",
        "range(1, <count>)",
        "head(<numbers>, <count>)",
        "<numbers> + <numbers>",
        "<number> / <numbers>",
        "[x * <number> for x in <numbers>]",
        "[1 / x for x in <numbers> if x > <number>]",
        "[x + y for x in <numbers> for y in <numbers>]",
        "[len(A) for A in focal(<mass>)]",
        "[sum([x * y for y in <numbers>]) for x in <numbers>]",
        "if <truths> then <numbers> else <number>",
        "guarded(<numbers>)",
        "<table>.score",
        "[row.rank for row in <table>]",
        "if <truth> then <numbers> else <numbers>",
    ],
    "truths": [
        "[true, false, true]",
        "<numbers> > <number>",
        "<truths> and <truths>",
        "not <truths>",
    ],
    "record": [
        "{a: 1, b: 0}",
        "weights(s)",
        "pignistic(<mass>)",
        "weights(<sources>)",
        "{a: <number>, b: <number>}",
        "if <truth> then <record> else <record>",
    ],
    "table": [
        "rank s[1]",
        "rank <mass>",
        "head(<table>, <count>)",
        'sort(<table>, "belief")',
        "where(<table>, <truths>)",
        "if <truth> then <table> else <table>",
    ],
}


@st.composite
def expressions(draw, kind, depth):
    forms = [form for form in FORMS[kind] if depth or not any(f"<{k}>" in form for k in FORMS)]
    text = draw(st.sampled_from(forms))
    if text.startswith("guarded"):
        inner = draw(expressions("numbers", depth - 1))
        return f"(if {inner} > 0 then 1 / {inner} + 1 else 0)"
    for hole in FORMS:
        while f"<{hole}>" in text:
            text = text.replace(f"<{hole}>", draw(expressions(hole, depth - 1)), 1)
    return f"({text})"


@settings(max_examples=4 * settings.default.max_examples)
@given(batches, st.sampled_from(list(FORMS)).flatmap(lambda kind: expressions(kind, 3)))
def test_a_batch_equals_its_cases(cases, expression):
    check(cases, expression)
