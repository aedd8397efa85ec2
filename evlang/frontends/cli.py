"""The `evlang` command."""

from __future__ import annotations

import argparse
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from evlang.base.errors import EvlangError, as_messages, unknown
from evlang.base.limits import guarded
from evlang.base.version import VERSION
from evlang.display.formats import EXTENSIONS
from evlang.files.paths import File
from evlang.frontends.console import Console
from evlang.frontends.job import Job, WrongCall
from evlang.language.checker import check
from evlang.language.interpreter import Interpreter
from evlang.language.scripts import script_text


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if argv is None:
        gc.freeze()  # so that no collection, nor the exit, walks all that was imported
    words = list(sys.argv[1:] if argv is None else argv)
    console = Console()
    try:
        options = _parser().parse_args(_with_command(words))
        with as_messages():
            return _COMMANDS[options.command](options, console)
    except EvlangError as error:
        console.error(error)
        return 2 if isinstance(error, WrongCall) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 0


def _with_command(words: list[str]) -> list[str]:
    """`evlang` alone is the REPL or reads a pipe, and `evlang x.ev` runs it."""
    if not words:
        return ["repl"] if sys.stdin.isatty() else ["run", "-"]
    first = words[0]
    if first in (*_COMMANDS, "-h", "--help", "--version"):
        return words
    if first.isidentifier() and not os.path.exists(first):
        raise WrongCall.like(unknown("command", first, _COMMANDS))
    return ["run", *words]


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals and value):
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    return name.strip(), value


def _between(low: int, high: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isascii() and text.isdigit() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"expected a whole number from {low} to {high}")
        return int(text)

    return convert


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="evlang",
        description="A language for evidential reasoning. Alone, it starts the REPL.",
        epilog="To begin, try `evlang examples zadeh`.",
    )
    parser.add_argument("--version", action="version", version=f"evlang {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    run = commands.add_parser("run", help="run a script")
    run.add_argument("script", nargs="?", default="-", help="a .ev file, or - for standard input")
    checker = commands.add_parser("check", help="report mistakes in scripts without running them")
    checker.add_argument("scripts", nargs="+")
    repl = commands.add_parser("repl", help="work at the prompt")
    repl.add_argument("script", nargs="?", help="a script to run first")
    examples = commands.add_parser("examples", help="list, run or copy the examples")
    examples.add_argument("name", nargs="?")
    examples.add_argument("--copy", metavar="DIR", help="copy the examples and their data here")
    helper = commands.add_parser("help", help="look up a statement, operator, method or function")
    helper.add_argument("topic", nargs="*")
    helper.add_argument("--markdown", action="store_true", help="print the whole reference page")

    for command in (run, examples, repl):
        command.add_argument(
            "--digits", type=_between(0, 17), default=4, metavar="N", help="decimals to print (4)"
        )
    for command in (run, examples):
        add = command.add_argument
        add("--format", choices=EXTENSIONS, default="text")
        add(
            "--set",
            type=_pair,
            action="append",
            default=[],
            metavar="NAME=EXPR",
            help="give NAME another value",
        )
        add(
            "--data",
            type=_pair,
            action="append",
            default=[],
            metavar="NAME=FILE",
            help="read NAME from a file",
        )
        add(
            "--each",
            type=_pair,
            metavar="NAME=PATTERN",
            help="run once for each file, as with --data",
        )
        add("--out", metavar="DIR", help="the folder for the outputs of --each")
        where = command.add_mutually_exclusive_group().add_argument
        where("--jobs", type=_between(1, 1024), metavar="N", help="local processes for --each")
        where("--scheduler", metavar="ADDRESS", help="a Dask cluster for --each")
    return parser


def _job(name: str) -> Job:
    if name == "-":
        try:
            return Job(File("<stdin>", Path("<stdin>")), sys.stdin.buffer.read().decode("utf-8"))
        except UnicodeError:
            raise EvlangError("standard input is not UTF-8 text") from None
    file = File(name, Path(name))
    try:
        return Job(file, script_text(file))
    except EvlangError as error:
        raise (error if os.path.isfile(name) else WrongCall.like(error)) from None


def _run(options: argparse.Namespace, console: Console, job: Job | None = None) -> int:
    if bool(options.each) != bool(options.out) or (
        not options.each and (options.jobs or options.scheduler)
    ):
        raise WrongCall(
            "`--each` and `--out` go together, and `--jobs` and `--scheduler` need them"
        )
    if not job and options.script == "-" and sys.stdin.isatty():
        console.note("reading the script from the keyboard; end it with Ctrl-D")
    job = (job or _job(options.script))._replace(
        settings=tuple(options.set),
        data=tuple(options.data),
        format=options.format,
        digits=options.digits,
    )
    if options.each:
        from evlang.frontends.batch import run_each

        name, pattern = options.each
        return run_each(
            job, name, pattern, Path(options.out), options.jobs, options.scheduler, console
        )
    console.format, console.digits, interpreter = job.format, job.digits, Interpreter()
    console.title = job.file.path.stem
    console.show(interpreter.execute(job.script()), interpreter)
    return 0


def _check(options: argparse.Namespace, console: Console) -> int:
    errors: list[EvlangError] = []
    for name in options.scripts:
        try:
            with guarded():
                errors += check(_job(name).script())
        except EvlangError as error:
            errors.append(error)
    for found in errors:
        console.error(found)
    return max((2 if isinstance(error, WrongCall) else 1 for error in errors), default=0)


def _repl(options: argparse.Namespace, console: Console) -> int:
    from evlang.frontends.repl import Repl

    console.digits = options.digits
    return Repl(console).run(options.script)


def _examples(options: argparse.Namespace, console: Console) -> int:
    from evlang.frontends import examples

    if options.copy:
        console.write(examples.copy(Path(options.copy)))
    elif options.name:
        path = examples.find(options.name)
        return _run(options, console, Job(file := File(path.name, path), script_text(file)))
    else:
        console.write(examples.listing())
    return 0


def _help(options: argparse.Namespace, console: Console) -> int:
    from evlang.frontends import reference

    console.write(
        reference.page() if options.markdown else reference.help_text(" ".join(options.topic))
    )
    return 0


_COMMANDS: dict[str, Callable[[argparse.Namespace, Console], int]] = {
    "run": _run,
    "check": _check,
    "repl": _repl,
    "examples": _examples,
    "help": _help,
}
