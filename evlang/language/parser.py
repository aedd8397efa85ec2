"""Text to syntax tree."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import platformdirs
from lark import Lark, Token, UnexpectedInput
from lark.lark import PostLex

from evlang.language.builder import Builder
from evlang.language.syntax import Statement
from evlang.language.syntax_errors import diagnose

_UNFINISHED = ("and", "or", "then", "with", "==", "+", "-")
"""A line of a network that ends in one of these goes on."""


class _Lines(PostLex):
    """Ends a statement with its line, except inside brackets and after `|>` or `=`."""

    always_accept = ("NEWLINE",)

    def __init__(self) -> None:
        self.opened: list[Token] = []
        self.seen: list[Token] = []

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        opened: list[Token] = []
        seen: list[Token] = []
        self.opened, self.seen = opened, seen
        network = None
        for token in stream:
            if token.type == "NEWLINE" and seen:
                in_network = len(opened) == 1 and opened[0] is network
                goes_on = ("|>", "=", *(_UNFINISHED if in_network else ()))
                if (opened and not in_network) or seen[-1] in goes_on:
                    continue
            if token.type == "LBRACE" and len(seen) >= 3 and seen[-3].type == "NETWORK":
                network = token
            yield token
            seen.append(token)
            if token.type in ("LPAR", "LSQB", "LBRACE"):
                opened.append(token)
            elif token.type in ("RPAR", "RSQB", "RBRACE"):
                opened.pop()


_builder, _lines, _lock = Builder(), _Lines(), threading.Lock()


def _cache_file() -> str | bool:
    """The cache is a pickle, so it must lie where nobody else can write."""
    path = platformdirs.user_cache_path("evlang") / "grammar.cache"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        found = [part.stat() for part in (path.parent, path) if part.exists()]
    except OSError:
        return False
    if hasattr(os, "getuid") and (
        found[0].st_mode & 0o022 or any(s.st_uid != os.getuid() for s in found)
    ):
        return False
    return str(path)


@cache
def _parser() -> Lark:
    return Lark(
        files("evlang.grammar").joinpath("evlang.lark").read_text("utf-8"),
        start="script",
        parser="lalr",
        keep_all_tokens=True,
        postlex=_lines,
        transformer=_builder,
        cache=_cache_file(),
    )


def parse(text: str, name: str = "<script>") -> tuple[Statement, ...]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    with _lock:
        _builder.script_name, _builder.text = name, text
        try:
            statements: tuple[Statement, ...] = _parser().parse(text)  # type: ignore[assignment]
        except UnexpectedInput as error:
            raise diagnose(error, name, text, _lines.seen, _lines.opened) from None
    return statements
