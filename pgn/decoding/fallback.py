"""Ending a summary when no hypothesis stopped by itself in time."""

from collections.abc import Iterator, Sequence

from pgn.decoding.beam import Beam, Hypothesis
from pgn.decoding.decisions import TopK
from pgn.text.vocabulary import STOP


def best_early_ending(beam: Beam, history: Sequence[TopK]) -> Hypothesis:
    """Long enough if possible; then at a sentence's end if possible; then the likeliest."""
    constraints = beam.constraints

    def merit(ending: Hypothesis) -> tuple[bool, int, bool, float]:
        is_whole, words = ending.words[-1] == STOP, ending.words[:-1]
        if constraints.sentences:
            return is_whole, -abs(constraints.sentences.lack(words)), True, beam.score(ending)
        length = min(len(ending.words) - is_whole, max(constraints.min_length, 2))
        # A retelling is better short than cut off.
        return is_whole and bool(constraints.retelling), length, is_whole, beam.score(ending)

    return max(_endings(beam, history), key=merit)


def _endings(beam: Beam, history: Sequence[TopK]) -> Iterator[Hypothesis]:
    """Each hypothesis that the search visited, closed as quickly as it can be."""
    constraints = beam.constraints
    for hypothesis, row in beam.visited:
        length, word = len(hypothesis.words), constraints.closing_word(hypothesis.words)
        if length >= len(constraints.prefix) and (word == STOP or length < constraints.max_length):
            is_repeat = word != STOP and word in constraints.banned(hypothesis.words)
            yield hypothesis.extended(
                word, 0 if is_repeat else history[length].prob(row, word), row
            )
