"""Computing P_vocab for several steps in one pass.

A retelling mostly copies: at three steps in four, no hypothesis has more than one word to choose
from. The search can go on without those steps' probabilities, though the trace needs them later.
"""

from collections.abc import Sequence
from typing import Any

import torch

from pgn.decoding.beam import Beam
from pgn.decoding.constraints import Choices
from pgn.decoding.stepper import Stepper
from pgn.models.protocol import DefersVocabulary, Sketch
from pgn.models.source import Source
from pgn.options import Options
from pgn.text.vocabulary import START

_MOST_WAITING_ROWS = 24  # more would not fit in the CPU's cache


class DeferringStepper(Stepper):
    """For one article, with a row for each live hypothesis.

    Its `history` lags, but is whole at each choice and at the end.
    """

    _model: DefersVocabulary[Any]

    def __init__(
        self,
        model: DefersVocabulary[Any],
        sources: Sequence[Source],
        beams: Sequence[Beam],
        options: Options,
        device: torch.device,
    ) -> None:
        super().__init__(model, sources, beams, options, device)
        self._sketches: list[Sketch] = []
        self._choices: list[Choices] = []

    def step(self) -> list[tuple[Beam, range]]:
        [beam] = self.beams
        parents = [hypothesis.rows[-1] if hypothesis.rows else 0 for hypothesis in beam.live]
        previous = [hypothesis.words[-1] if hypothesis.words else START for hypothesis in beam.live]
        sketch, self._state = self._model.sketch(self._state, parents, previous)
        self._sketches.append(sketch)
        self._choices += beam.choices
        is_settled = all(choices.is_settled for choices in beam.choices)
        if not is_settled or len(self._choices) >= _MOST_WAITING_ROWS:
            self._catch_up()
        return [(beam, range(len(parents)))]

    def follow_beams(self) -> None:
        self.beams = [beam for beam in self.beams if beam.live]
        if self._sketches and not self.beams:
            self._catch_up()

    def _catch_up(self) -> None:
        source_ids = self._ids[:1].expand(len(self._choices), -1)
        top_k = self._top_k(self._model.finish(self._sketches), source_ids, self._choices)
        self.history += top_k.split([len(sketch.p_gen) for sketch in self._sketches])
        self._sketches, self._choices = [], []
