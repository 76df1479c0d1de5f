"""Where and when each task runs."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import partial

from pgn import InputError, Trace
from pgn.trace import Notice

from .batch_queue import BatchQueue
from .costs import estimate
from .latency import LatencyEstimate
from .models import OfferedModel, offered_models
from .scheduler import Scheduler, Turn
from .settings import Settings
from .tasks import Outcome, Task, perform
from .visitors import current_visitor
from .zero_gpu import NoGpuError, ZeroGpu

_DEAREST_IN_A_BATCH = 4

_log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, settings: Settings) -> None:
        self._gpu = ZeroGpu() if settings.is_zero_gpu else None
        self.models = self._load(offered_models(settings))
        self._latency = LatencyEstimate()
        self.scheduler, self._max_cost = Scheduler(), settings.max_cost
        self._queues = {
            name: BatchQueue(partial(self._perform, model)) for name, model in self.models.items()
        }

    @property
    def local_device(self) -> str:
        """Where this process itself can run a small model."""
        small = (self._local_device(model) for model in self.models.values() if model.is_small)
        return next(small, "cpu")

    def borrows_gpu(self, model: OfferedModel) -> bool:
        return self._gpu is not None and model.device != "cpu"

    def seconds(self, model: OfferedModel) -> float | None:
        return self._latency.seconds(model, self.models.values())

    def run(self, tasks: list[Task]) -> list[Outcome]:
        """Everything that one action asks for, with one call to ZeroGPU at most."""
        self._check_cost(sum(map(self._cost, tasks)))
        lent = [task for task in tasks if self.borrows_gpu(self.models[task.model])]
        outcomes = iter(self._run_on_lent_gpu(lent))
        return [next(outcomes) if task in lent else self.run_here(task) for task in tasks]

    def run_here(self, task: Task) -> Outcome:
        """Without ZeroGPU, which has no allowance to draw on until there is a visitor."""
        cost, queue = self._cost(task), self._queues[task.model]
        run = queue.run if cost <= _DEAREST_IN_A_BATCH else queue.run_alone
        try:
            outcome = run(task, partial(self.turn, cost))
        except InputError as error:
            outcome = error
        return self.models[task.model].named(outcome)

    def turn(self, cost: float) -> AbstractContextManager[Turn]:
        """Around any work that a visitor asks of this machine."""
        if (visitor := current_visitor()).session:  # the page's opening results have no limit
            self._check_cost(cost)
        return self.scheduler.turn(visitor, cost)

    def _check_cost(self, cost: float) -> None:
        if cost > self._max_cost:
            raise InputError(
                f"This request could cost as much as {math.ceil(cost):,} ordinary summaries, and"
                f" the limit here is {self._max_cost:,}: choose a smaller model or beam, or less"
                " text."
            )

    def _cost(self, task: Task) -> float:
        return estimate(task, self.models[task.model].config)

    def _load(self, models: dict[str, OfferedModel]) -> dict[str, OfferedModel]:
        """Returns those that can be offered: a backbone that fails does not stop the server."""
        usable = {}
        for name, model in models.items():
            try:
                if self._gpu and self.borrows_gpu(model):
                    self._gpu.add(model)
                elif model.loads_at_start:
                    model.load()
                usable[name] = model
            except (InputError, RuntimeError) as error:  # the second, for a GPU that is too small
                if model.is_small:
                    raise
                _log.warning("%s is not offered: %s", name, error)
        if not usable:
            raise InputError("None of the models in PGN_MODELS could be loaded.")
        return usable

    def _local_device(self, model: OfferedModel) -> str:
        return "cpu" if self._gpu else model.device

    def _perform(self, model: OfferedModel, tasks: list[Task]) -> Iterator[Outcome]:
        summarizer = model.load(self._local_device(model))
        start = time.perf_counter()
        for outcome in perform(summarizer, tasks):
            if len(tasks) == 1 and not self.borrows_gpu(model):
                self._latency.record(tasks[0], outcome, time.perf_counter() - start)
            yield outcome

    def _run_on_lent_gpu(self, tasks: list[Task]) -> list[Outcome]:
        if not (self._gpu and tasks):
            return []
        start = time.perf_counter()
        try:
            outcomes = self._gpu.run(tasks)
        except NoGpuError as reason:
            return [self._fall_back(task, str(reason)) for task in tasks]
        if len(tasks) == 1:
            self._latency.record(tasks[0], outcomes[0], time.perf_counter() - start)
        pairs = zip(tasks, outcomes, strict=True)
        return [self.models[task.model].named(outcome) for task, outcome in pairs]

    def _fall_back(self, task: Task, reason: str) -> Outcome:
        if not self.models[task.model].is_small:
            return InputError(f"{reason}, and {task.model} needs the GPU: choose a small model.")
        outcome = self.run_here(task)
        if not isinstance(outcome, Trace):
            return outcome
        notice = Notice(code="cpu_fallback", message=f"{reason}, so this ran on the CPU.")
        return outcome.model_copy(update={"notices": (*outcome.notices, notice)})
