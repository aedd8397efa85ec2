"""From the parser's "unexpected token" to the mistake that most likely caused it."""

from __future__ import annotations

import re
import unicodedata
from itertools import takewhile
from typing import Any

from lark import Token, UnexpectedInput, UnexpectedToken

from evlang.base.errors import EvlangError, Place, nearest
from evlang.base.keywords import RESERVED, STATEMENT_WORDS
from evlang.language.builder import reserved_error
from evlang.library import OPERATORS
from evlang.values.labels import WORD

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
    ";": "start a new line instead; local names go in brackets: `(y = 2; y * y)`",
    "&": "write `and`",
    "!": "write `not`, or `!=`",
    "|": "a pipe is `|>`; a table's rows go in braces, and each starts and ends with `|`",
    "%": "write a share as a fraction: 0.5 for 50%",
}
_OTHER_LANGUAGES = {
    **dict.fromkeys(("fn", "func", "function", "method"), "a function is `def f(x) = …`"),
    **dict.fromkeys(("for", "while"), "there are no loops; write `[f(x) for x in xs]`"),
    **dict.fromkeys(("let", "var"), "a name is bound by `x = …` alone"),
    **dict.fromkeys(("import", "use"), 'write `use "methods.ev"`'),
    "print": "an expression on its own line prints",
    "read": 'write `read("file.csv")`',
}
_EXPECTED = {"COLON": "`:`", "THEN": "`then`", "ELSE": "`else`", "FROM": "`from`", "IS": "`is`"}

_TOKEN = re.compile(rf'{WORD.pattern}|"[^"\n]*"|[\d.]+|[|=<>!]?[=>]|.|', re.S)


class Incomplete(EvlangError):
    """The text ended too early. The REPL then asks for more."""


def diagnose(
    error: UnexpectedInput, name: str, text: str, seen: list[Token], opened: list[Token]
) -> EvlangError:
    """`seen` are the tokens that were accepted, and `opened` the brackets still open."""
    stop = _Stop(error, name, text, seen, opened)
    suspects = (
        stop.reserved_word,
        stop.bracket,
        stop.character,
        stop.habit,
        stop.operator,
        stop.omission,
    )
    found = next((mistake for suspect in suspects if (mistake := suspect())), None)
    return (found or stop.unexpected()).at(stop.here)


class _Stop:
    """Where the parser stopped. Each method recognises one family of mistakes, or gives None."""

    def __init__(
        self, error: UnexpectedInput, name: str, text: str, seen: list[Token], opened: list[Token]
    ) -> None:
        self.at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        start = len(text) if self.at_end else error.pos_in_stream or 0
        self.text, self.opened = text, opened
        self.found = next(_TOKEN.finditer(text, start))[0].strip()
        self.shown = f"`{self.found}`" if self.found else "the end of the line"
        self.here = Place(name, text, start, start + len(self.found))
        parser: Any = error.interactive_parser
        self.expected: set[str] = parser.accepts()
        self.line = list(takewhile(lambda token: token.type != "NEWLINE", reversed(seen)))[::-1]
        self.previous = self.line[-1] if self.line else Token("START", "")
        self.starts_value = bool(re.match(r'[\w"{]', self.found)) and self.found not in RESERVED

    def _place(self, token: Token) -> Place:
        return self.here._replace(start=token.start_pos or 0, end=token.end_pos or 0)

    def unexpected(self, hint: str | None = None) -> EvlangError:
        return EvlangError(f"unexpected {self.shown}", hint)

    def _expected(self, what: str, hint: str | None = None) -> EvlangError:
        return EvlangError(f"expected {what}, found {self.shown}", hint)

    def reserved_word(self) -> EvlangError | None:
        if self.found == "=" and self.previous in RESERVED:
            return reserved_error(str(self.previous)).at(self._place(self.previous))
        if self.found not in RESERVED or "NAME" not in self.expected or self._left_open():
            return None
        if "NUMBER" not in self.expected or re.match(r"\s*=(?!=)", self.text[self.here.end :]):
            return reserved_error(self.found)
        if self.found == "rest":
            hint = "it stands alone for one set's mass, as in `{a: 0.7, *: rest}`"
            return EvlangError("`rest` is a reserved word, and not a number", hint)
        return None

    def _left_open(self) -> bool:
        """Whether a new statement seems to start inside brackets: unindented, and not an entry."""
        start = (self.previous.start_pos or 0) if self.found == "=" else self.here.start
        if not self.opened or not WORD.match(self.text, start):
            return False
        indent = self.text[self.text.rfind("\n", 0, start) + 1 : start]
        first_line = self.text[self.text.rfind("\n", 0, self.opened[0].start_pos) + 1 :]
        outdented = not indent.strip() and len(indent) <= len(first_line) - len(first_line.lstrip())
        return outdented and not re.match(r"\w+\s*:|if\b", self.text[start:])

    def bracket(self) -> EvlangError | None:
        closes = self.found in _CLOSERS.values()
        if not self.opened:
            hint = "remove it, or add the opening bracket"
            return EvlangError(f"this {self.shown} closes nothing", hint) if closes else None
        opener = self.opened[-1]
        closer = _CLOSERS[opener]
        if self.at_end or self._left_open():
            kind = Incomplete if self.at_end else EvlangError
            return kind(f"this `{opener}` is never closed", f"add `{closer}`").at(
                self._place(opener)
            )
        if closes and self.found != closer:
            return self._expected(f"`{closer}` to close the `{opener}` of line {opener.line}")
        return None

    def character(self) -> EvlangError | None:
        if len(found := self.found) != 1 or found.isalnum():
            return None
        if (plain := _LOOKALIKES.get(found) or unicodedata.normalize("NFKC", found)) != found:
            called = unicodedata.name(found).lower().replace("fullwidth", "full-width")
            return EvlangError(f"`{found}` is a {called}", f"write `{plain}`")
        if found == '"':
            return EvlangError(
                "this text has no closing quote", 'add `"` before the end of the line'
            )
        return self.unexpected(_HABITS[found]) if found in _HABITS else None

    def habit(self) -> EvlangError | None:
        """A slip of the keys, or the way another language writes it."""
        first = self.line[0] if self.line else self.found
        if len(self.line) <= 1 and first in _OTHER_LANGUAGES:
            return self.unexpected(_OTHER_LANGUAGES[first])
        if len(self.line) == 1 and self.starts_value:
            keyword = nearest(first, [*STATEMENT_WORDS, *OPERATORS])
            if keyword and keyword != first:
                error = EvlangError(f"`{first}` is not a keyword", f"did you mean `{keyword}`?")
                return error.at(self._place(self.previous))
        if self.line[-2:] == ["*", "*"]:
            return self.unexpected("a power is written `2 ^ 3`")
        if self.found == ":" and self.opened and "COLON" not in self.expected:
            return self.unexpected("an option is written `name = value`")
        if self.found == "=":
            return self.unexpected(
                "to compare, write `==`; options follow `with`; records take `:`"
            )
        if re.fullmatch(r"[<>≤≥]=?|[=!]=", self.found) and "NAME" not in self.expected:
            return EvlangError("comparisons cannot be chained", "join them with `and`")
        return None

    def operator(self) -> EvlangError | None:
        before, last = ["", "", *self.line][-2:]
        if self.at_end and last == "=":
            return Incomplete("nothing follows `=`", "add a value").at(self._place(self.previous))
        if self.at_end and last == "|>":
            error = Incomplete("nothing follows `|>`", "add an operator or a function")
            return error.at(self._place(self.previous))
        if self.found == "|>" and not self.line:
            return EvlangError("nothing comes before `|>`")
        if self.expected == {"WORD"} and last in OPERATORS:
            return EvlangError(f"`{last}` needs a method, found {self.shown}", _methods(last))
        named = before in OPERATORS and OPERATORS[before].method_first
        if named and "NUMBER" in self.expected and last not in OPERATORS[before].names:
            return EvlangError(
                f"`{before}` takes a method first, and `{last}` is none", _methods(before)
            )
        if self.found in (*OPERATORS, "if"):
            return EvlangError(
                f"{self.shown} cannot stand here without brackets", f"write `({self.found} …)`"
            )
        if self.found == "using":
            return self.unexpected(
                "it goes before `with`; but `modify`, `weight` and `learn` take the method first"
            )
        return None

    def omission(self) -> EvlangError | None:
        expected, has_operator = self.expected, any(word in OPERATORS for word in self.line)
        if "ROW" in expected and "WORD" not in expected:
            return self._expected("a table row or `}`", "each row starts and ends with `|`")
        if "EQUAL" in expected and "LPAR" not in expected:
            return self._expected("`=`", "a declaration reads `KEYWORD NAME [CLAUSES] = …`")
        if "EQUAL" in expected and (self.starts_value or self.found == ":"):
            return self._expected(f"`=` after `{self.previous}`")
        if self.opened and self.starts_value and "COMMA" in expected and "COLON" not in expected:
            return EvlangError(f"expected `,` before {self.shown}", "items are separated by commas")
        for terminal in sorted(
            (expected - ({"IS"} if "PLUS" in expected else set())) & _EXPECTED.keys()
        ):
            return self._expected("`,` or " * ("COMMA" in expected) + _EXPECTED[terminal])
        if "OPTION" in expected and "NAME" not in expected:
            return self._expected("an option", "options read `with name = value`")
        if "NAME" in expected and "NEWLINE" not in expected:
            return self._expected("a value" if "NUMBER" in expected else "a name")
        if "WORD" in expected:
            return self._expected("a label", "put a label with other characters in quotes")
        if has_operator and self.starts_value:
            return self.unexpected(
                "put commas between masses, `using` before a method and `with` before options"
            )
        if has_operator and self.found == ",":
            return self.unexpected(
                "an operator reads `combine a, b using yager`; an inner one needs brackets"
            )
        return self.unexpected("write a list as `[a, b]`") if self.found == "," else None


def _methods(operator: str) -> str:
    names = OPERATORS[operator].names
    return f"write `{operator} {names[0]} …`; the methods are {', '.join(names)}"
