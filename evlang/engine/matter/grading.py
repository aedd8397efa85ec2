"""Grades for samples, with the safeguards that keep a grade from looking too good."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import reduce

import numpy as np

from evlang.base import working
from evlang.base.arrays import TIE, Array, first_seen, leaders, ratio, slices
from evlang.engine.matter.samples import Samples
from evlang.engine.models import Remarks, answers, shown_row, support_columns
from evlang.values.columns import Column, Labels, Numbers, numeric, objects
from evlang.values.joins import free_name, with_results
from evlang.values.labels import label_text
from evlang.values.table import Table
from evlang.values.value import Value


def by_worst(samples: Samples) -> Table:
    _explain(samples)
    groups = {name: samples.grades[members].max(axis=0) for name, members in samples.groups.items()}
    return _answers(samples, samples.worst, samples.worst >= 0, groups)


def by_fusion(samples: Samples) -> Table:
    if shown := _explain(samples, peak=1):
        work, row = shown
        masses = samples.masses(slice(row, row + 1))[:, :, 0]
        masses[samples.outside[:, row] & (not samples.clamp)] = np.nan
        masses[samples.gates] = np.nan
        work.show("Masses, proportional to 1/(1 + exp(−K))", _by_feature(samples, masses))
    return _by_supports(samples, Samples.fused)


def by_correlation(samples: Samples) -> Table:
    _explain(samples, peak=0.5)
    return _by_supports(samples, Samples.mean_correlations, with_level=True)


Supports = Callable[[Samples, slice], Array]


def _best_supported(samples: Samples, supports_of: Supports) -> tuple[Array, Array]:
    size = samples.model.frame.size
    supports = np.empty((size, samples.count))
    grade = np.zeros(samples.count, np.min_scalar_type(-size - 1))
    for rows in slices(samples.count, 2 * size):
        supports[:, rows] = supports_of(samples, rows)
        behind = np.ones(rows.stop - rows.start, bool)
        for leads in leaders(supports[:, rows]):  # a tie goes to the better grade
            behind &= ~leads
            grade[rows] += behind.view(np.int8)
    grade[samples.weightless], grade[samples.beyond] = -1, size
    return grade, supports


def _by_supports(samples: Samples, supports_of: Supports, with_level: bool = False) -> Table:
    grade, supports = _best_supported(samples, supports_of)
    groups = {
        name: _best_supported(samples.of_group(name), supports_of)[0] for name in samples.groups
    }
    hidden = samples.weightless | samples.beyond
    figures = (
        {"level": Numbers(_level(supports), computed=True).masked(hidden)} if with_level else {}
    )
    columns = support_columns(samples.model.frame, supports, hidden)
    return _answers(samples, grade, samples.worst > grade, groups, figures, columns)


def _answers(
    samples: Samples,
    grade: Array,
    blamed: Array,
    groups: Mapping[str, Array],
    figures: Mapping[str, Column] | None = None,
    supports: Mapping[str, Column] | None = None,
) -> Table:
    remarks = samples.remarks(averaging=supports is not None)
    _name_worst_features(samples, remarks, blamed & ~samples.outside.any(axis=0))
    names = objects(samples.model.verdicts)
    results = {
        "grade": Labels(grade, names),
        "worst": Labels(samples.worst, names),
        **(figures or {}),
    }
    for name, own in groups.items():
        results[free_name(name, [*results, "note"])] = Labels(own, names)
    return answers(samples.data, samples.read, results, supports or {}, remarks, "worst")


def breakdown(samples: Samples, target: int | None) -> Table:
    """A row for each sample and feature."""
    data, width = samples.data, len(samples.features)
    rows, features = np.divmod(np.arange(samples.count * width), width)
    low, high = (np.array(ends).T.ravel() for ends in zip(*samples.ends))
    grades = samples.grades.T.ravel()
    results: dict[str, Column] = {
        "feature": Labels(features, samples.names),
        "reading": numeric(low, high),
        "grade": Labels(grades, samples.model.verdicts),
    }
    if target is not None:
        shares = np.array(
            [f.excess(*ends, target) for f, ends in zip(samples.features, samples.ends)]
        )
        results["excess"] = Numbers(
            np.where(grades > target, shares.T.ravel(), 0), computed=True
        ).masked(grades < 0)
    others = Table(
        {name: cells for name, cells in data.columns.items() if name not in samples.read},
        data.origin,
    )
    return with_results(others.take(rows), results)


def _name_worst_features(samples: Samples, remarks: Remarks, where: Array) -> None:
    """Name the features that are as bad as the worst."""
    worst, rows = samples.worst, np.flatnonzero(where)
    guilty, features = samples.grades == worst, np.array(samples.names)
    # Rows share a note if their worst grade and guilty features, packed eight to a byte, agree.
    codes = firsts = worst[rows].astype(np.int32)
    for eight in slices(len(guilty), 1, 8):
        byte = reduce(lambda bits, flags: bits + bits + flags, guilty[eight].view(np.uint8))
        codes, firsts = first_seen(256 * codes + byte[rows])
    texts = [
        f"{', '.join(features[guilty[:, row]])} {'is' if guilty[:, row].sum() == 1 else 'are'} "
        + label_text(samples.model.verdicts[worst[row]])
        for row in rows[firsts]
    ]
    remarks.add_each(where, codes, texts)


def _level(means: Array) -> Array:
    """Σ j·K̄ⱼ / Σ K̄ⱼ, with K̄ the means rescaled to [0, 1]."""
    span = np.ptp(means, axis=0)
    rescaled = ratio(means - means.min(axis=0), np.where(span > TIE, span, 0), 1.0)
    return np.asarray(np.arange(1, len(means) + 1) @ rescaled / rescaled.sum(axis=0))


def _by_feature(samples: Samples, values: Array) -> Table:
    """A row for each feature, and a column for each grade."""
    model = samples.model
    grades = {name: Numbers(v, computed=True) for name, v in zip(model.frame.names, values.T)}
    key = free_name("feature", grades)
    return Table({key: Labels.of(samples.names), **grades}).with_roles(key=key)


def correlation_table(samples: Samples, row: int, peak: float) -> Table:
    k = samples.correlations(slice(row, row + 1), peak)[:, :, 0]
    k[samples.outside[:, row] & (not samples.clamp)] = np.nan
    k[samples.gates] = np.nan
    return _by_feature(samples, k)


def _explain(samples: Samples, peak: float | None = None) -> tuple[working.Working, int] | None:
    """Show one row's readings and correlations; gives the listener and the row, if there is one."""
    if not (work := working.listener.get()) or not samples.count:
        return None
    row = shown_row(work, samples.data)
    readings: dict[str, Iterable[Value]] = {
        "feature": samples.names,
        "reading": [samples.data.columns[name][row] for name in samples.read],
        "grade": Labels(samples.grades[:, row], samples.model.verdicts),
    }
    if samples.weights is not None:
        shares = samples.shares(slice(row, row + 1))[:, 0]
        readings["weight"] = Numbers(ratio(shares, shares.sum()), computed=True)
    work.show("Each feature on its own", Table.of(readings))
    if peak:
        work.show(f"Correlations K, with peak {peak:g}", correlation_table(samples, row, peak))
    return work, row
