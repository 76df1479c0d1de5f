"""The losses, for each step of a summary."""

import torch
from torch.nn.functional import cross_entropy, logsigmoid, pad

from pgn.models.attention import LOG_ZERO
from pgn.models.pointer_generator import Decoded
from pgn.models.pointer_network import Choices
from pgn.models.shapes import SourceIds, StepIds, StepsBySource, StepScores
from pgn.text.vocabulary import PAD, STOP, UNK


def negative_log_likelihood(decoded: Decoded, source: SourceIds, target: StepIds) -> StepScores:
    """-log P(target_t), in log space throughout, so that a saturated gate stays finite."""
    log_vocab = decoded.vocabulary_logits.log_softmax(-1)
    is_unknown = target >= log_vocab.size(-1)
    log_vocab = log_vocab.gather(-1, target.masked_fill(is_unknown, UNK)[..., None])[..., 0].float()
    if decoded.gate_logit is None:
        return -log_vocab  # the baseline can only learn to say [UNK]

    # P(w) = p_gen P_vocab(w) + (1 - p_gen) * sum of a_ti where w_i = w
    log_vocab = log_vocab.masked_fill(is_unknown, LOG_ZERO)
    log_copy = log_p_copy(decoded.log_attention, source, target)
    return -torch.logaddexp(
        logsigmoid(decoded.gate_logit) + log_vocab, logsigmoid(-decoded.gate_logit) + log_copy
    )


def log_p_copy(log_attention: StepsBySource, source: SourceIds, target: StepIds) -> StepScores:
    """log of the sum of a_ti where w_i = target_t."""
    elsewhere = source[:, None] != target[..., None]
    return log_attention.masked_fill(elsewhere, LOG_ZERO).logsumexp(-1)


def pointer_loss(log_probs: Choices, source: SourceIds, target: StepIds) -> StepScores:
    """-log P(target_t) for a Pointer Network, whose end token is its way to say [STOP]."""
    return -log_p_copy(log_probs, pad(source, (1, 0), value=STOP), target)


def vocabulary_loss(decoded: Decoded, target: StepIds) -> StepScores:
    """Our addition: -log P_vocab(target_t), or 0 if the vocabulary lacks the word.

    A good pointer leaves P_vocab next to no gradient on the words that it can copy.
    """
    logits = decoded.vocabulary_logits.flatten(0, 1)
    known = target.masked_fill(target >= logits.size(-1), PAD).flatten()
    return cross_entropy(logits, known, ignore_index=PAD, reduction="none").view_as(target)


def coverage_loss(attention: StepsBySource) -> StepScores:
    """sum_i min(a_ti, c_ti): the attention that step t spends where earlier steps spent theirs."""
    coverage = pad(attention[:, :-1].cumsum(1), (0, 0, 1, 0))
    return torch.minimum(attention, coverage).sum(-1)
