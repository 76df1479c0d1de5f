"""A Pointer Network over an article's words: it can copy, and nothing else."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from pgn.models.config import ModelConfig
from pgn.models.extensions import (
    LONGEST_MATCH,
    SourceFeatures,
    continuation_bias,
    longest_matches,
    match_lengths,
)
from pgn.models.network import Losses, LossWeights, Network
from pgn.models.pointer_generator import coverage_loss, known, log_p_copy
from pgn.models.pointer_network import END, Choices, PointerNetwork, PointerState
from pgn.models.protocol import Step
from pgn.models.shapes import RowIds, SourceIds, SourceMask, StepIds
from pgn.models.source import Source, SourceBatch, batch_sources
from pgn.text.vocabulary import PAD, SPECIALS, STOP


class WordPointerState(NamedTuple):
    ids: SourceIds
    visible: SourceMask
    pointer: PointerState
    matches: SourceIds


class WordPointer(Network):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        x_size, h_size, s_size = config.embedding_size, 2 * config.encoder_size, config.decoder_size

        # The vocabulary is only for reading: there is no output layer.
        self.embedding = nn.Embedding(config.vocabulary_size, x_size)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.network = PointerNetwork(x_size, config.encoder_size, s_size, config.attention_size)

        # The same additions as in the pointer-generator.
        self.features = SourceFeatures(x_size) if config.source_features else None
        self.continuation = nn.Linear(s_size, LONGEST_MATCH + 1) if config.continuation else None
        self.selective_read = nn.Linear(h_size, x_size, False) if config.selective_read else None
        self.dropout = nn.Dropout(config.dropout)

    def embed(self, ids: Tensor) -> Tensor:
        return self.dropout(self.embedding(known(ids, self.config.vocabulary_size)))

    def encode(self, source: SourceBatch) -> WordPointerState:
        words = self.embed(source.ids)
        if self.features is not None:
            words = words + self.features(source)
        pointer = self.network.encode(words, (source.ids != PAD).sum(1))
        return WordPointerState(source.ids, source.visible, pointer, torch.zeros_like(source.ids))

    def decode(
        self, state: WordPointerState, previous: StepIds
    ) -> tuple[Choices, WordPointerState]:
        """For each step, log P of the end token and then of each of the article's tokens."""
        matches = match_lengths(state.ids, state.visible, previous, state.matches)
        x = self.embed(previous)
        if self.selective_read is not None:
            h = state.pointer.h
            weights = pad(longest_matches(matches), (1, 0)).view(len(h), -1, h.size(1))
            x = x + self.selective_read(weights @ h).view(x.shape)
        s, pointer = self.network.advance(state.pointer, x)

        bonus = None
        if self.continuation is not None:
            bonus = pad(continuation_bias(self.continuation(s), matches), (1, 0))
        allowed = pad(state.visible, (1, 0), value=True)[:, None]
        log_probs = self.network.point(pointer, s, allowed, bonus)
        return log_probs, state._replace(pointer=pointer, matches=matches[:, -1])

    def forward(self, source: SourceBatch, previous: StepIds) -> Choices:
        return self.decode(self.encode(source), previous)[0]

    def losses(
        self, output: Choices, source: SourceIds, target: StepIds, weights: LossWeights
    ) -> Losses:
        # The end token is a Pointer Network's way to say [STOP].
        likelihood = -log_p_copy(output, pad(source, (1, 0), value=STOP), target)
        return Losses(likelihood, likelihood, coverage_loss(output.exp()))

    # The methods of `Steppable`.

    def start(self, sources: Sequence[Source], beams: int, coverage: bool) -> WordPointerState:
        return self.repeat(self.encode(batch_sources(sources, self.device)), len(sources), beams)

    def step(self, state: WordPointerState, previous: RowIds) -> tuple[Step, WordPointerState]:
        log_probs, state = self.decode(state, previous[:, None])
        probs = log_probs[:, 0].exp()
        nothing = probs.new_zeros(len(probs), len(SPECIALS))
        return Step(nothing[:, 0], nothing, attention=probs[:, 1:], p_end=probs[:, END]), state

    def reorder(self, state: WordPointerState, rows: Tensor) -> WordPointerState:
        pointer = state.pointer.reordered(rows)
        return WordPointerState(state.ids[rows], state.visible[rows], pointer, state.matches[rows])

    def keep(self, state: WordPointerState, articles: Tensor, rows: Tensor) -> WordPointerState:
        h, keys, s, cell = state.pointer
        pointer = PointerState(h[articles], keys[articles], s, cell)
        return self.reorder(state._replace(pointer=pointer), rows)
