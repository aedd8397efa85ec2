"""Damaged scripts, damaged files and wrong arguments give a result or an EvlangError.

For a longer hunt, set EVLANG_ROUNDS to a multiple of the usual count.
"""

import json
import os
import random
import re
import signal
import traceback
from contextlib import contextmanager
from pathlib import Path

import pytest

import evlang
from evlang.base.context import setting
from evlang.base.limits import guarded
from evlang.base.notes import quietly
from evlang.files import paths
from evlang.frontends.reference import entries
from evlang.frontends.topics import SAMPLES
from evlang.language.diagnostics import draw
from evlang.language.scope import Scope
from evlang.library import FUNCTIONS, OPERATORS

ROUNDS = int(os.environ.get("EVLANG_ROUNDS", "1"))
PATIENCE = 20
FORMATS = ("text", "json", "csv", "markdown", "latex", "html")
EXAMPLES = [entry.example for entry in entries()]
TOKEN = re.compile(r'"[^"\n]*"|\d+\.?\d*|\w+|\|>|[<>=!]=|\s+|.')
NUMBERS = ["0", "-1", "1", "2", "0.5", "1e308", "-1e308", "1e-320", "1e18", "*", "2.5"]
CELLS = [
    *NUMBERS,
    *["", "NA", "x", "true", "007", "1,234", "1,5", "1 234", "5%", "1e999", "inf", "#DIV/0!"],
    *["[1, 2]", "[2, 1]", "[*, *]", "[1, *]", "<2", ">=", "Total", "'", "{}", "{a, z}", "北京"],
]
VALUES = [
    *NUMBERS,
    *["true", '""', '"a"', '"price"', '"yes"', '"out.csv"', '"out.xlsx"', '"out.json"'],
    *["[]", "[*]", "[1, 2]", "[0, 0]", "[1, *, 3]", '["a", "b"]', '[1, "a"]', "[[1, 2], [3]]"],
    *["[true, false]", "range(1, 3)", "range(1, 0)", "offers.name", "faults.volts", "[{}]"],
    *["{}", "{a}", "{a, b}", "{price}", "{1, 2}", "{a: 1}", "{a: *}", '{price: "x"}'],
    *["{rain: 70}", "{rain: *}", "{wing: 12}", 'river["Jan"]', "{x: m}", "[{a: 1}, {b: 2}]"],
    *["F", "m", "[m]", "[m, m]", "[m, 1]", "mass {{}: 1}", "mass {*: 1}", "mass on risk {low: 1}"],
    *["[mass {a: 1}, mass {b: 1}]", "[m, mass on risk {low: 1}]", "sensors", "weight deng sensors"],
    *["batch", "combine batch", "entropy(combine batch)", "best(combine batch)"],
    *["rank combine batch", "pignistic(combine batch)", "[conflict(batch), 1]"],
    *["offers", "flu", "faults", "birds", "river", "head(offers, 1)", "head(birds, 1)"],
    *["where(birds, birds.wing < 0)", "select(flu, {})", "extend(birds, wing = *)"],
    *["weight entropy offers", "rank offers", "infer Water from river using fusion", "fill faults"],
    *["Water", "Risk", "Plain", "rain", "gauss(0, 1)", "learn rules flu", "learn gaussian birds"],
    *["learn fuzzy birds", "twice", "sum"],
]


class Hang(BaseException):
    pass


class Trials:
    """Runs each script on the samples, and keeps one script for each place that crashed."""

    def __init__(self, ev):
        ev.run(SAMPLES + "def twice(x) = 2 * x")
        self.ev, self.crashes, self.answered = ev, {}, 0

    def run(self, script, about=""):
        names = dict(self.ev.scope)
        try:
            with _alarm(), quietly(), guarded(None):
                try:
                    for value in self.ev.run(script):
                        json.loads(evlang.render(value, "json"), parse_constant=_not_json)
                        for format in FORMATS:
                            evlang.render(value, format)
                    self.answered += 1
                except evlang.EvlangError as error:
                    assert error.message in str(error) and draw(error)
        except evlang.EvlangError:
            pass
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in polars is not an Exception
            stack = traceback.extract_tb(error.__traceback__)
            last = [f for f in stack if f.filename.startswith(evlang.__path__[0])][-1:] or stack
            place = f"{Path(last[0].filename).name}:{last[0].lineno} {type(error).__name__}"
            report = f"{place}: {str(error)[:100]!r}\n    {script!r} {about}"
            self.crashes[place] = min(report, self.crashes.get(place, report), key=len)
        finally:
            self.ev.scope = Scope(names)

    def check(self):
        if self.crashes:
            pytest.fail("\n".join(self.crashes.values()), pytrace=False)
        assert self.answered, "every script was refused, so little was tested"


def _not_json(constant):
    raise ValueError(f"{constant} is not JSON")


@contextmanager
def _alarm():
    def ring(*_):
        raise Hang

    before = signal.signal(signal.SIGALRM, ring)
    signal.alarm(PATIENCE)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, before)


@pytest.fixture
def trials(ev, tmp_path):
    # Whatever path a mutation makes up, the file lands in the test's folder.
    with setting(paths.diversion, paths.Diversion(tmp_path / "saved", {})):
        yield Trials(ev)


def mutated(rng, pieces, others):
    pieces = list(pieces)
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        i, j = rng.randrange(len(pieces)), rng.randrange(len(pieces))
        match rng.randrange(6):
            case 0:
                pieces[i] = pieces[i][:0]
            case 1:
                pieces.insert(i, pieces[j])
            case 2:
                pieces[i], pieces[j] = pieces[j], pieces[i]
            case 3:
                pieces.insert(i, rng.choice(others))
            case _:
                pieces[i] = rng.choice(others)
    return pieces


def test_scripts_with_changed_tokens(trials):
    rng = random.Random(1)
    declarations = re.split(r"\n(?=[a-z])", SAMPLES)
    tokens = sorted({t for text in [*EXAMPLES, SAMPLES] for t in TOKEN.findall(text)})
    tokens += [*NUMBERS, *"\"\\\0\t\r\ufeff\x1b'$;Θ₁²\ud800", "|>", "explain ", " not ", " if "]
    for _ in range(1500 * ROUNDS):
        text = rng.choice(rng.choice([EXAMPLES, EXAMPLES, declarations]))
        text = "".join(mutated(rng, TOKEN.findall(text), tokens))
        trials.run(text[: rng.randrange(len(text) + 1)] if rng.random() < 0.05 else text)
    trials.check()


def test_scripts_with_other_values(trials):
    rng = random.Random(2)
    slot = re.compile(rf"\b({'|'.join(trials.ev.scope.visible())}|\d+\.?\d*)\b")
    for _ in range(1000 * ROUNDS):
        text = rng.choice(EXAMPLES)
        if places := list(slot.finditer(text)):
            start, end = rng.choice(places).span()
            text = f"{text[:start]}({rng.choice(VALUES)}){text[end:]}"
        trials.run(rng.choice(["", "explain "]) * ("\n" not in text) + text)
    trials.check()


def test_methods_on_samples_with_changed_cells(trials):
    rng = random.Random(3)
    uses = [
        (declaration, example)
        for declaration in re.split(r"\n(?=[a-z])", SAMPLES)
        for example in EXAMPLES
        if re.search(rf"\b{declaration.split()[1]}\b", example) and re.search(r"\d", declaration)
    ]
    for _ in range(600 * ROUNDS):
        text, example = rng.choice(uses)
        for _ in range(rng.choice([1, 1, 2, 5])):
            cells = list(re.finditer(r"(?<=\| )[^|\n]+(?= \|)|\b\d+\.?\d*", text))
            start, end = rng.choice(cells).span() if cells else (0, 0)
            text = text[:start] + rng.choice(CELLS) + text[end:]
        trials.run(f"{text}\n{rng.choice(['', 'explain ']) * (chr(10) not in example)}{example}")
    trials.check()


def fitting(trials, parameter, rng):
    """A value's text: mostly of the kind that the parameter takes, so that the call gets far."""
    for text in rng.sample(VALUES, len(VALUES)):
        if rng.random() < 0.02 or parameter.kind.accepts(trials.values[text]):
            return f"({text})"
    return f'"{rng.choice(parameter.kind.choices or ["x"])}"'


def builtin_calls(trials, rng):
    """Each function and method, as a template with a slot for each argument, and its parameters."""
    methods = [(operator, m) for operator in OPERATORS.values() for m in operator.methods]
    for operator, builtin in [*((None, f) for f in FUNCTIONS.values()), *methods]:
        signature = builtin.signature
        count = operator.arity if operator else len(signature.positional)
        parameters = list(signature.parameters.values())
        given = [fitting(trials, p, rng) for p in parameters[:count]]
        given += [rng.choice(VALUES) for _ in range(rng.randrange(3)) if signature.more]
        options = [
            f"{p.name} = {fitting(trials, p, rng)}"
            for p in parameters[count:]
            if rng.random() < 0.6
        ]
        if not operator:
            given = given[: rng.choice([1, 2, 9, 9])]
            yield f"{builtin.name}({', '.join(given + options)})"
            continue
        operands = " from ".join(given[:count])
        method = f"{builtin.name} {operands}", f"{operands} using {builtin.name}"
        tail = f" with {', '.join(options)}" * bool(options)
        start = rng.choice(["", "explain "]) + operator.name
        yield f"{start} {method[not operator.method_first]}{tail}"


def test_every_builtin_with_arguments_of_every_kind(trials):
    rng = random.Random(4)
    with quietly():
        trials.values = {text: trials.ev.eval(text) for text in VALUES}
    for _ in range(20 * ROUNDS):
        for script in builtin_calls(trials, rng):
            trials.run(script)
    trials.check()


def test_syntax_with_values_of_every_kind(trials):
    rng = random.Random(5)
    forms = [f"@ {sign} @" for sign in ["+", "-", "*", "/", "^", "==", "!=", "<", "and", "or"]]
    forms += ["-@", "not @", "@[@]", "@.a", "if @ then @ else @", "[x for x in @ if @]", "[@, @]"]
    forms += ["[[x, @] for x in @]", "{p: @, q: @}", "[{p: @}, {p: @}]", "assert @ == @ within @"]
    forms += ["mass {a: @, *: rest}", "mass x normalized = {a: @, b: @}\nx", "mass x = @\nx"]
    forms += ["sources x = @\nx", "sources x case id normalized = @\nx", "table x = @\nx"]
    forms += ["matter x = @\nx", "fuzzy x in [@, @] = {low, high}\nx", "x = @\nexplain x[@]"]
    forms += ["fuzzy x in [0, 1] = {low: @}\nx", "x = @\nx(@)", "assert @", "plot(@)"]
    forms += [f'save(@, "x.{kind}")\nread("x.{kind}")' for kind in ("csv", "parquet", "json")]
    for _ in range(1500 * ROUNDS):
        trials.run(re.sub("@", lambda _: f"({rng.choice(VALUES)})", rng.choice(forms)))
    trials.check()


@pytest.mark.parametrize(
    "script",
    [
        "combine [m, m] using er with reliability = [conflict(batch), 1]",
        "pignistic(combine batch) == F",
        "table t key id = {\n| id | x |\n| <1 | a |\n| 2 | b |\n}\nclasses(t)",
    ],
)
def test_scripts_that_longer_hunts_found(trials, script):
    trials.run(script)
    assert not trials.crashes


def test_damaged_text_files(trials):
    rng = random.Random(6)
    rows = 'Jan,0.2,9.5,<2,yes\n"Feb, late",1.4,5,"[1, 2]",no\nMar,,7.25,3,yes\n'
    others = [*CELLS, *',;\t|"\n\r#\0 \ufeff', "\n\n", '""', "sep=;\n", "\nTotal"]
    options = ["", "", ', decimal = ","', ", skip = [1]", ', separator = ";"', ', missing = ["x"]']
    for _ in range(400 * ROUNDS):
        text = "month,ammonia,oxygen,bod,ok\n" + rows * rng.choice([0, 1, 1, 1, 40])
        text = "".join(mutated(rng, re.findall(r"[\w.]+|(?s:.)", text), others))
        Path("t.csv").write_text(text, "utf-8", newline="")
        script = f't = read("t.csv"{rng.choice(options)})\nt\ninfer Water from t using fusion'
        trials.run(script, repr(text[:200]))
    trials.check()


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "json"])
def test_damaged_typed_files(trials, kind):
    rng = random.Random(7)
    with setting(paths.diversion, None):
        trials.ev.run(f'save(faults, "t.{kind}")')
    whole = [bytes([byte]) for byte in Path(f"t.{kind}").read_bytes()]
    others = [b"\0", b"\xff", b"1", b"[", b"{}", b'"', b"NaN", b"1e999", b"true", b"[[1]]"]
    for round in range(100 * ROUNDS):
        # polars aborts on some wrong lengths inside a Parquet file, so only its end is changed.
        safe = len(whole) - 8 if kind == "parquet" else 0
        pieces = whole[:safe] + mutated(rng, whole[safe:], others) if round else whole
        Path(f"t.{kind}").write_bytes(b"".join(pieces[: rng.choice([None] * 9 + [round % 50 + 1])]))
        trials.run(f'read("t.{kind}")', f"round {round}")
    trials.check()
