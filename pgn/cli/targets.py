"""`pgn targets`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pgn.cli.flags import ArticleColumn, SummaryColumn
from pgn.viz.terminal import note


def targets(
    data: Annotated[Path, Argument(help="Articles and their summaries, in any form that trains.")],
    out: Annotated[Path, Argument(help="A new folder, to give to `pgn train`.")],
    window: Annotated[int, Option(min=50, help="The tokens that the model will read.")] = 400,
    parser: Annotated[str, Option(help="An English spaCy pipeline.")] = "en_core_web_sm",
    article_column: ArticleColumn = "article",
    summary_column: SummaryColumn = "highlights",
) -> None:
    """Replace each summary with edited sentences of its article, which are whole and true."""
    from pgn.training.data.splits import Columns
    from pgn.training.targets.build import build_targets

    columns = Columns(article_column, summary_column)
    kept, total = build_targets(data, out, columns, window, parser)
    note(
        f"Wrote {kept:,} of {total:,} rows to {out}; the rest were unusable or had no sound target."
    )
