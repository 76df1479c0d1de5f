"""A pointer and a gate over a frozen summarizer: all that we train of t5-pointer and bart-pointer.

The backbone gives P_vocab. Its many cross-attention heads say where in the article it is looking,
but none of them is a distribution over what to write, so the pointer learns to combine them.
"""

from typing import NamedTuple

import torch
from jaxtyping import Float
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from pgn.models.extensions import LONGEST_MATCH, shift_right
from pgn.models.pointer_generator import masked_log_softmax
from pgn.models.shapes import RowScores, RowStates, SourceIds, SourceMask, SourceScores

LEAST_LOG = -20.0  # below this, one head's veto or one word's rarity says nothing more
LEAST_ODDS = 1e-4
TINY = 1e-30
_GATE_FIGURES = 6


class BackboneOutputs(NamedTuple):
    """What the head is shown of the backbone at one step."""

    log_heads: Float[Tensor, "batch heads source"]  # each cross-attention head's log weights
    p_source: SourceScores  # P_vocab(w_i)
    p_stop: RowScores  # P_vocab([STOP])
    p_best: RowScores  # P_vocab of the backbone's likeliest word
    s: RowStates
    matches: SourceIds
    first: SourceIds  # for each position, the first one that holds the same word
    visible: SourceMask


def by_word(weights: SourceScores, first: SourceIds) -> SourceScores:
    """At each position, the sum of the weights on all the positions that hold its word."""
    return torch.zeros_like(weights).scatter_add(1, first, weights).gather(1, first)


class PointerHead(nn.Module):
    def __init__(self, heads: int, state_size: int, spread_rest: bool) -> None:
        super().__init__()
        self.spread_rest = spread_rest
        self.omega = nn.Parameter(torch.full((heads,), 2 / heads))
        self.continuation = nn.Parameter(torch.zeros(LONGEST_MATCH + 1))
        self.alpha = nn.Parameter(torch.ones(1))
        self.beta = nn.Parameter(torch.ones(1))
        self.w_s = nn.Parameter(torch.zeros(state_size))
        self.gate = nn.Sequential(nn.Linear(_GATE_FIGURES, 32), nn.GELU(), nn.Linear(32, 1))

    def forward(self, seen: BackboneOutputs) -> tuple[SourceScores, RowScores]:
        """log a_t, and the logit of p_gen."""
        # Where the backbone looks: l_t = softmax(sum_h omega_h log a^h_t + continuation)
        u = self.omega @ seen.log_heads.clamp(min=LEAST_LOG)
        u = u + self.continuation[shift_right(seen.matches)]
        log_looks = masked_log_softmax(u, seen.visible).clamp(min=3 * LEAST_LOG)
        looks = log_looks.exp() * seen.visible
        log_word_looks = by_word(log_looks.exp(), seen.first).log()

        # e_ti = log l_ti + alpha log P_vocab(w_i) - beta log(sum of l_tj where w_j = w_i)
        e = log_looks + self.alpha * _log(seen.p_source) - self.beta * log_word_looks
        log_attention = masked_log_softmax(e, seen.visible)

        available = seen.p_source * seen.visible
        on_article = (available * (log_looks - log_word_looks).exp()).sum(-1).clamp(max=1)
        if self.spread_rest:
            # Giving the article's words the others' probability too would favour long copied spans.
            kept = on_article.detach()[:, None]
            rest = (1 - kept) * seen.visible / seen.visible.sum(-1, keepdim=True)
            mixed = (kept * log_attention.exp() + rest).clamp(min=TINY)
            log_attention = masked_log_softmax(mixed.log(), seen.visible)

        # The gate weighs how well the article can supply what the backbone wants to say.
        figures = [
            on_article,
            available.amax(-1),
            (available * looks).sum(-1),
            (log_attention.exp() * (shift_right(seen.matches) > 0)).sum(-1),
            seen.p_best,
            seen.p_stop,
        ]
        odds = torch.stack(figures, -1).detach().logit(eps=LEAST_ODDS) / 3
        s = layer_norm(seen.s, self.w_s.shape)
        return log_attention, self.gate(odds)[:, 0] + s @ self.w_s / len(self.w_s) ** 0.5


def _log(probs: Tensor) -> Tensor:
    return probs.log().clamp(min=LEAST_LOG)
