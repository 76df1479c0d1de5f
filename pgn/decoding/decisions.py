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
        generable = [_top_indices(step.p_vocab, CANDIDATES)] if with_contenders else []
        words = torch.cat([likeliest, *generable, pad(named, likeliest.device)], 1)
        p_vocab = _p_vocab(step, words)
        probs = torch.where(words == STOP, p_stop[:, None], final.gather(1, words))

        # One transfer a step, whatever the number of beams. Ids are exact in float32 up to 2^24.
        table = [words.float(), probs, p_vocab, step.p_gen[:, None].expand_as(probs)]
        ids, probs, self._p_vocab, self._p_gen = torch.stack(table).cpu().numpy()
        self._words: list[list[int]] = ids.astype(int).tolist()
        self._probs: list[list[float]] = probs.tolist()
        self._top = likeliest.size(1)
        self._attention = step.attention
        # The pointer's own favourites are found later, and only for the rows that won.
        self._copyable = (source_ids, _p_vocab(step, source_ids)) if with_contenders else None

    def likeliest(self, row: int) -> list[tuple[int, float]]:
        return list(zip(self._words[row][: self._top], self._probs[row], strict=False))

    def prob(self, row: int, word: int) -> float:
        return self._probs[row][self._words[row].index(word)]

    def decision(self, row: int, word: int) -> Decision:
        p_vocab = dict(zip(self._words[row], self._p_vocab[row].tolist(), strict=True))
        attention, contenders = self._attention[row].cpu().numpy(), []
        if self._copyable:
            ids, p_vocabs = (table[row].cpu().numpy() for table in self._copyable)
            copyable = {ids.item(i): p_vocabs.item(i) for i in _most_attended(ids, attention)}
            contenders = [*self._words[row][self._top :][:CANDIDATES], *copyable]
            p_vocab |= copyable
        return Decision(
            word,
            p_gen=float(self._p_gen[row, 0]),
            p_vocab=p_vocab,
            candidates=self._words[row][: min(self._top, CANDIDATES)],
            attention=attention,
            contenders=contenders,
        )


def _p_vocab(step: Step, words: Tensor) -> Tensor:
    """Zero for a word that only the article has."""
    known = step.p_vocab.size(1)
    return step.p_vocab.gather(1, words.clamp(max=known - 1)) * (words < known)


def _most_attended(ids: NDArray[np.int64], attention: NDArray[np.float32]) -> list[int]:
    """A place of each of the likeliest words if the gate were 0."""
    places = np.flatnonzero(attention)
    _, first, inverse = np.unique(ids[places], return_index=True, return_inverse=True)
    totals = np.bincount(inverse, attention[places])
    return places[first[np.argsort(-totals)[:CANDIDATES]]].tolist()


def _top_indices(probs: Tensor, count: int) -> Tensor:
    """What topk gives, sooner: the best words lie in the blocks that have the highest peaks."""
    if probs.size(1) % _BLOCK:
        return probs.topk(count).indices
    blocks = probs.view(len(probs), -1, _BLOCK)
    best = blocks.amax(-1).topk(min(count, blocks.size(1))).indices
    words = (best[..., None] * _BLOCK + torch.arange(_BLOCK, device=probs.device)).flatten(1)
    return words.gather(1, probs.gather(1, words).topk(count).indices)
