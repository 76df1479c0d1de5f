"""Running a model on all the live hypotheses of several beams, as one batch."""

from collections.abc import Sequence
from typing import Any

import torch

from pgn.decoding.beam import Beam
from pgn.decoding.constraints import Choices
from pgn.decoding.decisions import Row, TopK
from pgn.models.protocol import Step, Steppable
from pgn.models.shapes import SourceIds
from pgn.models.source import Source, pad
from pgn.options import Options
from pgn.text.vocabulary import START

Place = tuple[int, int]  # a step, and a row of its batch


class Stepper:
    """Each unfinished beam has `width` rows of the batch, side by side."""

    def __init__(
        self,
        model: Steppable[Any],
        sources: Sequence[Source],
        beams: Sequence[Beam],
        options: Options,
        device: torch.device,
    ) -> None:
        self.beams = beams
        self._history: list[TopK] = []
        self._model, self._width, self._force_p_gen = model, options.beam_size, options.force_p_gen
        self._keep_search = options.keep_search
        self._state = model.start(sources, self._width, options.coverage)
        self._ids = pad([s.ids for s in sources], device).repeat_interleave(self._width, 0)
        self._size = max(len(beam.constraints.vocabulary) for beam in beams)
        self._previous = [START] * len(self._ids)

    def step(self) -> list[tuple[Beam, range]]:
        """Take the next step, and say which of its rows each beam has."""
        width = self._width
        step, self._state = self._model.step(self._state, self._ids.new_tensor(self._previous))
        choices = [own for beam in self.beams for own in (beam.choices * width)[:width]]
        self._history.append(self._top_k(step, self._ids, choices))
        return [(beam, range(i * width, (i + 1) * width)) for i, beam in enumerate(self.beams)]

    def look_up(self, places: Sequence[Place]) -> list[Row]:
        """What the model weighed, at any steps so far."""
        return [Row(self._history[step], row) for step, row in places]

    def follow_beams(self) -> None:
        """Give each row the state of its hypothesis's parent. A finished beam leaves the batch."""
        unfinished = [index for index, beam in enumerate(self.beams) if beam.live]
        # A beam with too few hypotheses fills its rows with copies, whose results are not read.
        going_on = [h for beam in self.beams for h in (beam.live * self._width)[: self._width]]
        self._previous = [hypothesis.words[-1] for hypothesis in going_on]
        parents = self._ids.new_tensor([hypothesis.rows[-1] for hypothesis in going_on])
        if len(unfinished) == len(self.beams):
            self._state = self._model.reorder(self._state, parents)
        else:
            self._state = self._model.keep(self._state, self._ids.new_tensor(unfinished), parents)
            self._ids = self._ids[parents]
            self.beams = [self.beams[index] for index in unfinished]

    def _top_k(self, step: Step, source_ids: SourceIds, choices: Sequence[Choices]) -> TopK:
        # Enough words that a full beam is left in each row after its bans.
        top = self._width + max(len(own.banned or ()) for own in choices)
        named = [[own.closing_word, *own.named] for own in choices]
        return TopK(step, source_ids, self._size, named, top, self._force_p_gen, self._keep_search)
