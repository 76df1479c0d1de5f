"""Computing P_vocab only where it is asked for.

A retelling mostly copies, so most hypotheses have just one word to choose from, and the search can
go on without their probabilities. The trace needs them later, but only along the winner's path.
"""

from collections.abc import Sequence
from typing import Any

import torch

from pgn.decoding.beam import Beam
from pgn.decoding.constraints import Choices
from pgn.decoding.decisions import Row
from pgn.decoding.stepper import Place, Stepper
from pgn.models.protocol import DefersVocabulary, Sketch
from pgn.models.source import Source
from pgn.options import Options
from pgn.runtime.turns import pause
from pgn.text.vocabulary import START

_ROWS_A_PASS = 24  # more are no quicker, and take more memory


class DeferringStepper(Stepper):
    """For one article, with a row for each live hypothesis."""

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
        self._steps: list[tuple[Sketch, list[Choices]]] = []
        self._finished: dict[Place, Row] = {}

    def step(self) -> list[tuple[Beam, range]]:
        [beam], step = self.beams, len(self._steps)
        parents = [hypothesis.rows[-1] if step else 0 for hypothesis in beam.live]
        previous = [hypothesis.words[-1] if step else START for hypothesis in beam.live]
        sketch, self._state = self._model.sketch(self._state, parents, previous)
        self._steps.append((sketch, beam.choices))
        # The search will ask for these one by one, and a pass for them all is quicker.
        self.look_up([(step, row) for row, own in enumerate(beam.choices) if not own.is_settled])
        return [(beam, range(len(parents)))]

    def look_up(self, places: Sequence[Place]) -> list[Row]:
        missing = [place for place in places if place not in self._finished]
        for first in range(0, len(missing), _ROWS_A_PASS):
            pause()
            self._finish(missing[first : first + _ROWS_A_PASS])
        return [self._finished[place] for place in places]

    def follow_beams(self) -> None:
        self.beams = [beam for beam in self.beams if beam.live]

    def _finish(self, places: Sequence[Place]) -> None:
        sketches, choices = [], []
        for step, row in places:
            sketch, all_choices = self._steps[step]
            sketches.append(Sketch._make(table[row : row + 1] for table in sketch))
            choices.append(all_choices[row])
        source_ids = self._ids[:1].expand(len(places), -1)
        top_k = self._top_k(self._model.finish(self._state, sketches), source_ids, choices)
        self._finished |= {place: Row(top_k, row) for row, place in enumerate(places)}
