"""`treefind detect`."""

import shlex
from collections.abc import Collection
from typing import Any

import click
from click.core import ParameterSource

from treefind import detection
from treefind.cli import options, rendering
from treefind.cli.inputs import Inputs, input_options
from treefind.results import Detection, ShapeTest
from treefind.text import counted, printable
from treefind.writing.exports import Located
from treefind.writing.files import check_output, output_format

_VERDICTS = {True: "DETECTED", False: "no", None: "untested"}
_FINDINGS = {"connected": "A large tree", "communities": "A split into communities"}
_OUTPUT_FLAGS = ("output", "exit_code", "quiet")


@click.command()
@options.search
@input_options
def detect(
    inputs: Inputs,
    as_json: bool,
    names_only: bool,
    output: str | None,
    exit_code: bool,
    quiet: bool,
    **search: Any,
) -> None:
    """Test whether a path, a star, a tree or communities are hidden in FILE.

    \b
    Examples:
      treefind detect graph.edgelist
      treefind detect auth.csv.gz --source src --target dst --shape path --json
      treefind detect a.edges b.edges --layers --method walks --epsilon 0.5 --epsilon 0.4
    """
    rendering.check_one_format(as_json, names_only, output)
    check_output(output, filter(None, [*inputs.paths, search["pattern"], *search["baseline"]]))
    search["baseline"] = inputs.read_baseline(search["baseline"], search["threads"])
    report = detection.detect(inputs.read(threads=search["threads"], quiet=quiet), **search)
    shown: Located | list[str]
    if as_json:
        shown = rendering.json_line(report)
    elif names_only:
        found = () if report.strongest is None else report.tests[report.strongest].nodes
        shown = rendering.name_lines(found, output)
    else:
        shown = report if output_format(output) else _text(report, inputs)
    rendering.emit_verdict(shown, output, report.detected if exit_code else False)


def _text(report: Detection, inputs: Inputs) -> list[str]:
    header = ["shape", "verdict", "p-value", "size", "note"]
    return [
        f"Graph: {counted(report.graph.nodes, 'node')}, {counted(report.graph.edges, 'edge')}",
        f"Null: {report.null} ({report.null_reason})",
        "",
        *rendering.table([header, *map(_row, report.tests)]),
        "",
        *_verdict(report, inputs),
    ]


def _row(test: ShapeTest) -> list[str]:
    verdict, note = _VERDICTS[test.detected], test.note.removeprefix("undecided: ")
    size = "-" if test.size is None else f"{test.size:,}"
    verdict = verdict if note == test.note else "undecided"
    return [test.label, verdict, rendering.p_value(test.p_value), size, note]


def _verdict(report: Detection, inputs: Inputs) -> list[str]:
    if report.strongest is not None:
        test = report.tests[report.strongest]
        what = _FINDINGS.get(test.shape, f"A {test.label}")
        return [
            f"{what} is detected at level {report.alpha:g} "
            f"(p-value {rendering.p_value(test.p_value)}).",
            f"To list its nodes: treefind reconstruct {_arguments(_OUTPUT_FLAGS)}",
        ]
    if report.detected is None:
        return [
            "Nothing could be tested, so nothing is ruled out.",
            f"To see what the graph is like: treefind info {_arguments(only=inputs.options)}",
        ]
    if report.tests[0].shape == "communities":
        return [
            f"Nothing is detected at level {report.alpha:g}.",
            "To see whether the model allows it: treefind threshold communities --help",
        ]
    untested = [test.label for test in report.tests if test.detected is None]
    return [
        f"Nothing is detected at level {report.alpha:g}"
        + (f"; not ruled out: {', '.join(untested)}." if untested else "."),
        f"To see whether a plant would be: treefind plant {_arguments(only=inputs.options)} "
        f"--shape path --size {max(min(40, report.graph.nodes // 2), 2)} | treefind detect -",
    ]


def _arguments(without: Collection[str] = (), only: Collection[str] | None = None) -> str:
    """The files and flags of this run, to be pasted into another command."""
    context = click.get_current_context()
    words = list(context.params["files"])
    for flag in context.command.params:
        name = flag.name or ""
        given = context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        wanted = name not in without and (only is None or name in only)
        if given and wanted and isinstance(flag, click.Option):
            value = context.params[name]
            if flag.is_flag:
                words.append((flag.opts if value else flag.secondary_opts)[0])
            else:
                values = value if flag.multiple else [value]
                words += [word for each in values for word in (flag.opts[0], str(each))]
    return printable(shlex.join(words))
