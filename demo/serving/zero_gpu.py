"""ZeroGPU lends a GPU for one call at a time, out of the visitor's own daily allowance.

The call runs in a forked process, so tasks and outcomes are pickled on their way there and back.
"""

import logging
from typing import TYPE_CHECKING

import gradio as gr

from pgn import InputError

from .models import OfferedModel
from .tasks import Outcome, Task, perform

if TYPE_CHECKING:
    from pgn.summarizer import Summarizer

# A visitor is refused once they have less left than a call asks for, so it asks for little
# beyond the time that a cold worker needs to attach the GPU.
_SECONDS_TO_START = 15
_SECONDS_FOR_A_SMALL_MODEL = 1
_SECONDS_FOR_A_BACKBONE = 6
_CHARACTERS_IN_A_PASS = 8_000
_MOST_SECONDS = 60

_log = logging.getLogger(__name__)


class NoGpuError(InputError):
    """Its message is the reason, as a clause."""


class ZeroGpu:
    def __init__(self) -> None:
        import spaces  # only a Space has it; it must patch torch before any model is loaded

        self._models: dict[str, tuple[OfferedModel, Summarizer]] = {}
        self._call = spaces.GPU(self._perform, duration=self._seconds)

    def add(self, model: OfferedModel) -> None:
        """Before launch and in the main thread, where alone `spaces` can stand in for CUDA."""
        self._models[model.name] = model, model.load()

    def run(self, tasks: list[Task]) -> list[Outcome]:
        """In the request's own thread, which is how `spaces` knows whose allowance to use."""
        try:
            return self._call(tasks)
        except Exception as error:  # a refusal is a gr.Error, but a lost connection can be anything
            if isinstance(error, gr.Error) and "quota" in error.title:
                raise NoGpuError("Your GPU allowance is used up for now") from None
            _log.warning("The GPU call failed: %s", error)
            raise NoGpuError("No GPU could take this request") from None

    def _perform(self, tasks: list[Task]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for task in tasks:
            summarizer = self._models[task.model][1]
            summarizer._flatten_lstms()
            try:
                outcomes += perform(summarizer, [task])
            except InputError as error:
                outcomes.append(error)  # raised, it would lose its message on the way back
        return outcomes

    def _seconds(self, tasks: list[Task]) -> int:
        total = _SECONDS_TO_START
        for task in tasks:
            is_small = self._models[task.model][0].is_small
            passes = 1 + task.is_long * len(task.text) // _CHARACTERS_IN_A_PASS
            total += passes * (_SECONDS_FOR_A_SMALL_MODEL if is_small else _SECONDS_FOR_A_BACKBONE)
        return min(total, _MOST_SECONDS)
