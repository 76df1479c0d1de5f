"""`pgn evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pgn.checkpoints.catalogue import DEFAULT_MODEL, is_model_of_points
from pgn.cli.flags import ArticleColumn, Device, Model, SummaryColumn, with_decoding_flags
from pgn.cli.points import Shortest, evaluate_points
from pgn.errors import InputError
from pgn.viz.terminal import note


@with_decoding_flags
def evaluate(
    file: Annotated[
        Path | None,
        Argument(help="A JSON Lines or CSV file of articles and references, or lines of points."),
    ] = None,
    model: Model = DEFAULT_MODEL,
    limit: Annotated[int | None, Option(min=1, help="Score only the first rows.")] = None,
    compare: Annotated[
        list[str] | None, Option(metavar="FIELD", help="A field with another system's summaries.")
    ] = None,
    faithfulness: Annotated[
        bool, Option("--faithfulness", help="Also run Check on each system's sentences.")
    ] = False,
    sheet: Annotated[
        Path | None,
        Option(metavar="CSV", help="Write a blind sheet for labelling, in place of scoring."),
    ] = None,
    beside: Annotated[
        list[str] | None, Option(metavar="MODEL", help="Another model to put on the sheet.")
    ] = None,
    labels: Annotated[Path | None, Option(metavar="CSV", help="Score a filled sheet.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
    article_column: ArticleColumn = "article",
    summary_column: SummaryColumn = "highlights",
    sizes: Annotated[
        list[int] | None,
        Option("--points", metavar="N", help="For hull and tsp: generate sets of this size."),
    ] = None,
    shortest: Shortest = None,
    device: Device = "auto",
    *,
    options: dict[str, Any],
) -> None:
    """Score a model with ROUGE, beside the articles' first three sentences.

    ROUGE cannot see a broken sentence: --sheet and --labels measure by reading.
    A model of points is scored against true answers, on seeded instances if there is no file.
    """
    if labels:
        from pgn.evaluation.labels import format_labels, score_sheet

        figures = score_sheet(labels)
        return print(json.dumps(figures, indent=2) if as_json else format_labels(figures))
    if is_model_of_points(model):
        if faithfulness:
            raise InputError("--faithfulness is for summarizers.")
        return evaluate_points(file, model, sizes or [], limit, shortest, as_json, device, options)
    if sizes or shortest is not None:
        raise InputError("--points, --shortest and --likeliest are for the models hull and tsp.")
    if file is None:
        raise InputError("A summarizer is scored on a FILE of articles and references: give one.")
    if sheet:
        from pgn.evaluation.sheet import key_path, write_sheet

        models = list(dict.fromkeys([model, *(beside or [])]))
        count = write_sheet(
            file, sheet, article_column, models, compare or [], limit, device, options
        )
        return note(
            f"Wrote {count:,} summaries to {sheet}. Keep {key_path(sheet)} from the reader."
        )
    if beside:
        raise InputError("--beside puts a model on a sheet: give --sheet too.")

    from pgn.checking.entailment import load_entailment
    from pgn.evaluation.report import format_report, make_report
    from pgn.evaluation.run import score_file
    from pgn.runtime.devices import choose_device
    from pgn.runtime.distributed import distributed_context

    columns = (article_column, summary_column)
    with distributed_context(choose_device(device)) as world:
        judge = load_entailment(device=str(world.device)) if faithfulness else None
        scores = score_file(file, columns, compare or [], limit, model, world, options, judge)
    if not world.leads:
        return
    if scores.skipped:
        note(f"{scores.skipped:,} unusable rows were skipped.")
    report = make_report(scores)
    print(json.dumps(report, indent=2) if as_json else format_report(report))
