"""Showing a trace in a terminal."""

import re
import sys
from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track
from rich.text import Text

from pgn.trace import Trace

_STYLES = {
    "copied": "dodger_blue1",
    "generated": "dark_orange underline",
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
    for token in trace.tokens:
        summary.stylize(_STYLES[token.origin], token.start, token.end)
    console.print(summary)
    origins = [token.origin for token in trace.tokens]
    legend = [
        Text(f"{origins.count(name)} {name}", _STYLES[name]) for name in _STYLES if name in origins
    ]
    Console(stderr=True).print(Text("\nTokens: ") + Text(", ").join(legend))
