"""A process for each core. Much of a search is Python, which threads cannot share out."""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

import torch
from torch.utils.data import DataLoader, Dataset

from pgn.errors import InputError

_MOST_WORKERS = 8

Turn = TypeVar("Turn")
Result = TypeVar("Result")


class _Work(Dataset[Any]):
    def __init__(self, work: Callable[[Any], Iterable[Any]]) -> None:
        self.work = work

    def __getitem__(self, turn: Any) -> list[Any] | InputError:
        try:
            return list(self.work(turn))
        except InputError as error:  # raised here, its message would become a traceback
            return error


def map_on_cores(
    work: Callable[[Turn], Iterable[Result]], turns: Iterable[Turn]
) -> Iterator[Result]:
    """The results of each turn, in order. Workers are forked, so they share the loaded model."""
    turns = iter(turns)
    first = list(islice(turns, min(torch.get_num_threads(), _MOST_WORKERS)))
    if len(first) < 2 or sys.platform != "linux":  # elsewhere a fork is unsafe, or missing
        yield from chain.from_iterable(map(work, chain(first, turns)))
        return
    # A DataLoader gives each worker one thread, reads only a little ahead, and notices a death.
    for results in DataLoader(
        _Work(work),
        batch_size=None,
        sampler=chain(first, turns),
        num_workers=len(first),
        collate_fn=lambda results: results,
        multiprocessing_context="fork",
        # Collecting garbage would touch, and so copy, every object that a worker inherited.
        worker_init_fn=lambda _: gc.freeze(),
    ):
        if isinstance(results, InputError):
            raise results
        yield from results
