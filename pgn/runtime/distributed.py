"""The processes that work together: one, or as many as `torchrun` started."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain, islice
from typing import Any, TypeVar

import torch
from torch import distributed, nn

from pgn.runtime.workers import map_on_cores

ITEMS_IN_A_TURN = 32
# By default a process gives up on the others in 10 or 30 minutes, and tokenizing can take hours.
_PATIENCE = timedelta(days=7)

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class DistributedContext:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def share(self, model: nn.Module) -> nn.Module:
        """The model, with its gradients averaged over the processes."""
        return nn.parallel.DistributedDataParallel(model) if self.size > 1 else model

    def total(self, *values: float) -> list[float]:
        """Each value summed over the processes."""
        if self.size == 1:
            return list(values)
        totals = torch.tensor(values, dtype=torch.float64, device=self.device)
        distributed.all_reduce(totals)
        return totals.tolist()

    def map(
        self, work: Callable[[list[Item]], Iterable[Result]], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Every item's result, in order. All are given the same items, and take them in turns.

        A turn holds the same items however many processes there are, so no result depends on that.
        """
        items = iter(items)

        def next_turn() -> list[Item]:
            return list(islice(items, ITEMS_IN_A_TURN))

        if self.size == 1 and self.device.type == "cpu":
            yield from map_on_cores(work, iter(next_turn, []))
        elif self.size == 1:
            yield from chain.from_iterable(map(work, iter(next_turn, [])))
        while any(turns := [next_turn() for _ in range(self.size)]):
            results: list[Any] = [None] * self.size
            distributed.all_gather_object(results, list(work(turns[self.rank])))
            yield from chain.from_iterable(results)

    @contextmanager
    def leader_first(self) -> Iterator[None]:
        """For work that leaves a cache: the others wait, and then find it."""
        if not self.leads:
            distributed.barrier()
        yield
        if self.leads and self.size > 1:
            distributed.barrier()


@contextmanager
def distributed_context(device: torch.device) -> Iterator[DistributedContext]:
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield DistributedContext(device)
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK") or os.environ["RANK"]))
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=_PATIENCE)
    try:
        yield DistributedContext(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
