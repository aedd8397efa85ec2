"""The table methods as they are defined, without regard for speed, and random tables for them.

A table here is a dict of lists. A cell is a number, text, a `[low, high]` list or None.
The column `d` is the decision.
"""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations

import evlang

KINDS = ["exact", "missing", "text", "interval", "mixed"]


def declare(cells, roles=None):
    """The evlang table with these cells."""
    ev = evlang.Interpreter()
    ev["cells"] = cells
    if roles is None:
        roles = "decision d" if "d" in cells else ""
    return ev.eval(f"table t {roles} = cells\nt")


def random_cells(rng, kind, rows, columns, decisions=3):
    """Few distinct values, so that rows coincide and conflict. The first row is complete."""

    def cell(form, row):
        if kind in ("missing", "mixed") and row and rng.random() < 0.15:
            return None
        if form == "text":
            return rng.choice("pqr")
        if form == "interval":
            low = rng.randrange(4)
            return [low / 10, (low + rng.choice([0, 1, 2, 3, 4, 5])) / 10]
        return rng.randrange(3)

    forms = [rng.choice(KINDS) if kind == "mixed" else kind for _ in range(columns)]
    cells = {f"c{j}": [cell(form, row) for row in range(rows)] for j, form in enumerate(forms)}
    if decisions:
        cells["d"] = [f"k{rng.randrange(decisions)}" for _ in range(rows)]
    return cells


def shuffled(cells, rng):
    order = rng.sample(range(length(cells)), length(cells))
    return {name: [column[i] for i in order] for name, column in cells.items()}, order


def length(cells):
    return len(next(iter(cells.values())))


def conditions(cells):
    return [name for name in cells if name != "d"]


def ends(cell):
    return tuple(cell) if isinstance(cell, list) else (cell, cell)


def cell_similarity(x, y):
    if x is None or y is None:
        return 1
    if isinstance(x, str) or isinstance(y, str):
        return int(x == y)
    (a, b), (c, d) = ends(x), ends(y)
    if a == b or c == d:
        return int(max(a, c) <= min(b, d))
    return max(0, min(b, d) - max(a, c)) / (max(b, d) - min(a, c))


def similarity(cells, names=None):
    columns = [cells[name] for name in (conditions(cells) if names is None else names)]
    rows = range(length(cells))
    return [
        [min((cell_similarity(c[i], c[j]) for c in columns), default=1) for j in rows] for i in rows
    ]


def classes(cells, alpha=0.5, names=None):
    return [{j for j, s in enumerate(row) if s >= alpha - 1e-9} for row in similarity(cells, names)]


def region(cells, alpha=0.5, names=None):
    found = classes(cells, alpha, names)
    if "d" in cells:
        return {i for i, members in enumerate(found) if len({cells["d"][j] for j in members}) == 1}
    return {i for i, members in enumerate(classes(cells, alpha)) if members == found[i]}


def class_entropy(cells, alpha=0.5):
    n = length(cells)
    return -sum(math.log2(len(members) / n) for members in classes(cells, alpha)) / n


def generalized_entropy(cells):
    n = length(cells)
    return -math.fsum(math.log2(math.fsum(row) / n) for row in similarity(cells)) / n


def condition_entropy(cells, alpha=0.5, names=None):
    d, found = cells["d"], classes(cells, alpha, names)
    return sum(d[i] != d[j] for i, members in enumerate(found) for j in members) / len(d) ** 2


def reducts(cells, alpha=0.5, measure=region):
    """Every minimal set of conditions that gives the same measure as all of them."""
    names, whole, found = conditions(cells), measure(cells, alpha), []
    for size in range(len(names) + 1):
        for subset in map(frozenset, combinations(names, size)):
            if not any(r <= subset for r in found) and measure(cells, alpha, subset) == whole:
                found.append(subset)
    return found


def exact(number):
    return Fraction(str(number))


def levels(column, count, method="nearest"):
    known = [exact(x) for x in column if x is not None]
    low, span = min(known), max(known) - min(known)

    def level(x):
        share = (exact(x) - low) / span if span else 0
        if method == "width":
            return min(math.floor(share * count), count - 1) + 1
        return math.floor(share * (count - 1) + Fraction(1, 2)) + 1

    return [None if x is None else level(x) for x in column]


def mdl_cuts(pairs):
    """Fayyad and Irani's cuts for sorted (value, decision) pairs."""

    def entropy(part):
        shares = [count / len(part) for count in Counter(d for _, d in part).values()]
        return -sum(p * math.log2(p) for p in shares)

    def left_over(i):
        return (i * entropy(pairs[:i]) + (n - i) * entropy(pairs[i:])) / n

    n = len(pairs)
    places = [i for i in range(1, n) if pairs[i - 1][0] < pairs[i][0]]
    if not places:
        return []
    i = min(places, key=left_over)
    parts = [pairs, pairs[:i], pairs[i:]]
    whole, left, right = (len({d for _, d in part}) * entropy(part) for part in parts)
    delta = math.log2(3 ** len({d for _, d in pairs}) - 2) - (whole - left - right)
    if entropy(pairs) - left_over(i) <= (math.log2(n - 1) + delta) / n:
        return []
    return [*mdl_cuts(pairs[:i]), (pairs[i - 1][0] + pairs[i][0]) / 2, *mdl_cuts(pairs[i:])]


def filled_cell(column, decisions, row, step, direction="up"):
    """Han's filling of one cell, with H′ computed afresh at each step."""
    whole = [i for i, cell in enumerate(column) if None not in ends(cell)]
    complete = [column[i] for i in whole]
    low, high = ends(column[row])
    up = direction == "up" if low is None and high is None else high is None
    anchor = low if up else high
    if anchor is None:
        peers = [column[i] for i in whole if decisions[i] == decisions[row]] or complete
        anchor = (min if up else max)(end for cell in peers for end in ends(cell))
    extreme = (max if up else min)(end for cell in complete for end in ends(cell))
    stride = exact(step) if up else -exact(step)
    count = math.floor((exact(extreme) - exact(anchor)) / stride)
    tries = [sorted([anchor, float(exact(anchor) + k * stride)]) for k in range(1, count + 1)]
    if not tries:
        return [anchor, anchor]
    base = generalized_entropy({"x": complete})
    curve = [generalized_entropy({"x": [*complete, cell]}) for cell in tries]
    for k, value in enumerate(curve):
        if value <= base + 1e-12:
            return tries[max(k - 1, 0)]
    return next(cell for cell, value in zip(tries, curve) if value <= min(curve) + 1e-12)


def rescaled(column, cost):
    low, high = min(column), max(column)
    if low == high:
        return [1] * len(column)
    return [(high - x if cost else x - low) / (high - low) for x in column]


def shares(values):
    return [value / sum(values) for value in values]


def entropy_weights(columns):
    def entropy(r):
        return -sum(f * math.log(f) for f in shares(r) if f) / math.log(len(r))

    return shares([1 - entropy(r) if len(set(r)) > 1 else 0 for r in columns])


def scores(method, columns, costs, w, v=0.5, scale="vector"):
    r = [rescaled(column, cost) for column, cost in zip(columns, costs)]
    rows = list(zip(*r))
    if method == "nearest":
        return [1 - math.sqrt(sum(a * (1 - x) ** 2 for a, x in zip(w, row))) for row in rows]
    if method == "sum":
        return [sum(a * x for a, x in zip(w, row)) for row in rows]
    if method == "vikor":
        regrets = [[a * (1 - x) for a, x in zip(w, row)] for row in rows]
        total, largest = (rescaled([f(row) for row in regrets], True) for f in (sum, max))
        return [v * s + (1 - v) * m for s, m in zip(total, largest)]
    if scale == "vector":
        r = [[(-x if cost else x) / math.hypot(*c) for x in c] for c, cost in zip(columns, costs)]
    weighted = [[a * x for x in column] for a, column in zip(w, r)]
    best, worst = [max(c) for c in weighted], [min(c) for c in weighted]
    return [
        math.dist(row, worst) / (math.dist(row, worst) + math.dist(row, best))
        for row in zip(*weighted)
    ]
