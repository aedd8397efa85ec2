"""Runs statements, and keeps their names."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from evlang.base import working
from evlang.base.context import setting
from evlang.base.errors import LimitError, Place, listing
from evlang.base.limits import guarded
from evlang.base.notes import notify, quietly, report_progress
from evlang.base.working import Heading, Working
from evlang.display.results import for_python
from evlang.language import syntax as s
from evlang.language.assertions import verify
from evlang.language.checker import check
from evlang.language.declarations import declare
from evlang.language.evaluator import Evaluator
from evlang.language.scope import FRAME, Function, Scope
from evlang.language.scripts import Script, load_used
from evlang.library.general.files import NOTHING
from evlang.runtime.holding import Tally
from evlang.runtime.kinds import KEY
from evlang.runtime.outcomes import announce
from evlang.values.columns import Column
from evlang.values.exchange import from_python
from evlang.values.value import Value


class _Made(NamedTuple):
    """How a name got its value, for `explain`."""

    binding: s.Binding
    scope: Scope
    file_results: list[Value]


class Interpreter:
    """Runs scripts. Names last from one run to the next; `ev[name]` gets and sets them."""

    def __init__(self) -> None:
        self.scope = Scope()
        self.running: Place | None = None
        """The statement at work, for a progress display."""
        self._made: dict[str, _Made] = {}
        self._evaluate, self._held = Evaluator(), Tally()

    def __getitem__(self, name: str) -> Any:
        return for_python(self.scope[name])

    def __setitem__(self, name: str, value: object) -> None:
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
            return [for_python(value) for value in self.execute(Script.of(text))]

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

    def execute(self, script: Script, users: tuple[Path, ...] = ()) -> Iterator[Value | Heading]:
        """Check the whole script, then run it, giving each value to print as it comes."""
        for error in check(script, self.scope, users):
            raise error
        inner = (*users, script.path) if script.path else users
        self.scope.folder = script.folder
        for statement in script.statements:
            self.running, self._evaluate.file_results = statement.place, []
            report_progress("")
            with guarded(statement.place):
                values = self._statement(statement, script.folder, inner)
            yield from (value for value in values if value is not NOTHING)

    def _statement(
        self, statement: s.Statement, folder: Path, users: tuple[Path, ...]
    ) -> list[Value | Heading]:
        scope, evaluate = self.scope, self._evaluate
        match statement:
            case s.Show(_, value):
                announce(result := evaluate(value, scope))
                return [result]
            case s.Explain(_, value):
                return self._explain(value)
            case s.Assertion():
                verify(statement, scope, evaluate)
            case s.Definition(_, name):
                self._note_old_uses(name.name)
                scope[name.name] = Function(statement, scope, evaluate.unsettled)
                self._made.pop(name.name, None)
            case s.Binding():
                self._bind(statement)
            case s.Use():
                self._use(load_used(statement, folder, users), users)
        return []

    def _note_old_uses(self, name: str) -> None:
        if isinstance(old := self.scope.get(name), Function):
            users = [
                n
                for n, f in self.scope.items()
                if n != "_" and isinstance(f, Function) and f.uses(old)
            ]
            if users:
                verb = "uses" if len(users) == 1 else "use"
                notify(f"{listing(users)} still {verb} the old `{name}`, until defined again")

    def _bind(self, binding: s.Binding) -> None:
        name, value = binding.name.name, declare(binding, self.scope, self._evaluate)
        announce(value)
        self._count(name, value)
        made = _Made(binding, self.scope.captured(binding), self._evaluate.file_results)
        alias = binding.value.name if isinstance(binding.value, s.Name) else ""
        self._made[name], self.scope[name] = self._made.get(alias, made), value
        if binding.keyword == "frame":
            self.scope[FRAME] = value

    def _count(self, name: str, value: Value) -> None:
        """Tables and evidence under a name of their own are data, which only memory limits."""
        if isinstance(value, list | Column):
            try:
                self._held.add(value)
            except LimitError:  # some of what was counted may be gone by now
                self._held = Tally()
                kept = (held for other, held in self.scope.items() if other != name)
                for held in (*kept, value):
                    self._held.add(held if isinstance(held, list | Column) else None)

    def _use(self, script: Script, users: tuple[Path, ...]) -> None:
        other = Interpreter()
        other._evaluate = self._evaluate
        silent = [each for each in script.statements if not isinstance(each, s.Show | s.Explain)]
        list(other.execute(script._replace(statements=tuple(silent)), users))
        self._made = {n: made for n, made in self._made.items() if n not in other.scope}
        self._made.update(other._made)
        self.scope.update(other.scope)

    def _explain(self, node: s.Expression) -> list[Value | Heading]:
        """The working, then the value. `case(x, KEY)` and `x[KEY]` pick whose working it is."""
        subject, key = node, None
        if isinstance(node, s.Call) and self._picks_a_case(node):
            subject, key = node.arguments
        elif isinstance(node, s.Index):
            subject, key = node.target, node.key
        work = Working(key and self._evaluate(key, self.scope))
        made = self._made.get(subject.name) if isinstance(subject, s.Name) else None
        with setting(working.listener, work):
            if made:
                self._replay(made)
            announce(value := self._evaluate(node, self.scope))
        return [*work.items, Heading("result", major=True), value] if work.items else [value]

    def _picks_a_case(self, call: s.Call) -> bool:
        parameters = self.scope.function(call.function.name).signature.positional
        return len(call.arguments) == len(parameters) == 2 and parameters[1].kind is KEY

    def _replay(self, made: _Made) -> None:
        evaluate = self._evaluate
        evaluate.file_results, evaluate.replaying = list(made.file_results), True
        try:
            with quietly():
                declare(made.binding, made.scope, evaluate)
        finally:
            evaluate.replaying = False
