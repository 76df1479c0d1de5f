"""Rollouts: summaries that the model samples, so that it can learn which choices paid."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch

from pgn.decoding.constraints import Constraints
from pgn.decoding.decisions import CANDIDATES, TopK
from pgn.models.pointer_generator import PointerGenerator
from pgn.models.source import Source, pad
from pgn.text.vocabulary import PAD, START, STOP

# A word as likely as this was no choice, and has next to no gradient.
_CERTAIN = 0.97


class Rollout(NamedTuple):
    words: list[int]
    choices: dict[int, list[int]]  # by step: the word drawn, then its rivals, then padding


@torch.no_grad()
def sample_rollouts(
    model: PointerGenerator,
    sources: Sequence[Source],
    constraints: Sequence[Constraints],
    count: int,
    temperature: float,
    rng: random.Random,
) -> list[Rollout]:
    """`count` rollouts of each article, side by side, each word drawn from the likeliest few."""
    state = model.start(sources, count, coverage=True)
    source_ids = pad([source.ids for source in sources], model.device).repeat_interleave(count, 0)
    size = max(len(limits.vocabulary) for limits in constraints)
    rollouts = [Rollout([], {}) for _ in source_ids]
    previous = [START] * len(rollouts)

    for _ in range(constraints[0].max_length):
        step, state = model.step(state, source_ids.new_tensor(previous))
        top_k = TopK(step, source_ids, size, [[]] * len(previous))
        for row, rollout in enumerate(rollouts):
            if previous[row] == STOP:
                continue
            allowed = _allowed(dict(top_k.likeliest(row)), constraints[row // count], rollout.words)
            weights = [prob ** (1 / temperature) for prob in allowed.values()]
            (word,) = rng.choices([*allowed], weights)
            rivals = [other for other in allowed if other != word]
            if max(weights) < _CERTAIN * sum(weights) or not rollout.words:
                padded = [word, *rivals, *[PAD] * CANDIDATES]
                rollout.choices[len(rollout.words)] = padded[:CANDIDATES]
            rollout.words.append(word)
            previous[row] = word
        if all(word == STOP for word in previous):
            break
    return rollouts


def _allowed(
    likeliest: dict[int, float], constraints: Constraints, words: list[int]
) -> dict[int, float]:
    banned = constraints.banned(words)
    if len(words) >= constraints.min_length:
        banned.discard(constraints.closing_word(tuple(words)))
    return {word: prob for word, prob in likeliest.items() if word not in banned} or likeliest
