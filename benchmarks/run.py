"""Times evlang beside its peers and baselines, and prints the figures as a Markdown table.

    uv run python benchmarks/run.py [NAME...]

A name picks the workloads whose names start with it. Each side runs in a process of its own, on one
thread and the same seeded input, and the answers must agree. Both sides start from the same plain
arrays or lists and end on plain arrays. A time is the median of at least three calls after one that
warms up, unless that one takes over 6 s. The peak is the memory of evlang's whole process, with its
input. Peers are installed under benchmarks/.peers/ on first use. The exit status is 1 if a side
fails or the answers differ.
"""

import argparse
import subprocess
import sys

import environments
import report
from targets import Workload
from timing import use_one_thread
from worker import measure_apart
from workloads import WORKLOADS

COLUMNS = "Name", "Workload", "Against", "Its time", "evlang", "Ratio", "Target", "Result", "Peak"
VERDICTS = {True: "met", False: "**missed**", None: ""}
DISAGREES, FAILED = "**answers differ**", "**failed**"


def measured(workload: Workload) -> dict[str, str]:
    rival, theirs = workload.rival, None
    if rival:
        if not (python := environments.python_of(rival.environment)):
            return {"Result": "skipped: the peer will not install"}
        theirs = measure_apart(python, rival.side, rival.inputs or workload.inputs)
    own = measure_apart(environments.python_of(None), workload.ours, workload.inputs)
    ratio, met = workload.target.judge(own, theirs)
    right = not workload.expected or workload.agree(
        own.answer, workload.expected(theirs and theirs.answer)
    )
    if workload.remark:
        ratio += f"; {workload.remark(own.answer, theirs.answer)}"
    return {
        "Its time": report.duration(theirs.seconds) if theirs else "",
        "evlang": report.duration(own.seconds),
        "Ratio": ratio,
        "Result": VERDICTS[met] if right else DISAGREES,
        "Peak": report.megabytes(own.peak_bytes),
    }


def row(workload: Workload) -> dict[str, str]:
    cells = {"Name": workload.name, "Workload": workload.title, "Target": workload.target.text}
    cells["Against"] = workload.rival.title if workload.rival else ""
    try:
        return cells | measured(workload)
    except subprocess.CalledProcessError as error:
        print(error.stderr, file=sys.stderr)
        return cells | {"Result": FAILED}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    names = tuple(parser.parse_args().names)
    for name in names:
        if not any(w.name.startswith(name) for w in WORKLOADS):
            parser.error(f"no workload `{name}`; there are {', '.join(w.name for w in WORKLOADS)}")
    chosen = [w for w in WORKLOADS if w.name.startswith(names or "")]
    use_one_thread()
    print(report.heading(*COLUMNS))
    results = set()
    for cells in map(row, chosen):
        print(report.line(cells.get(column, "") for column in COLUMNS), flush=True)
        results.add(cells["Result"])
    print("\n" + report.platform_summary())
    for name in sorted({w.rival.environment for w in chosen if w.rival} - {None}):
        if environments.python_of(name):
            print(f"Peers: {environments.versions(name)}.")
    return int(bool(results & {DISAGREES, FAILED}))


if __name__ == "__main__":
    sys.exit(main())
