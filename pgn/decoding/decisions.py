"""What the model weighed at one step, kept small enough to hold for every beam."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from pgn.decoding.ranking import p_vocab_of, rank
from pgn.models.protocol import Step
from pgn.models.shapes import SourceIds
from pgn.text.vocabulary import STOP

CANDIDATES = 5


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
        p_stop = step.p_end
        if force_p_gen is not None:
            # The stop token cannot be copied, so a gate that is held shut still opens for that.
            p_stop = step.p_gen.clamp(min=force_p_gen) * step.p_vocab[:, STOP]
            step = _with_gate(step, force_p_gen)
        if with_contenders:
            generable = rank(_with_gate(step, 1), source_ids, size, CANDIDATES, named).words
            named = generable.tolist()
        self._top = min(max(top, CANDIDATES), size)
        words, probs, self._p_vocab = rank(step, source_ids, size, self._top, named)
        if p_stop is not None:
            probs = np.where(words == STOP, p_stop.cpu().numpy()[:, None], probs)

        self._words: list[list[int]] = words.tolist()
        self._probs: list[list[float]] = probs.tolist()
        self._p_gen, self._attention = step.p_gen, step.attention
        # The pointer's own favourites are found later, and only for the rows that won.
        self._copyable = (source_ids, p_vocab_of(step, source_ids)) if with_contenders else None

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
            p_gen=float(self._p_gen[row]),
            p_vocab=p_vocab,
            candidates=self._words[row][: min(self._top, CANDIDATES)],
            attention=attention,
            contenders=contenders,
        )


class Row(NamedTuple):
    """What the model weighed for one hypothesis."""

    top_k: TopK
    number: int

    def likeliest(self) -> list[tuple[int, float]]:
        return self.top_k.likeliest(self.number)

    def prob(self, word: int) -> float:
        return self.top_k.prob(self.number, word)

    def decision(self, word: int) -> Decision:
        return self.top_k.decision(self.number, word)


def _with_gate(step: Step, p_gen: float) -> Step:
    return step._replace(p_gen=torch.full_like(step.p_gen, p_gen))


def _most_attended(ids: NDArray[np.int64], attention: NDArray[np.float32]) -> list[int]:
    """A place of each of the likeliest words if the gate were 0."""
    places = np.flatnonzero(attention)
    _, first, inverse = np.unique(ids[places], return_index=True, return_inverse=True)
    totals = np.bincount(inverse, attention[places])
    return places[first[np.argsort(-totals)[:CANDIDATES]]].tolist()
