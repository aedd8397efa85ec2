"""What `network NAME = { … }` makes of its lines."""

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.frame import common_frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.storage import to_matrix
from evlang.engine.networks.network import Network
from evlang.engine.networks.propagation import Plan
from evlang.engine.networks.tree import JoinTree
from evlang.engine.networks.worlds import Evidence, Family, domain_of, require_worlds, world_places
from evlang.language import syntax as s
from evlang.language.propositions import Part, Propositions
from evlang.language.scope import Evaluate, Scope
from evlang.values.labels import LabelSet
from evlang.values.table import Table
from evlang.values.value import Record, is_number


def network(node: s.NetworkOf, scope: Scope, evaluate: Evaluate) -> Network:
    if not node.lines:
        raise EvlangError("the network has no lines", "write one as `A is yes with belief = 0.9`")
    reader, lines, written = Propositions(scope, evaluate), [], list[Record]()
    text, number, counted = node.place.text, 1, 0
    for line in node.lines:
        number, counted = number + text.count("\n", counted, line.place.start), line.place.start
        reader.line, reader.mentioned = f"line {number}", []
        try:
            lines.append(_evidence(line, reader))
        except EvlangError as error:
            raise error.at(line.place) from None
        says = " ".join(text[line.place.start : line.place.end].split())
        written.append({"line": number, "variables": LabelSet(reader.mentioned), "says": says})
    return Network(
        reader.frames, reader.variables, [*reader.definitions, *lines], Table.of_records(written)
    )


def _evidence(line: s.Line, reader: Propositions) -> Evidence:
    """Under a condition, each focal set becomes that set or else that the condition fails."""
    known = len(reader.definitions)
    low, high = _belief(line, reader)
    parts = [reader.part(line.condition)] if line.condition else []
    if stated := _stated_mass(line.claim, reader):
        if high < 1:
            raise EvlangError("masses take one `belief`, not two bounds")
        *parts, claim = reader.narrowed(*parts, Part((reader.variable(stated.frame),), None))
        focal = stated.masses.focal()
        sets = bits.members(focal, stated.frame.size)
        masses = low * to_matrix(stated.masses, focal)[:, 0]
    else:
        *parts, claim = reader.narrowed(*parts, reader.part(line.claim))
        holds = reader.truths_of(claim, line.claim, _where_it_applies(claim, parts, line, reader))
        if not claim.domain:
            raise EvlangError("this names no variable", "declare each with `frame`").at(
                line.claim.place
            )
        _require_possible(claim, holds, reader.definitions[known:], line.claim, "can never hold")
        if high < 1:
            _require_possible(
                claim,
                ~holds,
                reader.definitions[known:],
                line.claim,
                "always holds, so its negation can have no mass",
            )
        sets, masses = np.column_stack([holds, ~holds]), np.array([low, 1 - high])
    require_worlds(domain := domain_of(claim.domain, *(part.domain for part in parts)))
    sets = sets[world_places(claim.domain, domain)]
    if line.condition:
        applies = reader.truths_of(parts[0], line.condition)
        _require_possible(
            parts[0], applies, reader.definitions[known:], line.condition, "can never hold"
        )
        sets = sets | ~applies[world_places(parts[0].domain, domain), None]
    sets, masses = np.column_stack([sets, np.ones(len(sets), bool)]), np.append(masses, high - low)
    if not sets[:, masses > 0].any(axis=0).all():
        raise EvlangError("a line cannot give mass to the empty set")
    return Evidence(
        Family(domain, bits.from_members(sets[:, masses > 0])),
        masses[masses > 0, None],
        reader.line,
    )


def _where_it_applies(
    claim: Part, conditions: list[Part], line: s.Line, reader: Propositions
) -> Array | bool:
    """The claim's worlds in which the condition can hold, so that it can guard a division."""
    if not line.condition:
        return True
    require_worlds(domain := domain_of(claim.domain, conditions[0].domain))
    applies = reader.truths_of(conditions[0], line.condition)[
        world_places(conditions[0].domain, domain)
    ]
    return np.bincount(world_places(claim.domain, domain), applies) > 0


def _belief(line: s.Line, reader: Propositions) -> tuple[float, float]:
    for option in line.options:
        value = reader.evaluate(option.value, reader.scope)
        ends = value if isinstance(value, list) else [value, 1]
        numbers = [float(end) for end in ends if is_number(end)]
        if len(numbers) != 2 or len(ends) != 2 or not 0 <= numbers[0] <= numbers[1] <= 1:
            raise EvlangError(
                "`belief` is a number from 0 to 1, or two of them, the lower first"
            ).at(option.place)
        return numbers[0], numbers[1]
    return 1, 1


def _stated_mass(claim: s.Expression, reader: Propositions) -> Mass | None:
    if (
        not isinstance(claim, s.IsTest)
        or claim.negated
        or not isinstance(claim.subject, s.Name)
        or not (frame := reader.frame_of(claim.subject))
    ):
        return None
    node = claim.values
    if isinstance(node, s.Record | s.Entries):
        node = s.MassOf(node.place, claim.subject, False, node)
    if isinstance(node, s.Constant) or not isinstance(
        value := reader.evaluate(node, reader.scope), Mass
    ):
        return None
    if value.cases:
        raise EvlangError("a network cannot differ from case to case", "give such values as data")
    return Mass(common_frame([frame, value.frame]), value.masses)


def _require_possible(
    part: Part, holds: Array, definitions: list[Evidence], node: s.Expression, fault: str
) -> None:
    """Where a line was broken up, its parts may contradict each other only together."""
    possible = holds.any()
    if possible and definitions and part.domain:
        families = [
            *(d.family for d in definitions),
            Family(part.domain, bits.from_members(holds[:, None])),
        ]
        tree = JoinTree(
            domain_of(*(family.domain for family in families)),
            (family.domain for family in families),
        )
        possible = (
            Plan(tree, families, part.domain[0]).run([np.ones((1, 1))] * len(families), 1)[0].any()
        )
    if not possible:
        raise EvlangError(f"this proposition {fault}").at(node.place)
