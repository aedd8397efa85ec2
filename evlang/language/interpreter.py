"""Runs statements, and keeps their names."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evlang.engine import limits, working
from evlang.engine.errors import EvlangError, Place
from evlang.engine.tables.exchange import from_python, to_python
from evlang.engine.working import Heading, Working
from evlang.language import syntax as s
from evlang.language.assertions import verify
from evlang.language.checker import check
from evlang.language.declarations import declare
from evlang.language.evaluator import Evaluator
from evlang.language.scope import FOLDER, FRAME, Function, Scope
from evlang.language.scripts import Script, load_used
from evlang.library.files import NOTHING


class _Made(NamedTuple):
    """How a name got its value, for `explain`."""

    binding: s.Binding
    scope: Scope
    file_results: list[Any]


class Interpreter:
    """Runs scripts. Names last from one run to the next; `ev[name]` gets and sets them."""

    def __init__(self) -> None:
        self.scope = Scope()
        self.running: Place | None = None
        """The statement at work, for a progress display."""
        self._made: dict[str, _Made] = {}
        self._evaluate = Evaluator()

    def __getitem__(self, name: str) -> Any:
        return to_python(self.scope[name])

    def __setitem__(self, name: str, value: Any) -> None:
        self.scope[name] = from_python(value)
        self._made.pop(name, None)

    def __contains__(self, name: str) -> bool:
        return name in self.scope

    def reset(self) -> None:
        """Forget every name."""
        self.scope, self._made = Scope(), {}

    def run(self, text: str) -> list[Any]:
        """The values that a script prints. If it fails, no name changes."""
        with self.transaction():
            return [to_python(value) for value in self.execute(Script.of(text))]

    def eval(self, text: str) -> Any:
        """The last value that the text prints."""
        values = self.run(text)
        return values[-1] if values else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Take back every new name unless the block ends well."""
        names, made = dict(self.scope), dict(self._made)
        try:
            yield
        except BaseException:
            self.scope, self._made = Scope(names), made
            raise

    def execute(self, script: Script, users: tuple[Path, ...] = ()) -> Iterator[Any]:
        """Check the whole script, then run it, giving each value to print as it comes."""
        for error in check(script, self.scope, users):
            raise error
        inner = (*users, script.path) if script.path else users
        self.scope[FOLDER] = script.folder
        for statement in script.statements:
            if users and isinstance(statement, s.Show | s.Explain):
                continue
            self.running, self._evaluate.file_results = statement.place, []
            with guarded(statement.place):
                values = self._statement(statement, script.folder, inner)
            yield from (value for value in values if value is not NOTHING)

    def _statement(
        self, statement: s.Statement, folder: Path, users: tuple[Path, ...]
    ) -> list[Any]:
        scope, evaluate = self.scope, self._evaluate
        match statement:
            case s.Show(_, value):
                return [evaluate(value, scope)]
            case s.Explain(_, value):
                return self._explain(value)
            case s.Assertion():
                verify(statement, scope, evaluate)
            case s.Definition(_, name):
                scope[name.name] = Function(statement, scope, evaluate)
                self._made.pop(name.name, None)
            case s.Binding(_, name, _, keyword):
                value = declare(statement, scope, evaluate)
                alias = (
                    self._made.get(statement.value.name)
                    if isinstance(statement.value, s.Name)
                    else None
                )
                self._made[name.name] = alias or _Made(
                    statement, scope.captured(statement), evaluate.file_results
                )
                scope.update(
                    {name.name: value, FRAME: value} if keyword == "frame" else {name.name: value}
                )
            case s.Use():
                other = Interpreter()
                other._evaluate = evaluate
                list(other.execute(load_used(statement, folder, users), users or (Path("."),)))
                self._made = {
                    n: made for n, made in self._made.items() if n not in other.scope
                } | other._made
                scope.update(other.scope | {FOLDER: folder})
        return []

    def _explain(self, node: s.Expression) -> list[Any]:
        """The working, then the value. `case(x, KEY)` and `x[KEY]` pick whose working it is."""
        subject, key = node, None
        if isinstance(node, s.Call) and node.function.name == "case" and len(node.arguments) == 2:
            subject, key = node.arguments
        elif isinstance(node, s.Index):
            subject, key = node.target, node.key
        work = Working(key and self._evaluate(key, self.scope))
        made = self._made.get(subject.name) if isinstance(subject, s.Name) else None
        with working.setting(working.listener, work):
            if made:
                self._replay(made)
            value = self._evaluate(node, self.scope)
        return [*work.items, Heading("result", major=True), value] if work.items else [value]

    def _replay(self, made: _Made) -> None:
        evaluate = self._evaluate
        evaluate.file_results, evaluate.replaying = list(made.file_results), True
        try:
            with working.quietly():
                declare(made.binding, made.scope, evaluate)
        finally:
            evaluate.replaying = False


@contextmanager
def guarded(place: Place | None) -> Iterator[None]:
    """Turn the ways in which a job can be too big into errors with a place."""
    try:
        try:
            with np.errstate(over="raise", under="ignore"):
                yield
        except RecursionError:
            raise EvlangError(
                f"calls or values are nested deeper than the limit of about {limits.NESTING}",
                "there is no recursion; use a comprehension",
            ) from None
        except MemoryError:
            raise EvlangError("this needs more memory than there is", "split the data") from None
        except (FloatingPointError, OverflowError):
            raise EvlangError("a number is too large to work with", "rescale the data") from None
    except EvlangError as error:
        raise (error.at(place) if place else error) from None
