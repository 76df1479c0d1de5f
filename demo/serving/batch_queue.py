"""The tasks that wait for one model. Whichever gets a turn takes along those that can share it."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field

from .scheduler import Turn
from .tasks import Outcome, Task

_BATCH_SIZE = 8  # what one search holds, at the usual beam size


@dataclass(eq=False)
class _Ticket:
    task: Task
    outcome: Future[Outcome | None] = field(default_factory=Future)  # None: its batch failed


class BatchQueue:
    """It never waits for a batch to fill: a batch is what arrived while others ran."""

    def __init__(self, work: Callable[[list[Task]], Iterable[Outcome]]) -> None:
        self._work = work
        self._waiting: list[_Ticket] = []
        self._lock = threading.Lock()

    def run(self, task: Task, take_turn: Callable[[], AbstractContextManager[Turn]]) -> Outcome:
        ticket = _Ticket(task)
        with self._lock:
            self._waiting.append(ticket)
        try:
            with take_turn() as turn:
                if batch := self._take(ticket):
                    turn.shared_by = len(batch)
                    self._answer(batch)
        finally:
            with self._lock, suppress(ValueError):
                self._waiting.remove(ticket)
        # Alone, so that a crash or a visitor who left costs the others nothing but time.
        return ticket.outcome.result() or self.run_alone(task, take_turn)

    def run_alone(
        self, task: Task, take_turn: Callable[[], AbstractContextManager[Turn]]
    ) -> Outcome:
        with take_turn():
            (outcome,) = self._work([task])
        return outcome

    def _take(self, leader: _Ticket) -> list[_Ticket]:
        """Nothing, if another's batch has taken this one already."""
        with self._lock:
            if leader not in self._waiting:
                return []
            others = (t for t in self._waiting if t is not leader and t.task.can_join(leader.task))
            batch = [leader, *others][:_BATCH_SIZE]
            self._waiting = [ticket for ticket in self._waiting if ticket not in batch]
        return batch

    def _answer(self, batch: list[_Ticket]) -> None:
        try:
            outcomes = self._work([ticket.task for ticket in batch])
            for ticket, outcome in zip(batch, outcomes, strict=True):
                ticket.outcome.set_result(outcome)
        except Exception:
            if len(batch) == 1:
                raise
        finally:
            for ticket in batch:
                if not ticket.outcome.done():
                    ticket.outcome.set_result(None)
