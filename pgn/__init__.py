"""Summaries from a pointer-generator network, with a record of where each word came from."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pgn.checking.download import DEFAULT_CHECKER
from pgn.checkpoints.catalogue import DEFAULT_MODEL, bundled_models
from pgn.errors import InputError
from pgn.text.checks import check_text
from pgn.trace import Trace

if TYPE_CHECKING:
    from pgn.checking.report import Report
    from pgn.summarizer import Summarizer

__all__ = ["InputError", "Trace", "check", "explain", "load", "summarize"]
__version__ = "0.1.0"

_locks: dict[tuple[str, str], threading.Lock] = {}


def load(
    model: str | Path = DEFAULT_MODEL, device: str = "auto", *, precision: str | None = None
) -> "Summarizer":
    """Load a bundled model by name, or a checkpoint, a T5 or a BART by its folder or Hub repo id.

    `precision` is "fast" or "float32", which is exact. None leaves the choice to the model.
    """
    from pgn.summarizer import Summarizer  # here, so that importing pgn does not import torch

    # A folder is read afresh each time, since training may have written to it.
    if precision or model not in bundled_models():
        return Summarizer(model, device, precision)
    return load_shared(str(model), device)


def summarize(
    text: str, model: str | Path = DEFAULT_MODEL, *, device: str = "auto", **options: Any
) -> Trace:
    """Summarize an article. docs/api.md lists the options."""
    check_text(text)  # before the seconds that loading takes
    return load(model, device).summarize(text, **options)


def explain(
    text: str,
    summary: str | Sequence[int],
    model: str | Path = DEFAULT_MODEL,
    *,
    device: str = "auto",
    **options: Any,
) -> Trace:
    """Trace a given summary, as text or token ids, as though the model had written it."""
    check_text(text)
    return load(model, device).explain(text, summary, **options)


def check(
    text: str, summary: str, model: str | Path | None = DEFAULT_CHECKER, device: str = "auto"
) -> "Report":
    """Say whether each claim in a summary is true to its article. docs/check.md has the fields.

    `model` is an entailment model. With None, only strings are compared, and there are no verdicts.
    """
    from pgn.checking.checker import check_summary

    return check_summary(text, summary, model, device)


def load_shared(model: str, device: str) -> "Summarizer":
    """Loads once however many ask together. One model's download keeps no other model waiting."""
    with _locks.setdefault((model, device), threading.Lock()):
        return _load(model, device)


@cache
def _load(model: str, device: str) -> "Summarizer":
    from pgn.summarizer import Summarizer

    return Summarizer(model, device)
