"""Beam search over the final distribution, for several articles at once.

Read from the top: each function is one rung, and leaves its details to the next.
"""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import torch

from pgn.decoding.beam import Beam, Hypothesis, log
from pgn.decoding.branches import Branch
from pgn.decoding.constraints import Choices, Constraints
from pgn.decoding.decisions import Decision
from pgn.decoding.deferring import DeferringStepper
from pgn.decoding.fallback import best_early_ending
from pgn.decoding.search_tree import search_tree
from pgn.decoding.stepper import Place, Stepper
from pgn.models.protocol import DefersVocabulary, Steppable
from pgn.models.source import Source
from pgn.options import Options
from pgn.runtime.turns import alone_on_mps, pause
from pgn.text.vocabulary import STOP


class Found(NamedTuple):
    decisions: list[Decision]  # those that wrote the summary
    tree: list[Branch]  # empty without `keep_search`


@alone_on_mps()
@torch.inference_mode()
def beam_search(
    model: Steppable[Any],
    sources: Sequence[Source],
    constraints: Sequence[Constraints],
    options: Options,
    device: torch.device,
) -> list[Found]:
    """The best summary of each source."""
    beams = [Beam(own, options.beam_size) for own in constraints]
    stepper = (
        DeferringStepper(model, sources, beams, options, device)
        if isinstance(model, DefersVocabulary)
        else Stepper(model, sources, beams, options, device)
    )
    while stepper.beams:
        pause()
        for beam, rows in stepper.step():
            advance(beam, rows, stepper)
        stepper.follow_beams()
    return [found_by(beam, stepper, options.keep_search) for beam in beams]


def advance(beam: Beam, rows: range, stepper: Stepper) -> None:
    """Extend each live hypothesis by each word that may follow it, and keep the likeliest."""
    beam.visited += zip(beam.live, rows, strict=False)
    extensions = [
        (hypothesis.log_prob + log(prob), hypothesis, word, prob, row)
        for hypothesis, choices, row in zip(beam.live, beam.choices, rows, strict=False)
        for word, prob in next_words(choices, stepper, (len(hypothesis.words), row), beam.width)
    ]
    extensions.sort(key=itemgetter(0), reverse=True)
    live: list[Hypothesis] = []
    for rank, (_, hypothesis, word, prob, row) in enumerate(extensions):
        if word != STOP and len(live) < beam.width:
            live.append(hypothesis.extended(word, prob, row))
        elif word == STOP and rank < beam.width:
            beam.finished.append(hypothesis.extended(word, prob, row))
    beam.go_on_with(live if len(beam.finished) < beam.width else [])


def next_words(
    choices: Choices, stepper: Stepper, place: Place, width: int
) -> list[tuple[int, float]]:
    """The words that the constraints name and, if they leave the choice open, the likeliest."""
    if choices.is_settled:
        return [(word, 1) for word in choices.named]
    [row] = stepper.look_up([place])
    named = [(word, row.prob(word)) for word in choices.named]
    if choices.is_renormalised and (total := sum(prob for _, prob in named)):
        return [(word, prob / total) for word, prob in named]
    if choices.banned is None:
        return named
    allowed = [(w, p) for w, p in row.likeliest() if p > 0 and w not in choices.banned]
    return allowed[:width] + named


def found_by(beam: Beam, stepper: Stepper, keep_search: bool) -> Found:
    winner = best(beam, stepper)
    decisions = decisions_of(winner, stepper)  # first, or the tree's rows could sway their rounding
    return Found(decisions, search_tree(beam, stepper, winner) if keep_search else [])


def best(beam: Beam, stepper: Stepper) -> Hypothesis:
    if beam.finished:
        return max(beam.finished, key=beam.score)
    return best_early_ending(beam, stepper)


def decisions_of(hypothesis: Hypothesis, stepper: Stepper) -> list[Decision]:
    words = [word for word in hypothesis.words if word != STOP]
    rows = stepper.look_up(list(enumerate(hypothesis.rows[: len(words)])))
    return [row.decision(word) for row, word in zip(rows, words, strict=True)]
