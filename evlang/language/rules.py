"""What `rules NAME = { if … then … }` makes of its lines."""

from evlang.base.errors import EvlangError
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.fuzzy.rules import Condition, Is, Join, Rule, Rules
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.language import syntax as s
from evlang.language.declarations import frame_named, mask_at
from evlang.language.scope import Evaluate, Scope
from evlang.library.models.infer import input_weights
from evlang.runtime.kinds import SHARE


def rules(node: s.RulesOf, scope: Scope, evaluate: Evaluate) -> Rules:
    if not node.rules:
        raise EvlangError("there are no rules", "write one as `if x is low then z is high`")
    first = node.rules[0].output
    output, built = frame_named(first, scope), []

    def condition(test: s.TermTest | s.Connective) -> Condition:
        if isinstance(test, s.Connective):
            return Join(test.word, tuple(map(condition, test.parts)))
        variable = frame_named(test.variable, scope)
        if variable is output:
            raise EvlangError(f"`{first.name}` is the output, so it cannot be an input too").at(
                test.place
            )
        return Is(variable, mask_at(variable, evaluate(test.terms, scope), test.terms))

    for rule in node.rules:
        if rule.output.name != first.name:
            raise EvlangError(
                f"these rules have two output variables, `{first.name}` and `{rule.output.name}`",
                "declare separate `rules` for each output",
            ).at(rule.output.place)
        conclusion = _conclusion(rule, output, scope, evaluate)
        if 0 in conclusion:
            raise EvlangError("a rule cannot conclude the empty set").at(rule.conclusion.place)
        weight = 1.0
        for option in rule.options:
            try:
                weight = SHARE.take(evaluate(option.value, scope), "a rule's `weight`")
            except EvlangError as error:
                raise error.at(option.place) from None
        built.append(Rule(condition(rule.condition), conclusion, weight))
    model = Rules(output, built, node.name)
    for option in node.options:
        model.input_weights = input_weights(model, evaluate(option.value, scope))
    return model


def _conclusion(
    rule: s.RuleOf, output: Frame, scope: Scope, evaluate: Evaluate
) -> dict[int, float]:
    body = rule.conclusion
    if isinstance(body, s.Constant | s.SetOf):
        mask = mask_at(output, evaluate(body, scope), body)
        has_shapes = isinstance(output, Fuzzy) and output.points is None
        return {(~mask if has_shapes else output.whole ^ mask) if rule.negated else mask: 1.0}
    if rule.negated:
        raise EvlangError("`not` goes before a term or a set, not before masses").at(body.place)
    stated = evaluate(s.MassOf(body.place, rule.output, False, body), scope)
    if not isinstance(stated, Mass) or stated.cases:
        raise EvlangError("a rule's masses cannot differ from case to case").at(body.place)
    written = [output.mask(evaluate(entry.key, scope)) for entry in getattr(body, "entries", ())]
    masks = written or bits.decode(stated.masses.focal())
    return {mask: m for mask in masks if (m := float(stated.masses.of(mask)[0]))}
