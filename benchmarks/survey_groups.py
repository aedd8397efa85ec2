"""What the survey times: groups of entries. Each varies one thing about one kind of input."""

import inputs
import survey_data as data
from survey_entries import (
    CASES,
    FUSED,
    FUSION,
    GAPPY,
    GROUPED,
    MASSES,
    MEASURES,
    OWN_METHOD,
    PAIRS,
    READABLE,
    ROUGH_SETS,
    TABLES,
    WORKBOOKS,
    Entry,
    Group,
    calls,
    long_script,
    operator,
    printed,
    read_back,
    rendered,
    saved,
    scripts,
    table_literal,
)

# fmt: off
GROUPS = [
    Group("cases × 4 sources", data.batch, 3, 100_000, [
        *FUSION, *MEASURES, *CASES, *OWN_METHOD, *calls("compare(s)"),
        *operator("weight", "s", "given", "values = [1, 2, 3, 4]"),
        *operator("combine", "open", "bold", before="open = [combine s using smets, "
                  "combine head(s, 2) using smets]"),
        *rendered("m", FUSED), *calls("plot(m)", FUSED)]),
    Group("ragged cases", data.ragged, 3, 50_000, [
        *FUSION, *CASES, *scripts("sources u case id = t"),
        *printed('frame F = {h0, h1, h2}\nsources s case id = read("in.csv")\ncombine s')]),
    Group("cases on 12 hypotheses", data.batch_on_12, 2, 200, [*FUSION, *MEASURES, *OWN_METHOD]),
    Group("cases on 40 hypotheses, 6 focal sets", data.batch_on_40, 3, 20_000, [
        *FUSION, *MEASURES, *CASES, *OWN_METHOD, *scripts("sources u case id = t")]),
    Group("sources", data.many_sources, 3, 2000, [*FUSION, *OWN_METHOD, *rendered("s")]),
    Group("focal sets on 100 hypotheses", data.many_focal_sets, 3, 500, [
        *FUSION, *MEASURES, *rendered("m", FUSED)], power=2),
    Group("rows of numbers", data.numbers, 12, 200_000, [
        *operator("weight", "t", "entropy critic equal"),
        *operator("weight", "t", "ahp", "pairs = pairs"),
        *operator("weight", "t", "given", "values = [1, 2, 3, 4]"),
        *operator("rank", "t", "nearest topsis vikor sum"),
        *operator("reduce", "t", "region", "levels = 5"),
        *operator("learn", "t", "triangular gaussian fuzzy"),
        *operator("infer", "model, t", "dempster", before="model = learn gaussian t"),
        *calls("evidence(model, t)", "model = learn triangular t"),
        *(calls(f'discretize(t, 3, method = "{method}")')[0]
          for method in ("nearest", "width", "frequency", "mdl")),
        *calls("""abs(xs); exp(xs); log(xs); sqrt(xs); round(xs, 2); sum(xs); mean(xs); min(xs);
               max(xs, 50); range(1, len(t))"""),
        *calls('best(r); plot(r); plot(r, "out.png")', "r = rank t"),
        *scripts("if xs > 50 then xs ^ 2 else 1 / xs", "[2 * x for x in xs if x > 50]",
                 "assert xs > 0", "explain rank weight entropy t"),
        *TABLES, *printed('read("in.csv")')]),
    Group("rows of text", data.texts, 12, 100_000, [
        *TABLES, *calls('groups(t, ["c4"])'), *operator("reduce", "t", "region")]),
    Group("rows of numbers", data.numbers, 12, 10_000, WORKBOOKS),
    Group("rows of text", data.texts, 12, 10_000, WORKBOOKS),
    Group("discrete rows", data.discrete, 12, 100_000, [
        *ROUGH_SETS, *operator("learn", "t", "lem2")]),
    Group("discrete rows", data.discrete, 12, 2000, PAIRS, power=2),
    Group("rows of intervals", data.intervals, 12, 3000, [*ROUGH_SETS, *PAIRS], power=2),
    Group("rows of intervals", data.intervals, 12, 100_000, [
        *operator("rank", "t", "nearest"), *read_back(READABLE), *saved("t", READABLE)]),
    Group("rows with gaps", data.gaps, 12, 5000, operator("fill", "t", "entropy range"),
          power=2),
    Group("readings", data.readings, 3, 200_000, [
        *operator("infer", "Model, t", "fusion correlation worst"),
        *calls("evidence(Model, t); correlation(Model, row)"),
        *rendered("graded", "graded = infer Model from t using fusion")]),
    Group("rows for 25 plain rules", data.mamdani, 3, 50_000, [
        *operator("infer", "Model, t", "mamdani belief"),
        *operator("infer", "Model, t", "mamdani", 'implication = "product"')]),
    Group("rows for 25 belief rules", data.fuzzy_belief, 3, 20_000, [
        *operator("infer", "Model, t", "belief"),
        *operator("infer", "Model, t", "belief", 'activation = "product"')]),
    Group("fuzzy rules", data.fuzzy_rules, 2, 1000, [
        *operator("infer", "Model, row", "belief"), *saved("Model", ["ev"]),
        *scripts('use "kept.ev"', before='save(Model, "kept.ev")')]),
    Group("fuzzy rules", data.fuzzy_rules, 1, 10, [
        *calls("""structure(Model, row); gauss(5, 2); triangle(0, 5, 10); trapezoid(0, 2, 6, 10);
               bell(5, 2, 3); sigmoid(5, -2)"""),
        *calls("defuzzify(m)", "mass m on z = {t0: 0.3, {t1, t2}: 0.7}")]),
    Group("masses", data.counted, 3, 10_000, [
        *scripts(MASSES),
        *scripts("combine ms", "[entropy(m) for m in ms]", before=f"ms = {MASSES}")]),
    Group("lines", data.counted, 5, 5000, [
        Entry("a long script", long_script),
        Entry("evlang run, a long script", long_script, command="run"),
        Entry("evlang check, a long script", long_script, command="check"),
        Entry("a table literal", table_literal)]),
    Group("classes, 200 cases", data.classes, 3, 2000, [
        *FUSION, *MEASURES, *calls("discounts(s, truth)")]),
    Group("sources, 100 cases", data.sources_in_cases, 3, 1000, FUSION),
    Group("missing cells in 20,000 rows", data.missing_cells, 2, 5000, GAPPY),
    Group("columns of 2,000 rows", data.columns, 4, 500, [
        *operator("weight", "t", "entropy"), *operator("rank", "t", "nearest topsis vikor"),
        *operator("learn", "t", "gaussian triangular knn"),
        *operator("infer", "model, t", "dempster", before="model = learn gaussian t"),
        *operator("reduce", "t", "region", "levels = 3"),
        *calls("unpivot(t, names); append(plain, plain)",
               "names = columns(drop(plain, {id, d}))"),
        *read_back(READABLE), *saved("t", READABLE)]),
    Group("steps", data.batch, 3, 100_000, [
        *calls("previous(m); track(m); track(m, forget = 0.1); window(m, 5)", FUSED),
        *calls("decide(m, losses)", FUSED + "\nlosses = [{act: a, h0: 0, h1: 2, h2: len(a)} "
               'for a in [{x}, {x, y}]] |> extend(act = ["go", "stay"])'),
        *scripts("mass {(intersection(A, B)): s[1][A] * s[2][B] for A in focal(s[1]) "
                 "for B in focal(s[2])}")]),
    Group("random cases", data.counted, 3, 100_000, calls("random(F, cases = n, sources = 4)")),
    Group("labels", data.labels, 3, 4000, calls(
        """union(A, B); intersection(A, B); difference(A, B); subset(A, B);
        subsets(["a", "b", "c"])""")),
    Group("rows for neighbours", data.numbers, 12, 50_000, [
        *operator("learn", "t", "knn"),
        *operator("infer", "model, t", "dempster", before="model = learn knn t")]),
    Group("rows for a checklist", data.checklist, 3, 100_000,
          operator("infer", "signs, t", "dempster")),
    Group("readings", data.readings, 3, 100_000, calls("breakdown(Model, t)")),
    Group("rows to assess", data.assessed, 3, 200_000, [
        *operator("infer", "Model, t", "er"), *calls("evidence(Model, t)")]),
    Group("rows for 625 belief rules", data.rule_base, 3, 200_000, [
        *operator("infer", "Model, t", "rimer"), *calls("membership(c0, xs)", "xs = t.c0")]),
    Group("rows to train on", data.curve, 20, 5000, operator("learn", "t", "brb")),
    Group("rows of observations", data.voyages, 3, 100_000, [
        *operator("infer", "Voyage, t", "marginals", 'target = "Weather"'),
        *calls('marginal(Voyage, "Weather", t)')]),
    Group("variables", data.counted, 4, 2000, [
        Entry("a chain", lambda n: inputs.chain(n)[0]),
        Entry("a fault tree", lambda n: inputs.fault_tree(n)[0])]),
    # Last, since their dates start polars' threads, which a forked child cannot use.
    Group("groups in 200,000 rows", data.groups, 3, 50_000, GROUPED),
    Group("rows of a log", data.log, 12, 200_000, [
        *GROUPED,
        *calls("""year(days); month(days); day(days); sort(days); known(xs); midpoint(xs);
               median(xs); quantile(xs, 0.9); std(xs); prod(xs); floor(xs); sin(xs); cos(xs);
               text(xs); contains(names, "a"); ordered(names, ["a", "b", "c"]); sort(xs);
               append(t, t); unpivot(t, ["x"]); accuracy(names, names)""",
               "xs = t.x\nnames = t.name\ndays = t.date"),
        *scripts("xs in xs", 't.date >= "2021-06-01"', before="xs = t.x")]),
]
# fmt: on
