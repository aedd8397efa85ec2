"""A join tree, from eliminating the variable whose neighbourhood has the fewest worlds."""

import heapq
import math
from collections.abc import Iterable, Sequence

from evlang.engine.networks.worlds import Domain, Variable, domain_of, require_worlds


class JoinTree:
    """Each variable has a clique: itself and its neighbours at the time that it goes."""

    def __init__(self, variables: Sequence[Variable], domains: Iterable[Domain]) -> None:
        around: dict[Variable, set[Variable]] = {variable: {variable} for variable in variables}
        for domain in domains:
            for variable in domain:
                around[variable].update(domain)
        worlds = {variable: math.prod(v.size for v in own) for variable, own in around.items()}
        queue = [(count, variable.number, variable) for variable, count in worlds.items()]
        heapq.heapify(queue)
        self.cliques: dict[Variable, Domain] = {}
        while queue:
            count, _, variable = heapq.heappop(queue)
            if variable in self.cliques or count != worlds[variable]:
                continue
            self.cliques[variable] = clique = domain_of(around.pop(variable))
            require_worlds(clique)
            for other in (rest := set(clique) - {variable}):
                new = rest - around[other]
                around[other] |= new
                around[other].remove(variable)
                worlds[other] = worlds[other] // variable.size * math.prod(v.size for v in new)
                heapq.heappush(queue, (worlds[other], other.number, other))
        self._turn = {variable: turn for turn, variable in enumerate(self.cliques)}
        self.links: dict[Variable, list[Variable]] = {variable: [] for variable in variables}
        last = next(reversed(self.cliques))
        for variable, clique in self.cliques.items():
            if variable != last:  # parts that share nothing are linked too, for their conflict
                parent = self.home([v for v in clique if v != variable] or [last])
                self.links[variable].append(parent)
                self.links[parent].append(variable)

    def home(self, domain: Iterable[Variable]) -> Variable:
        """The variable whose clique holds all of a line's domain."""
        return min(domain, key=self._turn.__getitem__)

    def inward(self, root: Variable) -> list[tuple[Variable, Variable | None]]:
        """Each clique with the one that it sends to, in an order in which all can send."""
        order: list[tuple[Variable, Variable | None]] = [(root, None)]
        for clique, parent in order:
            order += [(other, clique) for other in self.links[clique] if other != parent]
        return order[::-1]
