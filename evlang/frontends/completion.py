"""Completion that knows where in a statement the cursor is."""

from __future__ import annotations

import html.entities
import re
from collections.abc import Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from evlang.base.errors import EvlangError
from evlang.base.keywords import RESERVED
from evlang.display.spelling import harmless
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.frontends.reference import topics
from evlang.frontends.topics import STATEMENTS
from evlang.language.interpreter import Interpreter
from evlang.language.scope import FRAME
from evlang.library import FUNCTIONS, OPERATORS
from evlang.runtime import access
from evlang.runtime.calls import Builtin
from evlang.values.labels import label_source
from evlang.values.ragged import CaseTable
from evlang.values.table import Table
from evlang.values.value import kind_of

Choices = Iterable[tuple[str, str]]
"""Each text, with a few words about it."""

SYMBOLS = {
    name: chr(code) for name, code in html.entities.name2codepoint.items() if 0x391 <= code <= 0x3C9
} | {f"_{digit}": chr(0x2080 + digit) for digit in range(10)}
_OPERATOR = re.compile(rf"(?<![\w.])({'|'.join(OPERATORS)})\b")


class EvlangCompleter(Completer):
    def __init__(self, interpreter: Interpreter, commands: dict[str, str]) -> None:
        self.interpreter, self.commands = interpreter, commands

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        text, line = document.text_before_cursor, document.current_line_before_cursor
        if path := re.search(
            r'(?:\bread\(\s*"|^\s*use\s+"|\b(?:save|plot)\(.*,\s*"|^:(?:load|save!?)\s+)([^"]*)$',
            line,
        ):
            for found in PathCompleter(expanduser=True).get_completions(
                Document(path[1]), complete_event
            ):
                yield Completion(
                    found.text + "/" * found.display_text.endswith("/"), 0, found.display
                )
            return
        if symbol := re.search(r"\\(\w*)$", line):
            names = (
                [symbol[1]]
                if symbol[1] in SYMBOLS
                else [name for name in SYMBOLS if name.startswith(symbol[1])]
            )
            yield from (
                Completion(SYMBOLS[name], -len(symbol[0]), f"\\{name} {SYMBOLS[name]}")
                for name in names
            )
            return
        word = re.search(r'^:\w*$|(?:(?<=\.)"[^"]*|\w*)$', line)
        assert word
        for choice, about in dict(self._choices(text[: len(text) - len(word[0])], word[0])).items():
            if choice.startswith(word[0]) or choice.startswith(f'"{word[0]}'):
                yield Completion(harmless(choice), -len(word[0]), display_meta=about)

    def _choices(self, before: str, word: str) -> Choices:
        if word.startswith(":"):
            return self.commands.items()
        if before.startswith(":"):
            return ((topic, "") for topic in topics() if before.startswith(":help"))
        if dotted := re.search(r"([^\W\d]\w*(?:\.\w+)*)\.$", before):
            return ((label_source(name), "") for name in self._parts(dotted[1].split(".")))
        if re.search(r"[.#]$", before) or "#" in re.sub(r'"[^"]*"', "", before.rsplit("\n", 1)[-1]):
            return ()
        return self._for_operator(_open_part(before)) or self._names(before)

    def _parts(self, path: list[str]) -> Iterable[str]:
        try:
            value = self.interpreter.scope[path[0]]
            for name in path[1:]:
                value = access.field(value, name)
        except EvlangError:
            return ()
        if isinstance(value, Table | CaseTable):
            return (value.stacked if isinstance(value, CaseTable) else value).columns
        if isinstance(value, Sources):
            return value.distinct_labels()[:1000]
        return (
            value.frame.names
            if isinstance(value, Mass)
            else value
            if isinstance(value, dict)
            else ()
        )

    def _for_operator(self, part: str) -> Choices | None:
        """Methods after an operator or `using`, options after `with`, and an option's choices."""
        if not (found := list(_OPERATOR.finditer(part))):
            return None
        operator, rest = OPERATORS[found[-1][1]], part[found[-1].end() :]
        if re.search(r"\busing\s+$", rest) or (operator.method_first and rest.isspace()):
            return [(method.name, _brief(method)) for method in reversed(operator.methods)][::-1]
        named = (
            re.match(r"\s+(\w+)", rest)
            if operator.method_first
            else re.search(r"\busing\s+(\w+)", rest)
        )
        methods = operator.candidates(named[1] if named and named[1] in operator.names else None)
        options = [option for method in methods for option in method.signature.options]
        if re.search(r"\bwith\s+(.*,\s*)?$", rest, re.S):
            return [
                (f"{o.name} = ", o.kind.description)
                for o in options
                if not re.search(rf"\b{o.name}\s*=", rest)
            ] or [("", "")]
        if value := re.search(r'(\w+)\s*=\s*("?)$', rest):
            return [
                (f'"{choice}"'[len(value[2]) :], "")
                for o in options
                if o.name == value[1]
                for choice in o.kind.choices
            ]
        return None

    def _names(self, before: str) -> Iterator[tuple[str, str]]:
        scope, opener = self.interpreter.scope, before[: len(before) - len(_open_part(before))]
        if opener.endswith("{") and re.search(r"[{,]\s*$", before):
            frame = scope.get(FRAME)
            yield from (
                (label_source(h), "hypothesis")
                for h in (frame.names if isinstance(frame, Frame) else ())
            )
            return
        call = re.search(r"(\w+)\($", opener)
        if call and call[1] in FUNCTIONS and re.search(r",\s*$", before):
            yield from (
                (f"{o.name} = ", o.kind.description) for o in FUNCTIONS[call[1]].signature.options
            )
        piped = re.search(r"\|>\s*$", before)
        yield from (
            (name, kind_of(value))
            for name, value in scope.visible().items()
            if callable(value) or not piped
        )
        yield from ((name, "operator") for name in OPERATORS)
        yield from (
            (name, _brief(function)) for name, function in FUNCTIONS.items() if name not in scope
        )
        if not piped:
            words = (
                STATEMENTS
                if not before.rsplit("\n", 1)[-1].strip()
                else sorted({"mass", *RESERVED} - {*OPERATORS, "def", "use"})
            )
            yield from ((word, "") for word in words)


def _open_part(text: str) -> str:
    """The text since the innermost bracket that is still open, or since the last pipe in it."""
    starts = [0]
    for found in re.finditer(r'"[^"\n]*"|[(\[{]|[)\]}]', text):
        if found[0] in "([{":
            starts.append(found.end())
        elif found[0] in ")]}" and len(starts) > 1:
            starts.pop()
    return text[starts[-1] :].rsplit("|>", 1)[-1]


def _brief(builtin: Builtin) -> str:
    return re.split(r"[.:] ", builtin.summary)[0].rstrip(".")[:60]
