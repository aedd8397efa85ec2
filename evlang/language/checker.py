"""Finds what can be known to be wrong before anything runs: names, methods, options, arguments."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from evlang.base import limits
from evlang.base.errors import EvlangError, listing, nearest, unknown
from evlang.base.keywords import CLAUSES
from evlang.language import syntax as s
from evlang.language.scope import FRAME, no_frame, signature_of
from evlang.language.scripts import Script, load_used
from evlang.library import FUNCTIONS, OPERATORS
from evlang.runtime.calls import Routine
from evlang.runtime.signatures import Signature
from evlang.values.labels import LabelSet, label_text
from evlang.values.value import Value

Known = ChainMap[str, Signature | bool]
"""For each name: a function's signature, or else whether it could turn out to be a function."""

_IN_NETWORK = "<in a network>"


def check(
    script: Script, names: Mapping[str, Value] | None = None, users: tuple[Path, ...] = ()
) -> list[EvlangError]:
    """The first mistake of each statement that has one."""
    known = {n: v.signature if isinstance(v, Routine) else False for n, v in (names or {}).items()}
    checker = _Checker(ChainMap(known))
    checker.script(script, users)
    return checker.errors


class _Checker:
    def __init__(self, known: Known) -> None:
        self.known = known
        self.errors: list[EvlangError] = []
        self.saved: set[Value] = set()
        self.open = False
        """Whether a script that cannot be read yet may have brought in any name."""
        self.defining = ""

    def script(self, script: Script, users: tuple[Path, ...]) -> None:
        users = (*users, script.path) if script.path else users
        for statement in script.statements:
            try:
                if isinstance(statement, s.Use):
                    self.use(statement, script.folder, users)
                else:
                    self.statement(statement)
            except EvlangError as error:
                self.errors.append(error.at(statement.place))
            if isinstance(statement, s.Definition):
                self.known[statement.name.name] = signature_of(statement)
            elif isinstance(statement, s.Binding):
                self.known[statement.name.name] = isinstance(
                    statement.value,
                    s.Name
                    | s.Conditional
                    | s.Index
                    | s.Field
                    | s.Call
                    | s.Locals
                    | s.FromCommandLine,
                )
                if statement.keyword == "frame":
                    self.known[FRAME] = False

    def use(self, use: s.Use, folder: Path, users: tuple[Path, ...]) -> None:
        was_open, self.open = self.open, True
        if not self.saved & {use.path, None}:
            limits.require(
                len(users), limits.NESTING, "levels of `use`", "use the scripts side by side"
            )
            other = _Checker(ChainMap())
            other.script(load_used(use, folder, users), users)
            self.errors += other.errors
            self.known.update(other.known)
            self.open = was_open or other.open

    def statement(self, statement: s.Statement) -> None:
        known, self.defining = self.known, ""
        if isinstance(statement, s.Definition):
            _no_repeats(((p.name, p) for p in statement.parameters), "parameter")
            self.defining = statement.name.name
            for parameter in statement.parameters:
                if parameter.default:
                    self.visit(parameter.default, known, 0)
                known = known.new_child({parameter.name: True})
            self.visit(statement.body, known, 0)
        elif isinstance(statement, s.Binding):
            self.clauses(statement)
            if statement.keyword == "mass":
                self.masses(statement.value, known, 0)
            else:
                self.visit(statement.value, known, 0)
        else:
            for child in s.children(statement):
                self.visit(child, known, 0)

    def clauses(self, binding: s.Binding) -> None:
        allowed, given = CLAUSES.get(binding.keyword, ()), [c.name for c in binding.clauses]
        _no_repeats(zip(given, binding.clauses), "clause")
        for clause in binding.clauses:
            if clause.name not in allowed:
                hint = f"it takes {listing(allowed)}" if allowed else None
                raise EvlangError(f"`{binding.keyword}` takes no `{clause.name}`", hint).at(
                    clause.place
                )
            self.visit(clause.value, self.known, 0)
        if binding.keyword == "fuzzy" and not given:
            raise EvlangError("a fuzzy variable needs a range", "write `fuzzy x in [0, 10] = …`")
        if (
            "on" in allowed
            and "on" not in given
            and isinstance(binding.value, s.Record | s.Entries | s.TableOf)
        ):
            self.need_frame(binding.name)

    def need_frame(self, node: s.Expression) -> None:
        if FRAME not in self.known and not self.open:
            raise no_frame().at(node.place)

    def masses(self, body: s.Expression, known: Known, depth: int) -> None:
        """The body of a mass, where sets may be keys and `rest` may be a value."""
        if not isinstance(body, s.Record):
            return self.visit(body, known, depth)
        for entry in body.entries:
            self.visit(entry.key, known, depth + 1)
            if not isinstance(entry.value, s.Rest):
                self.visit(entry.value, known, depth + 1)

    def visit(self, node: s.Node, known: Known, depth: int) -> None:
        if type(node) is s.Constant:
            return
        try:
            limits.require(depth, limits.NESTING, "levels of nesting", "give the inner parts names")
            self._visit(node, known, depth + 1)
        except EvlangError as error:
            raise error.at(node.place) from None

    def _visit(self, node: s.Node, known: Known, depth: int) -> None:
        rest = list(s.children(node))
        match node:
            case s.Name(_, name):
                self.name(name, known)
            case s.Comprehension(_, item, loops):
                limits.require(
                    depth + len(loops), limits.NESTING, "levels of nesting", "use fewer loops"
                )
                for loop in loops:
                    self.visit(loop.items, known, depth)
                    known = known.new_child({loop.name: True}) if loop.name else known
                rest = [item]
            case s.MassOf(_, frame, _, body):
                self.visit(frame, known, depth) if frame else self.need_frame(node)
                self.masses(body, known, depth)
                rest = []
            case s.RuleOf(_, condition, output, conclusion, _, options):
                self.masses(conclusion, known, depth)
                _only_option(options, "weight", "a rule")
                rest = [condition, output, *options]
            case s.RulesOf(_, _, _, options):
                _only_option(options, "weights", "`rules`")
            case s.Line(_, _, _, options):
                _only_option(options, "belief", "a line of a network")
                known = known.new_child({_IN_NETWORK: False})
            case s.IsTest(_, subject, values):
                if _IN_NETWORK not in known:
                    raise EvlangError(
                        "`is` belongs in rules and networks", "to compare, write `==` or `in`"
                    )
                self.masses(values, known, depth)
                rest = [subject]
            case s.Locals(_, bindings, body):
                for binding in bindings:
                    self.visit(binding.value, known, depth)
                    known = known.new_child({binding.name: True})
                rest = [body]
            case s.Record(_, entries):
                keys = [e.key for e in entries if isinstance(e.key, s.Constant)]
                if any(
                    isinstance(e.value, s.Rest) or isinstance(e.key, s.SetOf) for e in entries
                ) or any(isinstance(key.value, LabelSet | None) for key in keys):
                    raise EvlangError(
                        "sets, `*` and `rest` belong in a mass, and this is a record",
                        "write `mass {…}`",
                    )
                _no_repeats(((label_text(key.value), key) for key in keys), "field")
            case s.Call():
                self.call(node, known)
                rest = [*node.arguments, *node.options]
            case s.Operation():
                self.operation(node)
        for child in rest:
            self.visit(child, known, depth)

    def name(self, name: str, known: Known, kind: str = "name") -> None:
        if name in known or name in FUNCTIONS or self.open:
            return
        if name == self.defining:
            raise EvlangError(
                f"`{name}` cannot call itself", "there is no recursion; use a comprehension"
            )
        guess = nearest(name, [*(n for n in known if n not in (FRAME, _IN_NETWORK)), *FUNCTIONS])
        hint = (
            f'if it is text, write `"{name}"`'
            if kind == "name"
            else "`evlang help` lists the functions"
        )
        raise EvlangError(f"unknown {kind} `{name}`", f"did you mean `{guess}`?" if guess else hint)

    def call(self, call: s.Call, known: Known) -> None:
        name = call.function.name
        try:
            self.name(name, known, "function")
        except EvlangError as error:
            raise error.at(call.function.place) from None
        _no_repeats(((option.name, option) for option in call.options), "option")
        signature = known.get(name, self.open)
        if signature is False and name in FUNCTIONS:
            signature = FUNCTIONS[name].signature
        if signature is False:
            raise EvlangError(f"`{name}` is not a function").at(call.function.place)
        if isinstance(signature, Signature):
            if signature.writes and (path := file_argument(call, signature)):
                self.saved.add(path.value if isinstance(path, s.Constant) else None)
            _options(call.options, [signature])
            signature.check_call(len(call.arguments), [option.name for option in call.options])

    def operation(self, node: s.Operation) -> None:
        operator = OPERATORS[node.operator]
        _no_repeats(((option.name, option) for option in node.options), "option")
        if node.method and not isinstance(node.method, s.Constant):
            return _options(node.options, [method.signature for method in operator.methods])
        try:
            methods = operator.candidates(label_text(node.method.value) if node.method else None)
        except EvlangError as error:
            raise error.at((node.method or node).place) from None
        _options(node.options, [method.signature for method in methods])
        if len(methods) == 1:
            methods[0].signature.check_call(
                operator.arity, [option.name for option in node.options]
            )


def file_argument(call: s.Call, signature: Signature) -> s.Expression | None:
    """The argument that names the file which a call reads or writes."""
    plain = (given for p, given in zip(signature.positional, call.arguments) if p is signature.file)
    named = (o.value for o in call.options if signature.parameters.get(o.name, o) is signature.file)
    return next(chain(plain, named), None)


def _options(options: Iterable[s.Option], signatures: list[Signature]) -> None:
    """Each option must suit one of the signatures; a constant's value is checked too."""
    for option in options:
        fitting = [signature for signature in signatures if option.name in signature.parameters]
        signature = (fitting or signatures)[0]
        try:
            parameter = signature.parameter(option.name)
            if isinstance(option.value, s.Constant) and len(fitting) == 1:
                signature.convert(parameter, option.value.value)
        except EvlangError as error:
            raise error.at(option.place) from None


def _only_option(options: Sequence[s.Option], name: str, owner: str) -> None:
    _no_repeats(((option.name, option) for option in options), "option")
    for option in options:
        if option.name != name:
            raise unknown("option", option.name, [name], f"of {owner}").at(option.place)


def _no_repeats(named: Iterable[tuple[str, s.Node]], kind: str) -> None:
    seen = set()
    for name, node in named:
        if name in seen:
            raise EvlangError(f"the {kind} `{name}` is given twice").at(node.place)
        seen.add(name)
