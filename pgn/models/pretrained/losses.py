"""What a pointer head is taught, from a summary that its backbone wrote.

Likelihood alone leaves the gate open everywhere, since the backbone can already spell any word of
the article. So one loss keeps the mixture near the backbone, and another teaches the gate to copy.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid, pad

from pgn.models.pointer_generator import LOG_ZERO
from pgn.models.pretrained.head import BackboneOutputs, PointerHead, by_word
from pgn.models.shapes import RowScores, SourceMask

_TINY = 1e-12


class TeacherSummary(NamedTuple):
    """One summary, with a row for each step."""

    seen: BackboneOutputs
    aligned: SourceMask  # where the word stands in the article, if it is part of a shared span
    is_absent: Tensor


def align(source: Tensor, summary: Tensor) -> tuple[SourceMask, Tensor]:
    """For each word: its places in the longest run of two or more that the article shares, and
    whether the article lacks it altogether."""
    same = summary[:, None] == source
    behind, ahead = torch.zeros_like(same).long(), torch.zeros_like(same).long()
    for _ in range(8):
        behind = same * (1 + pad(behind, (1, -1, 1, -1)))
        ahead = same * (1 + pad(ahead, (-1, 1, -1, 1)))
    run = behind + ahead - 1
    return run == run.amax(-1, keepdim=True).clamp(min=2), ~same.any(-1)


def head_losses(
    head: PointerHead, teacher: TeacherSummary, sure: float
) -> tuple[RowScores, RowScores, RowScores]:
    """The mixture's divergence from the backbone, the gate's loss and the pointer's."""
    seen = teacher.seen
    log_attention, gate_logit = head(seen)
    log_gen, log_copy = logsigmoid(gate_logit), logsigmoid(-gate_logit)

    # KL(P_vocab || P). For all the words that the article lacks, P / P_vocab is simply p_gen.
    positions = torch.arange(seen.first.size(1), device=seen.first.device)
    p_vocab = seen.p_source * (seen.first == positions) * seen.visible
    p_copy = by_word(log_attention.exp(), seen.first)
    mixed = log_gen.exp()[:, None] * p_vocab + log_copy.exp()[:, None] * p_copy
    inside = (p_vocab * ((p_vocab + _TINY).log() - (mixed + _TINY).log())).sum(-1)
    divergence = inside - (1 - p_vocab.sum(-1)).clamp(min=0) * log_gen

    in_span = teacher.aligned.any(-1)
    # Where the backbone hesitates, a gate that leans to copying would change the summary.
    gate = -log_copy * (in_span & (seen.p_best >= sure)) - log_gen * teacher.is_absent
    # Among the places that hold the word, the one that the span comes from.
    there = log_attention.masked_fill(~teacher.aligned, LOG_ZERO).logsumexp(-1)
    anywhere = ((p_copy * teacher.aligned).amax(-1) + _TINY).log()
    return divergence, gate, torch.where(in_span, anywhere - there, 0)
