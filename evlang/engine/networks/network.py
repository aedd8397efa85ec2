"""A network: independent pieces of evidence on variables, and their marginals."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np

from evlang.base import working
from evlang.base.arrays import ROUNDOFF, Array
from evlang.base.errors import EvlangError, LimitError, suggest
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.storage import Masses, from_matrix
from evlang.engine.models import Model
from evlang.engine.networks.propagation import Plan
from evlang.engine.networks.tree import JoinTree
from evlang.engine.networks.worlds import Domain, Evidence, Family, Variable, count_worlds
from evlang.values.labels import LabelSet, match
from evlang.values.table import Table

_MOST_TESTS = 60


class Marginal(NamedTuple):
    masses: Masses
    conflict: Array
    lost: Array
    """The rows in total conflict."""
    cause: Callable[[int], str]
    """Why one of those is."""


class Network(Model):
    kind = "a network"

    def __init__(
        self,
        frames: Mapping[Variable, Frame],
        variables: Sequence[Variable],
        lines: Sequence[Evidence],
        written: Table,
    ) -> None:
        """Variables without a frame break up wide lines, and lines without a title define them.

        `written` has a row for each line as the user wrote it.
        """
        self.variables = {variable.name: variable for variable in frames}
        self.frames = {variable.name: frame for variable, frame in frames.items()}
        self.lines, self.written = lines, written
        self.tree = JoinTree(variables, (line.family.domain for line in lines))
        self._plans: dict[Hashable, Plan] = {}

    def name_of(self, variable: Frame | str) -> str:
        written = variable if isinstance(variable, str) else str(variable.name)
        if (name := match(written, self.frames)) is None:
            raise EvlangError(
                f"no line of the network mentions `{written}`", suggest(written, self.frames)
            )
        return name

    def _plan(self, observed: Sequence[Evidence], target: str) -> Plan:
        key = (target, *((e.family.domain, e.family.sets.tobytes()) for e in observed))
        if key not in self._plans:
            if len(self._plans) >= 16:
                self._plans.clear()
            self._plans[key] = Plan(
                self.tree, [e.family for e in (*self.lines, *observed)], self.variables[target]
            )
        return self._plans[key]

    def marginal(self, target: str, observed: Sequence[Evidence], count: int) -> Marginal:
        plan, evidence = self._plan(observed, target), [*self.lines, *observed]
        values, agreement = plan.run([e.masses for e in evidence], count)
        if work := working.listener.get():
            work.show(
                "The cliques, each with the message that it sends towards the last", _messages(plan)
            )
        lost = np.asarray(~values.any(axis=0))
        conflict = np.where(
            1 - agreement > 8 * ROUNDOFF * (len(evidence) + len(plan.steps)), 1 - agreement, 0
        )
        causes = cache(lambda: self._causes(evidence, np.flatnonzero(lost), target))
        masses = from_matrix(self.frames[target].size, bits.decode(plan.sets), values)
        return Marginal(masses, conflict, lost, lambda row: causes()[row])

    def _causes(self, evidence: list[Evidence], rows: Array, target: str) -> dict[int, str]:
        """For each row, evidence that suffices for its total conflict.

        Only what each piece allows at all matters. Runs of pieces are left out in turn, ever
        shorter, in all rows at once; they stay out in the rows whose conflict is still total.
        """
        cores = [_core(e, rows) for e in evidence]
        needed = np.array([np.broadcast_to(core.masses[-1] == 0, len(rows)) for core in cores])
        suspects = [i for i, e in enumerate(evidence) if e.title and needed[i].any()]
        with suppress(LimitError):
            plan = Plan(self.tree, [core.family for core in cores], self.variables[target])
            size = len(suspects)
            tests = 0
            while size > 1 and tests < _MOST_TESTS:
                size = 1 if len(suspects) <= _MOST_TESTS - tests else -(-size // 2)
                for start in range(0, len(suspects), size):
                    fewer, tests = needed.copy(), tests + 1
                    fewer[suspects[start : start + size]] = False
                    masses = [
                        np.vstack([core.masses[:-1] * kept, ~kept])
                        for core, kept in zip(cores, fewer)
                    ]
                    needed = np.where(plan.run(masses, len(rows))[0].any(axis=0), needed, fewer)
                suspects = [i for i in suspects if needed[i].any()]
        patterns, which = np.unique(needed[suspects], axis=1, return_inverse=True)
        texts = [
            _cause([evidence[i].title for i, kept in zip(suspects, own) if kept])
            for own in patterns.T
        ]
        return {row: texts[code] for row, code in zip(rows.tolist(), which.ravel().tolist())}

    def rows(self) -> Table:
        return self.written


def _core(evidence: Evidence, rows: Array) -> Evidence:
    """In each row, all mass on the union of its focal sets. The last set is that of all worlds."""
    domain, sets = evidence.family
    used = (evidence.masses if evidence.masses.shape[1] == 1 else evidence.masses[:, rows]) > 0
    unions = np.bitwise_or.reduce(sets[:, :, None] * used, axis=1)
    whole = bits.encode([2 ** count_worlds(domain) - 1], count_worlds(domain))
    cores = bits.distinct(unions[:, (unions != whole).any(axis=0)])[0]
    cores = np.hstack([cores, whole])
    return Evidence(
        Family(domain, cores),
        1.0 * (cores[:, :, None] == unions[:, None]).all(axis=0),
        evidence.title,
    )


def _cause(titles: list[str]) -> str:
    shown = (
        titles if len(titles) <= 12 else [*titles[:6], f"{len(titles) - 11:,} more", *titles[-5:]]
    )
    return "total conflict between " + " and ".join(
        filter(None, [", ".join(shown[:-1]), shown[-1]])
    )


def _messages(plan: Plan) -> Table:
    def names(domain: Domain) -> LabelSet:
        return LabelSet(variable.name for variable in domain)

    return Table.of_records(
        [
            {
                "clique": names(clique),
                "worlds": count_worlds(clique),
                "message": names(sent.domain),
                "focal sets": sent.count,
            }
            for clique, sent in plan.messages
        ]
    )
