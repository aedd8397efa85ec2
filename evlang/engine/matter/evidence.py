"""A matter model's masses as sources, for any pipeline."""

from __future__ import annotations

import numpy as np

from evlang.base.arrays import slices
from evlang.base.notes import report_unanswered
from evlang.engine.evidence.building import vacuous_where
from evlang.engine.evidence.layout import flagged_layout
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import from_matrix
from evlang.engine.matter.samples import Samples
from evlang.values.cases import Cases
from evlang.values.columns import Labels


def evidence(samples: Samples, cases: Cases | None) -> Sources | None:
    """A source for each feature that has a reading. None for a lone sample without an answer."""
    frame = samples.model.frame
    failed = samples.beyond | samples.weightless
    remarks = samples.remarks()
    failures = remarks.failures(failed)
    if failures and not cases:
        report_unanswered(1, 1, "case", f"{samples.data.row_name(0)}: {failures.error(0).message}")
        return None
    used = samples.averaged | failed
    layout, features, rows = flagged_layout(used)
    parts = [samples.masses(some) for some in slices(samples.count, used.shape[0] * frame.size)]
    values = np.concatenate(parts, axis=2).transpose(1, 0, 2)[:, features, rows]
    masses = from_matrix(frame.size, list(frame.bits.values()), values)
    masses = vacuous_where(masses, failed[rows])
    sources = Sources(frame, masses, layout, cases, Labels(features, samples.names))
    if samples.weights is not None:
        sources = sources.weighted(
            np.where(failed[rows], 1, samples.shares(slice(None))[features, rows])
        )
    return sources.under(cases, failures)
