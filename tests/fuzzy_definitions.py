"""Fuzzy inference as it is defined, on a plain grid, and random rule sets for it.

A term is `(shape, *parameters)`. A rule is `(activation, {set of term names: mass})`.
"""

import math
from itertools import product

import numpy as np

LOW, HIGH = -20, 80


def membership(term, x):
    match term:
        case ("gauss", centre, sigma):
            return math.exp(-((x - centre) ** 2) / (2 * sigma**2))
        case ("triangle", a, b, c):
            return membership(("trapezoid", a, b, b, c), x)
        case ("trapezoid", a, b, c, d):
            if b <= x <= c:
                return 1
            if a < x < b:
                return (x - a) / (b - a)
            return (d - x) / (d - c) if c < x < d else 0
        case ("bell", centre, width, slope):
            return 1 / (1 + abs((x - centre) / width) ** (2 * slope))
        case ("sigmoid", centre, slope):
            return 1 / (1 + math.exp(min(700, -slope * (x - centre))))


def even_terms(low, high, count):
    """Gaussians from end to end, neighbours crossing at 0.5."""
    gap = (high - low) / (count - 1)
    return [("gauss", low + j * gap, gap / 2 / math.sqrt(2 * math.log(2))) for j in range(count)]


class Output:
    def __init__(self, terms, points=1000, low=LOW, high=HIGH):
        self.x = low + (high - low) * (np.arange(points) + 0.5) / points
        self.curves = {n: np.array([membership(t, x) for x in self.x]) for n, t in terms.items()}

    def clipped(self, names, activation=1, implication="minimum"):
        union = np.max([self.curves[name] for name in names], axis=0)
        return np.minimum(activation, union) if implication == "minimum" else activation * union

    def centroid(self, curve):
        return float(curve @ self.x / curve.sum())

    def listing(self, rules, implication="minimum"):
        """The mass and the centroid of every focal element."""
        choices = [
            [(mass, self.clipped(names, tau, implication)) for names, mass in masses.items()]
            for tau, masses in rules
            if tau > 0
        ]
        return [
            (math.prod(m for m, _ in chosen), self.centroid(sum(curve for _, curve in chosen)))
            for chosen in product(*choices)
            if chosen
        ]

    def belief(self, rules, implication="minimum"):
        elements = self.listing(rules, implication)
        return sum(mass * centroid for mass, centroid in elements) if elements else None

    def mamdani(self, rules, implication="minimum"):
        curves = [self.clipped(names, tau, implication) for tau, (names,) in rules]
        return self.centroid(np.max(curves, axis=0)) if np.any(curves) else None


def random_terms(rng, count):
    """Terms of every shape, from one grid cell wide to wider than the range."""

    def term():
        c, w = rng.uniform(LOW, HIGH), 10 ** rng.uniform(-1, 2.2)
        return rng.choice(
            [
                ("gauss", c, w),
                ("triangle", c - w, c, c + 2 * w),
                ("trapezoid", c - w, c - w, c + w, c + 3 * w),
                ("bell", c, w, rng.choice([0.5, 2, 6])),
                ("sigmoid", c, rng.choice([-1, 1]) / w),
            ]
        )

    return {f"t{j}": term() for j in range(count)}


def random_masses(rng, names, most):
    sets = [tuple(sorted(rng.sample(names, rng.choice([1, 1, 2])))) for _ in range(most)]
    masses = {names: 10 ** rng.uniform(-3, 0) for names in sets[: rng.randint(1, most)]}
    return {names: mass / sum(masses.values()) for names, mass in masses.items()}


def variable(name, terms, low=LOW, high=HIGH):
    shapes = ", ".join(f"{n}: {t[0]}({', '.join(map(str, t[1:]))})" for n, t in terms.items())
    return f"fuzzy {name} in [{low}, {high}] = {{{shapes}}}\n"


def conclusion(masses):
    if len(masses) == 1 and len(names := next(iter(masses))) == 1:
        return names[0]
    return "{" + ", ".join(f"{{{', '.join(s)}}}: {mass}" for s, mass in masses.items()) + "}"


def source(terms, conclusions, inputs=None):
    """Rules `R` for `z`. The activation of rule r is the value of its input, by default `xr`."""
    inputs = inputs or [f"x{r}" for r in range(len(conclusions))]
    declared = [
        variable(name, {"up": ("triangle", 0, 1, 1)}, 0, 1) for name in dict.fromkeys(inputs)
    ]
    rules = [f"if {x} is up then z is {conclusion(m)}\n" for x, m in zip(inputs, conclusions)]
    return "".join([*declared, variable("z", terms), "rules R = {\n", *rules, "}\n"])


def learned_rules(inputs, output, count):
    """The mass on each output term, for each combination of the inputs' terms, by position."""

    def memberships(column):
        terms = even_terms(min(column), max(column), count)
        return [[membership(term, x) for term in terms] for x in column]

    totals = {}
    for row, concluded in zip(zip(*map(memberships, inputs)), memberships(output)):
        best = tuple(mu.index(max(mu)) for mu in row)
        totals[best] = totals.get(best, 0) + min(map(max, row)) * np.array(concluded)
    return {best: total / total.sum() for best, total in totals.items()}
