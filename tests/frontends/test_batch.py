"""`--each`: in this process, in a pool and on a cluster."""

import json
import multiprocessing
import os
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from distributed import LocalCluster

from evlang.frontends.batch import output_stems

EACH = ("job.ev", "--each", "t=data/**/*.*", "--out", "out")
JOB = 't = read("absent.csv")\nscale = 1\nsum(t.x) * scale\n'
# It saves a file and then takes its time, so that a test can tell when a worker is busy.
BUSY = JOB + 'save(t, "copy.csv")\nassert len([x for x in range(1, 150000) if x < 0]) == 0\n'


def outputs():
    return {
        path.relative_to("out").as_posix(): path.read_text() for path in Path("out").rglob("*.*")
    }


@pytest.fixture
def inputs(write):
    def inputs(script, names):
        write("job.ev", script)
        for number, name in enumerate(names, 1):
            write(f"data/{name}", f"x,y\n{number},0\n")

    return inputs


@contextmanager
def killing(victim):
    """Kills a worker as soon as some run is under way."""
    over, killed = threading.Event(), []

    def watch():
        while not killed and not over.wait(0.005):
            if list(Path("out").glob("*/copy.csv")):
                killed.append(victim())
                os.kill(killed[0], 9)

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
    assert killed


def assert_all_done(result, names):
    assert result.status == 0, result.err
    assert outputs() == {
        path: text
        for number, name in enumerate(names, 1)
        for path, text in [
            (f"{name}.txt", f"{number}\n"),
            (f"{name}/copy.csv", f"x,y\n{number},0\n"),
        ]
    }


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_bad_file_does_not_stop_the_others(cli, inputs, write, jobs):
    inputs(JOB, ["a.csv", "c.csv"])
    write("data/b.csv", "x\n1\nbroken\n2\n")
    status, out, err = cli(*EACH, "--jobs", jobs, "--set", "scale=10")
    assert (status, out) == (1, "")
    assert outputs() == {"a.txt": "10\n", "c.txt": "20\n"}
    first, failed, _, summary = err.splitlines()
    assert first.startswith("ok") and "data/a.csv" in first
    assert failed.startswith("failed") and "`broken` in row 3 of data/b.csv" in failed
    assert summary == "2 of 3 files done, 1 failed"


def test_a_run_that_fails_late_leaves_no_output(cli, inputs):
    inputs(JOB + "assert t.x == [1]", ["a.csv", "b.csv"])
    assert cli(*EACH).status == 1
    assert outputs() == {"a.txt": "1\n"}


def test_outputs_are_whole_and_in_the_format(cli, inputs):
    inputs(JOB + "[{n: n} for n in range(1, 100)]", ["a.csv"])
    assert cli(*EACH).status == cli(*EACH, "--format", "json").status == 0
    assert len(outputs()["a.txt"].split()) == 102
    assert json.loads(outputs()["a.json"].splitlines()[1])[-1] == {"n": 100}


@pytest.mark.parametrize("script", [JOB, JOB + 'save(t, "copy.csv")'], ids=["printing", "saving"])
def test_two_inputs_never_share_an_output(cli, inputs, script):
    names = ["a.csv", "a.tsv", "north/a.csv", "south/A.csv", "a-csv.csv", "b.csv", "b.txt.csv"]
    inputs(script, names)
    result = cli(*EACH)
    assert result.status == 0, result.err
    printed = [text for name, text in outputs().items() if name.endswith(".txt")]
    assert sorted(map(int, printed)) == list(range(1, len(names) + 1))


def test_output_names_are_plain_where_they_can_be():
    assert output_stems(["d/a.csv", "d/x/b.csv", "d/y/b.csv"]) == ["a", "x-b-csv", "y-b-csv"]


def test_each_run_saves_to_its_own_folder_and_reads_that_back(cli, inputs):
    inputs('t = 1\nsave(t, "../copy.csv")\nsum(read("../copy.csv").x)', ["a.csv", "b.csv"])
    assert_all_done(cli(*EACH), "ab")
    assert not Path("../copy.csv").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--each", "t=none/*.csv", "--out", "out"], "no file matches"),
        (["--each", "t=data/*.csv"], "--out"),
        (["--each", "u=data/*.csv", "--out", "out"], "defines `u`"),
        (["--each", "t=data/*.csv", "--out", "data", "--format", "csv"], "replace an input"),
    ],
)
def test_a_wrong_call_writes_nothing(cli, inputs, words, message):
    inputs(JOB, ["a.csv"])
    status, _, err = cli("job.ev", *words)
    assert status == 2 and message in err
    assert outputs() == {} and Path("data/a.csv").read_text() == "x,y\n1,0\n"


def test_a_mistake_in_the_script_is_reported_once(cli, inputs):
    inputs(JOB + "nosuch", ["a.csv", "b.csv"])
    status, _, err = cli(*EACH)
    assert (status, err.count("unknown name")) == (1, 1)


def test_a_pool_survives_a_killed_process(cli, inputs):
    inputs(BUSY, [f"{name}.csv" for name in "abc"])
    others = set(multiprocessing.active_children())
    with killing(lambda: (set(multiprocessing.active_children()) - others).pop().pid):
        result = cli(*EACH, "--jobs", "2")
    assert_all_done(result, "abc")


def test_a_cluster_survives_a_killed_worker(cli, inputs, tmp_path):
    inputs(BUSY, [f"{name}.csv" for name in "abcd"])
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path / "dask",
        silence_logs=50,
    ) as cluster:
        with killing(lambda: cluster.workers[0].pid):
            result = cli(*EACH, "--scheduler", cluster.scheduler_address)
        assert_all_done(result, "abcd")

        Path("data/e.csv").write_text("")
        Path("job.ev").write_text(JOB)
        status, _, err = cli(*EACH, "--scheduler", cluster.scheduler_address)
        assert status == 1 and "data/e.csv is empty" in err and "4 of 5" in err


def test_without_dask(cli, inputs, monkeypatch):
    inputs(JOB, ["a.csv"])
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = cli(*EACH, "--scheduler", "tcp://scheduler.invalid:8786")
    assert status == 1 and "[cluster]" in err
