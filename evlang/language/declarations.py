"""What the seven declarations make of their right sides."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from evlang.engine.columns import is_number
from evlang.engine.errors import EvlangError, unknown
from evlang.engine.evidence.building import REST, mass_from_entries
from evlang.engine.evidence.frame import Frame, common_frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.tabular import sources_from_table
from evlang.engine.fuzzy.rules import Condition, Is, Join, Rule, Rules
from evlang.engine.fuzzy.terms import Fuzzy, Term, even_terms
from evlang.engine.labels import LabelSet, label_text
from evlang.engine.matter.model import Matter
from evlang.engine.values import kind_of
from evlang.language import syntax as s
from evlang.language.scope import FRAME, Scope
from evlang.library import kinds

Evaluate = Callable[[s.Expression, Scope], Any]


def declare(binding: s.Binding, scope: Scope, evaluate: Evaluate) -> Any:
    keyword, name = binding.keyword, binding.name.name
    clauses: dict[str, Any] = {clause.name: clause.value for clause in binding.clauses}
    if keyword == "mass":
        node = s.MassOf(
            binding.value.place, clauses.get("on"), "normalized" in clauses, binding.value, name
        )
        return evaluate(node, scope)
    value = evaluate(binding.value, scope)
    given = {clause: evaluate(node, scope) for clause, node in clauses.items()}
    try:
        if keyword == "frame":
            return Frame(kinds.LABELS.take(value, "a frame"), name)
        if keyword == "sources":
            return _sources(value, clauses.get("on"), given, scope)
        if keyword == "table":
            cost = kinds.LABELS.take(given["cost"], "`cost`") if "cost" in given else None
            return kinds.TABLE.take(value, "`table`").with_roles(
                given.get("key"), given.get("decision"), cost
            )
        if keyword == "matter":
            return Matter(kinds.TABLE.take(value, "`matter`"))
        if keyword == "fuzzy":
            return _fuzzy(name, given["in"], value)
    except EvlangError as error:
        last = binding.clauses[-1].place if binding.clauses else binding.name.place
        header = binding.place._replace(end=last.end)
        raise error.at(header) from None
    return value


def _frame(name: s.Name | None, scope: Scope) -> Frame:
    frame = scope[name.name if name else FRAME]
    if not isinstance(frame, Frame):
        assert name
        raise EvlangError(f"`{name.name}` is {kind_of(frame)}, not a frame or a fuzzy variable").at(
            name.place
        )
    return frame


def _mask(frame: Frame, subset: s.Constant) -> int:
    try:
        return frame.mask(subset.value)
    except EvlangError as error:
        if isinstance(frame, Fuzzy):
            labels = subset.value if isinstance(subset.value, LabelSet) else [subset.value]
            term = next(text for text in map(label_text, labels) if text not in frame.bits)
            raise unknown("term", term, frame.names, f"of `{frame.name}`").at(
                subset.place
            ) from None
        raise error.at(subset.place) from None


def mass(node: s.MassOf, scope: Scope, evaluate: Evaluate) -> Mass:
    if isinstance(node.body, s.Record):
        frame = _frame(node.frame, scope)
        entries = [
            (
                _mask(frame, entry.key),
                REST if isinstance(entry.value, s.Rest) else evaluate(entry.value, scope),
            )
            for entry in node.body.entries
        ]
        return mass_from_entries(frame, entries, node.name, node.normalized)
    value = evaluate(node.body, scope)
    if isinstance(value, Mass):
        common_frame([value.frame, _frame(node.frame, scope) if node.frame else value.frame])
        return value
    frame = _frame(node.frame, scope)
    if isinstance(value, dict):
        entries = [(frame.mask(label), amount) for label, amount in value.items()]
        return mass_from_entries(frame, entries, node.name, node.normalized)
    if not kinds.TABLE.accepts(value):
        raise EvlangError(
            f"a mass cannot be made of {kind_of(value)}",
            "give each set a mass: `{a: 0.7, *: rest}`",
        )
    rows = sources_from_table(frame, kinds.TABLE.convert(value), normalized=node.normalized)
    if len(rows) > 1:
        raise EvlangError(
            f"this table holds {len(rows):,} masses, not one", "declare it with `sources`"
        )
    return rows[1]


def _sources(value: Any, on: s.Name | None, clauses: dict[str, Any], scope: Scope) -> Sources:
    if not kinds.SOURCES.accepts(value):
        table = kinds.TABLE.take(value, "`sources`")
        return sources_from_table(
            _frame(on, scope), table, clauses.get("case"), "normalized" in clauses
        )
    if "case" in clauses:
        raise EvlangError("`case` groups the rows of a table, and these are masses already")
    sources: Sources = kinds.SOURCES.convert(value)
    common_frame([sources.frame, _frame(on, scope) if on else sources.frame])
    return sources


def _fuzzy(name: str, ends: Any, terms: Any) -> Fuzzy:
    if not (
        isinstance(ends, list)
        and len(ends) == 2
        and all(map(is_number, ends))
        and 0 < ends[1] - ends[0] < 1e300
    ):
        raise EvlangError(
            f"the range of `{name}` must be two numbers, the lower first", "write `in [0, 10]`"
        )
    if not isinstance(terms, dict):
        terms = even_terms(list(map(label_text, kinds.LABELS.take(terms, "`fuzzy`"))), *ends)
    for label, term in terms.items():
        if not isinstance(term, Term):
            raise EvlangError(
                f"the term `{label}` is {kind_of(term)}, not a shape",
                "use `gauss`, `triangle`, `trapezoid`, `bell` or `sigmoid`",
            )
    return Fuzzy(name, ends[0], ends[1], terms)


def rules(node: s.RulesOf, scope: Scope, evaluate: Evaluate) -> Rules:
    if not node.rules:
        raise EvlangError("there are no rules", "write one as `if x is low then z is high`")
    first = node.rules[0].output
    output, built = _frame(first, scope), []

    def condition(test: s.TermTest | s.Connective) -> Condition:
        if isinstance(test, s.Connective):
            return Join(test.word, tuple(map(condition, test.parts)))
        variable = _frame(test.variable, scope)
        if variable is output:
            raise EvlangError(f"`{first.name}` is the output, so it cannot be an input too").at(
                test.place
            )
        return Is(variable, _mask(variable, test.terms))

    for rule in node.rules:
        if rule.output.name != first.name:
            raise EvlangError(
                f"these rules have two output variables, `{first.name}` and `{rule.output.name}`",
                "declare separate `rules` for each output",
            ).at(rule.output.place)
        body = rule.conclusion
        if isinstance(body, s.Constant):
            conclusion = {_mask(output, body): 1.0}
        else:
            stated = evaluate(s.MassOf(body.place, first, False, body), scope)
            if stated.cases:
                raise EvlangError("a rule's masses cannot differ from case to case").at(body.place)
            masks = [_mask(output, entry.key) for entry in body.entries]
            conclusion = {mask: m for mask in masks if (m := float(stated.masses.of(mask)[0]))}
        if 0 in conclusion:
            raise EvlangError("a rule cannot conclude the empty set").at(body.place)
        built.append(Rule(condition(rule.condition), conclusion))
    return Rules(output, built, node.name)
