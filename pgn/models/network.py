"""What every summarizing network inherits. docs/architecture.md shows how to add one."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from pgn.models.protocol import Steppable
from pgn.models.shapes import SourceIds, StepIds, StepScores
from pgn.runtime.packing import place
from pgn.text.vocabulary import Vocabulary


class LossWeights(NamedTuple):
    coverage: float = 1.0  # the paper's lambda
    vocabulary: float = 0.0


class Losses(NamedTuple):
    total: StepScores  # what training lowers
    likelihood: StepScores  # -log P(target); this and the next are only reported
    coverage: StepScores


class Network(nn.Module, Steppable[Any]):
    """A subclass writes `start` and `step` for the search, `forward` and `losses` for training."""

    config: Any
    batch_rows = 32  # more is no quicker on a CPU, since they no longer fit in its cache

    @classmethod
    def build(
        cls, config: Any, read_vocabulary: Callable[[], Vocabulary]
    ) -> tuple["Network", Vocabulary]:
        """Ready for a checkpoint's weights. The function reads the checkpoint's vocabulary."""
        vocabulary = read_vocabulary()
        return cls(config), vocabulary

    def trained_part(self) -> nn.Module:
        """The weights that a checkpoint holds."""
        return self

    def start_from_frequencies(self, frequencies: Tensor) -> None:
        """Before training: each word's share of the summaries, for a network that can use it."""

    def losses(
        self, output: Any, source: SourceIds, target: StepIds, weights: LossWeights
    ) -> Losses:
        """For each step of a summary, from what `forward(source, previous)` returned."""
        raise NotImplementedError

    def prepare_for_decoding(self, device: torch.device) -> None:
        place(self, device)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    # These two serve a state that is a NamedTuple of tensors, each with a row for each beam.

    def reorder(self, state: Any, rows: Tensor) -> Any:
        return state._make(part[rows] for part in state)

    def keep(self, state: Any, articles: Tensor, rows: Tensor) -> Any:
        return self.reorder(state, rows)

    def repeat(self, state: Any, articles: int, times: int) -> Any:
        """From a row for each article to `times` rows, side by side."""
        each = torch.arange(articles, device=self.device)
        return self.keep(state, each, each.repeat_interleave(times))
