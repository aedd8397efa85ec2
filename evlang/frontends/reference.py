"""`evlang help` and docs/reference.md, made from the declarations by running their examples."""

from __future__ import annotations

import re
import tempfile
import textwrap
from collections.abc import Iterator
from inspect import cleandoc
from pathlib import Path
from typing import NamedTuple

from evlang.base.errors import suggest
from evlang.base.notes import quietly
from evlang.display.formats import stream
from evlang.frontends.job import WrongCall
from evlang.frontends.topics import SAMPLES, STATEMENTS
from evlang.language.interpreter import Interpreter
from evlang.language.scripts import Script
from evlang.library import FUNCTIONS, OPERATORS
from evlang.runtime.calls import Builtin
from evlang.runtime.registry import Operator
from evlang.runtime.signatures import REQUIRED

_AREAS = (
    "Numbers and lists",
    "Sets",
    "Texts and dates",
    "Files",
    "Tables",
    "Evidence",
    "Time",
    "Results",
    "Rough sets",
    "Models",
    "Fuzzy terms",
)


_CLAUSES = {
    "within": "assert",
    "rest": "mass",
    "normalized": "mass",
    "on": "mass",
    "incomplete": "sources",
} | dict.fromkeys(("key", "decision", "cost", "benefit"), "table")


class Entry(NamedTuple):
    section: str
    title: str
    usage: str
    summary: str
    example: str
    arguments: tuple[str, ...] = ()
    source: str = ""

    def output(self) -> str:
        with tempfile.TemporaryDirectory() as folder, quietly():
            values = Interpreter().execute(Script.of(SAMPLES + self.example, folder=Path(folder)))
            return "".join(stream(values, "text", 4)).rstrip()


def _entry(section: str, title: str, usage: str, builtin: Builtin, skip: int) -> Entry:
    arguments = tuple(
        f"`{p.name}`: {p.kind.description}"
        for p in list(builtin.signature.parameters.values())[skip:]
        if p.kind.description != "a value"
    )
    return Entry(
        section, title, usage, builtin.summary, cleandoc(builtin.example), arguments, builtin.credit
    )


def _usage(operator: Operator, method: Builtin) -> str:
    operand = method.signature.positional[0]
    name = "MASS" if operand.name == "m" else operand.name.upper()
    usage = operator.usage.replace("OPERAND", name).replace("METHOD", method.name)
    if not operator.is_default(method):
        usage = usage.replace("[", "").replace("]", "")
    options = method.signature.options
    if not options:
        return usage
    listed = f"with {', '.join(map(str, options))}"
    needed = any(option.default is REQUIRED for option in options)
    return f"{usage} {listed}" if needed else f"{usage} [{listed}]"


def entries() -> Iterator[Entry]:
    for name, topic in STATEMENTS.items():
        yield Entry("Statements", name, *topic)
    for operator in OPERATORS.values():
        for method in operator.methods:
            yield _entry(
                operator.name, method.title, _usage(operator, method), method, operator.arity
            )
    for area in _AREAS:
        for name, function in FUNCTIONS.items():
            if function.area == area:
                yield _entry(area, name, str(function.signature), function, 0)


def topics() -> list[str]:
    return list(
        dict.fromkeys([*OPERATORS, *(entry.title.split()[-1] for entry in entries()), "samples"])
    )


def _wrapped(text: str, indent: str = "  ", later: str | None = None) -> str:
    return textwrap.fill(
        text, 88, initial_indent=indent, subsequent_indent=later or indent, break_on_hyphens=False
    )


def _index() -> str:
    sections: dict[str, list[str]] = {}
    for entry in entries():
        sections.setdefault(entry.section, []).append(entry.title.split()[-1])
    lines = [
        _wrapped(", ".join(dict.fromkeys(names)), f"{section:19}", " " * 19)
        for section, names in sections.items()
    ]
    return "\n".join(
        [*lines, "", "For more, name a topic, such as `combine`, `pcr6` or `weight entropy`.\n"]
    )


def _operator_text(operator: Operator) -> str:
    lines = [operator.usage, _wrapped(operator.summary), ""]
    for method in operator.methods:
        first = re.split(r"(?<=\.) ", method.summary)[0]
        if operator.is_default(method):
            first += " (default)"
        lines.append(_wrapped(first, f"  {method.name:14}", " " * 16))
    return "\n".join(
        [
            *lines,
            "",
            f"For options and an example, name a method: `{operator.name} {operator.names[0]}`.\n",
        ]
    )


def _entry_text(entry: Entry) -> str:
    lines = [_wrapped(entry.usage, "", "    "), _wrapped(entry.summary)]
    lines += [_wrapped(argument, "  - ", "    ") for argument in entry.arguments]
    if entry.source:
        lines.append(_wrapped(f"After {entry.source}."))
    lines += [
        "",
        "  Example, on the values of the topic `samples`:",
        textwrap.indent(entry.example, "    > "),
    ]
    return "\n".join([*lines, textwrap.indent(entry.output(), "    ")]).rstrip() + "\n"


def help_text(topic: str) -> str:
    words = [word for word in topic.replace("()", "").split() if word != "using"]
    words = [_CLAUSES.get(word, word) for word in words]
    if not words:
        return _index()
    if words == ["samples"]:
        return SAMPLES
    if len(words) == 1 and words[0] in OPERATORS:
        return _operator_text(OPERATORS[words[0]])
    found = [
        e for e in entries() if e.title.split()[-1] == words[-1] and words[0] in e.title.split()
    ]
    if not found:
        raise WrongCall(f"there is no help on `{topic}`", suggest(words[-1], topics()))
    return "\n".join(map(_entry_text, sorted(found, key=lambda entry: entry.title != topic)))


def page() -> str:
    sections = list(dict.fromkeys(entry.section for entry in entries()))
    links = (
        f"[{name}](#{name.lower().replace(' ', '-')})" for name in [*sections, "Sample values"]
    )
    lines = [
        "# Reference",
        "<!-- Made by `evlang help --markdown` from the declarations in evlang/library. -->",
        "Every statement, operator, method and function, as `evlang help TOPIC` shows it. The "
        "examples draw on the [sample values](#sample-values) at the end.",
        " · ".join(links),
    ]
    for section in sections:
        lines.append(f"## {section}")
        if section in OPERATORS:
            lines.append(f"`{OPERATORS[section].usage}`\n\n{OPERATORS[section].summary}")
        for entry in (entry for entry in entries() if entry.section == section):
            lines += [
                f"### {entry.title}",
                f"`{entry.usage}`",
                f"{entry.summary} After {entry.source}." if entry.source else entry.summary,
            ]
            if entry.arguments:
                lines.append("\n".join(f"- {argument}" for argument in entry.arguments))
            lines.append(f"```evlang\n{entry.example}\n```")
            lines += [f"```text\n{output}\n```"] if (output := entry.output()) else []
    return "\n\n".join([*lines, "## Sample values", f"```evlang\n{SAMPLES}```\n"])
