"""`pgn check`."""

from enum import Enum
from typing import Annotated

from typer import Exit, Option

import pgn
from pgn.checking.download import DEFAULT_CHECKER
from pgn.cli.flags import Device
from pgn.cli.summarizing import ArticleFile, SummaryFile, read_both
from pgn.viz.terminal import note
from pgn.viz.verdicts import print_report


class Format(str, Enum):
    TEXT = "text"
    JSON = "json"


def check(
    article_file: ArticleFile,
    summary_file: SummaryFile,
    output: Annotated[Format, Option("--format", help="json is the whole report.")] = Format.TEXT,
    model: Annotated[
        str, Option(help="An entailment model's folder or Hugging Face repo id.")
    ] = DEFAULT_CHECKER,
    strings_only: Annotated[
        bool, Option("--strings-only", help="Use no model, and so give no verdicts.")
    ] = False,
    device: Device = "auto",
) -> None:
    """Say whether each claim in a summary is true to its article.

    The exit status is 0 only if every claim is supported.
    """
    article, summary = read_both(article_file, summary_file)
    report = pgn.check(article, summary, None if strings_only else model, device=device)
    for notice in report.notices:
        note(notice.message)
    if output is Format.JSON:
        print(report.to_json())
    else:
        print_report(report)
    if any(claim.verdict != "supported" for claim in report.claims):
        raise Exit(1)
