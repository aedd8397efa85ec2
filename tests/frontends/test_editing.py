"""Completion and highlighting."""

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Error, Keyword, Name, Number, String

from evlang.frontends.completion import EvlangCompleter
from evlang.frontends.console import Console
from evlang.frontends.reference import entries
from evlang.frontends.repl import COMMANDS
from evlang.frontends.topics import SAMPLES


@pytest.fixture
def complete(ev, write):
    """The texts that each completion would leave."""
    write("data/samples.csv", "x\n1\n")
    ev.run(SAMPLES + 'lab = [{"NH3-N": 1, oxygen: 2}]\ntable lab = lab\nr = {inner: {deep: 1}}')
    completer = EvlangCompleter(ev, COMMANDS)
    return lambda text: [
        text[: len(text) + found.start_position] + found.text
        for found in completer.get_completions(Document(text), CompleteEvent())
    ]


@pytest.mark.parametrize(
    ("typed", "endings"),
    [
        ("combine sensors using pc", ["r5", "r6"]),
        ("modify ", ["base", "discount", "contextual", "summarize"]),
        ("sensors |> weight e", ["qual", "ntropy"]),
        ("f(rank offers using v", ["ikor"]),
        ("fill faults with ", ["step = ", "direction = "]),
        ("fill faults with step = 1, ", ["direction = "]),
        ('fill faults with direction = "d', ['own"']),
        ("modify discount sensors with r", ["ate = "]),
        ("offers.", ["name", "price", "quality"]),
        ("m.", ["a", "b", "c"]),
        ("sensors.r", ["adar"]),
        ("r.inner.", ["deep"]),
        ('lab."N', ['H3-N"']),
        ("mass {a: 0.5, ", ["a", "b", "c"]),
        ("1 + sens", ["ors"]),
        ("m |> pign", ["istic"]),
        ('read("t.csv", enc', ["oding = "]),
        ('read("da', ["ta/"]),
        ('read("data/s', ["amples.csv"]),
        (":load da", ["ta/"]),
        (":re", ["set"]),
        (":help yag", ["er"]),
        ("nosuch.", []),
        ("1 # sens", []),
    ],
)
def test_completion(complete, typed, endings):
    assert sorted(complete(typed)) == sorted(typed + ending for ending in endings)


def test_symbols_and_names_that_need_quotes(complete):
    assert complete("frame \\Theta") == ["frame Θ"]
    assert complete("m\\_1") == ["m₁"]
    assert complete("lab.NH") == ['lab."NH3-N"']


def test_completion_works_at_any_point_of_any_example(complete):
    texts = [entry.example[:end] for entry in entries() for end in range(0, len(entry.example), 3)]
    assert sum(bool(complete(text)) for text in texts) > len(texts) / 2


def test_pygments_finds_the_lexer():
    assert get_lexer_for_filename("x.ev").name == get_lexer_by_name("evlang").name == "evlang"


def test_tokens():
    text = 'mass m = {rank: 1e-3}\ncombine s using yager # why\nread("a # b").weight'
    kinds = {word: kind for kind, word in get_lexer_by_name("evlang").get_tokens(text)}
    assert kinds["mass"] in Keyword and kinds["combine"] in Keyword
    assert kinds["yager"] in Name.Builtin and kinds["read"] in Name.Builtin
    assert kinds["rank"] in Name and kinds["weight"] in Name
    assert kinds["1e-3"] in Number and kinds['"a # b"'] in String and kinds["# why"] in Comment


def test_the_lexer_keeps_every_character():
    text = SAMPLES + "".join(entry.example + "\n" for entry in entries())
    tokens = list(get_lexer_by_name("evlang").get_tokens(text))
    assert "".join(word for _, word in tokens) == text
    assert not [word for kind, word in tokens if kind is Error]


def test_digits_a_function_s_text_and_redefinitions(capsys):
    from evlang.frontends.repl import Repl, _is_incomplete

    repl = Repl(Console())
    for entry in [
        ":digits 2",
        "1 / 3",
        "def f(x) =\n  x + 1",
        "def g(x) = f(x)",
        "f",
        "def f(x) = x",
        "cso(1)",
    ]:
        repl.enter(entry)
    out, err = capsys.readouterr()
    assert out == "0.33\ndef f(x) =\n  x + 1\n"
    assert "`g` still uses the old `f`" in err
    assert "did you mean `cos`?" in err
    assert _is_incomplete("def f(x) =")
