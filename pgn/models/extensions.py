"""What we added to the paper, so that a model reads fluently after hours on a CPU.

A reader of the paper can skip this file. Each addition is off by default, and none touches the
mixture. docs/how-it-works.md describes them.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from pgn.models.config import ModelConfig
from pgn.models.network import Losses, LossWeights
from pgn.models.pointer_generator import Decoded, DecoderState, PointerGenerator, known
from pgn.models.protocol import Step
from pgn.models.shapes import (
    MatchLengths,
    SourceIds,
    SourceMask,
    SourceStates,
    StepIds,
    StepsBySource,
    StepScores,
)
from pgn.models.source import SourceBatch
from pgn.text.vocabulary import PAD

LONGEST_MATCH = 4


def match_lengths(
    source: SourceIds, visible: SourceMask, written: StepIds, before: SourceIds | None
) -> MatchLengths:
    """m_ti: how many of the latest words written are also the article's words that end at i.

    The paper's decoder has to learn by itself to keep its place in a span that it is copying, which
    takes days of training. String matching tells it for free. `before` is m a step before these.
    """
    same = (source[:, None] == written[..., None]) & visible[:, None]
    before = torch.zeros_like(source) if before is None else before
    lengths = []
    for same_now in same.unbind(1):
        before = (shift_right(before) + 1).clamp(max=LONGEST_MATCH) * same_now
        lengths.append(before)
    return torch.stack(lengths, 1)


def shift_right(by_position: Tensor) -> Tensor:
    """Give each position the value of the one before it."""
    return pad(by_position[..., :-1], (1, 0))


def longest_matches(lengths: MatchLengths) -> StepsBySource:
    """Equal weights on each step's longest matches; all zero if the word is not in the article."""
    longest = (lengths == lengths.amax(-1, keepdim=True).clamp(min=1)).float()
    return longest / longest.sum(-1, keepdim=True).clamp(min=1)


def continuation_bias(worth: Tensor, matches: MatchLengths) -> StepsBySource:
    """Position i continues the match that ends at i - 1. `worth` has a value for each length."""
    return worth.float().gather(-1, shift_right(matches))


class SourceFeatures(nn.Module):
    """Facts about a word that an LSTM is slow to learn, added to its embedding.

    Every unknown name is the same [UNK] to the LSTM, so it cannot tell which one keeps coming back.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.sentences = nn.Embedding(32, size)
        self.counts = nn.Embedding(12, size)
        self.earlier = nn.Embedding(4, size)
        for table in self.parameters():
            nn.init.normal_(table, std=0.05)

    def forward(self, source: SourceBatch) -> SourceStates:
        def look_up(table: nn.Embedding, values: Tensor) -> Tensor:
            return table(values.clamp(max=table.num_embeddings - 1))

        return (
            look_up(self.sentences, source.sentences)
            + look_up(self.counts, source.counts)
            + look_up(self.earlier, source.earlier)
        )


def vocabulary_loss(decoded: Decoded, target: StepIds) -> StepScores:
    """-log P_vocab(target_t), or 0 if the vocabulary lacks the word.

    A good pointer leaves P_vocab next to no gradient on the words that it can copy.
    """
    logits = decoded.vocabulary_logits.flatten(0, 1)
    targets = target.masked_fill(target >= logits.size(-1), PAD).flatten()
    return cross_entropy(logits, targets, ignore_index=PAD, reduction="none").view_as(target)


class ExtendedPointerGenerator(PointerGenerator):
    """With every switch off, it computes exactly what its parent does."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        x_size, h_size, s_size = config.embedding_size, 2 * config.encoder_size, config.decoder_size
        if config.source_features:
            self.encoder.add_module("features", SourceFeatures(x_size))
        self.continuation = nn.Linear(s_size, LONGEST_MATCH + 1) if config.continuation else None
        self.selective_read = nn.Linear(h_size, x_size, False) if config.selective_read else None
        self.dropout = nn.Dropout(config.dropout)
        if config.tied_embeddings:
            self.V_prime.weight = self.embedding.weight

    def start_from_frequencies(self, frequencies: Tensor) -> None:
        """Starting P_vocab at the words' frequencies saves the steps that would learn them."""
        self.V_prime.bias.data = frequencies.log()

    def embed(self, ids: Tensor) -> Tensor:
        return self.dropout(super().embed(ids))

    def embed_article(self, source: SourceBatch) -> SourceStates:
        words = super().embed_article(source)
        if self.config.source_features:
            return words + self.encoder.get_submodule("features")(source)
        return words

    def project(self, features: Tensor) -> Tensor:
        return super().project(self.dropout(features))

    def decode(self, state: DecoderState, previous: StepIds) -> tuple[Decoded, DecoderState]:
        memory, ids = state.memory, state.memory.ids
        if self.gate is None:  # the baseline writes [UNK], so it cannot know which word that was
            ids, previous = (known(words, self.config.vocabulary_size) for words in (ids, previous))
        matches = match_lengths(ids, memory.visible, previous, state.matches)

        x = self.embed(previous)
        if self.selective_read is not None:
            x = x + self.selective_read(memory.weighted_sum(longest_matches(matches)))
        s, state = self.advance(state, x)
        bias = None
        if self.continuation is not None:
            bias = continuation_bias(self.continuation(s), matches)
        log_a, state = self.attend(state, s, bias)
        return self.predict(memory, x, s, log_a), state._replace(matches=matches[:, -1])

    def losses(
        self, output: Decoded, source: SourceIds, target: StepIds, weights: LossWeights
    ) -> Losses:
        losses = super().losses(output, source, target, weights)
        if not weights.vocabulary:
            return losses
        extra = weights.vocabulary * vocabulary_loss(output, target)
        return losses._replace(total=losses.total + extra)

    def steps_at(self, source: SourceBatch, previous: StepIds, rows: Tensor, steps: Tensor) -> Step:
        """Teacher forcing, with P_vocab at the given places only: it is most of a step's cost."""
        with self.V.register_forward_pre_hook(lambda _, inputs: inputs[0][rows, steps]):
            logits, log_a, gate_logit = self(source, previous)
        return Step(gate_logit[rows, steps].sigmoid(), logits.softmax(-1), log_a[rows, steps].exp())
