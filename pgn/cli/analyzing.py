"""`pgn analyze`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pgn.checkpoints.catalogue import DEFAULT_MODEL
from pgn.cli.flags import ArticleColumn, Device, with_decoding_flags
from pgn.errors import InputError
from pgn.runtime.assets import page_module
from pgn.viz.terminal import note


@with_decoding_flags
def analyze(
    file: Annotated[Path, Argument(metavar="ROWS", help="Articles: JSON Lines, CSV or TSV.")],
    models: Annotated[
        list[str] | None, Option("--model", help="A model. Repeat the flag to compare several.")
    ] = None,
    out: Annotated[Path, Option(help="The report: one HTML file, which opens offline.")] = Path(
        "report.html"
    ),
    as_json: Annotated[bool, Option("--json", help="Also print the figures as JSON.")] = False,
    limit: Annotated[int | None, Option(min=1, help="Take only the first rows.")] = None,
    article_column: ArticleColumn = "article",
    device: Device = "auto",
    *,
    options: dict[str, Any],
) -> None:
    """Plot how models copy over a corpus, with the most extreme examples of each plot."""
    from pgn.evaluation.analysis import analyze_file
    from pgn.io.outputs import check_output, locked, write_atomically
    from pgn.runtime.devices import choose_device
    from pgn.runtime.distributed import distributed_context

    check_output(out, file)
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError("The report is HTML: end --out with .html. --json prints the figures.")
    with (
        distributed_context(choose_device(device)) as world,
        locked(out) if world.leads else nullcontext(),
    ):
        analysis = analyze_file(
            file, article_column, models or [DEFAULT_MODEL], limit, world, options
        )
        if not world.leads:
            return
        write_atomically(out, page_module("report").report_html(analysis).encode())
    for entry in analysis.figures["models"]:
        count = f"{entry['summaries']:,} of {analysis.figures['rows']:,}"
        note(f"{entry['model']} summarized {count} rows. {entry['first_failure'] or ''}".strip())
    note(f"The report is in {out}.")
    if as_json:
        print(json.dumps(analysis.figures, indent=2))
