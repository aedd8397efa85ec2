"""The workloads, what each is timed against, and its target."""

from functools import partial

import baselines
import inputs
import numpy as np
import ours
import ours_models
import peers
from targets import NO_TARGET, Rival, Workload, as_long, faster, memory_growth, peak_under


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


def errors(ours, theirs) -> str:
    return (
        f"mean squared error {ours:.2g} against {theirs:.2g}"
        if ours < 1
        else f"mean squared error {ours:.0f} against {theirs:.0f}"
    )


TORCH_COMBINE = Rival("torchbelief `combine`", peers.torchbelief_combine, "belief")
TORCH_SPARSE = Rival("torchbelief `SparseMass`", peers.torchbelief_sparse, "belief")
PYBELIEF_SPARSE = Rival("pybelief", peers.pybelief_sparse, "belief")

# fmt: off
WORKLOADS = [
    Workload(
        "batch", "Dempster, 100,000 cases × 4 sources, 3 hypotheses",
        dense(100_000, 4, hypotheses=3), ours.combine_sources, TORCH_COMBINE, faster(8)),
    Workload(
        "many-sources", "Dempster, 1,000 dense sources, 5 hypotheses",
        dense(1000, hypotheses=5), ours.combine_sources,
        Rival("pybelief, normalising at each step", peers.pybelief_dense, "belief"), faster(1)),
    *(Workload(
        f"dense-{n}", f"Dempster, two dense masses, {n} hypotheses",
        dense(2, hypotheses=n), ours.combine_pair,
        Rival("torchbelief `dempster`", peers.torchbelief_pair, "belief"),
        faster(7 if n == 16 else 1))
      for n in (12, 16)),
    *(sparse(f"sparse-{n}-{size}", n, members, rival, 1)
      for n, rival in [(64, PYBELIEF_SPARSE), (200, PYBELIEF_SPARSE), (62, TORCH_SPARSE)]
      for size, members in [("small", range(1, 9)), ("half", range(n // 2 - 4, n // 2 + 5))]),
    Workload(
        "pair", "Dempster, two dense masses, 3 hypotheses",
        dense(2, hypotheses=3), ours.combine_pair,
        Rival("pybelief", peers.pybelief_dense, "belief"), faster(1)),
    Workload(
        "pcr6", "PCR6, 6 sources of 4 focal sets, 4 hypotheses",
        partial(inputs.sparse_masses, 6, 4, 4, range(1, 5)), ours.pcr6,
        Rival("evidencelib", peers.evidencelib_pcr6, "belief"), faster(1)),
    Workload(
        "topsis", "Entropy weights, TOPSIS and ranks, 1,000,000 × 10",
        partial(inputs.criteria, 1_000_000, 10), ours.topsis,
        Rival("scikit-criteria's bare functions", peers.skcriteria_topsis, "mcda"), faster(1)),
    Workload(
        "reduct", "Reduct, 100,000 × 30 discrete, 7 columns needed",
        partial(inputs.discrete_table, 100_000, 30), ours.reduct,
        Rival("one `np.lexsort` of the table", baselines.lexsort), as_long(None),
        lambda _: inputs.NEEDED_COLUMNS),
    Workload(
        "mamdani", "Mamdani, 100,000 rows, 25 rules, 1,000 points",
        partial(inputs.mamdani_rules, 100_000), ours.mamdani,
        Rival(f"pyfuzzylite, {peers.FUZZYLITE_ROWS} rows at a time", peers.fuzzylite_mamdani,
              "fuzzy"), faster(1)),
    Workload(
        "start", "Start, run a small script, print", inputs.nothing, ours.start,
        Rival('`python -c "import numpy, lark"`', baselines.import_dependencies),
        as_long(1.5), None),
    pipeline("pipeline", 100_000,
             TORCH_COMBINE._replace(title="torchbelief's plain Dempster"), faster(1)),
    pipeline("pipeline-memory", 1_000_000, None, peak_under(1.5e9)),
    *(Workload(
        name, "Fuzzy belief, 12 rules of 3 sets, one row",
        partial(inputs.belief_rules, 12, 1), ours.fuzzy_belief,
        Rival(f"NumPy, listing each focal element {how}", side), faster(times))
      for name, how, side, times in [
          ("fuzzy-centroids", "by its area and moment", baselines.list_centroids, 1),
          ("fuzzy-curves", "as a curve of 1,000 points", baselines.list_curves, 1)]),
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
              baselines.fill_afresh), faster(1)),
    Workload(
        "matter", "`infer` on a matter model, 1,000,000 rows × 6 features",
        partial(inputs.readings, 1_000_000), ours.grades,
        Rival(f"NumPy, a row at a time (scaled from {baselines.SAMPLE_ROWS:,} rows)",
              baselines.grade_by_row), faster(1)),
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

    *(Workload(
        f"classifiers-{classes}",
        f"Three classifiers discounted and fused, {cases:,} cases × {classes:,} classes",
        partial(inputs.probabilities, cases, 3, classes), ours.classifiers,
        Rival("The closed form in NumPy", baselines.classifiers), as_long(3))
      for cases, classes in [(100_000, 10), (1000, 300), (100, 1000)]),
    *(Workload(
        f"classes-{job}", f"`{job}` on discounted probabilities, {cases:,} cases × 100 classes",
        partial(inputs.probabilities, cases, 2, 100), partial(ours.on_classes, job),
        Rival("NumPy", partial(baselines.on_classes, job)), as_long(5))
      for job, cases in [("distance", 10_000), ("rank", 10_000), ("pignistic", 10_000),
                         ("dubois_prade", 1000)]),
    *(Workload(
        f"missing-{rows}", f"`reduce`, `learn rules`, `infer`, {rows:,} × 12, 0.1% missing",
        partial(inputs.table_with_gaps, rows, 0.001), ours.rough_sets,
        Rival("evlang with none missing", ours.rough_sets,
              inputs=partial(inputs.table_with_gaps, rows, 0)), as_long(10), None)
      for rows in (10_000, 100_000)),
    Workload(
        "in", "`xs in ys`, 100,000 numbers", partial(inputs.two_lists, 100_000), ours.members,
        Rival("A Python set", baselines.members), as_long(2)),
    Workload(
        "pcr6-sources", "PCR6, one case of 100,000 sources", dense(100_000, hypotheses=3),
        partial(ours.combine_sources, using="pcr6"),
        Rival("evlang on 10,000", partial(ours.combine_sources, using="pcr6"),
              inputs=dense(10_000, hypotheses=3)), as_long(13), None),
    Workload(
        "learned-fuzzy", "`learn fuzzy` and `infer`, 10,000 × 20",
        partial(inputs.criteria, 10_000, 21), ours.learned_fuzzy,
        Rival("evlang on 1,000 rows, and so a tenth of the rules", ours.learned_fuzzy,
              inputs=partial(inputs.criteria, 1000, 21)), as_long(None), None),
    Workload(
        "groups", "Four summaries of 1,000,000 rows in 10,000 groups",
        partial(inputs.grouped, 1_000_000, 10_000), ours.summaries,
        Rival("pandas", baselines.summaries), as_long(3)),
    Workload(
        "rows", "A comprehension over 1,000,000 rows", partial(inputs.grouped, 1_000_000, 10_000),
        ours.by_row, Rival("pandas, on whole columns", baselines.by_row), as_long(3)),
    *(Workload(
        f"rimer-{terms**count}", f"RIMER, 10,000 rows, {terms**count} rules on {count} inputs",
        partial(inputs.rule_grid, terms, count, 10_000), ours_models.rimer,
        Rival("desdeo-brb", peers.desdeo_rimer, "models"), faster(times))
      for terms, count, times in [(7, 2, 10), (5, 4, 30)]),
    Workload(
        "train-7", "Training 7 rules on x sin(x²), 1,000 rows", inputs.curve, ours_models.train,
        Rival("desdeo-brb, five starts", partial(peers.desdeo_train, n_restarts=5), "models"),
        faster(20), lambda _: 0.0012, np.less_equal, errors),
    Workload(
        "train-49", "Training 49 rules on Himmelblau's function, 225 rows", inputs.himmelblau,
        ours_models.train,
        Rival("desdeo-brb on JAX", partial(peers.desdeo_train, backend="jax"), "models"),
        faster(2), agree=np.less, remark=errors),
    Workload(
        "assessment", "Assessment, 10,000 rows × 5 attributes × 5 grades",
        partial(inputs.criteria, 10_000, 5), ours_models.assess,
        Rival("ERTool", peers.ertool_assess, "models"), faster(100)),
    Workload(
        "knn", "Evidential k-NN, fit and predict, 5,000 × 10 each",
        partial(inputs.blobs, 5000, 10), ours_models.knn,
        Rival("evtools-dst", peers.evtools_knn, "models"), faster(2),
        agree=lambda ours, theirs: (ours == theirs).mean() > 0.97),
    *(Workload(
        f"track-{forget}", f"`track` with `forget = {forget}`, 100,000 steps, 3 hypotheses",
        dense(100_000, hypotheses=3), partial(ours.track, forget),
        Rival("A Python loop over NumPy vectors", partial(baselines.track, forget)), faster(5),
        agree=partial(np.allclose, rtol=0, atol=1e-9))
      for forget in (0.1, 0)),
    Workload(
        "captain", "The Captain's problem, from its text to one marginal", inputs.nothing,
        ours_models.captain, None, NO_TARGET, None),
    Workload(
        "network-rows", "The Captain's problem on 10,000 rows of observations",
        partial(inputs.voyages, 10_000), ours_models.voyages,
        Rival("evlang on one row", ours_models.voyages, inputs=partial(inputs.voyages, 1)),
        as_long(100), None),
    *(Workload(
        f"network-{name}", f"{title}, from its text to a marginal",
        partial(script, 1000), ours_models.network,
        Rival("evlang on 100", ours_models.network, inputs=partial(script, 100)), as_long(13), None)
      for name, title, script in [("chain", "A chain of 1,000 variables", inputs.chain),
                                  ("tree", "A fault tree of 1,000 events", inputs.fault_tree)]),
]
# fmt: on
