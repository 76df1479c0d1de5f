"""Showing a trace in a terminal."""

import re
import sys
from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track
from rich.text import Text

from pgn.trace import Trace

# They differ by more than colour, for a terminal or a reader that has none.
_STYLES = {
    "copied": "dodger_blue1",
    "echoed": "underline",
    "new": "dark_orange bold underline",
    "unreachable": "red strike",
}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")

Item = TypeVar("Item")


def note(message: str) -> None:
    """One line on standard error, with nothing in it that a terminal would obey."""
    print(_CONTROL.sub(" ", message), file=sys.stderr)


def progress(items: Iterable[Item], label: str, total: int | None) -> Iterable[Item]:
    """With a bar on standard error, if that is a terminal."""
    console = Console(stderr=True)
    return track(items, label, total, console=console) if console.is_terminal else items


def print_summary(trace: Trace) -> None:
    """Coloured, with a legend, in a terminal; the bare summary in a pipe or a file."""
    console = Console(soft_wrap=True)
    if not console.is_terminal:
        print(trace.summary)
        return
    summary = Text(trace.summary)
    kinds = [token.kind or token.origin for token in trace.tokens]
    for token, kind in zip(trace.tokens, kinds, strict=True):
        summary.stylize(_STYLES[kind], token.start, token.end)
    console.print(summary)
    legend = [Text(f"{kinds.count(k)} {k}", style) for k, style in _STYLES.items() if k in kinds]
    Console(stderr=True).print(Text("\nTokens: ") + Text(", ").join(legend))
