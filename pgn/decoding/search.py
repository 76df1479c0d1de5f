"""Beam search over the final distribution, for several articles at once."""

import math
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import torch

from pgn.decoding.constraints import Constraints
from pgn.decoding.decisions import Decision, TopK
from pgn.models.protocol import Steppable
from pgn.models.source import Source, pad
from pgn.options import Options
from pgn.text.vocabulary import START, STOP

# The probability given to a word that has to be written although the model gives it none.
_LEAST_PROB = 1e-12


def _log(prob: float) -> float:
    return math.log(max(prob, _LEAST_PROB))


class Hypothesis(NamedTuple):
    words: tuple[int, ...] = ()
    rows: tuple[int, ...] = ()  # the batch row in which each word was decided
    log_prob: float = 0.0

    def extended(self, word: int, prob: float, row: int) -> "Hypothesis":
        return Hypothesis((*self.words, word), (*self.rows, row), self.log_prob + _log(prob))

    @property
    def score(self) -> float:
        """As in the paper: per token, or the shortest summary would always win."""
        return self.log_prob / len(self.words)


class Beam:
    """The search for one article, whose hypotheses sit in the batch's `rows`."""

    def __init__(self, constraints: Constraints, rows: range) -> None:
        self.constraints = constraints
        self.rows = rows
        self.live = [Hypothesis()]
        self.finished: list[Hypothesis] = []
        # The best way seen to end a hypothesis early, in case none stops by itself in time.
        self.fallback: Hypothesis | None = None
        self._fallback_merit = (-1, False, 0.0)

    def forced(self) -> list[int]:
        """For each row, the word whose probability is needed even if it is not among the best."""
        prefix = self.constraints.prefix
        words = [
            prefix[len(h.words)]
            if len(h.words) < len(prefix)
            else self.constraints.closing_word(h.words)
            for h in self.live
        ]
        return words + [STOP] * (len(self.rows) - len(words))

    def advance(self, top_k: TopK, banned: list[set[int]]) -> None:
        """Extend each live hypothesis by one word, and keep the best."""
        size = len(self.rows)
        options = [
            (hypothesis.log_prob + _log(prob), hypothesis, word, prob, row)
            for hypothesis, row, bans in zip(self.live, self.rows, banned, strict=False)
            for word, prob in self._next_words(hypothesis, top_k, row, bans)
        ]
        options.sort(key=itemgetter(0), reverse=True)
        self.live = []
        for rank, (_, hypothesis, word, prob, row) in enumerate(options):
            if word != STOP and len(self.live) < size:
                self.live.append(hypothesis.extended(word, prob, row))
            elif word == STOP and rank < size:
                self.finished.append(hypothesis.extended(word, prob, row))
        if len(self.finished) >= size:
            self.live = []

    def _next_words(
        self, hypothesis: Hypothesis, top_k: TopK, row: int, banned: set[int]
    ) -> list[tuple[int, float]]:
        constraints, length = self.constraints, len(hypothesis.words)
        forced, forced_prob = top_k.forced(row)
        if length < len(constraints.prefix):
            return [(forced, forced_prob)]

        has_room = length < constraints.max_length
        if not self.finished and (forced == STOP or has_room):
            is_repeat = forced != STOP and forced in banned
            self._offer_fallback(hypothesis.extended(forced, 0 if is_repeat else forced_prob, row))
        allowed = [(w, p) for w, p in top_k.likeliest(row) if p > 0 and w not in banned]
        words = allowed[: len(self.rows)] if has_room else []
        if forced == STOP and length >= constraints.min_length:
            words.append((STOP, forced_prob))
        return words

    def _offer_fallback(self, ending: Hypothesis) -> None:
        is_whole = ending.words[-1] == STOP
        length = min(len(ending.words) - is_whole, max(self.constraints.min_length, 2))
        merit = (length, is_whole, ending.score)
        if merit > self._fallback_merit:
            self.fallback, self._fallback_merit = ending, merit

    def best(self) -> Hypothesis:
        best = max(self.finished, key=lambda hypothesis: hypothesis.score, default=self.fallback)
        assert best is not None, "max_length must leave room to end after the prefix"
        return best


@torch.inference_mode()
def beam_search(
    model: Steppable[Any],
    sources: Sequence[Source],
    constraints: Sequence[Constraints],
    options: Options,
    device: torch.device,
) -> list[list[Decision]]:
    """The best summary of each source, as the decisions that wrote it."""
    width = options.beam_size
    beams = [
        Beam(limits, range(i * width, (i + 1) * width)) for i, limits in enumerate(constraints)
    ]
    state = model.start(sources, width, options.coverage)
    source_ids = pad([source.ids for source in sources], device).repeat_interleave(width, 0)
    size = max(len(limits.vocabulary) for limits in constraints)
    previous = [START] * len(source_ids)
    history: list[TopK] = []

    active = beams
    while active:
        step, state = model.step(state, source_ids.new_tensor(previous))
        banned = [[beam.constraints.banned(h.words) for h in beam.live] for beam in active]
        # Enough words that a full beam is left in each row after its bans.
        top = width + max(len(bans) for beam_bans in banned for bans in beam_bans)
        forced = [word for beam in active for word in beam.forced()]
        history.append(TopK(step, source_ids, size, forced, top, options.force_p_gen))
        for beam, beam_bans in zip(active, banned, strict=True):
            beam.advance(history[-1], beam_bans)

        unfinished = [index for index, beam in enumerate(active) if beam.live]
        # A beam with too few hypotheses fills its rows with copies, whose results are not read.
        going_on = [h for i in unfinished for h in (active[i].live * width)[:width]]
        previous = [hypothesis.words[-1] for hypothesis in going_on]
        parents = source_ids.new_tensor([hypothesis.rows[-1] for hypothesis in going_on])
        if len(unfinished) == len(active):
            state = model.reorder(state, parents)
            continue
        active = [active[index] for index in unfinished]
        state = model.keep(state, source_ids.new_tensor(unfinished), parents)
        source_ids = source_ids[parents]
        for index, beam in enumerate(active):
            beam.rows = range(index * width, (index + 1) * width)

    return [
        [
            top_k.decision(row, word)
            for top_k, row, word in zip(history, best.rows, best.words, strict=False)
            if word != STOP
        ]
        for best in (beam.best() for beam in beams)
    ]
