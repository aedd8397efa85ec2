"""The workloads, what each is timed against, and its target."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import baselines
import inputs
import ours
import peers
from report import figure, megabytes
from timing import Measurement, Trial


class Target(NamedTuple):
    text: str
    judge: Callable[[Measurement, Measurement], tuple[str, bool | None]]
    """From our measurement and the rival's: the figure, and whether it meets the target."""


def faster(times: float | None) -> Target:
    def judge(own, rival):
        ratio = rival.seconds / own.seconds
        return f"{figure(ratio)}×", times and ratio >= times

    return Target(f"{times}×" if times else "", judge)


def as_long(times: float) -> Target:
    def judge(own, rival):
        ratio = own.seconds / rival.seconds
        return f"{figure(ratio)}× as long", ratio <= times

    return Target(f"at most {times}× as long", judge)


def memory_growth(times: float) -> Target:
    def judge(own, rival):
        added = f"adds {megabytes(own.added_bytes)} against {megabytes(rival.added_bytes)}"
        # Below a megabyte, the figure is the allocator's noise.
        return added, own.added_bytes <= times * max(rival.added_bytes, 1e6)

    return Target(f"at most {times}× the memory", judge)


def peak_under(count: float) -> Target:
    return Target(f"peak under {megabytes(count)}", lambda own, _: ("", own.peak_bytes < count))


class Rival(NamedTuple):
    title: str
    side: Callable[..., Trial]
    environment: str | None = None
    inputs: Callable[[], tuple] | None = None
    """Only where evlang is set against itself at another size."""


class Workload(NamedTuple):
    name: str
    title: str
    inputs: Callable[[], tuple]
    ours: Callable[..., Trial]
    rival: Rival | None
    target: Target
    expected: Callable[[Any], Any] | None = lambda rivals_answer: rivals_answer
    """Our answer, or its first rows. None where there is nothing to compare."""


def dense(*shape, hypotheses, **options):
    return partial(inputs.dense_masses, *shape, hypotheses=hypotheses, **options)


def pipeline(name, cases, rival, target) -> Workload:
    # `modify base` would leave alone a source that has mass on every set.
    masses = dense(cases, 4, hypotheses=3, ignorance=False)
    title = f"`modify base`, `weight deng`, `combine`, {cases:,} cases × 4 sources"
    return Workload(name, title, masses, ours.conflict_pipeline, rival, target,
                    lambda _: baselines.conflict_pipeline(*masses()))  # fmt: skip


def sparse(name, hypotheses, members, rival, times) -> Workload:
    sizes = f"{members[0]} to {members[-1]} members"
    title = f"Dempster, 1,000 × 1,000 focal sets of {sizes}, {hypotheses} hypotheses"
    masses = partial(inputs.sparse_masses, 2, 1000, hypotheses, members)
    return Workload(name, title, masses, ours.combine_sparse, rival, faster(times))


TORCH_COMBINE = Rival("torchbelief `combine`", peers.torchbelief_combine, "belief")
TORCH_SPARSE = Rival("torchbelief `SparseMass`", peers.torchbelief_sparse, "belief")
PYBELIEF_SPARSE = Rival("pybelief", peers.pybelief_sparse, "belief")

# fmt: off
WORKLOADS = [
    Workload(
        "batch", "Dempster, 100,000 cases × 4 sources, 3 hypotheses",
        dense(100_000, 4, hypotheses=3), ours.combine_sources, TORCH_COMBINE, faster(10)),
    Workload(
        "many-sources", "Dempster, 1,000 dense sources, 5 hypotheses",
        dense(1000, hypotheses=5), ours.combine_sources,
        Rival("pybelief, normalising at each step", peers.pybelief_dense, "belief"), faster(100)),
    *(Workload(
        f"dense-{n}", f"Dempster, two dense masses, {n} hypotheses",
        dense(2, hypotheses=n), ours.combine_pair,
        Rival("torchbelief `dempster`", peers.torchbelief_pair, "belief"), faster(3))
      for n in (12, 16)),
    *(sparse(f"sparse-{n}-{size}", n, members, rival, times if size == "half" else None)
      for n, rival, times in [(64, PYBELIEF_SPARSE, 20), (200, PYBELIEF_SPARSE, 20),
                              (62, TORCH_SPARSE, 2)]
      for size, members in [("small", range(1, 9)), ("half", range(n // 2 - 4, n // 2 + 5))]),
    Workload(
        "pair", "Dempster, two dense masses, 3 hypotheses",
        dense(2, hypotheses=3), ours.combine_pair,
        Rival("pybelief", peers.pybelief_dense, "belief"), faster(1)),
    Workload(
        "pcr6", "PCR6, 6 sources of 4 focal sets, 4 hypotheses",
        partial(inputs.sparse_masses, 6, 4, 4, range(1, 5)), ours.pcr6,
        Rival("evidencelib", peers.evidencelib_pcr6, "belief"), faster(50)),
    Workload(
        "topsis", "Entropy weights, TOPSIS and ranks, 1,000,000 × 10",
        partial(inputs.criteria, 1_000_000, 10), ours.topsis,
        Rival("scikit-criteria's bare functions", peers.skcriteria_topsis, "mcda"), faster(2.5)),
    Workload(
        "reduct", "Reduct, 100,000 × 30 discrete, 7 columns needed",
        partial(inputs.discrete_table, 100_000, 30), ours.reduct,
        Rival("one `np.lexsort` of the table", baselines.lexsort), as_long(1.3),
        lambda _: inputs.NEEDED_COLUMNS),
    Workload(
        "mamdani", "Mamdani, 100,000 rows, 25 rules, 1,000 points",
        partial(inputs.mamdani_rules, 100_000), ours.mamdani,
        Rival(f"pyfuzzylite, {peers.FUZZYLITE_ROWS} rows at a time", peers.fuzzylite_mamdani,
              "fuzzy"), faster(8)),
    Workload(
        "start", "Start, run a small script, print", inputs.nothing, ours.start,
        Rival('`python -c "import numpy, lark"`', baselines.import_dependencies), as_long(2), None),
    pipeline("pipeline", 100_000,
             TORCH_COMBINE._replace(title="torchbelief's plain Dempster"), faster(2)),
    pipeline("pipeline-memory", 1_000_000, None, peak_under(1.5e9)),
    *(Workload(
        name, "Fuzzy belief, 12 rules of 3 sets, one row",
        partial(inputs.belief_rules, 12, 1), ours.fuzzy_belief,
        Rival(f"NumPy, listing each focal element {how}", side), faster(times))
      for name, how, side, times in [
          ("fuzzy-centroids", "by its area and moment", baselines.list_centroids, 100),
          ("fuzzy-curves", "as a curve of 1,000 points", baselines.list_curves, 100)]),
    # Linear growth is 10×; the rest allows for noise.
    *(Workload(
        f"fuzzy-rules-{rules}", f"Fuzzy belief, {rules:,} rules of 3 sets, 200 rows",
        partial(inputs.belief_rules, rules, 200), ours.fuzzy_belief,
        Rival(f"evlang on {rules // 10} rules", ours.fuzzy_belief,
              inputs=partial(inputs.belief_rules, rules // 10, 200)), as_long(12), None)
      for rules in (100, 1000)),
    Workload(
        "fill", "`fill`, 2,000 interval rows, 20 unknown ends",
        partial(inputs.open_intervals, 2000, 20), ours.fill,
        Rival(f"NumPy, H′ afresh at each step (scaled from {baselines.SAMPLE_STEPS} steps)",
              baselines.fill_afresh), faster(200)),
    Workload(
        "matter", "`infer` on a matter model, 1,000,000 rows × 6 features",
        partial(inputs.readings, 1_000_000), ours.grades,
        Rival(f"NumPy, a row at a time (scaled from {baselines.SAMPLE_ROWS:,} rows)",
              baselines.grade_by_row), faster(100)),
    # Growth with the rows is 4×, and with their square 16×.
    Workload(
        "interval-memory", "`reduce` on 10,000 × 10 intervals",
        partial(inputs.interval_table, 10_000, 10), ours.reduct,
        Rival("evlang on 2,500 rows", ours.reduct,
              inputs=partial(inputs.interval_table, 2500, 10)), memory_growth(6), None),
    Workload(
        "csv", "CSV in, grades, CSV out, 1,000,000 rows",
        partial(inputs.readings_file, 1_000_000), ours.grade_file,
        Rival("polars reading and writing the same", baselines.polars_files), as_long(4)),
]
# fmt: on
