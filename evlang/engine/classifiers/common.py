"""What the models share that turn each row of a table into sources."""

from collections.abc import Sequence

import numpy as np

from evlang.base import working
from evlang.base.arrays import Array
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.sources import Sources
from evlang.engine.models import Model, Remarks, answers, decide, shown_row, support_columns
from evlang.values.cases import Cases
from evlang.values.table import Table


class Classifier(Model):
    kind = "a learned classifier"
    frame: Frame

    def evidence(self, data: Table, cases: Cases | None) -> Sources:
        raise NotImplementedError

    def infer(self, data: Table) -> Table:
        raise NotImplementedError

    def show_evidence(self, data: Table, title: str, unable: Array) -> None:
        """For `explain`, unless that row is one that has none."""
        if (
            (work := working.listener.get())
            and len(data)
            and not unable[row := shown_row(work, data)]
        ):
            work.show(title, self.evidence(data.take(np.array([row])), None))

    def predictions(
        self,
        data: Table,
        read: Sequence[str],
        supports: Array,
        remarks: Remarks,
        lost: Array,
        who: str,
    ) -> Table:
        """From pignistic probabilities, which are all zero in total conflict."""
        clash = (supports.sum(axis=0) == 0) & ~lost
        remarks.add(clash, f"the {who} are in total conflict")
        prediction = decide(self.frame, supports, clash | lost, remarks)
        columns = support_columns(self.frame, supports, clash | lost)
        return answers(data, read, {"prediction": prediction}, columns, remarks)
