"""What the search keeps for one article."""

import math
from typing import NamedTuple

from pgn.decoding.constraints import Constraints

# The probability given to a word that has to be written although the model gives it none.
_LEAST_PROB = 1e-12


def log(prob: float) -> float:
    return math.log(max(prob, _LEAST_PROB))


class Hypothesis(NamedTuple):
    words: tuple[int, ...] = ()
    rows: tuple[int, ...] = ()  # the batch row in which each word was decided
    log_prob: float = 0.0

    def extended(self, word: int, prob: float, row: int) -> "Hypothesis":
        return Hypothesis((*self.words, word), (*self.rows, row), self.log_prob + log(prob))


class Beam:
    def __init__(self, constraints: Constraints, width: int) -> None:
        self.constraints = constraints
        self.width = width
        self.finished: list[Hypothesis] = []
        self.visited: list[tuple[Hypothesis, int]] = []  # each that was live, with its batch row
        self.go_on_with([Hypothesis()])

    def go_on_with(self, live: list[Hypothesis]) -> None:
        self.live = live
        self.choices = [self.constraints.choices(hypothesis.words) for hypothesis in live]

    def score(self, hypothesis: Hypothesis) -> float:
        return self.constraints.score(hypothesis.log_prob, len(hypothesis.words))
