"""What the model weighed at one step, kept small enough to hold for every beam."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pgn.models.pointer_generator import mixture
from pgn.models.protocol import Step
from pgn.models.shapes import SourceIds
from pgn.models.source import pad
from pgn.text.vocabulary import STOP

CANDIDATES = 5
_BLOCK = 128


class Decision(NamedTuple):
    """One written word, with all that the trace needs to explain it."""

    word: int
    p_gen: float
    p_vocab: dict[int, float]  # for the word, the candidates and the contenders
    candidates: list[int]
    attention: NDArray[np.float32]
    contenders: Sequence[int] = ()  # the likeliest of each path alone, before the gate


class TopK:
    """One step's likeliest words for each row, and any more that the caller names."""

    def __init__(
        self,
        step: Step,
        source_ids: SourceIds,
        size: int,
        named: Sequence[Sequence[int]],
        top: int = CANDIDATES,
        force_p_gen: float | None = None,
        with_contenders: bool = False,
    ) -> None:
        # The stop token cannot be copied, so a gate that is held shut still opens for that.
        p_stop = step.p_gen.clamp(min=force_p_gen or 0) * step.p_vocab[:, STOP]
        if step.p_end is not None:
            p_stop = step.p_end
        if force_p_gen is not None:
            step = step._replace(p_gen=torch.full_like(step.p_gen, force_p_gen))
        final = mixture(step, source_ids, size + -size % _BLOCK)
        likeliest = _top_indices(final, min(max(top, CANDIDATES), size))
        contenders = _contenders(step, source_ids, final) if with_contenders else []
        words = torch.cat([likeliest, *contenders, pad(named, likeliest.device)], 1)
        known = step.p_vocab.size(1)
        p_vocab = step.p_vocab.gather(1, words.clamp(max=known - 1)) * (words < known)
        probs = torch.where(words == STOP, p_stop[:, None], final.gather(1, words))

        # One transfer a step, whatever the number of beams. Ids are exact in float32 up to 2^24.
        table = [words.float(), probs, p_vocab, step.p_gen[:, None].expand_as(probs)]
        ids, probs, self._p_vocab, self._p_gen = torch.stack(table).cpu().numpy()
        self._words: list[list[int]] = ids.astype(int).tolist()
        self._probs: list[list[float]] = probs.tolist()
        self._top = likeliest.size(1)
        self._contenders = slice(self._top, self._top + sum(c.size(1) for c in contenders))
        self._attention = step.attention

    def likeliest(self, row: int) -> list[tuple[int, float]]:
        return list(zip(self._words[row][: self._top], self._probs[row], strict=False))

    def prob(self, row: int, word: int) -> float:
        return self._probs[row][self._words[row].index(word)]

    def decision(self, row: int, word: int) -> Decision:
        return Decision(
            word,
            p_gen=float(self._p_gen[row, 0]),
            p_vocab=dict(zip(self._words[row], self._p_vocab[row].tolist(), strict=True)),
            candidates=self._words[row][: min(self._top, CANDIDATES)],
            attention=self._attention[row].cpu().numpy(),
            contenders=self._words[row][self._contenders],
        )


def _contenders(step: Step, source_ids: SourceIds, final: Tensor) -> list[Tensor]:
    """The likeliest words if the gate were 1, and if it were 0."""
    generated, copied = paths = final.new_zeros(2, *final.shape)
    generated[:, : step.p_vocab.size(1)] = step.p_vocab
    copied.scatter_add_(1, source_ids, step.attention)
    return list(_top_indices(paths.flatten(0, 1), CANDIDATES).chunk(2))


def _top_indices(probs: Tensor, count: int) -> Tensor:
    """What topk gives, sooner: the best words lie in the blocks that have the highest peaks."""
    blocks = probs.view(len(probs), -1, _BLOCK)
    best = blocks.amax(-1).topk(min(count, blocks.size(1))).indices
    words = (best[..., None] * _BLOCK + torch.arange(_BLOCK, device=probs.device)).flatten(1)
    return words.gather(1, probs.gather(1, words).topk(count).indices)
