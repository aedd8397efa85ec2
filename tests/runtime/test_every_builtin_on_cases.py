"""Made from the registry, so that no builtin escapes it: a batch equals its cases."""

from functools import cache
from inspect import cleandoc

import pytest
from batches import ORDINARY, batches, check, interpreter, outcome
from hypothesis import given, settings
from hypothesis import strategies as st

import evlang
from evlang.language import syntax
from evlang.language.parser import parse
from evlang.library import FUNCTIONS, OPERATORS
from evlang.runtime.calls import ALL_CASES

BUILTINS = [*FUNCTIONS.values(), *(m for operator in OPERATORS.values() for m in operator.methods)]
# The others look across cases on purpose, or cannot take a file for each.
LIFTED = [b for b in BUILTINS if b.sees is not ALL_CASES and not b.uses_files]
OWN_CASES = {"evidence", "random"}
"""These make cases of their own, which cannot stand inside other cases."""

VARYING = """
    s
    weight deng s
    modify discount s with rate = 0.2
    [s[1], combine s]
    [m for m in s if m.a < 0.4]
    s[1]
    combine s
    combine s using smets
    s[1].a
    (combine s).b - 0.213
    len(s)
    s[1].a > 0.2
    best(s[1])
    focal(s[1])[1]
    focal(s[1])
    pignistic(combine s)
    weights(s)
    [m.a for m in s]
    [m.a > 0.2 for m in s]
    [s[1].a, (combine s).b]
    [best(m) for m in s]
    rank (combine s)
    (rank s[1]).score
    (rank s[1]).score > 0.3
    head(rank s[1], len(s))
    head(offers, len(s))
    head(flu, len(s) + 3)
    extend(river, ammonia = s[1].a)
    {rain: 100 * (combine s).a}
    {Starts: ["yes", "no", "maybe"][len(s)]}
    {Starts: mass on Starts {yes: s[1].a, *: rest}}
    ["belief", "score", "nothing"][len(s)]
    if s[1].a > 0.3 then 2 else [1, 2]
""".strip().split("\n    ")


def text_of(node):
    places = [part.place for part in syntax.walk(node)]
    return node.place.text[min(p.start for p in places) : max(p.end for p in places)]


def example_arguments(builtin):
    """The text of each argument in the builtin's own example, by parameter."""
    for statement in parse(cleandoc(builtin.example)):
        for node in syntax.walk(statement):
            if isinstance(node, syntax.Call) and node.function.name == builtin.title:
                plain = node.arguments
            elif isinstance(node, syntax.Operation) and node.operator == builtin.area:
                plain = node.operands
            else:
                continue
            return dict(enumerate(map(text_of, plain))) | {
                o.name: text_of(o.value) for o in node.options
            }
    raise AssertionError(f"the example of {builtin.title} does not call it")


def call(builtin, arguments):
    plain = [f"({text})" for key, text in arguments.items() if isinstance(key, int)]
    named = [f"{key} = ({text})" for key, text in arguments.items() if isinstance(key, str)]
    if builtin.area not in OPERATORS:
        return f"{builtin.name}({', '.join(plain + named)})"
    operands, options = " from ".join(plain), f" with {', '.join(named)}" if named else ""
    if OPERATORS[builtin.area].method_first:
        return f"{builtin.title} {operands}{options}"
    return f"{builtin.area} {operands} using {builtin.name}{options}"


@cache
def samples():
    ev = interpreter([ORDINARY], keyed=False)
    return ev, {text: outcome(ev, text)[0] for text in VARYING}


def choices(builtin):
    """For each parameter, what differs by case and gives an answer in an ordinary case."""
    (ev, values), example = samples(), example_arguments(builtin)
    bound = builtin.signature.bind(
        sum(isinstance(k, int) for k in example), [k for k in example if isinstance(k, str)]
    )
    parameters = dict(zip(example, bound))
    parameters |= {o.name: o for o in builtin.signature.options if o not in bound}
    found = {}
    for key, parameter in parameters.items():
        found[key] = [
            text
            for text, value in values.items()
            if parameter.kind.accepts(value)
            and not isinstance(
                outcome(ev, call(builtin, example | {key: text}))[0], evlang.EvlangError
            )
        ]
        if key in example:
            found[key].append(f"if (combine s).a > 0.3 then ({example[key]}) else ({example[key]})")
    return example, {key: texts for key, texts in found.items() if texts}


@pytest.mark.parametrize(
    "builtin", [b for b in LIFTED if b.name not in OWN_CASES], ids=lambda b: b.title
)
def test_a_batch_equals_its_cases(builtin):
    example, varying = choices(builtin)
    changes = st.fixed_dictionaries(
        {}, optional={k: st.sampled_from(v) for k, v in varying.items()}
    )

    @settings(max_examples=settings.default.max_examples // 8)
    @given(batches, changes.filter(bool))
    def holds(cases, changed):
        check(cases, call(builtin, example | changed))

    holds()


@pytest.mark.parametrize("name", sorted(OWN_CASES))
def test_cases_within_cases_are_refused(name):
    example = example_arguments(FUNCTIONS[name])
    example[0] = f"if s[1].a > 0.6 then ({example[0]}) else ({example[0]})"
    error, _ = outcome(interpreter([ORDINARY] * 2, keyed=True), call(FUNCTIONS[name], example))
    assert "cases within cases" in error.message
