"""`pgn summarize`, `pgn explain` and `pgn batch`."""

import sys
from enum import Enum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import pgn
from pgn.checkpoints.catalogue import DEFAULT_MODEL
from pgn.cli.flags import ArticleColumn, Device, Model, with_decoding_flags
from pgn.cli.stopping import resumable
from pgn.errors import InputError
from pgn.trace import Trace
from pgn.viz.latex import to_latex
from pgn.viz.svg import heatmap_svg, summary_svg
from pgn.viz.table import to_csv
from pgn.viz.terminal import note, print_summary


class Format(str, Enum):
    TEXT = "text"
    JSON = "json"
    HTML = "html"
    ATTN_VIS = "attn-vis"
    SVG = "svg"
    HEATMAP = "heatmap"
    LATEX = "latex"
    CSV = "csv"


_WRITERS = {
    Format.SVG: summary_svg,
    Format.HEATMAP: heatmap_svg,
    Format.LATEX: to_latex,
    Format.CSV: to_csv,
}


ArticleFile = Annotated[str, Argument(help="The article's file, or - for standard input.")]
SummaryFile = Annotated[str, Argument(help="The summary's file, or - for standard input.")]
OutputFormat = Annotated[
    Format, Option("--format", help="json is the whole trace; heatmap is the attention as SVG.")
]


@with_decoding_flags
def summarize(
    file: ArticleFile = "-",
    model: Model = DEFAULT_MODEL,
    output: OutputFormat = Format.TEXT,
    device: Device = "auto",
    *,
    options: dict[str, Any],
) -> None:
    """Summarize an article."""
    _print(pgn.summarize(_read(file), model, device=device, **options), output)


@with_decoding_flags
def explain(
    article_file: ArticleFile,
    summary_file: SummaryFile,
    model: Model = DEFAULT_MODEL,
    output: OutputFormat = Format.TEXT,
    device: Device = "auto",
    *,
    options: dict[str, Any],
) -> None:
    """Show which words of a given summary the model would copy, and which have no support."""
    from pgn.checking.findings import find_problems

    trace = pgn.explain(*read_both(article_file, summary_file), model, device=device, **options)
    _print(trace, output, with_findings=True)
    # They are part of the result, unless that would spoil a file format.
    report = print if output is Format.TEXT else note
    for finding in find_problems(trace):
        report(f"Check: {finding.message}")


@with_decoding_flags
def batch(
    source: Annotated[Path, Argument(metavar="IN", help="Articles: JSON Lines, CSV or TSV.")],
    target: Annotated[Path, Argument(metavar="OUT", help="The same rows, each with its summary.")],
    model: Model = DEFAULT_MODEL,
    article_column: ArticleColumn = "article",
    traces: Annotated[
        Path | None, Option(metavar="FOLDER", help="Keep each row's trace in this folder.")
    ] = None,
    device: Device = "auto",
    *,
    options: dict[str, Any],
) -> None:
    """Summarize each row of a file. The same command resumes a run that was stopped."""
    with resumable():
        from pgn.cli.batch import summarize_file
        from pgn.runtime.devices import choose_device
        from pgn.runtime.distributed import distributed_context

        with distributed_context(choose_device(device)) as world:
            totals = summarize_file(source, target, article_column, model, world, options, traces)
    if world.leads:
        errors = f'; {totals.failed:,} have an "error"' if totals.failed else ""
        note(f"Wrote {totals.rows:,} rows to {target}{errors}. {totals.first_failure}".strip())


def read_both(article_file: str, summary_file: str) -> tuple[str, str]:
    if article_file == summary_file == "-":
        raise InputError("Only one of the two files can be standard input.")
    return _read(article_file), _read(summary_file)


def _read(file: str) -> str:
    from pgn.io.files import read_file, read_stream

    if file != "-":
        return read_file(file)
    if sys.stdin.isatty():
        note("Paste the text, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
    return read_stream(sys.stdin.buffer, "standard input")


def _print(trace: Trace, output: Format, with_findings: bool = False) -> None:
    for notice in trace.notices:
        note(notice.message)
    if output is Format.JSON:
        print(trace.to_json())
    elif output is Format.HTML:
        from pgn.runtime.assets import page_module

        print(page_module("export").standalone_html(trace, with_findings))
    elif output is Format.ATTN_VIS:
        from pgn.io.attn_vis import to_attn_vis

        print(to_attn_vis(trace))
    elif output in _WRITERS:
        print(_WRITERS[output](trace), end="")
    else:
        print_summary(trace)
