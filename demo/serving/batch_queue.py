"""A line of tasks served by one thread, which takes together those that can share a search."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import NamedTuple

from .tasks import Outcome, Task


class _Ticket(NamedTuple):
    task: Task
    outcome: Future[Outcome]


class BatchQueue:
    """It never waits for a batch to fill: a batch is what arrived while the last one ran."""

    def __init__(self, work: Callable[[list[Task]], Iterable[Outcome]], batch_size: int) -> None:
        self._work = work
        self._batch_size = batch_size
        self._waiting: list[_Ticket] = []
        self._arrival = threading.Condition()
        threading.Thread(target=self._serve, daemon=True).start()

    def submit(self, task: Task) -> Future[Outcome]:
        ticket = _Ticket(task, Future())
        with self._arrival:
            self._waiting.append(ticket)
            self._arrival.notify()
        return ticket.outcome

    def _serve(self) -> None:
        while True:
            self._answer(self._next_batch())

    def _next_batch(self) -> list[_Ticket]:
        with self._arrival:
            self._arrival.wait_for(lambda: self._waiting)
            batch = self._waiting[:1]
            left: list[_Ticket] = []
            for ticket in self._waiting[1:]:
                joins = len(batch) < self._batch_size and ticket.task.can_join(batch[0].task)
                (batch if joins else left).append(ticket)
            self._waiting = left
        return batch

    def _answer(self, batch: list[_Ticket]) -> None:
        try:
            outcomes = self._work([ticket.task for ticket in batch])
            for ticket, outcome in zip(batch, outcomes, strict=True):
                ticket.outcome.set_result(outcome)
        except Exception as error:
            for ticket in [ticket for ticket in batch if not ticket.outcome.done()]:
                if len(batch) > 1:
                    self._answer([ticket])  # alone, so that only the task at fault fails
                else:
                    ticket.outcome.set_exception(error)
