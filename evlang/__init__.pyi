"""evlang: a language for evidential reasoning."""

# Made from the declarations in evlang/library by `pytest --update-golden`.
# mypy: disable-error-code="overload-overlap,overload-cannot-match"

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, overload

from evlang.base.errors import EvlangError as EvlangError
from evlang.base.errors import LimitError as LimitError
from evlang.display.formats import render as render
from evlang.engine.assessment.hierarchy import Assessment
from evlang.engine.classifiers.common import Classifier
from evlang.engine.evidence.mass import Mass as Mass
from evlang.engine.evidence.sources import Sources as Sources
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.matter.model import Matter
from evlang.engine.networks.network import Network
from evlang.engine.rough.induction import DecisionRules
from evlang.language.interpreter import Interpreter as Interpreter
from evlang.library.evidence.frames import Frame as Frame
from evlang.values.table import Table as Table
from evlang.values.exchange import table_from_python

__version__: str
table = table_from_python

class _DataFrame(Protocol):
    @property
    def columns(self) -> object: ...

_Labels: TypeAlias = str | float | Iterable[object] | Frame
_List: TypeAlias = Iterable[object]
_Path: TypeAlias = str | os.PathLike[str]
_Sources: TypeAlias = Sources | Sequence[Mass | Sources] | Mapping[str, Mass | Sources]
_Table: TypeAlias = Table | _DataFrame | Mapping[str, object] | Sequence[Mapping[str, object]]
_Result: TypeAlias = Any
"""A plain value or, where an argument has cases, one for each case."""

def load_ipython_extension(shell: object) -> None: ...

@overload
def combine(sources: _Sources, /, *, using: Literal["dempster"] = ...) -> Mass:
    """Multiplies the masses of every choice of focal sets onto their intersection, and rescales
    what is not empty to sum 1. """

@overload
def combine(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["dempster"] = ...) -> Mass:
    """Multiplies the masses of every choice of focal sets onto their intersection, and rescales
    what is not empty to sum 1. """

@overload
def combine(sources: _Sources, /, *, using: Literal["smets"]) -> Mass:
    """Leaves the conflict on the empty set. """

@overload
def combine(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["smets"]) -> Mass:
    """Leaves the conflict on the empty set. """

@overload
def combine(sources: _Sources, /, *, using: Literal["yager"]) -> Mass:
    """Gives the conflict of all sources together to the whole frame. """

@overload
def combine(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["yager"]) -> Mass:
    """Gives the conflict of all sources together to the whole frame. """

@overload
def combine(sources: _Sources, /, *, using: Literal["dubois_prade"]) -> Mass:
    """Gives each conflicting product to the union of its sets. """

@overload
def combine(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["dubois_prade"]) -> Mass:
    """Gives each conflicting product to the union of its sets. """

@overload
def combine(sources: _Sources, /, *, using: Literal["disjunctive"]) -> Mass:
    """Gives every product to the union of its sets: right if at least one source is. """

@overload
def combine(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["disjunctive"]) -> Mass:
    """Gives every product to the union of its sets: right if at least one source is. """

@overload
def combine(sources: _Sources, /, *, using: Literal["pcr5"]) -> Mass:
    """Returns each conflicting product to its distinct sets, in proportion to the product of the
    masses that the sources gave each. """

@overload
def combine(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["pcr5"]) -> Mass:
    """Returns each conflicting product to its distinct sets, in proportion to the product of the
    masses that the sources gave each. """

@overload
def combine(sources: _Sources, /, *, using: Literal["pcr6"]) -> Mass:
    """Returns each conflicting product to its sets, in proportion to the sum of their masses. """

@overload
def combine(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["pcr6"]) -> Mass:
    """Returns each conflicting product to its sets, in proportion to the sum of their masses. """

@overload
def combine(sources: _Sources, /, *, using: Literal["cautious"]) -> Mass:
    """For sources that may share evidence: takes the least conjunctive weight of each set, then
    normalises. A source counted twice changes nothing. """

@overload
def combine(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["cautious"]) -> Mass:
    """For sources that may share evidence: takes the least conjunctive weight of each set, then
    normalises. A source counted twice changes nothing. """

@overload
def combine(sources: _Sources, /, *, using: Literal["bold"]) -> Mass:
    """The disjunctive counterpart of `cautious`: the least disjunctive weights, not normalised. """

@overload
def combine(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["bold"]) -> Mass:
    """The disjunctive counterpart of `cautious`: the least disjunctive weights, not normalised. """

@overload
def combine(sources: _Sources, /, *, using: Literal["murphy"]) -> Mass:
    """Dempster's rule on n copies of the average: `weight equal |> combine`. """

@overload
def combine(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["murphy"]) -> Mass:
    """Dempster's rule on n copies of the average: `weight equal |> combine`. """

@overload
def combine(sources: _Sources, /, *, using: Literal["mean"]) -> Mass:
    """The average of the sources, by their weights if they have any. """

@overload
def combine(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["mean"]) -> Mass:
    """The average of the sources, by their weights if they have any. """

@overload
def combine(sources: _Sources, /, *, using: Literal["er"], reliability: object = None) -> Mass:
    """The evidential reasoning rule. Each source has its weight, equal by default, and a
    `reliability`, by default its weight, which gives the classic ER algorithm. With a
    `reliability`, the values of one `weight given` count as they are, if all lie from 0 to 1. """

@overload
def combine(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["er"], reliability: object = None) -> Mass:
    """The evidential reasoning rule. Each source has its weight, equal by default, and a
    `reliability`, by default its weight, which gives the classic ER algorithm. With a
    `reliability`, the values of one `weight given` count as they are, if all lie from 0 to 1. """

@overload
def modify(method: Literal["base"], sources: _Sources, /, *, count: object = None, all: bool = False) -> Sources:
    """Gives every non-empty set the mass 1/λ more, and rescales, so that no source rules anything
    out. λ is the number of focal sets in the case, or `count`. A source that has mass on every set
    is left alone, unless `all` is true. """

@overload
def modify(method: Literal["base"], first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, count: object = None, all: bool = False) -> Sources:
    """Gives every non-empty set the mass 1/λ more, and rescales, so that no source rules anything
    out. λ is the number of focal sets in the case, or `count`. A source that has mass on every set
    is left alone, unless `all` is true. """

@overload
def modify(method: Literal["base"], sources: Mass, /, *, count: object = None, all: bool = False) -> Mass:
    """Gives every non-empty set the mass 1/λ more, and rescales, so that no source rules anything
    out. λ is the number of focal sets in the case, or `count`. A source that has mass on every set
    is left alone, unless `all` is true. """

@overload
def modify(method: Literal["discount"], sources: _Sources, /, *, rate: object) -> Sources:
    """Moves the share `rate` of each mass to the whole frame: the way to distrust a source. `rate`
    is one number, a list with one for each source, or a record by name. """

@overload
def modify(method: Literal["discount"], first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, rate: object) -> Sources:
    """Moves the share `rate` of each mass to the whole frame: the way to distrust a source. `rate`
    is one number, a list with one for each source, or a record by name. """

@overload
def modify(method: Literal["discount"], sources: Mass, /, *, rate: object) -> Mass:
    """Moves the share `rate` of each mass to the whole frame: the way to distrust a source. `rate`
    is one number, a list with one for each source, or a record by name. """

@overload
def modify(method: Literal["contextual"], sources: _Sources, /, *, reliability: Mapping[Any, object] | _List) -> Sources:
    """Discounts by how reliable a source is when each hypothesis is the true one. Hypotheses that
    `reliability` does not name have 1. It may also be a list or record with such a record for each
    source. """

@overload
def modify(method: Literal["contextual"], first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, reliability: Mapping[Any, object] | _List) -> Sources:
    """Discounts by how reliable a source is when each hypothesis is the true one. Hypotheses that
    `reliability` does not name have 1. It may also be a list or record with such a record for each
    source. """

@overload
def modify(method: Literal["contextual"], sources: Mass, /, *, reliability: Mapping[Any, object] | _List) -> Mass:
    """Discounts by how reliable a source is when each hypothesis is the true one. Hypotheses that
    `reliability` does not name have 1. It may also be a list or record with such a record for each
    source. """

@overload
def modify(method: Literal["summarize"], sources: _Sources, /, *, keep: int) -> Sources:
    """Keeps the `keep` − 1 heaviest sets of each source, and gives the rest to their union. """

@overload
def modify(method: Literal["summarize"], first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, keep: int) -> Sources:
    """Keeps the `keep` − 1 heaviest sets of each source, and gives the rest to their union. """

@overload
def modify(method: Literal["summarize"], sources: Mass, /, *, keep: int) -> Mass:
    """Keeps the `keep` − 1 heaviest sets of each source, and gives the rest to their union. """

@overload
def weight(method: Literal["deng"], sources: _Sources, /, *, base: float | None = None) -> Sources:
    """In proportion to the information volume exp(E), where E is the Deng entropy in natural
    logarithms, or in those to `base`. """

@overload
def weight(method: Literal["deng"], first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, base: float | None = None) -> Sources:
    """In proportion to the information volume exp(E), where E is the Deng entropy in natural
    logarithms, or in those to `base`. """

@overload
def weight(method: Literal["jousselme"], sources: _Sources, /) -> Sources:
    """In proportion to the support Σ (1 − distance) from the other sources. """

@overload
def weight(method: Literal["jousselme"], first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources) -> Sources:
    """In proportion to the support Σ (1 − distance) from the other sources. """

@overload
def weight(method: Literal["divergence"], sources: _Sources, /) -> Sources:
    """In inverse proportion to the mean belief Jensen–Shannon divergence from the other sources.
    """

@overload
def weight(method: Literal["divergence"], first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources) -> Sources:
    """In inverse proportion to the mean belief Jensen–Shannon divergence from the other sources.
    """

@overload
def weight(method: Literal["equal"], sources: _Sources, /) -> Sources:
    """Equal weights. `combine` then averages the sources, which it does not do without weights. """

@overload
def weight(method: Literal["equal"], first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources) -> Sources:
    """Equal weights. `combine` then averages the sources, which it does not do without weights. """

@overload
def weight(method: Literal["given"], sources: _Sources, /, *, values: object) -> Sources:
    """Weights from a list, or from a record by name, rescaled to sum 1. Only `er` with a
    `reliability` takes them as they are, if all lie from 0 to 1. """

@overload
def weight(method: Literal["given"], first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, values: object) -> Sources:
    """Weights from a list, or from a record by name, rescaled to sum 1. Only `er` with a
    `reliability` takes them as they are, if all lie from 0 to 1. """

@overload
def weight(method: Literal["entropy"], table: _Table, /, *, scale: Literal["minmax", "none"] = 'minmax') -> Table:
    """In proportion to 1 − e, where e is the entropy of a criterion's values, rescaled to [0, 1]
    unless `scale` is "none". A criterion that tells rows apart weighs more. """

@overload
def weight(method: Literal["critic"], table: _Table, /) -> Table:
    """In proportion to a criterion's deviation times its contrast Σ (1 − correlation) with the
    others, so that criteria that repeat each other weigh less. """

@overload
def weight(method: Literal["ahp"], table: _Table, /, *, pairs: _Table, max_ratio: float = 0.1) -> Table:
    """From judgements of how many times more a row's criterion matters than a column's. An empty
    cell is the reciprocal of its mirror; if both are empty, the other comparisons settle it. A
    consistency ratio above `max_ratio` is refused. """

@overload
def weight(method: Literal["equal"], table: _Table, /) -> Table:
    """Equal weights for the criteria, which is also what an unweighted table has. """

@overload
def weight(method: Literal["given"], table: _Table, /, *, values: object) -> Table:
    """Weights for the criteria from a list, or from a record by name, rescaled to sum 1. """

@overload
def fill(table: _Table, /, *, using: Literal["entropy"] = ..., step: float | None = None, direction: Literal["up", "down"] = 'up') -> Table:
    """Grows each incomplete interval from its known end, a `step` at a time, and stops just before
    the column's generalised entropy H′ falls to that of its complete cells. A cell with no known
    end grows in `direction`. The default step is the column's finest decimal place. """

@overload
def fill(table: _Table, /, *, using: Literal["range"]) -> Table:
    """Gives each unknown end the extreme of its column. """

@overload
def reduce(table: _Table, /, *, using: Literal["region"] = ..., alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> Table:
    """Keeps a minimal set of columns with the whole positive region. Rows are alike from the
    similarity `alpha`; `levels` first groups each numeric column into that many. """

@overload
def reduce(table: _Table, /, *, using: Literal["entropy"], alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> Table:
    """Keeps a minimal set of columns with the same condition entropy as all of them. """

@overload
def rank(table: _Table, /, *, using: Literal["nearest"] = ...) -> Table:
    """Scores 1 − √(Σ w (1 − r)²): nearness to the best value of every criterion. r is each
    criterion rescaled to [0, 1], reversed for costs. """

@overload
def rank(table: _Table, /, *, using: Literal["topsis"], scale: Literal["vector", "minmax"] = 'vector') -> Table:
    """Scores d⁻ / (d⁺ + d⁻), from the distances to the best and to the worst values. """

@overload
def rank(table: _Table, /, *, using: Literal["vikor"], v: float = 0.5) -> Table:
    """Scores 1 − Q, where Q weighs the total regret S by `v` and the largest, R, by 1 − `v`. """

@overload
def rank(table: _Table, /, *, using: Literal["sum"]) -> Table:
    """Scores Σ w r. """

@overload
def rank(m: Mass, /, *, using: Literal["pignistic"] = ...) -> _Result:
    """Scores each hypothesis by its pignistic probability. """

@overload
def rank(m: Mass, /, *, using: Literal["belief"]) -> _Result:
    """Scores each hypothesis by the mass that is surely its own. """

@overload
def rank(m: Mass, /, *, using: Literal["plausibility"]) -> _Result:
    """Scores each hypothesis by the mass that does not rule it out. """

@overload
def learn(method: Literal["rules"], table: _Table, /, *, alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> Table:
    """A certain rule for each distinct row whose class has one decision. Its support is the size of
    that class. An unknown cell contradicts nothing. """

@overload
def learn(method: Literal["lem2"], table: _Table, /, *, levels: int | Literal["exact"] | None = None) -> Table:
    """Few and short certain rules, for a table without intervals. """

@overload
def learn(method: Literal["fuzzy"], table: _Table, /, *, terms: int | _Labels = 5) -> Rules:
    """Fuzzy belief rules: evenly spaced Gaussian terms for each column, `terms` of them or with
    those names, and a rule for each combination that is some row's best match. """

@overload
def learn(method: Literal["triangular"], table: _Table, /) -> Classifier:
    """For each class and numeric column, a triangle on its minimum, mean and maximum. """

@overload
def learn(method: Literal["gaussian"], table: _Table, /) -> Classifier:
    """For each class and numeric column, a normal density. A class with no spread of its own takes
    the pooled one. """

@overload
def learn(method: Literal["knn"], table: _Table, /, *, k: int = 5, alpha: float = 0.95, tune: bool = True, scale: Literal["standard", "none"] = 'standard') -> Classifier:
    """The evidential k nearest neighbours. One of class q at the distance d gives `alpha` · exp(−γ²
    d²) to q, and the rest to `*`; `alpha` must be below 1. Each class's γ² starts at 1 over its
    mean pairwise distance, and `tune` then minimises the leave-one-out squared error. Columns are
    standardised, unless `scale` is "none". """

@overload
def learn(method: Literal["brb"], table: _Table, /, *, terms: int | Mapping[Any, object] | _Labels | None = None, outputs: int | _List | None = None, start: Rules | None = None, seed: int = 0) -> Rules:
    """Trains a belief rule base, with a rule for each combination of terms: its referential values,
    the weights of its rules and inputs, and its beliefs. `terms` is a count or names, or a record
    of those by column; by default 5 for up to three inputs, and else 3. `outputs` is a count, by
    default 5, or the points themselves. `start` tunes the given rules instead, and keeps their
    names. """

@overload
def infer(model: Matter, data: _Table, /, *, using: Literal["worst"], absent: Literal["error", "skip"] = 'error') -> Table:
    """Which grade does the sample meet in every feature, as standards ask. A reading on a limit
    meets it. With `absent = "skip"`, features that have no column are left out. """

@overload
def infer(model: Matter, data: _Table, /, *, using: Literal["fusion"], weights: object = None, groups: object = None, outside: Literal["beyond", "clamp"] = 'beyond', absent: Literal["error", "skip"] = 'error') -> Table:
    """Which grade do most features agree on, so that good ones outvote a bad one. Each feature is a
    source, from its correlation with every grade, and Dempster's rule fuses them. `groups` weights
    the groups, and `weights` then count within each. A reading outside its joint domain gives
    `beyond`, unless `outside` is "clamp". """

@overload
def infer(model: Matter, data: _Table, /, *, using: Literal["correlation"], weights: object = None, groups: object = None, outside: Literal["beyond", "clamp"] = 'beyond', absent: Literal["error", "skip"] = 'error') -> Table:
    """Which grade is the sample nearest to on average, as in the classic evaluation. That is the
    grade with the largest weighted mean correlation. `level` places the sample between the grades.
    The options are those of `fusion`. """

@overload
def infer(model: Rules, data: _Table, /, *, using: Literal["rimer"], weights: object = None, outside: Literal["unknown", "clamp"] = 'unknown') -> Table:
    """Combines the rules that fire by the ER algorithm; the default for a belief rule base. A rule
    counts in proportion to its weight times the product of its matches, each to the power of its
    input's share of the largest of `weights`. `least` and `most` put what is unassigned on the
    lowest and on the highest point, and the answer is their midpoint. """

@overload
def infer(model: Rules, data: _Table, /, *, using: Literal["belief"] = ..., activation: Literal["minimum", "product"] = 'minimum', implication: Literal["minimum", "product"] = 'minimum', points: int | None = None, outside: Literal["unknown", "clamp"] = 'unknown') -> Table:
    """The expected centroid over every choice of one concluded set from each rule. `points` takes
    centroids on that many equal cells. For an output that is a frame, the most probable class. An
    input outside its range gives `*`, unless `outside` is "clamp". """

@overload
def infer(model: Rules, data: _Table, /, *, using: Literal["mamdani"], activation: Literal["minimum", "product"] = 'minimum', implication: Literal["minimum", "product"] = 'minimum', points: int | None = None, outside: Literal["unknown", "clamp"] = 'unknown') -> Table:
    """The centroid of the maximum of the concluded terms, for rules that conclude no masses. """

@overload
def infer(model: DecisionRules, data: _Table, /, *, using: Literal["vote"] = ..., unmatched: Literal["unknown", "nearest"] = 'unknown') -> Table:
    """The decision rules that match a row vote by their support. A tie gives `*`. So does a row
    that no rule matches, unless `unmatched` is "nearest": then the rules that it misses least vote.
    """

@overload
def infer(model: Classifier, data: _Table, /, *, using: Literal["dempster"] = ...) -> Table:
    """Fuses the evidence of the columns, or of the neighbours, by Dempster's rule, and takes the
    class of highest pignistic probability. """

@overload
def infer(model: _Sources, data: _Table, /, *, using: Literal["dempster"] = ...) -> Table:
    """Takes sources as a checklist. The column named like each source says how far it applies: a
    number from 0 to 1, yes or no. An empty cell is no evidence. """

@overload
def infer(first: Mass | Sources, second: Mass | Sources, /, *more: Mass | Sources, using: Literal["dempster"] = ...) -> Table:
    """Takes sources as a checklist. The column named like each source says how far it applies: a
    number from 0 to 1, yes or no. An empty cell is no evidence. """

@overload
def infer(model: Assessment, data: _Table, /, *, using: Literal["er"] = ..., at: str | None = None) -> Table:
    """Combines each level of an assessment by the classic ER algorithm, up to the top or to the
    attribute `at`. `least` and `most` are the utility with what is unassigned on the worst and on
    the best grade, and `rank` goes by their midpoint. """

@overload
def infer(model: Network, data: _Table, /, *, using: Literal["marginals"] = ..., target: Frame | str | None = None) -> Table:
    """The value of the variable `target` with the highest pignistic probability, and the conflict
    among all the evidence. `target` may be left out if only one variable has no column. A column of
    the target itself is kept for comparison, and is no observation. """

def focal(m: Mass | _Sources) -> _Result:
    """The sets that have mass, in the mass or in any of the sources. """

def belief(m: Mass, set: _Labels | None = ...) -> _Result:
    """The mass of the non-empty subsets of `set`. Without `set`, a table: of every set, or on more
    than 8 hypotheses of the single hypotheses and the first 1,000 focal sets. """

def plausibility(m: Mass, set: _Labels | None = ...) -> _Result:
    """The mass of the sets that meet `set`. Without `set`, a table, as for `belief`. """

def commonality(m: Mass, set: _Labels | None = ...) -> _Result:
    """The mass of the supersets of `set`. Without `set`, a table, as for `belief`. """

def pignistic(m: Mass) -> _Result:
    """The probabilities that result from sharing each mass equally among its set's members. """

def dsmp(m: Mass, epsilon: float = 0.001) -> _Result:
    """The probabilities that result from sharing each mass in proportion to its members' own masses
    plus `epsilon`. """

def contour(m: Mass) -> _Result:
    """The plausibility of each hypothesis. """

def conflict(sources: _Sources) -> _Result:
    """The mass that `combine` finds on the empty set. """

def entropy(m: Mass, kind: Literal["deng", "nonspecificity", "pignistic", "jirousek_shenoy"] = 'deng') -> _Result:
    """How uncertain a mass is, in bits. """

def distance(m1: Mass, m2: Mass) -> _Result:
    """Jousselme's distance, from 0 for equal masses to 1. """

def condition(m: Mass, set: _Labels | None) -> Mass:
    """The mass once the truth is known to lie in `set`. """

def divergence(m1: Mass, m2: Mass) -> _Result:
    """The belief Jensen–Shannon divergence, from 0 for equal masses to 1 bit. """

def random(frame: Frame, cases: int | None = None, sources: int | None = None, seed: int = 0, focal: int | None = None) -> _Result:
    """Masses drawn uniformly over all non-empty sets, or over `focal` random ones. Without
    `sources` it gives a mass, and without `cases` one case. The same `seed` gives the same masses.
    """

def compare(sources: _Sources, /, **more: object) -> _Result:
    """A row for every rule, for the methods of Ni, Deng Yong and Xiao, and for each named mass,
    with the hypothesis that wins. Those rows ignore weights, and the row `weighted` uses them. A
    rule that has no answer gets `*` and a note. Past 64 focal sets, the composite ones share a
    column. """

def previous(x: object) -> _Result:
    """The value at the step before, and `*` at the first. The last column of the cases' key is the
    time, and any others name the series. A step with no answer is passed over. """

def window(x: object, n: int) -> _Result:
    """The last `n` steps, oldest first: sources for any rule, or a list of other values. The first
    steps of a series have fewer. """

def track(m: Mass, forget: float = 0) -> Mass:
    """At each step, Dempster's rule on that step and on the result of the step before, discounted
    by `forget`. A step in total conflict with its past has no answer, and is passed over. """

def range(from_: float, to: float, step: float = 1) -> _Result:
    """The numbers from `from` to `to`, both included. """

def abs(x: object) -> _Result:
    """The absolute value. """

def exp(x: object) -> _Result:
    """e to the power `x`. """

def log(x: object, base: object = None) -> _Result:
    """The logarithm, natural unless `base` is given. """

def sqrt(x: object) -> _Result:
    """The square root. """

def round(x: object, digits: int = 0) -> _Result:
    """Rounds to `digits` decimals. A half goes away from zero. """

def floor(x: object) -> _Result:
    """The greatest whole number that is not above `x`. As for `<`, the last bits do not count. """

def sin(x: object) -> _Result:
    """The sine of an angle in radians. """

def cos(x: object) -> _Result:
    """The cosine of an angle in radians. """

def len(x: object) -> _Result:
    """How many items, members, fields, rows or sources there are. """

def sum(xs: object) -> _Result:
    """The sum of a list or of a record's fields. `true` counts as 1. """

def mean(xs: object) -> _Result:
    """The mean of a list. For truths, that is the share that are true. """

def min(x: object, *more: object) -> _Result:
    """The least item of a list, or the least of several arguments, item by item. Ordered labels and
    dates count in their own order. """

def max(x: object, *more: object) -> _Result:
    """The greatest item of a list, or the greatest of several arguments, item by item. Ordered
    labels and dates count in their own order. """

def counts(xs: _List) -> _Result:
    """How often each value occurs: dates and ordered labels in their own order, and others in order
    of first appearance. """

def known(xs: _List) -> _Result:
    """The items that are not missing. """

def midpoint(xs: object) -> _Result:
    """Numbers in place of intervals. A reading below a limit, such as `<0.02`, counts as half of
    that limit, with a note. One above a limit, such as `>15`, is an error. """

def median(xs: object) -> _Result:
    """The middle item of a list, or the mean of the middle two. """

def quantile(xs: object, p: float) -> _Result:
    """The value below which the share `p` of a list lies, by linear interpolation. """

def std(xs: object) -> _Result:
    """The sample standard deviation, which divides by n − 1. For one item it is `*`. """

def prod(xs: object) -> _Result:
    """The product of a list. """

def union(a: _Labels, *more: _Labels) -> _Result:
    """The labels that are in any of the sets. """

def intersection(a: _Labels, *more: _Labels) -> _Result:
    """The labels that are in all of the sets. """

def difference(a: _Labels, b: _Labels) -> _Result:
    """The labels of `a` that are not in `b`. """

def subset(a: _Labels, b: _Labels) -> _Result:
    """Whether every label of `a` is in `b`. """

def subsets(a: _Labels) -> _Result:
    """The non-empty subsets, the small ones first. """

def ordered(xs: object, levels: _Labels) -> _Result:
    """The labels with an order, lowest first, for `<`, `sort`, `min`, `max`, `counts` and plots.
    Such a column is a criterion, by the place of each label. """

def year(date: object) -> _Result:
    """The year of a date. """

def month(date: object) -> _Result:
    """The month of a date, from 1 to 12. """

def day(date: object) -> _Result:
    """The day of the month of a date. """

def text(x: object, digits: int = 4) -> _Result:
    """A number, label or set as text, with at most `digits` decimals. """

def contains(text: object, part: object) -> _Result:
    """Whether a text holds another, in the same letter case. `*` holds none. """

def read(path: _Path, sheet: str | int | None = None, encoding: str = 'utf-8', separator: str | None = None, skip: _Labels | None = None, missing: _Labels | None = None, decimal: Literal[".", ","] | None = None, dates: Literal["dmy", "mdy", "ymd"] | None = None, names: _Labels | None = None, header: bool | None = None) -> Table:
    """A table from a CSV, TSV, text, Excel, OpenDocument, Parquet, JSON or ARFF file. `sheet` is a
    name or a number; `skip` lists row numbers in the file; `missing` lists more words for a missing
    value; `decimal` settles numbers like 1,234, and `dates` those like 01/02/2021. `names` names
    the columns of a file with no header; `header = true` says that the first row is one. """

def save(x: object, path: _Path, digits: int = 4, caption: str | None = None, label: str | None = None) -> _Result:
    """Writes a value, in the format of the file's extension: .csv, .tsv, .json, .xlsx or .parquet
    with every digit; .txt, .md, .tex or .html with `digits`; .ev for fuzzy rules. A record of
    tables gives a workbook a sheet for each. `caption` and `label` are for LaTeX. A failure leaves
    the old file whole. """

def plot(value: object, path: _Path | None = None, title: str | None = None, x: str | None = None, y: _Labels | None = None, size: _List | None = None, dpi: int = 150) -> _Result:
    """Draws a value in the terminal or, with the `plot` extra, to a .png, .svg or .pdf file. `x`
    and `y` choose a table's columns for the axes; any other text labels the axis. `size` is the
    width and the height in inches. """

def weights(x: object) -> _Result:
    """The weight of each source, criterion or feature, by name. They are equal unless weighted. """

def best(x: object) -> _Result:
    """What comes first: a mass's hypothesis of highest pignistic probability, a ranking's key, or a
    record's greatest field. On a tie, the set of them. """

def decide(m: Mass, losses: _Table) -> _Result:
    """Ranks actions by their expected loss, the least first. `losses` has a row for each action and
    a column for each hypothesis. `loss` takes the pignistic probabilities; `least` and `most` are
    its bounds, however the mass of each set is shared. """

def case(x: object, key: object = ...) -> _Result:
    """The value in one case. Where several columns make the key, it is a record. The key may itself
    differ from case to case. Without `key`, each case's own key, so that `t[case(x)]` is each
    case's row of a table. """

def cases(x: object) -> _Result:
    """A plain list of the value in each case, in order of first appearance. """

def columns(t: _Table) -> _Result:
    """The names of the columns. """

def select(t: _Table, names: _Labels) -> _Result:
    """These columns, in this order, between the key and the decision. """

def drop(t: _Table, names: _Labels) -> Table:
    """The table without these columns. """

def rename(t: _Table, names: Mapping[Any, object]) -> Table:
    """The table with new names for some columns. """

def extend(t: _Table, /, **new: object) -> Table:
    """The table with further columns, or with new values for those that it has. """

def where(t: _Table, keep: _List) -> _Result:
    """The rows for which a list of truths is true. """

def sort(t: _Table | _List, by: _Labels | None = None, descending: bool = False) -> _Result:
    """A list in order, or a table's rows in the order of the columns `by`. Dates and ordered labels
    go in their own order, digits in other text sort by value, and missing values come last. """

def head(x: object, n: int = 5) -> _Result:
    """The first `n` rows of a table, sources of each case, or items of a list. """

def groups(t: _Table, by: _Labels) -> _Result:
    """A table for each combination of values in these columns, in order of first appearance. """

def pivot(t: _Table, names: str, values: str, by: _Labels | None = None, repeats: Literal["mean", "min", "max"] | None = None) -> Table:
    """A column for each label in the column `names`, filled from the column `values`, and a row for
    each combination in `by`, which by default is all other columns. A cell that is given twice is
    an error, unless `repeats` says what to make of its known values. """

def unpivot(t: _Table, columns: _Labels) -> Table:
    """A row for each cell of these columns: the other columns, then `name` and `value`. """

def join(a: _Table, b: _Table, by: _Labels) -> Table:
    """The rows of `a`, in their order, each with the other columns of the row of `b` that has the
    same values in `by`. A row with no match gets `*`, with a note. A column of `b` whose name is
    taken becomes NAME_right. """

def append(first: object, *more: object) -> _Result:
    """Lists, end to end. Tables and lists of records are joined by column name, with `*` where one
    lacks a column, and keep the roles of the first. """

def similarity(t: _Table, alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> Table:
    """The similarity of every two rows: the least, over the columns, of overlap ÷ union. """

def classes(t: _Table, alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> Table:
    """For each row, the keys of the rows whose similarity to it is at least `alpha`. """

def lower(t: _Table, decision: object, alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> _Result:
    """The keys of the rows whose whole class has this decision. """

def upper(t: _Table, decision: object, alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> _Result:
    """The keys of the rows whose class has this decision at all. """

def dependency(t: _Table, alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> _Result:
    """The share of the rows that are in the positive region: those whose class has one decision.
    """

def significance(t: _Table, alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> _Result:
    """For each column, the share of the positive region that is lost without it. """

def reducts(t: _Table, alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> _Result:
    """Every minimal set of columns with the whole positive region, the smallest first. """

def core(t: _Table, alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> _Result:
    """The columns that are in every reduct. """

def class_entropy(t: _Table, alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> _Result:
    """H = −mean log₂(|class| / n). """

def generalized_entropy(t: _Table, alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> _Result:
    """H′ = −mean log₂(Σ similarity / n). """

def condition_entropy(t: _Table, alpha: float = 0.5, levels: int | Literal["exact"] | None = None) -> _Result:
    """E = Σ (rows of a row's class with another decision) / n². """

def discretize(t: _Table, levels: int | None = None, method: Literal["nearest", "width", "frequency", "mdl"] = 'nearest') -> Table:
    """Levels 1, 2, … in place of each numeric condition: the nearest of evenly spaced levels, bins
    of equal width or of equal count, or the cuts that the decision justifies (`levels` is then an
    optional maximum). """

def breakdown(model: Matter, data: _Table, target: str | float | None = None, absent: Literal["error", "skip"] = 'error') -> Table:
    """A row for each sample and feature, with its reading and its own grade. `excess` is the share
    by which the reading is past the limit of the grade `target`, or 0. """

def marginal(network: Network, variable: Frame | str, data: object = None, case: _Labels | None = None) -> _Result:
    """The mass on one variable that Dempster's rule gives from all the lines and any observations.
    `data` is a record, or a table with a case for each row. An observation is a value, a set, a
    mass or `*`. `case` names the columns that key the cases. """

def evidence(model: Matter | Classifier | Assessment | _Sources, data: object, outside: Literal["beyond", "clamp"] = 'beyond', weights: object = None, groups: object = None, absent: Literal["error", "skip"] = 'error', case: _Labels | None = None) -> _Result:
    """The sources behind `infer`: a case for each row of a table, and a source for each feature,
    neighbour, top attribute or item of a checklist. A record gives sources without cases. `case`
    names the columns that key the cases, if not the table's own key. """

def correlation(model: Matter, record: _Table, peak: float = 1, outside: Literal["beyond", "clamp"] = 'beyond') -> Table:
    """The correlation K of each feature with each grade: `peak` at a domain's middle, 0 on its
    limits, and negative outside it. """

def structure(model: Rules, record: _Table, activation: Literal["minimum", "product"] = 'minimum', implication: Literal["minimum", "product"] = 'minimum', points: int | None = None) -> Table:
    """The focal elements behind `infer`: each choice of one set from every rule that fires. """

def defuzzify(m: Mass, points: int | None = None) -> _Result:
    """Σ mass × centroid, for a mass on a fuzzy variable. """

def folds(t: _Table, k: int, seed: int = 0) -> _Result:
    """`k` records `{train, test}` for cross-validation. Each row is tested once, and each decision
    is spread evenly. The same `seed` gives the same folds. """

def confusion(predicted: _List, actual: _List) -> Table:
    """How often each actual class, in the rows, was predicted as each class, in the columns.
    Numbers and ordered labels are sorted. """

def accuracy(predicted: object, actual: object) -> _Result:
    """The share of all items, or of all cases, that are predicted right. A missing prediction
    counts as a wrong one, and where the actual class is missing nothing is counted. """

def discounts(sources: _Sources, truth: object) -> _Result:
    """For each source, the rate for `modify discount` that gives its pignistic probabilities the
    least squared error over all cases. Cases with no answer or no `truth` are left out. """

def gauss(centre: float, sigma: float) -> _Result:
    """exp(−(x − centre)² / 2σ²). """

def triangle(a: float, b: float, c: float) -> _Result:
    """Rises from 0 at `a` to 1 at `b`, and falls to 0 at `c`. """

def trapezoid(a: float, b: float, c: float, d: float) -> _Result:
    """Rises from 0 at `a` to 1 at `b`, stays there until `c`, and falls to 0 at `d`. """

def bell(centre: float, width: float, slope: float) -> _Result:
    """1 / (1 + |(x − centre) / width|^(2 · slope)). """

def sigmoid(centre: float, slope: float) -> _Result:
    """1 / (1 + exp(−slope · (x − centre))). A negative slope makes it fall. """

def membership(variable: Frame, x: object) -> _Result:
    """The degree to which a number, or each of a list, is each term of a fuzzy variable. """
