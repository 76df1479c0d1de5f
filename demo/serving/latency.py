"""How long a summary takes on this hardware, from the summaries that it has written."""

from collections.abc import Collection
from statistics import median_low

from pgn import Trace

from ..controls import PAGE_OPTIONS
from .models import OfferedModel
from .tasks import Outcome, Task

_REMEMBERED = 5
_ORDINARY_TOKENS = range(200, 2_000)


class LatencyEstimate:
    def __init__(self) -> None:
        self._seconds: dict[str, list[float]] = {}

    def record(self, task: Task, outcome: Outcome, seconds: float) -> None:
        """Only a real article with the default options says what the next visitor can expect."""
        is_ordinary = task.summary is None and task.options in ({}, PAGE_OPTIONS)
        if is_ordinary and isinstance(outcome, Trace) and len(outcome.source) in _ORDINARY_TOKENS:
            self._seconds[task.model] = [seconds, *self._seconds.get(task.model, [])][:_REMEMBERED]

    def seconds(self, model: OfferedModel, others: Collection[OfferedModel]) -> float | None:
        """Until a model has run, another's time is scaled by their relative costs on a CPU."""
        if model.name in self._seconds:
            return median_low(self._seconds[model.name])
        for other in others:
            if other.name in self._seconds and model.device == other.device == "cpu":
                ratio = model.config.relative_time / other.config.relative_time
                return ratio * median_low(self._seconds[other.name])
        return None
