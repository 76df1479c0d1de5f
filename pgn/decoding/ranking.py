"""Finding a step's likeliest words, and their probabilities.

It is written twice. On a GPU it stays in torch, so that only a small table comes back. On a CPU
NumPy is quicker at this size, and torch's idle threads would spin on the cores that a graph needs.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pgn.models.pointer_generator import mixture
from pgn.models.protocol import Step
from pgn.models.shapes import SourceIds
from pgn.text.vocabulary import PAD

_BLOCK = 32  # quicker than a plain top k: the best words lie in the blocks with the highest peaks

Array = NDArray[Any]


class Ranked(NamedTuple):
    """For each row, its `top` likeliest words in order, and then those that were named."""

    words: Array
    probs: Array
    p_vocab: Array


def rank(
    step: Step, source_ids: SourceIds, size: int, top: int, named: Sequence[Sequence[int]]
) -> Ranked:
    """`size` is the extended vocabulary's. Short rows of `named` are filled with [PAD]."""
    width = max(map(len, named))
    asked = np.array([[*row, *[PAD] * (width - len(row))] for row in named], int)
    in_library = _in_numpy if source_ids.is_cpu else _in_torch
    return in_library(step, source_ids, size + -size % _BLOCK, top, asked)


def p_vocab_of(step: Step, words: Tensor) -> Tensor:
    """Zero for a word that only the article has."""
    known = step.p_vocab.size(1)
    return step.p_vocab.gather(1, words.clamp(max=known - 1)) * (words < known)


def _in_torch(step: Step, source_ids: SourceIds, size: int, top: int, named: Array) -> Ranked:
    final = mixture(step, source_ids, size)
    words = torch.cat([final.topk(top).indices, source_ids.new_tensor(named)], 1)
    # One transfer, whatever the number of beams. Ids are exact in float32 up to 2^24.
    table = torch.stack([words.float(), final.gather(1, words), p_vocab_of(step, words)])
    ids, probs, p_vocab = table.cpu().numpy()
    return Ranked(ids.astype(int), probs, p_vocab)


def _in_numpy(step: Step, source_ids: SourceIds, size: int, top: int, named: Array) -> Ranked:
    p_gen, p_vocab, attention = (
        step.p_gen.numpy()[:, None],
        step.p_vocab.numpy(),
        step.attention.numpy(),
    )
    rows, known = np.arange(len(p_gen))[:, None], p_vocab.shape[1]
    final = np.empty((len(rows), size), np.float32)
    np.multiply(p_gen, p_vocab, out=final[:, :known])
    final[:, known:] = 0
    places = rows * size + source_ids.numpy()
    np.add.at(final.ravel(), places.ravel(), ((1 - p_gen) * attention).ravel())
    words = np.concatenate([_top_in_numpy(final, top, rows), named], 1)
    of_words = p_vocab[rows, np.minimum(words, known - 1)] * (words < known)
    return Ranked(words, final[rows, words], of_words)


def _top_in_numpy(probs: Array, count: int, rows: Array) -> Array:
    # A block is a column here, since NumPy finds the peaks of columns sooner than those of rows.
    blocks = probs.reshape(len(probs), _BLOCK, -1)
    best = blocks.max(1).argpartition(-min(count, blocks.shape[2]))[:, -count:]
    places = (-blocks[rows, :, best]).reshape(len(probs), -1).argsort()[:, :count]
    return places % _BLOCK * blocks.shape[2] + best[rows, places // _BLOCK]
