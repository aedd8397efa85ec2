"""What asks a network: `marginal`, and a method of `infer`."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import Annotated

import numpy as np

from evlang.base.arrays import first_seen
from evlang.base.errors import EvlangError, LimitError, listing
from evlang.base.notes import notify
from evlang.engine.evidence import measures
from evlang.engine.evidence.building import vacuous_where
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.models import Remarks, answers, cases_of_rows, decide, support_columns
from evlang.engine.networks.network import Marginal, Network
from evlang.engine.networks.observations import observation, observed_columns
from evlang.runtime.calls import BATCH
from evlang.runtime.kinds import TABLE, Data, Names, anything
from evlang.runtime.lifting import lift
from evlang.runtime.registry import function, method
from evlang.values.carriers import PerCase, carriers_in, cases_of
from evlang.values.cases import Cases
from evlang.values.columns import Interval, Labels, Numbers, joint_codes
from evlang.values.failures import Failures, fail
from evlang.values.labels import LabelSet, label_source, label_text
from evlang.values.table import Table, is_columns
from evlang.values.value import Record, Value


def _is_observed_at_once(data: Value) -> bool:
    return isinstance(data, dict) and all(
        isinstance(part, PerCase | Mass) or not carriers_in(part) for part in data.values()
    )


def _on_rows(network: Network, target: str, data: Table, read: Mapping[str, str]) -> Marginal:
    """Rows with the same observations are computed once."""
    codes, firsts = first_seen(
        joint_codes([data.columns[column] for column in read.values()], len(data))
    )

    def where(column: str, row: int) -> str:
        return f", in {data.cell(int(firsts[row]), column)}"

    observed = [
        observation(network, name, data.columns[column].take(firsts), partial(where, column))
        for name, column in read.items()
    ]
    found = network.marginal(target, observed, len(firsts))
    return Marginal(
        found.masses.take(codes),
        found.conflict[codes],
        found.lost[codes],
        lambda row: found.cause(int(codes[row])),
    )


def _on_record(network: Network, target: str, data: Record, cases: Cases | None) -> Marginal:
    observed = []
    _note_unread(data, (read := observed_columns(network, data)).values())
    for name, field in read.items():
        value = data[field]
        cells = (
            value
            if isinstance(value, Mass)
            else value.column
            if isinstance(value, PerCase)
            else Labels.of([value])
        )
        observed.append(observation(network, name, cells, lambda row: ""))
    return network.marginal(target, observed, cases.count if cases else 1)


def _note_unread(columns: Iterable[str], read: Collection[str | None]) -> None:
    if unread := [name for name in columns if name not in read]:
        notify(f"no line of the network mentions {listing(unread)}, so that is no observation")


def _in_conflict(found: Marginal, row: int) -> EvlangError:
    return EvlangError(
        found.cause(row), "give one of those lines a `belief` below 1, or check the data"
    )


@function("Models", 'marginal(Car, Battery, {Starts: "no"})', "Shenoy and Shafer", sees=BATCH)
def marginal(
    network: Network,
    variable: Frame | str,
    data: Annotated[Value, anything(_is_observed_at_once)] = None,
    case: Names | None = None,
) -> Value:
    """The mass on one variable that Dempster's rule gives from all the lines and any observations.
    `data` is a record, or a table with a case for each row. An observation is a value, a set, a
    mass or `*`. `case` names the columns that key the cases."""
    target = network.name_of(variable)
    if data is None or data == LabelSet() or (isinstance(data, dict) and not _has_rows(data)):
        try:
            found = _on_record(
                network, target, data if isinstance(data, dict) else {}, cases := cases_of(data)
            )
        except EvlangError as error:
            if not carriers_in(data) or isinstance(error, LimitError):
                raise
            return lift(
                partial(marginal, network, variable), [data]
            )  # only some cases may be wrong
        fail(found.lost, partial(_in_conflict, found), cases)
        return Mass(network.frames[target], vacuous_where(found.masses, found.lost), cases)
    cases = cases_of_rows(table := TABLE.take(data, "`data` of `marginal`"), case)
    read = observed_columns(network, table.columns)
    _note_unread(table.columns, [*read.values(), table.key, *map(table.name, case or ())])
    found = _on_rows(network, target, table, read)
    failures = Failures.of(found.lost, partial(_in_conflict, found))
    return Mass(network.frames[target], vacuous_where(found.masses, found.lost)).under(
        cases, failures
    )


def _has_rows(data: Record) -> bool:
    """A record of lists is a table. For several values of one variable, there are sets."""
    return is_columns(data) and not any(isinstance(cells, Interval) for cells in data.values())


@method("infer", 'infer Car from [{Starts: "no"}, {Starts: "yes"}]', "Shenoy and Shafer")
def marginals(model: Network, data: Data, *, target: Frame | str | None = None) -> Table:
    """The value of the variable `target` with the highest pignistic probability, and the conflict
    among all the evidence. `target` may be left out if only one variable has no column. A column of
    the target itself is kept for comparison, and is no observation."""
    read = observed_columns(model, data.columns)
    if target is None:
        if len(unobserved := [name for name in model.frames if name not in read]) != 1:
            raise EvlangError(
                f"`infer` needs a `target`, "
                f"since {f'{listing(unobserved)} are all' if unobserved else 'no variable is'} "
                f"unobserved",
                f"write `with target = {label_source([*unobserved, *model.frames][0])}`",
            )
        target = unobserved[0]
    read.pop(name := model.name_of(target), None)
    frame, remarks = model.frames[name], Remarks(len(data))
    supports, conflict, lost = np.zeros((frame.size, 0)), np.zeros(0), np.zeros(0, bool)
    if len(data):
        found = _on_rows(model, name, data, read)
        supports = found.masses.measure(measures.pignistic)
        conflict = found.conflict
        lost = found.lost
        causes = Labels.of(list(map(found.cause, np.flatnonzero(lost).tolist())))
        remarks.add_each(
            lost, causes.distinct[0], list(map(label_text, causes.take(causes.distinct[1])))
        )
    answer = decide(frame, supports, lost, remarks)
    more = {"conflict": Numbers(conflict, computed=True)}
    return answers(
        data,
        list(read.values()),
        {name: answer},
        support_columns(frame, supports, lost),
        remarks,
        more=more,
    )
