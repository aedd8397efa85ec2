"""The survey's entries: ways to write them, and those that several groups share."""

from collections.abc import Callable
from typing import NamedTuple

import evlang

FORMATS = ["text", "json", "csv", "markdown", "latex"]
READABLE = ["csv", "tsv", "json", "parquet"]


class Entry(NamedTuple):
    title: str
    script: str | Callable[[int], str] | None = None
    """The text to time, or what writes it for a size."""
    python: str | None = None
    """The same job, as a Python expression over the builtins and the input's names."""
    before: str = ""
    """A script that runs off the clock."""
    command: str | None = None
    """Runs the script as a file, with these arguments of `evlang`."""


class Group(NamedTuple):
    unit: str
    build: Callable[[int], evlang.Interpreter]
    tiny: int
    large: int
    entries: list[Entry]
    power: int = 1
    """The time that the job needs grows with the size to this power."""


def calls(texts: str, before: str = "") -> list[Entry]:
    """Calls that are spelt alike in both languages, with semicolons between them."""
    return [Entry(text, text, text, before) for text in map(str.strip, texts.split(";"))]


def scripts(*texts: str, before: str = "") -> list[Entry]:
    return [Entry(text, text, before=before) for text in texts]


def operator(name: str, operands: str, methods: str, options: str = "", before: str = ""):
    """An entry for each of `methods`, in both spellings."""
    written, entries = operands.replace(", ", " from "), []
    for method in methods.split():
        first = name in ("modify", "weight", "learn")
        script = f"{name} {method} {written}" if first else f"{name} {written} using {method}"
        script += f" with {options}" if options else ""
        python = f"{name}({operands}, using='{method}', {options})"
        entries.append(Entry(script, script, python, before))
    return entries


def saved(value: str, extensions: list[str], before: str = "") -> list[Entry]:
    return calls("; ".join(f'save({value}, "out.{e}")' for e in extensions), before)


def read_back(extensions: list[str]) -> list[Entry]:
    return [calls(f'read("in.{e}")', f'save(t, "in.{e}")')[0] for e in extensions]


def rendered(value: str, before: str = "") -> list[Entry]:
    texts = [f'render({value}, "{name}")' for name in FORMATS]
    return [Entry(text, python=text, before=before) for text in texts]


def printed(script: str) -> list[Entry]:
    commands = [f"run --format {name}" for name in FORMATS]
    return [Entry(f"evlang {c}", script, before='save(t, "in.csv")', command=c) for c in commands]


def long_script(lines: int) -> str:
    kinds = [
        "mass m{0} = {{h0: 0.{0}1, *: rest}}",
        "mass n{0} = {{h1: 0.3, {{h0, h2}}: 0.2, *: rest}}",
        "f{0} = [m{0}, n{0}] |> modify base |> combine",
        "def g{0}(x) = if x > 0.5 then x ^ 2 else 1 - x",
        "g{0}(f{0}.h0)",
    ]
    return "frame F = {h0, h1, h2}\n" + "\n".join(kinds[i % 5].format(i // 5) for i in range(lines))


def table_literal(rows: int) -> str:
    lines = "".join(f"| site {i} | {i / 8} | [{i}, {i + 2}] |\n" for i in range(rows))
    return "table t key name = {\n| name | x | y |\n" + lines + "}"


FUSED = "m = combine s\nother = combine s using mean"
MASSES = "[mass {h0: i / (n + 1), *: rest} for i in range(1, n)]"
USER_METHOD = """
def own(s) = weight given s with values = [exp(entropy(m)) * max(pignistic(m)) for m in s]
def harden(m) = if m.h0 > 0.5 then mass {h0: m.h0, *: rest} else m
"""

# fmt: off
FUSION = [
    *operator("combine", "s", "dempster smets yager dubois_prade disjunctive pcr5 pcr6 cautious "
              "murphy mean er"),
    *operator("modify", "s", "base", "count = 5"),
    *operator("modify", "s", "discount", "rate = 0.1"),
    *operator("modify", "s", "contextual", "reliability = trust", "trust = {h0: 0.5}"),
    *operator("modify", "s", "summarize", "keep = 3"),
    *operator("weight", "s", "deng jousselme divergence equal"),
    *operator("rank", "m", "pignistic", before=FUSED),
    *calls("conflict(s); focal(s); divergence(m, other)", FUSED),
    *calls("pignistic(m); entropy(m); distance(m, other); best(m)", FUSED),
    *scripts("s |> modify base |> weight deng |> combine"),
]
MEASURES = [
    *operator("rank", "m", "belief plausibility", before=FUSED),
    *calls("""belief(m, ["h0", "h1"]); plausibility(m, ["h0"]); commonality(m, ["h0"]); belief(m);
           dsmp(m); contour(m); condition(m, ["h0", "h1"]); entropy(m, kind = "nonspecificity");
           entropy(m, kind = "pignistic"); entropy(m, kind = "jirousek_shenoy")""", FUSED),
]
CASES = [
    *calls("case(s, 2); cases(best(m)); head(s, 2); len(s); weights(s)", FUSED),
    *scripts("s[1]", "explain combine s"),
    *saved("m", ["csv", "json"], FUSED),
]
OWN_METHOD = scripts("harden(combine own(s))", before=USER_METHOD)
TABLES = [
    *calls("""columns(t); select(t, ["c0"]); drop(t, ["c0"]); head(t); sort(t, "c0"); len(t);
           sort(t, "id"); sort(t, ["d", "c1"]); groups(t, ["d"]); folds(t, 5); counts(xs);
           confusion(ds, ds); extend(t, copy = xs)"""),
    *calls("rename(t, names); where(t, keep)", 'names = {c0: "x"}\nkeep = t.d == "class 1"'),
    *scripts("table u key id = data", "t.c0 == t.c1", "t[t.id[2]]", "[row.c0 for row in t]"),
    *read_back(READABLE),
    *saved("t", [*READABLE, "txt", "md", "tex", "html"]),
    *rendered("t"),
]
ROUGH_SETS = [
    *operator("reduce", "t", "region entropy"),
    *operator("learn", "t", "rules"),
    *operator("infer", "model, t", "vote", before="model = learn rules t"),
    *calls("""dependency(t); significance(t); reducts(t); core(t); class_entropy(t);
           generalized_entropy(t); condition_entropy(t)"""),
    *calls("lower(t, decision); upper(t, decision)", "decision = t.d[1]"),
]
PAIRS = calls("similarity(t); classes(t)")
WORKBOOKS = [*read_back(["xlsx"]), *saved("t", ["xlsx"])]

GAPPY = [
    *operator("reduce", "t", "region"),
    *operator("learn", "t", "rules lem2"),
    *operator("infer", "model, t", "vote", before="model = learn rules t"),
]
GROUPED = [
    *scripts("[{n: len(g), x: median(g.x), s: std(g.x)} for g in groups(t, {site})]"),
    *calls('''pivot(t, "name", "x", by = ["site"], repeats = "mean"); join(t, sites, ["site"])'''),
]
# fmt: on
