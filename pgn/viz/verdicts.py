"""Showing a check's report in a terminal."""

from rich.console import Console
from rich.text import Text

from pgn.checking.report import Claim, Report

_LABELS = {
    "supported": ("supported", "green"),
    "contradicted": ("CONTRADICTED", "bold red"),
    "not_found": ("NOT FOUND", "bold dark_orange"),
    None: ("no verdict", "dim"),
}


def print_report(report: Report) -> None:
    console = Console(soft_wrap=True)
    for claim in report.claims:
        console.print(_headline(claim))
        for reason in claim.reasons:
            console.print(Text(f"  - {reason.message}"))
        for span in claim.evidence:
            console.print(Text(f"  > {report.text[span.start : span.end]}", "dim"))
        console.print()
    if report.model:
        supported = sum(claim.verdict == "supported" for claim in report.claims)
        console.print(Text(f"Supported: {supported} of {len(report.claims)}."))


def _headline(claim: Claim) -> Text:
    label, style = _LABELS[claim.verdict]
    score = f"overlap {claim.overlap:.0%}" if claim.support is None else f"{claim.support:.2f}"
    words = Text(claim.text)
    for reason in claim.reasons:
        if reason.words and reason.kind != "splice" and claim.verdict != "supported":
            words.stylize("underline", reason.words.start, reason.words.end)
    return Text.assemble((f"{label} ({score})", style), ": ", words)
