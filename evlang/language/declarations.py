"""What the declarations make of their right sides."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import NamedTuple

from evlang.base.errors import EvlangError, unknown
from evlang.engine.assessment.hierarchy import Assessment
from evlang.engine.decision.selection import before_ranking
from evlang.engine.evidence.building import REST
from evlang.engine.evidence.frame import Frame, common_frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.tabular import sources_from_table
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.fuzzy.tabular import rules_from_table
from evlang.engine.fuzzy.terms import POINT, Fuzzy, Term, even_terms
from evlang.engine.matter.model import Matter
from evlang.language import syntax as s
from evlang.language.scope import FRAME, Evaluate, Scope
from evlang.library.evidence import frames
from evlang.runtime import kinds
from evlang.runtime.kinds import Test
from evlang.runtime.lifting import lift
from evlang.values.carriers import carriers_in
from evlang.values.labels import LabelSet, label_text
from evlang.values.table import Table
from evlang.values.value import Record, Value, is_number, kind_of


def declare(binding: s.Binding, scope: Scope, evaluate: Evaluate) -> Value:
    keyword, name = binding.keyword, binding.name.name
    clauses = {clause.name: clause.value for clause in binding.clauses}
    on = frame if isinstance(frame := clauses.get("on"), s.Name) else None
    if keyword == "mass":
        node = s.MassOf(binding.value.place, on, "normalized" in clauses, binding.value, name)
        return evaluate(node, scope)
    value = evaluate(binding.value, scope)
    if keyword not in _DECLARERS or isinstance(binding.value, s.RulesOf):
        return value
    given = {clause: evaluate(node, scope) for clause, node in clauses.items()}
    header = Header(name, given, lambda: frame_named(on, scope), scope)
    try:
        declarer, keeps = _DECLARERS[keyword]
        if carriers_in(given) or (keeps is None and carriers_in(value)):
            raise EvlangError(f"`{keyword} {name}` cannot differ from case to case")
        return lift(partial(declarer, header), [value], lambda own: [bool(keeps and keeps(own))])
    except EvlangError as error:
        last = binding.clauses[-1].place if binding.clauses else binding.name.place
        raise error.at(binding.place._replace(end=last.end)) from None


class Header(NamedTuple):
    """What a declaration says before its `=`."""

    name: str
    clauses: Record
    frame: Callable[[], Frame]
    scope: Scope


def frame_named(name: s.Name | None, scope: Scope) -> Frame:
    frame = scope[name.name if name else FRAME]
    if not isinstance(frame, Frame):
        assert name
        raise EvlangError(f"`{name.name}` is {kind_of(frame)}, not a frame or a fuzzy variable").at(
            name.place
        )
    return frame


def mask_at(frame: Frame, subset: Value, node: s.Expression) -> int:
    try:
        return frame.mask(subset)
    except EvlangError as error:
        if isinstance(frame, Fuzzy):
            labels = subset if isinstance(subset, LabelSet) else [subset]
            term = next(text for text in map(label_text, labels) if text not in frame.bits)
            raise unknown("term", term, frame.names, f"of `{frame.name}`").at(node.place) from None
        raise error.at(node.place) from None


def mass(node: s.MassOf, scope: Scope, evaluate: Evaluate) -> Value:
    if isinstance(node.body, s.Entries):
        pairs = evaluate(node.body.pairs, scope)
        return frames.mass_of_pairs(
            frame_named(node.frame, scope), pairs, node.name, node.normalized
        )
    if isinstance(node.body, s.Record):
        frame, entries = frame_named(node.frame, scope), node.body.entries
        keys = [evaluate(entry.key, scope) for entry in entries]
        masks = [
            mask_at(frame, key, e.key) for e, key in zip(entries, keys) if type(e.key) is s.Constant
        ]
        amounts = [
            REST if isinstance(e.value, s.Rest) else evaluate(e.value, scope) for e in entries
        ]
        if len(masks) == len(entries):
            return frames.written_mass(frame, masks, amounts, node.name, node.normalized)
        pairs = [{"key": key, "value": amount} for key, amount in zip(keys, amounts)]
        return frames.mass_of_pairs(frame, pairs, node.name, node.normalized)
    value = evaluate(node.body, scope)
    return lift(partial(_mass_from, node, scope), [value], lambda v: [isinstance(v, Mass | dict)])


def _mass_from(node: s.MassOf, scope: Scope, value: Value) -> Value:
    if isinstance(value, Mass):
        return _moved(value, frame_named(node.frame, scope)) if node.frame else value
    frame = frame_named(node.frame, scope)
    if isinstance(value, dict):
        masks = list(map(frame.mask, value))
        return frames.written_mass(frame, masks, list(value.values()), node.name, node.normalized)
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
    return rows.member(1)


def _moved(evidence: Mass | Sources, frame: Frame) -> Mass | Sources:
    """`on` says outright that evidence with the same labels is about this variable."""
    if evidence.frame.names != frame.names:
        common_frame([evidence.frame, frame])
    moved = copy(evidence)
    moved.frame = frame
    return moved


def _sources(header: Header, value: Value) -> Value:
    clauses = header.clauses
    if not kinds.SOURCES.accepts(value):
        table = kinds.TABLE.take(value, "`sources`")
        return sources_from_table(
            header.frame(),
            table,
            clauses.get("case"),
            "normalized" in clauses,
            "incomplete" in clauses,
        )
    if "incomplete" in clauses:
        raise EvlangError(
            "`incomplete` is for a table, and these are masses already",
            "in a mass, write `*: rest`",
        )
    if "case" in clauses:
        raise EvlangError("`case` groups the rows of a table, and these are masses already")
    sources = kinds.SOURCES.convert(value)
    return _moved(sources, header.frame()) if "on" in clauses else sources


def _table(header: Header, value: Value) -> Table:
    given = header.clauses
    cost, benefit = (
        kinds.LABELS.take(given[role], f"`{role}`") if role in given else None
        for role in ("cost", "benefit")
    )
    table = kinds.TABLE.take(value, "`table`")
    return before_ranking(table.with_roles(given.get("key"), given.get("decision"), cost, benefit))


def _fuzzy(header: Header, terms: Value) -> Fuzzy:
    name, ends = header.name, header.clauses["in"]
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
    terms = {label: Term(POINT, term) if is_number(term) else term for label, term in terms.items()}
    for label, term in terms.items():
        if not isinstance(term, Term):
            raise EvlangError(
                f"the term `{label}` is {kind_of(term)}, not a shape",
                "use a number, `gauss`, `triangle`, `trapezoid`, `bell` or `sigmoid`",
            )
    return frames.FuzzyVariable(name, ends[0], ends[1], terms)


def _rule_table(header: Header, value: Value) -> Rules:
    variables = {name: v for name, v in header.scope.visible().items() if isinstance(v, Frame)}
    return rules_from_table(
        kinds.TABLE.take(value, "`rules`"), header.frame(), variables, header.name
    )


_DECLARERS: dict[str, tuple[Callable[[Header, Value], Value], Test | None]] = {
    "frame": (lambda h, value: frames.Frame(kinds.LABELS.take(value, "a frame"), h.name), None),
    "sources": (_sources, kinds.SOURCES.accepts),
    "table": (_table, lambda value: False),
    "matter": (lambda header, value: Matter(kinds.TABLE.take(value, "`matter`")), None),
    "fuzzy": (_fuzzy, None),
    "rules": (_rule_table, None),
    "assessment": (lambda header, value: Assessment(kinds.TABLE.take(value, "`assessment`")), None),
}
"""What makes each value, and what it takes with its cases; None if it must not have any."""
