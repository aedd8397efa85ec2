"""From the parser's "unexpected token" to the mistake that most likely caused it."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

from lark import Token, UnexpectedInput, UnexpectedToken

from evlang.engine.errors import EvlangError, Place, nearest
from evlang.engine.labels import RESERVED, WORD
from evlang.language.builder import reserved_error
from evlang.library import OPERATORS

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LOOKALIKES = {
    "“": '"',
    "”": '"',
    "、": ",",
    "。": ".",
    "【": "[",
    "】": "]",
    "−": "-",
    "–": "-",
    "×": "*",
}
_HABITS = {
    "'": "text goes in double quotes",
    ";": "start a new line instead",
    "&": "write `and`",
    "!": "write `not`, or `!=`",
    "%": "write a share as a fraction: 0.5 for 50%",
}
_KEYWORDS = (
    "frame",
    "mass",
    "sources",
    "table",
    "matter",
    "fuzzy",
    "rules",
    "def",
    "assert",
    "explain",
    "use",
)
_OTHER_LANGUAGES = {
    **dict.fromkeys(("fn", "func", "function", "method"), "a function is `def f(x) = …`"),
    **dict.fromkeys(("for", "while"), "there are no loops; write `[f(x) for x in xs]`"),
    **dict.fromkeys(("let", "var"), "a name is bound by `x = …` alone"),
    "import": 'write `use "methods.ev"`',
    "print": "an expression on its own line prints",
    "read": 'write `read("file.csv")`',
}
_EXPECTED = {"COLON": "`:`", "THEN": "`then`", "ELSE": "`else`", "FROM": "`from`", "IS": "`is`"}

Diagnosis = tuple[str, str | None]


class Incomplete(EvlangError):
    """The text ended too early. The REPL then asks for more."""


def diagnose(
    error: UnexpectedInput, name: str, text: str, seen: list[Token], opened: list[Token]
) -> EvlangError:
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    start = len(text) if at_end else error.pos_in_stream or 0
    word = WORD.match(text, start) or re.compile(r'"[^"\n]*"|[\d.]+|[|=<>!]?[=>]|.|', re.S).match(
        text, start
    )
    found = word[0] if word else ""
    parser: Any = error.interactive_parser
    expected = parser.accepts()
    previous = seen[-1] if seen else None

    def place(token: Token) -> Place:
        return Place(name, text, token.start_pos or 0, token.end_pos or 0)

    if found == "=" and previous in RESERVED:
        return reserved_error(str(previous)).at(place(previous))
    new_statement = (
        re.match(r"[^\W\d]", found) and opened and _starts_statement(text, start, opened[0])
    )
    if opened and (at_end or new_statement):
        unclosed = Incomplete if at_end else EvlangError
        return unclosed(f"this `{opened[-1]}` is never closed", f"add `{_CLOSERS[opened[-1]]}`").at(
            place(opened[-1])
        )
    if (
        opened
        and found == "="
        and previous
        and _starts_statement(text, previous.start_pos or 0, opened[0])
    ):
        return EvlangError(
            f"this `{opened[-1]}` is never closed", f"add `{_CLOSERS[opened[-1]]}`"
        ).at(place(opened[-1]))
    here = Place(name, text, start, start + len(found.strip()))
    if at_end and previous == "|>":
        return Incomplete("nothing follows `|>`", "add an operator or a function").at(
            place(previous)
        )
    if (
        found in RESERVED
        and "NAME" in expected
        and not (found in OPERATORS and previous and previous.type == "COMPARATOR")
    ):
        if "NUMBER" not in expected or re.compile(r"\s*=(?!=)").match(text, here.end):
            return reserved_error(found).at(here)
        if found == "rest":
            hint = "it stands alone for one set's mass, as in `{a: 0.7, *: rest}`"
            return EvlangError("`rest` is a reserved word, and not a number", hint).at(here)
    line = [str(token) for token in seen[_last_newline(seen) :]]
    if len(line) == 1 and previous and WORD.fullmatch(found) and found not in RESERVED:
        keyword = nearest(previous, [*_KEYWORDS, *OPERATORS])
        if keyword and keyword != previous and previous not in _OTHER_LANGUAGES:
            hint = f"did you mean `{keyword}`?"
            return EvlangError(f"`{previous}` is not a keyword", hint).at(place(previous))
    cause = (
        _character(found)
        or _bracket(found, opened)
        or _grammar(found, line, expected, bool(opened))
    )
    return EvlangError(*cause).at(here)


def _last_newline(seen: list[Token]) -> int:
    return next((i + 1 for i in reversed(range(len(seen))) if seen[i].type == "NEWLINE"), 0)


def _starts_statement(text: str, position: int, opener: Token) -> bool:
    """Whether this is the first word of a later line, indented no more than the opener's line."""
    before = text[text.rfind("\n", 0, position) + 1 : position]
    first_line = text[text.rfind("\n", 0, opener.start_pos) + 1 :]
    indent = len(first_line) - len(first_line.lstrip())
    entry = re.compile(r"\w+\s*:|if\b").match(text, position)
    return not before.strip() and len(before) <= indent and not entry


def _character(found: str) -> Diagnosis | None:
    if len(found) != 1 or found.isalnum() or found == "\n":
        return None
    plain = _LOOKALIKES.get(found) or unicodedata.normalize("NFKC", found)
    if plain != found:
        called = unicodedata.name(found).lower().replace("fullwidth", "full-width")
        return f"`{found}` is a {called}", f"write `{plain}`"
    if found == '"':
        return "this text has no closing quote", 'add `"` before the end of the line'
    if found == "|":
        return (
            "unexpected `|`",
            "a pipe is `|>`; a table's rows go in braces, and each starts and ends with `|`",
        )
    return (f"unexpected `{found}`", _HABITS[found]) if found in _HABITS else None


def _bracket(found: str, opened: list[Token]) -> Diagnosis | None:
    if found not in _CLOSERS.values():
        return None
    if not opened:
        return f"this `{found}` closes nothing", "remove it, or add the opening bracket"
    if found != (closer := _CLOSERS[opened[-1]]):
        return (
            f"expected `{closer}` to close the `{opened[-1]}` of line {opened[-1].line}, "
            f"found `{found}`",
            None,
        )
    return None


def _grammar(found: str, line: list[str], expected: set[str], in_brackets: bool) -> Diagnosis:
    seen = f"`{found}`" if found.strip() else "the end of the line"
    starts_value = bool(re.match(r'[\w"{]', found)) and found not in RESERVED
    if habit := _OTHER_LANGUAGES.get(line[0] if len(line) == 1 else "") or _OTHER_LANGUAGES.get(
        found if not line else ""
    ):
        return f"unexpected {seen}", habit
    if line[-2:] == ["*", "*"]:
        return f"unexpected {seen}", "a power is written `2 ^ 3`"
    if found == ":" and in_brackets and "COLON" not in expected:
        return "unexpected `:`", "an option is written `name = value`"
    if line[:1] == ["use"] and len(line) == 1:
        return f"expected a file's name, found {seen}", 'write `use "methods.ev"`'
    if expected == {"WORD"} and line[-1] in OPERATORS:
        return f"`{line[-1]}` needs a method, found {seen}", _methods(line[-1])
    if (
        "NUMBER" in expected
        and len(line) > 1
        and line[-2] in ("modify", "weight", "learn")
        and line[-1] not in OPERATORS[line[-2]].names
    ):
        return f"`{line[-2]}` takes a method first, and `{line[-1]}` is none", _methods(line[-2])
    if "ROW" in expected and "WORD" not in expected:
        return f"expected a table row or `}}`, found {seen}", "each row starts and ends with `|`"
    if "EQUAL" in expected and "LPAR" not in expected:
        return f"expected `=`, found {seen}", "a declaration reads `KEYWORD NAME [CLAUSES] = …`"
    if len(line) == 1 and "EQUAL" in expected and (starts_value or found == ":"):
        return f"expected `=` after `{line[0]}`, found {seen}", None
    if found in OPERATORS or found == "if":
        return f"`{found}` cannot stand here without brackets", f"write `({found} …)`"
    if in_brackets and starts_value and "COMMA" in expected and not expected & {"COLON"}:
        return f"expected `,` before {seen}", "items are separated by commas"
    if found == "using":
        return "unexpected `using`", (
            "it goes before `with`; `modify`, `weight` and `learn` take their method first instead"
        )
    if found == "=":
        return "unexpected `=`", "to compare, write `==`; options follow `with`; records take `:`"
    for terminal, text in _EXPECTED.items():
        if terminal in expected:
            return f"expected {'`,` or ' * ('COMMA' in expected)}{text}, found {seen}", None
    if "OPTION" in expected and "NAME" not in expected:
        return f"expected an option, found {seen}", "options read `with name = value`"
    if found == "|>" and "NEWLINE" in expected:
        return "nothing comes before `|>`", None
    if "NAME" in expected and "NEWLINE" not in expected:
        return f"expected {'a value' if 'NUMBER' in expected else 'a name'}, found {seen}", None
    if "WORD" in expected:
        return f"expected a label, found {seen}", "put a label with other characters in quotes"
    if re.fullmatch(r"[<>≤≥]=?|[=!]=", found):
        return "comparisons cannot be chained", "join them with `and`"
    if found == ",":
        return "unexpected `,`", (
            "an operator reads `combine a, b using yager with …`, and an inner one needs brackets"
            if any(word in OPERATORS for word in line)
            else "write a list as `[a, b]`"
        )
    if starts_value and any(word in OPERATORS for word in line):
        return (
            f"unexpected {seen}",
            "put commas between masses, `using` before a method and `with` before options",
        )
    return f"unexpected {seen}", None


def _methods(operator: str) -> str:
    names = OPERATORS[operator].names
    return f"write `{operator} {names[0]} …`; the methods are {', '.join(names)}"
