"""All that decoding knows of a model."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar, runtime_checkable

import numpy as np
import torch
from jaxtyping import Float
from numpy.typing import NDArray
from torch import Tensor

from pgn.models.shapes import RowIds, RowScores, SourceScores
from pgn.models.source import Source

State = TypeVar("State")


class Step(NamedTuple):
    """One decision: a gate between a distribution over words and one over article positions."""

    p_gen: RowScores
    p_vocab: Float[Tensor, "batch vocabulary"]
    attention: SourceScores
    p_end: RowScores | None = None  # a Pointer Network stops by pointing at its end token


class Steppable(Protocol[State]):
    batch_rows: int  # the most that one search should have, unless one article's beam needs more

    def start(self, sources: Sequence[Source], beams: int, coverage: bool) -> State:
        """Encode the articles. The state has `beams` rows for each, side by side."""

    def step(self, state: State, previous: RowIds) -> tuple[Step, State]:
        """Decide the next word of each row, given the last one's extended id."""

    def reorder(self, state: State, rows: Tensor) -> State:
        """Continue row r from row `rows[r]`, which always belongs to the same article."""

    def keep(self, state: State, articles: Tensor, rows: Tensor) -> State:
        """Like `reorder`, but only these articles go on, since the others are finished."""


class Sketch(NamedTuple):
    """The part of a step that the next one needs: neither the gate nor P_vocab."""

    decoded: NDArray[np.float32]  # s_t and x_t
    attention: NDArray[np.float32]


@runtime_checkable
class DefersVocabulary(Steppable[State], Protocol[State]):
    """A model whose next state does not depend on P_vocab, and that takes one article at a time."""

    def sketch(
        self, state: State, rows: Sequence[int], previous: Sequence[int]
    ) -> tuple[Sketch, State]:
        """`reorder`, with any number of rows, and then `step` as far as the attention."""

    def finish(self, state: State, sketches: Sequence[Sketch]) -> Step:
        """All their rows, one under another. Any state of their article will do."""


@runtime_checkable
class HasHeads(Steppable[State], Protocol[State]):
    """A model with a backbone, whose cross-attention can be shown head by head."""

    @property
    def heads_by_layer(self) -> list[int]: ...

    @property
    def device(self) -> torch.device: ...

    def cross_attention(self, state: State, previous: RowIds) -> tuple[Tensor, State]:
        """Like `step` for one article, but it gives beams x heads x source."""
