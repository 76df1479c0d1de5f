"""Ending a summary when no hypothesis stopped by itself in time."""

from collections.abc import Iterator
from typing import NamedTuple

from pgn.decoding.beam import Beam, Hypothesis
from pgn.decoding.constraints import Constraints
from pgn.decoding.stepper import Stepper
from pgn.text.vocabulary import STOP


class _Ending(NamedTuple):
    hypothesis: Hypothesis
    row: int
    word: int  # that closes it


def best_early_ending(beam: Beam, stepper: Stepper) -> Hypothesis:
    """Of the endings with the best shape, the likeliest."""
    constraints, endings = beam.constraints, list(_endings(beam))
    shapes = [_shape(constraints, ending) for ending in endings]
    best = max(shapes)
    finalists = [ending for ending, shape in zip(endings, shapes, strict=True) if shape == best]
    weighed = stepper.look_up([(len(hypothesis.words), row) for hypothesis, row, _ in finalists])
    closed = []
    for (hypothesis, row, word), own in zip(finalists, weighed, strict=True):
        is_repeat = word != STOP and word in constraints.banned(hypothesis.words)
        closed.append(hypothesis.extended(word, 0 if is_repeat else own.prob(word), row))
    return max(closed, key=beam.score)


def _shape(constraints: Constraints, ending: _Ending) -> tuple[bool, int, bool]:
    """Long enough if possible; then at a sentence's end if possible."""
    is_whole, words = ending.word == STOP, ending.hypothesis.words
    if constraints.sentences:
        return is_whole, -abs(constraints.sentences.lack(words)), True
    length = min(len(words) + (not is_whole), max(constraints.min_length, 2))
    # A retelling is better short than cut off.
    return is_whole and bool(constraints.retelling), length, is_whole


def _endings(beam: Beam) -> Iterator[_Ending]:
    """Each hypothesis that the search visited, closed as quickly as it can be."""
    constraints = beam.constraints
    for hypothesis, row in beam.visited:
        length, word = len(hypothesis.words), constraints.closing_word(hypothesis.words)
        if length >= len(constraints.prefix) and (word == STOP or length < constraints.max_length):
            yield _Ending(hypothesis, row, word)
