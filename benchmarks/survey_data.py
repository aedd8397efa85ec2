"""The survey's inputs. Each function gives an interpreter that holds them at a given size."""

import inputs
import numpy as np
import ours
import ours_models
from ours import interpreter, named

import evlang

WORDS = np.array(["north", "South Bay", "东区", 'the "old" mill', "a, b", "Ünter", "x_1 & y"])


def _frame(hypotheses: int) -> str:
    return "frame F = {" + ", ".join(f"h{i}" for i in range(hypotheses)) + "}\n"


def _dense(*shape: int, hypotheses: int) -> evlang.Interpreter:
    ev = interpreter(_frame(hypotheses))
    masses, _ = inputs.dense_masses(*shape, hypotheses=hypotheses)
    ev["s"] = ev["F"].sources(masses)
    return ev


def _tabled(counts: np.ndarray, hypotheses: int, headers: list[str]) -> evlang.Interpreter:
    """Sources from a table `t`, with `counts` of them in each case."""
    case = np.repeat(np.arange(len(counts)), counts)
    source = np.arange(len(case)) - np.repeat(counts.cumsum() - counts, counts)
    masses = inputs.shares(inputs.seeded().random((len(case), len(headers))))
    table = {"id": case, "source": np.char.add("s", source.astype(str))}
    script = _frame(hypotheses) + "sources s case id = t"
    return interpreter(script, t=table | dict(zip(headers, masses.T)))


def batch(cases: int):
    return _dense(cases, 4, hypotheses=3)


def batch_on_12(cases: int):
    return _dense(cases, 3, hypotheses=12)


def batch_on_40(cases: int):
    return _tabled(np.full(cases, 3), 40, ["h0", "h1", "h39", "h0,h1", "h1,h20,h39", "*"])


def ragged(cases: int):
    return _tabled(inputs.seeded().integers(2, 7, cases), 3, ["h0", "h1", "h2", "h0,h1", "*"])


def many_sources(sources: int):
    return _dense(sources, hypotheses=3)


def many_focal_sets(focal_sets: int):
    masses, hypotheses = inputs.sparse_masses(2, focal_sets, 100, range(1, 9))
    ev = interpreter(_frame(hypotheses))
    labelled = [{tuple(f"h{i}" for i in s): v for s, v in m.items()} for m in masses]
    ev["pair"] = [ev["F"].mass(mass | {"*": 0.1}, normalized=True) for mass in labelled]
    ev.run("sources s = pair")
    return ev


def _table(rows: int, columns, decision, keys=None) -> evlang.Interpreter:
    keys = np.arange(1, rows + 1) if keys is None else keys
    data = {"id": keys, **named(columns), "d": np.char.add("class ", decision.astype(str))}
    return interpreter("table t key id decision d = data\nxs = t.c0\nds = t.d", data=data)


def numbers(rows: int):
    columns = inputs.criteria(rows, 4)[0].T.round(3)
    ev = _table(rows, columns, columns[:2].sum(axis=0).argsort().argsort() * 3 // rows)
    ev["pairs"] = {"criterion": list(named(columns)), **named(np.ones((4, 4)))}
    return ev


def texts(rows: int):
    rng = inputs.seeded()
    codes = rng.integers(0, len(WORDS), (4, rows))
    remarks = np.char.add("a remark on visit ", rng.integers(0, rows // 4 + 1, rows).astype(str))
    keys = np.char.add("site-", rng.permutation(rows).astype(str))
    return _table(rows, [*WORDS[codes], remarks], codes[:2].sum(axis=0) // 4, keys)


def discrete(rows: int):
    columns = inputs.seeded().integers(0, 3, (10, rows))
    return _table(rows, columns, columns[:4].sum(axis=0) // 3)


def intervals(rows: int):
    return _table(rows, *inputs.interval_table(rows, 4))


def gaps(rows: int):
    ends, decision = inputs.interval_table(rows, 4)
    ends[0, ::50, 1] = ends[1, 1::50, 0] = ends[2, 2::50] = np.nan
    return _table(rows, ends, decision)


def _modelled(script: str, rows: np.ndarray) -> evlang.Interpreter:
    return interpreter(script + "row = t[1]", t=named(rows.T))


def readings(rows: int):
    return _modelled(ours.matter_model(), *inputs.readings(rows))


def mamdani(rows: int):
    conditions, concluded, data = inputs.mamdani_rules(rows)
    return _modelled(ours.fuzzy_model(conditions, [f"t{term}" for term in concluded]), data)


def fuzzy_belief(rows: int):
    *rules, data = inputs.belief_rules(25, rows)
    return _modelled(ours.belief_model(*rules), data)


def fuzzy_rules(rules: int):
    *model, data = inputs.belief_rules(rules, 1)
    return _modelled(ours.belief_model(*model), data)


def counted(count: int):
    return interpreter(_frame(3), n=count)


def _classified(cases: int, sources: int, classes: int) -> evlang.Interpreter:
    ev = interpreter(_frame(classes), truth=["h0"] * cases)
    ev["sure"] = ev["F"].probabilities(*inputs.probabilities(cases, sources, classes))
    ev.run("s = modify discount sure with rate = 0.1")
    return ev


def classes(count: int):
    return _classified(200, 3, count)


def sources_in_cases(count: int):
    return _dense(100, count, hypotheses=3)


def missing_cells(count: int):
    rng, rows = inputs.seeded(), 20_000
    cells = rng.integers(0, 3, (10, rows))
    gappy = cells.astype(float)
    gappy.flat[rng.choice(cells.size, count, replace=False)] = np.nan
    return _table(rows, gappy, cells[:4].sum(axis=0) // 3)


def _log(rows: int, sites: int) -> evlang.Interpreter:
    rng = inputs.seeded()
    days = np.datetime64("2021-01-01") + rng.integers(0, 1000, rows)
    table = {"site": rng.integers(0, sites, rows), "date": days.astype(str)}
    table |= {"name": rng.choice(list("abc"), rows), "x": rng.random(rows).round(3)}
    return interpreter("", t=table, sites={"site": np.arange(sites), "depth": rng.random(sites)})


def groups(count: int):
    return _log(200_000, count)


def log(rows: int):
    return _log(rows, 100)


def columns(count: int):
    cells = inputs.criteria(2000, count)[0].T.round(3)
    ev = _table(2000, cells, cells[:2].sum(axis=0).argsort().argsort() * 3 // 2000)
    ev.run("plain = data")
    return ev


def labels(count: int):
    names = [f"h{i}" for i in range(count)]
    return interpreter("", A=names, B=names[::2])


def checklist(rows: int):
    signs = "sources signs = {c0: mass {h0: 0.8, *: rest}, c1: mass {{h1, h2}: 0.6, *: rest}}"
    return interpreter(_frame(3) + signs, t=named(inputs.seeded().random((2, rows))))


def assessed(rows: int):
    return _modelled(ours_models.assessment(), *inputs.criteria(rows, 5))


def rule_base(rows: int):
    *rules, data = inputs.rule_grid(5, 4, rows)
    return _modelled(ours_models.rule_base(*rules), data)


def curve(rows: int):
    x = np.linspace(0, 3, rows)
    return interpreter("table t decision z = data", data={"x": x, "z": x * np.sin(x * x)})


def voyages(rows: int):
    return interpreter(ours_models.CAPTAIN, t=inputs.voyages(rows)[0])
