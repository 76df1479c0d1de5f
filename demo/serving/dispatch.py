"""Where and when each task runs."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from pgn import InputError, Trace
from pgn.trace import Notice

from .batch_queue import BatchQueue
from .latency import LatencyEstimate
from .models import OfferedModel, offered_models
from .settings import Settings
from .tasks import Outcome, Task, perform
from .zero_gpu import NoGpuError, ZeroGpu

# A request keeps one of the server's threads while it waits, so slow ones may take only some.
THREADS = 48
SLOW_PLACES = 16

_BATCH_SIZE = 16

_log = logging.getLogger(__name__)


class Dispatcher:
    """Each model has a queue of its own, and a second for long articles that are read whole."""

    def __init__(self, settings: Settings) -> None:
        self._gpu = ZeroGpu() if settings.is_zero_gpu else None
        self.models = self._load(offered_models(settings))
        self._latency = LatencyEstimate()
        self._slow_places = threading.Semaphore(SLOW_PLACES)
        self._queues = {
            (name, is_long): BatchQueue(
                partial(self._perform, model), _BATCH_SIZE if model.is_small and not is_long else 1
            )
            for name, model in self.models.items()
            for is_long in (False, True)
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
        with self._place_for(tasks):
            lent = [task for task in tasks if self.borrows_gpu(self.models[task.model])]
            outcomes = iter(self._run_on_lent_gpu(lent))
            return [next(outcomes) if task in lent else self.run_here(task) for task in tasks]

    def run_here(self, task: Task) -> Outcome:
        """Without ZeroGPU, which has no allowance to draw on until there is a visitor."""
        try:
            outcome = self._queues[task.model, task.is_long].submit(task).result()
        except InputError as error:
            outcome = error
        return self.models[task.model].named(outcome)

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

    @contextmanager
    def _place_for(self, tasks: list[Task]) -> Iterator[None]:
        is_slow = any(task.is_long or not self.models[task.model].is_small for task in tasks)
        if is_slow and not self._slow_places.acquire(blocking=False):
            raise InputError(
                "Too many slow requests are waiting: try again soon, or let a small model read"
                " the opening."
            )
        try:
            yield
        finally:
            if is_slow:
                self._slow_places.release()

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
