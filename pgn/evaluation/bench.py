"""Timing models, and their peers, on one article with the same amount of work."""

import platform
import re
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch

import pgn
from pgn.checkpoints.catalogue import locate
from pgn.checkpoints.config import read_config
from pgn.evaluation.peers import peer_runs
from pgn.models.config import HeadConfig
from pgn.runtime.assets import ASSETS
from pgn.runtime.devices import choose_device

TOKENS_OUT = 64
BEAMS = 4


class Timing(NamedTuple):
    system: str
    tokens_in: int
    seconds: float


def time_models(models: Sequence[str], device: str, peers: bool, repeats: int) -> Iterator[Timing]:
    """The median seconds from text to summary: for our models, to the whole trace."""
    article = (ASSETS / "examples" / "long-read.txt").read_text("utf-8")
    settings = {"min_length": TOKENS_OUT, "max_length": TOKENS_OUT, "beam_size": BEAMS}
    for name in models:
        config, summarizer = read_config(locate(name)).model, pgn.load(name, device)
        # Only as much as the model reads, so that each system has that many tokens in and no more.
        read = summarizer.explain(article, "a")
        text = read.text[: max(token.end for token in read.source if token.read)]
        runs: dict[str, Callable[[], object]] = {
            name: partial(summarizer.summarize, text, block_repeats=True, **settings)
        }
        tokens_in = config.max_source_length
        if peers and isinstance(config, HeadConfig):
            runs |= peer_runs(config, text, choose_device(device), TOKENS_OUT, BEAMS)
        # In turns, so that a slow spell falls on all alike. The first turn pays for caches.
        turns = [[_seconds(run) for run in runs.values()] for _ in range(1 + repeats)]
        for system, seconds in zip(runs, zip(*turns[1:], strict=True), strict=True):
            yield Timing(system, tokens_in, statistics.median(seconds))


def cpu_name() -> str:
    """With its widest vector instructions, on which the ratios to the peers depend."""
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return f"{found[1]}, {torch.backends.cpu.get_cpu_capability()}"
    return platform.processor() or platform.machine()


def _seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start
