"""Matter-element grading as it is defined, a row at a time, and random models for it."""

import math
from itertools import pairwise
from typing import NamedTuple

GRADES = ["I", "II", "III", "IV"]

WATER = """
matter Water = {
  | feature      | I        | II       | III    | IV     | V       |
  | ammonia      | <= 0.15  | <= 0.5   | <= 1   | <= 1.5 | <= 2    |
  | permanganate | <= 2     | <= 4     | <= 6   | <= 10  | <= 15   |
  | oxygen       | >= 7.5   | >= 6     | >= 5   | >= 3   | >= 2    |
  | bod          | [0, 1.5] | [1.5, 3] | [3, 4] | [4, 6] | [6, 10] |
}
"""


class Feature(NamedTuple):
    cells: list
    domains: list
    joint: tuple
    reciprocal: bool
    edges: list

    def scaled(self, reading):
        return 1 / reading if self.reciprocal else reading

    def is_beyond(self, reading):
        return rho(self.scaled(reading), self.joint) > 0

    def correlations(self, reading, peak):
        v = min(max(self.scaled(reading), self.joint[0]), self.joint[1])
        return [correlation(v, domain, self.joint, peak) for domain in self.domains]

    def grade(self, reading):
        return [rho(self.scaled(reading), domain) <= 0 for domain in self.domains].index(True)


def rho(v, domain):
    return max(domain[0] - v, v - domain[1])


def correlation(v, domain, joint, peak):
    (a, b), distance = domain, rho(v, domain)
    if distance <= 0:
        return -2 * peak * distance / (b - a) if a < b else 0
    return distance / (rho(v, joint) - distance)


def random_feature(rng):
    """Intervals or limits, rising or falling, signed or bare, and sometimes equal."""
    edges = [x / 10 for x in sorted(rng.sample(range(1, 99), len(GRADES) + 1))]
    form = rng.choice(["intervals", "falling intervals", "<=", ">=", "rising", "falling"])
    if "intervals" in form:
        domains = list(pairwise(edges))[:: -1 if "falling" in form else 1]
        cells = [f"[{a}, {b}]" for a, b in domains]
        return Feature(cells, domains, (edges[0], edges[-1]), False, edges)
    reciprocal = form in (">=", "falling")
    limits = sorted(edges[1:], reverse=reciprocal)
    if rng.random() < 0.4:
        place = rng.randrange(1, len(limits))
        limits[place] = limits[place - 1]
    tops = [1 / limit if reciprocal else limit for limit in limits]
    domains = [(max([0] + [t for t in tops if t < top]), top) for top in tops]
    cells = [f"{form} {limit}" if "=" in form else str(limit) for limit in limits]
    return Feature(cells, domains, (0, tops[-1]), reciprocal, limits)


def source(features, weights=None):
    """The declaration of the model `M`."""
    rows = [["feature", *GRADES]] + [[name, *f.cells] for name, f in features.items()]
    if weights:
        rows = [[*row, str(w)] for row, w in zip(rows, ["weight", *weights.values()])]
    return "matter M = {\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows) + "}"


def shares(values):
    return [value / sum(values) for value in values]


def weighted_mean(rows, weights):
    w = shares([weights[name] if weights else 1 for name in rows])
    return [sum(a * x for a, x in zip(w, column)) for column in zip(*rows.values())]


def fusion(features, readings, weights=None):
    masses = {
        name: shares([1 / (1 + math.exp(-k)) for k in features[name].correlations(reading, 1)])
        for name, reading in readings.items()
    }
    if weights:
        return shares([m ** len(masses) for m in weighted_mean(masses, weights)])
    return shares([math.prod(column) for column in zip(*masses.values())])


def mean_correlations(features, readings, weights=None):
    rows = {name: features[name].correlations(reading, 0.5) for name, reading in readings.items()}
    return weighted_mean(rows, weights)


def level(means):
    rescaled = [(k - min(means)) / (max(means) - min(means)) for k in means]
    return sum(j * k for j, k in enumerate(rescaled, 1)) / sum(rescaled)


def best(supports):
    return next(g for g, s in zip(GRADES, supports) if s >= max(supports) - 1e-12)


def worst(features, readings):
    if any(features[name].is_beyond(reading) for name, reading in readings.items()):
        return "beyond"
    return GRADES[max(features[name].grade(reading) for name, reading in readings.items())]
