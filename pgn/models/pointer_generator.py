"""See, Liu and Manning (2017), "Get To The Point", from top to bottom, in the paper's symbols.

    encoder      h_i                 Encoder
    attention    (1), (2), (11)      Attention, PointerGenerator.attend
    coverage     (10)                PointerGenerator.attend
    vocabulary   (3), (4)            PointerGenerator.predict
    gate         (8)                 PointerGenerator.predict
    mixture      (5), (9)            mixture; in log space, negative_log_likelihood
    losses       (6), (12), (13)     negative_log_likelihood, coverage_loss, PointerGenerator.losses
    their mean   (7)                 mean_over_steps

The numbers are the paper's. One network is all three of its models: `config.pointer` adds the gate
to the attention baseline, and `config.coverage` adds coverage. What we added is in extensions.py.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from jaxtyping import Float
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, pad

from pgn.models.config import ModelConfig
from pgn.models.network import Losses, LossWeights, Network
from pgn.models.protocol import Step
from pgn.models.shapes import (
    RowIds,
    RowStates,
    SharedStates,
    SourceIds,
    SourceMask,
    SourceScores,
    SourceStates,
    StepIds,
    StepsBySource,
    StepScores,
    StepStates,
)
from pgn.models.source import Source, SourceBatch, batch_sources
from pgn.text.vocabulary import PAD, UNK

# Stands in for log(0). Unlike -inf, it never turns a gradient into NaN.
LOG_ZERO = -1e9


class Encoder(nn.Module):
    """A bidirectional LSTM over padded rows."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        # Two LSTMs, since one bidirectional LSTM needs packed input to skip the padding,
        # and packed input loses the fast CPU kernel.
        self.rightward = nn.LSTM(input_size, size, batch_first=True)
        self.leftward = nn.LSTM(input_size, size, batch_first=True)

    def forward(self, inputs: SourceStates, lengths: RowIds) -> tuple[SourceStates, RowStates]:
        """The states h_i, and the two directions' final states side by side."""
        rows = torch.arange(inputs.size(0), device=inputs.device)
        positions = torch.arange(inputs.size(1), device=inputs.device)
        last = lengths - 1
        # Reverses each row and leaves its padding at the end. Doing it twice undoes it.
        mirrored = (last[:, None] - positions) % inputs.size(1)
        mirrored = (mirrored + rows[:, None] * inputs.size(1)).flatten()

        def mirror(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, mirrored).view(states.shape)

        rightward = self.rightward(inputs)[0]
        leftward = mirror(self.leftward(mirror(inputs))[0])
        final = torch.cat([rightward[rows, last], leftward[:, 0]], -1)
        return torch.cat([rightward, leftward], -1), final


class Attention(nn.Module):
    """Additive attention (Bahdanau et al., 2015), with the paper's coverage term."""

    def __init__(self, source_size: int, state_size: int, size: int, coverage: bool) -> None:
        super().__init__()
        self.W_h = nn.Linear(source_size, size, bias=False)
        self.W_s = nn.Linear(state_size, size)  # its bias is the paper's b_attn
        self.v = nn.Linear(size, 1, bias=False)
        # From zero, so that adding coverage to a trained model changes nothing at first.
        self.w_c = nn.Parameter(torch.zeros(size)) if coverage else None
        self.tanh = torch.tanh_  # in place, since its input is the largest tensor of a step

    def forward(self, keys: SharedStates, query: RowStates, c: SourceScores | None) -> SourceScores:
        """One step's scores. The caller computes keys = W_h h and query = W_s s_t + b_attn."""
        # (1)  e_ti = v . tanh(W_h h_i + W_s s_t + b_attn)
        features = (keys[:, None] + query.view(len(keys), -1, 1, keys.size(-1))).flatten(0, 1)
        # (11) e_ti = v . tanh(W_h h_i + W_s s_t + w_c c_ti + b_attn)
        if self.w_c is not None and c is not None:
            features.addcmul_(c[..., None].to(keys.dtype), self.w_c.to(keys.dtype))
        return self.v(self.tanh(features)).squeeze(-1).float()


def masked_log_softmax(scores: Tensor, visible: Tensor) -> Tensor:
    """Masking comes first: zeroing after the softmax can leave nothing to normalise."""
    return scores.masked_fill(~visible, LOG_ZERO).log_softmax(-1)


class Memory(NamedTuple):
    """The encoded article, which is the same at every step."""

    ids: SourceIds
    visible: SourceMask
    keys: SharedStates  # W_h h
    h: SharedStates

    def weighted_sum(self, weights: StepsBySource) -> StepStates:
        by_article = weights.reshape(len(self.h), -1, weights.size(-1))
        return (by_article @ self.h).view(*weights.shape[:2], -1)


class DecoderState(NamedTuple):
    memory: Memory
    s: RowStates
    cell: RowStates
    coverage: SourceScores | None  # None when the model has none, or it is switched off
    matches: SourceIds | None = None  # not the paper's: see extensions.py


class Decoded(NamedTuple):
    """All that the mixture needs, in log space."""

    vocabulary_logits: Float[Tensor, "batch steps vocabulary"]
    log_attention: StepsBySource
    gate_logit: StepScores | None  # None in the baseline, which always generates


class PointerGenerator(Network):
    """Training and search share `decode`, so they cannot drift apart."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        x_size, h_size, s_size = config.embedding_size, 2 * config.encoder_size, config.decoder_size

        self.embedding = nn.Embedding(config.vocabulary_size, x_size)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.encoder = Encoder(x_size, config.encoder_size)
        self.bridge = nn.Linear(h_size, 2 * s_size)  # from the encoder's final states to s_0
        self.decoder = nn.LSTM(x_size, s_size, batch_first=True)
        self.attention = Attention(h_size, s_size, config.attention_size, config.coverage)
        self.V = nn.Linear(s_size + h_size, config.output_size)
        self.V_prime = nn.Linear(config.output_size, config.vocabulary_size)
        self.gate = nn.Linear(h_size + s_size + x_size, 1) if config.pointer else None

    def embed(self, ids: Tensor) -> Tensor:
        return self.embedding(known(ids, self.config.vocabulary_size))

    def embed_article(self, source: SourceBatch) -> SourceStates:
        return self.embed(source.ids)

    def encode(self, source: SourceBatch) -> DecoderState:
        h, final = self.encoder(self.embed_article(source), (source.ids != PAD).sum(1))
        s, cell = self.bridge(final).tanh().chunk(2, -1)
        c = torch.zeros_like(source.ids).float() if self.config.coverage else None
        memory = Memory(source.ids, source.visible, self.attention.W_h(h), h)
        return DecoderState(memory, s, cell, c)

    def decode(self, state: DecoderState, previous: StepIds) -> tuple[Decoded, DecoderState]:
        """A decoder step for each column of `previous`: a whole summary, or a search's one word."""
        x = self.embed(previous)
        s, state = self.advance(state, x)
        log_a, state = self.attend(state, s)
        return self.predict(state.memory, x, s, log_a), state

    def advance(self, state: DecoderState, x: StepStates) -> tuple[StepStates, DecoderState]:
        """The decoder's states s_t, from its inputs x_t."""
        initial = (state.s[None].contiguous(), state.cell[None].contiguous())
        s, (last_s, last_cell) = self.decoder(x, initial)
        return s, state._replace(s=last_s[0], cell=last_cell[0])

    def attend(
        self, state: DecoderState, s: StepStates, bias: StepsBySource | None = None
    ) -> tuple[StepsBySource, DecoderState]:
        """log a_t for each step, in turn, since coverage feeds each step into the next."""
        c, log_a = state.coverage, []
        for t, query in enumerate(self.attention.W_s(s).unbind(1)):
            e = self.attention(state.memory.keys, query, c)
            if bias is not None:  # the paper has none
                e = e + bias[:, t]
            # (2)  a_t = softmax(e_t)
            log_a.append(masked_log_softmax(e, state.memory.visible))
            # (10) c_t = sum of a_t' for t' < t
            if c is not None:
                c = c + log_a[t].exp()
        return torch.stack(log_a, 1), state._replace(coverage=c)

    def predict(
        self, memory: Memory, x: StepStates, s: StepStates, log_a: StepsBySource
    ) -> Decoded:
        # (3)  h*_t = sum_i a_ti h_i
        context = memory.weighted_sum(log_a.exp())
        # Logits, so that training can stay in log space. `step` takes the softmax and the sigmoid.
        # (4)  P_vocab = softmax(V'(V [s_t, h*_t] + b) + b')
        vocabulary_logits = self.V_prime(self.project(torch.cat([s, context], -1)))
        if self.gate is None:
            return Decoded(vocabulary_logits, log_a, None)
        # (8)  p_gen = sigmoid(w_h . h*_t + w_s . s_t + w_x . x_t + b_ptr)
        gate_logit = self.gate(torch.cat([context, s, x], -1)).squeeze(-1).float()
        return Decoded(vocabulary_logits, log_a, gate_logit)

    def project(self, features: Tensor) -> Tensor:
        return self.V(features)

    # For training.

    def forward(self, source: SourceBatch, previous: StepIds) -> Decoded:
        """Teacher forcing. `previous` has a row for each article, or several side by side."""
        articles = len(source.ids)
        state = self.repeat(self.encode(source), articles, len(previous) // articles)
        return self.decode(state, previous)[0]

    def losses(
        self, output: Decoded, source: SourceIds, target: StepIds, weights: LossWeights
    ) -> Losses:
        likelihood = negative_log_likelihood(output, source, target)
        coverage = coverage_loss(output.log_attention.exp())
        # (13) loss_t = -log P(w*_t) + lambda sum_i min(a_ti, c_ti)
        total = likelihood + weights.coverage * coverage if self.config.coverage else likelihood
        return Losses(total, likelihood, coverage)

    # For the search: the methods of `Steppable`.

    def start(self, sources: Sequence[Source], beams: int, coverage: bool) -> DecoderState:
        state = self.encode(batch_sources(sources, self.device))
        state = state if coverage else state._replace(coverage=None)
        return self.repeat(state, len(sources), beams)

    def step(self, state: DecoderState, previous: RowIds) -> tuple[Step, DecoderState]:
        (logits, log_a, gate_logit), state = self.decode(state, previous[:, None])
        p_gen = torch.ones_like(log_a[..., 0]) if gate_logit is None else gate_logit.sigmoid()
        return Step(p_gen[:, 0], logits[:, 0].softmax(-1), log_a[:, 0].exp()), state

    def reorder(self, state: DecoderState, rows: Tensor) -> DecoderState:
        by_row = (None if part is None else part[rows] for part in state[1:])
        return DecoderState._make([state.memory, *by_row])

    def keep(self, state: DecoderState, articles: Tensor, rows: Tensor) -> DecoderState:
        ids, visible, keys, h = state.memory
        memory = Memory(ids[rows], visible[rows], keys[articles], h[articles])
        return self.reorder(state._replace(memory=memory), rows)


def known(ids: Tensor, vocabulary_size: int) -> Tensor:
    """An out-of-vocabulary (OOV) word has an id past the vocabulary's, and is read as [UNK]."""
    return ids.masked_fill(ids >= vocabulary_size, UNK)


def mixture(step: Step, source_ids: SourceIds, size: int) -> Float[Tensor, "batch extended"]:
    """The final distribution, over `size` words: the vocabulary, then the article's OOV words."""
    # (9)  P(w) = p_gen P_vocab(w) + (1 - p_gen) * sum of a_ti where w_i = w
    p_gen = step.p_gen[:, None]
    final = step.p_vocab.new_zeros(len(p_gen), size)
    final[:, : step.p_vocab.size(1)] = p_gen * step.p_vocab
    return final.scatter_add_(1, source_ids, (1 - p_gen) * step.attention)


def negative_log_likelihood(decoded: Decoded, source: SourceIds, target: StepIds) -> StepScores:
    """The mixture at the target alone, and in log space, so that a saturated gate stays finite."""
    # (6)  loss_t = -log P(w*_t)
    log_vocab = decoded.vocabulary_logits.log_softmax(-1)
    size = log_vocab.size(-1)
    log_vocab = log_vocab.gather(-1, known(target, size)[..., None])[..., 0].float()
    if decoded.gate_logit is None:
        # (5)  P(w) = P_vocab(w), so for an OOV word the baseline can only learn to say [UNK]
        return -log_vocab
    # (9)  log P(w) = log(exp(generated) + exp(copied))
    generated = logsigmoid(decoded.gate_logit) + log_vocab.masked_fill(target >= size, LOG_ZERO)
    copied = logsigmoid(-decoded.gate_logit) + log_p_copy(decoded.log_attention, source, target)
    return -torch.logaddexp(generated, copied)


def log_p_copy(log_a: StepsBySource, source: SourceIds, target: StepIds) -> StepScores:
    """log of the sum of a_ti where w_i = w*_t."""
    return log_a.masked_fill(source[:, None] != target[..., None], LOG_ZERO).logsumexp(-1)


def coverage_loss(a: StepsBySource) -> StepScores:
    """The attention that step t spends where earlier steps spent theirs."""
    # (12) covloss_t = sum_i min(a_ti, c_ti)
    c = pad(a[:, :-1].cumsum(1), (0, 0, 1, 0))
    return torch.minimum(a, c).sum(-1)


def mean_over_steps(loss: StepScores, target: StepIds) -> Tensor:
    """The paper takes each summary's own mean. Here every token of a batch weighs the same."""
    # (7)  loss = 1/T sum_t loss_t
    return loss[target != PAD].mean()
