"""Vinyals, Fortunato and Jaitly (2015), "Pointer Networks": the attention is the output.

The network reads any number of vectors and points at them one after another. What the vectors stand
for, words or points in a plane, is up to the model that holds it.

The paper's one equation is in `PointerNetwork.point`. The names here are See et al.'s, whose
`Attention` it shares: the paper's e_j, d_i, W_1 and W_2 are h, s, W_h and W_s.
"""

from typing import NamedTuple

import torch
from jaxtyping import Bool, Float
from torch import Tensor, nn

from pgn.models.pointer_generator import Attention, Encoder, masked_log_softmax
from pgn.models.shapes import RowIds, RowStates, SourceStates, StepStates

# The end token stands before the inputs, so choice i is input i counting from 1, as in the paper.
END = 0

Choices = Float[Tensor, "batch steps choices"]


class PointerState(NamedTuple):
    # A row of these two may serve several rows of the others, such as an input's beams.
    h: Float[Tensor, "inputs choices _"]
    keys: Float[Tensor, "inputs choices _"]  # W_1 h
    s: RowStates
    cell: RowStates

    def reordered(self, rows: Tensor) -> "PointerState":
        return self._replace(s=self.s[rows], cell=self.cell[rows])


class PointerNetwork(nn.Module):
    def __init__(
        self, input_size: int, encoder_size: int, decoder_size: int, attention_size: int
    ) -> None:
        super().__init__()
        self.end = nn.Parameter(0.1 * torch.randn(input_size))
        self.encoder = Encoder(input_size, encoder_size)
        self.bridge = nn.Linear(2 * encoder_size, 2 * decoder_size)
        self.decoder = nn.LSTM(input_size, decoder_size, batch_first=True)
        self.attention = Attention(2 * encoder_size, decoder_size, attention_size, coverage=False)

    def encode(self, inputs: SourceStates, lengths: RowIds) -> PointerState:
        with_end = torch.cat([self.end.expand(len(inputs), 1, -1), inputs], 1)
        h, final = self.encoder(with_end, lengths + 1)
        s, cell = self.bridge(final).tanh().chunk(2, -1)
        return PointerState(h, self.attention.W_h(h), s, cell)

    def advance(self, state: PointerState, previous: StepStates) -> tuple[StepStates, PointerState]:
        """The decoder's states s_t, given a vector for what it last pointed at before each step."""
        initial = (state.s[None].contiguous(), state.cell[None].contiguous())
        s, (last_s, last_cell) = self.decoder(previous, initial)
        return s, state._replace(s=last_s[0], cell=last_cell[0])

    def point(
        self,
        state: PointerState,
        s: StepStates,
        allowed: Bool[Tensor, "batch _ choices"],
        bonus: Choices | None = None,
    ) -> Choices:
        """Log-probabilities. `bonus` is ours: a model's own term for each choice, added to u."""
        # u_ij = v . tanh(W_1 e_j + W_2 d_i)
        queries = self.attention.W_s(s).unbind(1)
        u = torch.stack([self.attention(state.keys, query, None) for query in queries], 1)
        # p(C_i | C_1, ..., C_i-1, P) = softmax(u_i)
        return masked_log_softmax(u if bonus is None else u + bonus, allowed)
