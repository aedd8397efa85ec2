"""A matter model's masses as sources, for any pipeline."""

from __future__ import annotations

import numpy as np

from evlang.engine import working
from evlang.engine.arrays import slices
from evlang.engine.cases import Cases
from evlang.engine.columns import Labels
from evlang.engine.evidence.building import vacuous_where
from evlang.engine.evidence.layout import Layout
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import from_matrix
from evlang.engine.matter.samples import Samples


def evidence(samples: Samples, cases: Cases | None) -> Sources | None:
    """A source for each feature that has a reading. None for a lone sample without an answer."""
    frame, failed, remarks = (
        samples.model.frame,
        samples.beyond | samples.weightless,
        samples.remarks(),
    )
    notes = remarks.notes(failed)
    if notes is not None:
        first = int(np.argmax(failed))
        example = f"{samples.data.row_name(first)}: {notes[first]}"
        working.report_unanswered(int(failed.sum()), samples.count, "case", example)
        if not cases:
            return None
    used = samples.present | failed
    layout = Layout(used.sum(axis=0))
    features, rows = np.nonzero(used)
    order = layout.arrange(rows, (np.cumsum(used, axis=0) - 1)[used])
    features, rows = features[order], rows[order]
    parts = [samples.masses(some) for some in slices(samples.count, used.shape[0] * frame.size)]
    values = np.concatenate(parts, axis=2).transpose(1, 0, 2)[:, features, rows]
    masses = from_matrix(frame.size, list(frame.bits.values()), values)
    masses = vacuous_where(masses, None if notes is None else notes.pick(rows))
    sources = Sources(frame, masses, layout, cases, notes, Labels(features, samples.model.names))
    return sources if samples.weights is None else sources.weighted(samples.weights[features])
