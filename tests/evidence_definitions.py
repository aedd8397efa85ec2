"""The textbook definitions of evidence theory, naive and in exact fractions.

A mass is a dict from a set to a Fraction. A set is an integer with bit i for hypothesis i, and
`whole` is the set of all of them. Only logarithms and roots are taken in floating point.
"""

from collections import defaultdict
from fractions import Fraction
from functools import reduce
from itertools import product
from math import exp, log2, prod, sqrt
from operator import and_, or_


def gathered(pairs):
    total = defaultdict(Fraction)
    for subset, mass in pairs:
        total[subset] += mass
    return {subset: mass for subset, mass in total.items() if mass}


def normalized(m):
    """Empty in total conflict."""
    total = sum(mass for subset, mass in m.items() if subset)
    return {subset: mass / total for subset, mass in m.items() if subset}


def choices(sources):
    """Every choice of one focal set from each source, as (sets, masses)."""
    return (tuple(zip(*choice)) for choice in product(*(m.items() for m in sources)))


def _pairwise(sources, operation):
    def two(m1, m2):
        return gathered((operation(a, b), m1[a] * m2[b]) for a in m1 for b in m2)

    return reduce(two, sources)


def smets(sources, whole):
    return _pairwise(sources, and_)


def disjunctive(sources, whole):
    return _pairwise(sources, or_)


def dempster(sources, whole):
    return normalized(smets(sources, whole))


def yager(sources, whole):
    return gathered((subset or whole, mass) for subset, mass in smets(sources, whole).items())


def dubois_prade(sources, whole):
    return gathered(
        (reduce(and_, sets) or reduce(or_, sets), prod(masses)) for sets, masses in choices(sources)
    )


def _redistributed(sources, claim):
    pairs = []
    for sets, masses in choices(sources):
        if meet := reduce(and_, sets):
            pairs.append((meet, prod(masses)))
        else:
            claims = {a: claim(x for b, x in zip(sets, masses) if b == a) for a in sets}
            share = prod(masses) / sum(claims.values())
            pairs += [(a, own * share) for a, own in claims.items()]
    return gathered(pairs)


def pcr5(sources, whole):
    return _redistributed(sources, prod)


def pcr6(sources, whole):
    return _redistributed(sources, sum)


def conjunctive_weights(m, whole):
    """The w for which q(A) is the product of w(B) over the sets B that do not contain A.

    Then q(A) / q(whole) is the product of 1 / w(B) over A ⊆ B ≠ whole: solve from the top down.
    Only intersections of focal sets can have a weight other than 1.
    """
    sets = {whole}
    for focal in m:
        sets |= {focal & other for other in sets}
    w = {}
    for a in sorted(sets - {whole}, reverse=True):
        w[a] = m[whole] / commonality(m, a) / prod(w[b] for b in w if a & b == a)
    return w


def _least_weights(sources, whole):
    weights = [conjunctive_weights(m, whole) for m in sources]
    least = {a: min(w.get(a, 1) for w in weights) for a in set().union(*weights)}
    return smets([{whole: Fraction(1)}, *({a: 1 - w, whole: w} for a, w in least.items())], whole)


def cautious(sources, whole):
    return normalized(_least_weights(sources, whole))


def negation(m, whole):
    return {whole ^ subset: mass for subset, mass in m.items()}


def bold(sources, whole):
    return negation(_least_weights([negation(m, whole) for m in sources], whole), whole)


def mean(sources, whole, weights=None):
    weights = weights or [1] * len(sources)
    return gathered(
        (a, mass * w / sum(weights)) for m, w in zip(sources, weights) for a, mass in m.items()
    )


def murphy(sources, whole):
    return dempster([mean(sources, whole)] * len(sources), whole)


def er(sources, whole, weights=None, reliabilities=None):
    """Yang and Xu's recursion; `residual` is the support left to the power set."""
    weights = weights or [1] * len(sources)
    weights = [Fraction(w) / sum(weights) for w in weights]
    said, residual = {}, Fraction(1)
    for m, w, r in zip(sources, weights, reliabilities or weights):
        own = {a: w * mass for a, mass in m.items()}
        pairs = [(a, (1 - r) * mass) for a, mass in said.items()]
        pairs += [(a, residual * mass) for a, mass in own.items()]
        pairs += [(a & b, said[a] * own[b]) for a in said for b in own if a & b]
        said, residual = gathered(pairs), residual * (1 - r)
    return normalized(said)


_RULES = [dempster, smets, yager, dubois_prade, disjunctive, pcr5, pcr6, cautious, bold]
RULES = {rule.__name__: rule for rule in [*_RULES, murphy, mean, er]}


def base(sources, whole, count=None, every=False):
    extra = 1 / Fraction(count or len(set().union(*sources)))
    return [
        m
        if len(m) == whole and not every
        else {a: (m.get(a, 0) + extra) / (1 + whole * extra) for a in range(1, whole + 1)}
        for m in sources
    ]


def discount(m, whole, rate):
    return gathered([*((a, mass * (1 - rate)) for a, mass in m.items()), (whole, rate)])


def contextual(m, whole, reliabilities):
    """`reliabilities` is by single hypothesis."""
    return disjunctive([m, *({0: r, a: 1 - r} for a, r in reliabilities.items())], whole)


def summarize(m, keep):
    order = sorted(m, key=m.get, reverse=True)
    light = order[keep - 1 :]
    return gathered((reduce(or_, light) if a in light else a, m[a]) for a in order)


def condition(m, subset):
    return normalized(gathered((a & subset, mass) for a, mass in m.items()))


def belief(m, subset):
    return sum(mass for a, mass in m.items() if a and a & subset == a)


def plausibility(m, subset):
    return sum(mass for a, mass in m.items() if a & subset)


def commonality(m, subset):
    return sum(mass for a, mass in m.items() if a & subset == subset)


def singles(subset):
    return [1 << i for i in range(subset.bit_length()) if subset >> i & 1]


def contour(m, whole):
    return [plausibility(m, x) for x in singles(whole)]


def pignistic(m, whole):
    m = normalized(m)
    return [sum(m[a] / a.bit_count() for a in m if a & x) for x in singles(whole)]


def dsmp(m, whole, epsilon):
    own = {x: m.get(x, 0) + epsilon for x in singles(whole)}
    shares = {a: m[a] / sum(map(own.get, singles(a))) for a in m}
    return [own[x] * sum(shares[a] for a in m if a & x) for x in own]


def shannon(probabilities):
    return -sum(p * log2(p) for p in probabilities if p)


def entropy(m, whole, kind="deng"):
    if kind == "deng":
        return -sum(mass * (log2(mass) - log2(2 ** a.bit_count() - 1)) for a, mass in m.items())
    if kind == "nonspecificity":
        return sum(mass * log2(a.bit_count()) for a, mass in m.items())
    if kind == "pignistic":
        return shannon(pignistic(m, whole))
    plausibilities = contour(m, whole)
    total = sum(plausibilities)
    return shannon(p / total for p in plausibilities) + entropy(m, whole, "nonspecificity")


def distance(m1, m2):
    d = {a: m1.get(a, 0) - m2.get(a, 0) for a in {*m1, *m2}}

    def jaccard(a, b):
        return Fraction((a & b).bit_count(), (a | b).bit_count()) if a | b else 1

    return sqrt(sum(d[a] * d[b] * jaccard(a, b) for a in d for b in d) / 2)


def divergence(m1, m2):
    middle = mean([m1, m2], None)
    return sum(m[a] * log2(m[a] / middle[a]) for m in (m1, m2) for a in m) / 2


def source_weights(sources, whole, method):
    def weight(m, others):
        if method == "deng":
            return exp(entropy(m, whole) / log2(exp(1)))
        if method == "jousselme":
            return sum(1 - distance(m, other) for other in others)
        return len(others) / sum(divergence(m, other) for other in others)

    weights = [weight(m, sources[:i] + sources[i + 1 :]) for i, m in enumerate(sources)]
    return [w / sum(weights) for w in weights]


def consonant(memberships):
    """Each membership goes to the classes with at least as much; what is left, to all of them."""
    total = max(sum(memberships), 1)
    pairs = [
        (sum(1 << i for i, other in enumerate(memberships) if other >= own), own / total)
        for own in memberships
    ]
    return gathered([*pairs, (2 ** len(memberships) - 1, 1 - sum(memberships) / total)])
