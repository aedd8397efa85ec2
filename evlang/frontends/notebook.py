"""`%%ev` cells for IPython and Jupyter."""

from __future__ import annotations

import sys
from functools import partial, wraps
from typing import Any

from evlang.base.errors import EvlangError
from evlang.base.notes import noting
from evlang.display.formats import render
from evlang.language import syntax as s
from evlang.language.diagnostics import draw
from evlang.language.interpreter import Interpreter
from evlang.language.scripts import Script


class CellError(EvlangError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, and still stops "run all"."""
        return draw(self).split("\n")


class Notebook:
    """A cell takes the names that it uses from Python, and puts those that it defines there."""

    def __init__(self, shell: Any) -> None:
        self.shell, self.interpreter = shell, Interpreter()
        self.exported: dict[str, object] = {}

    def register(self) -> None:
        from IPython.core.magic import no_var_expand

        # Or IPython would put Python's values in place of `{a}` and `$a`.
        self.shell.register_magic_function(
            no_var_expand(wraps(self.run_cell)(partial(self.run_cell))), "line_cell", "ev"
        )

    def run_cell(self, line: str, cell: str | None = None) -> None:
        """Run evlang. Names are shared with Python, in both directions."""
        try:
            script = Script.of(line if cell is None else cell, "<cell>")
            with self.interpreter.transaction(), noting(self._note):
                self._import(script)
                for value in self.interpreter.execute(script):
                    self.shell.display_pub.publish(
                        {"text/plain": render(value), "text/html": render(value, "html")}
                    )
        except EvlangError as error:
            raise CellError.like(error) from None
        for statement in script.statements:
            if isinstance(statement, s.Binding | s.Definition):
                name = statement.name.name
                self.shell.user_ns[name] = self.exported[name] = self.interpreter[name]

    def _import(self, script: Script) -> None:
        used = {
            node.name
            for statement in script.statements
            for node in s.walk(statement)
            if type(node) is s.Name
        }
        for name in used & self.shell.user_ns.keys():
            value = self.shell.user_ns[name]
            if (name in self.exported and value is self.exported[name]) or callable(value):
                continue
            try:
                self.interpreter[name] = value
            except EvlangError:
                if hasattr(value, "columns"):  # anything else may be a namesake, such as a module
                    raise

    @staticmethod
    def _note(text: str) -> None:
        print(f"note: {text}", file=sys.stderr)
