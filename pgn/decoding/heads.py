"""Each cross-attention head of a backbone, over a summary that has been written."""

import zlib
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import torch

from pgn.decoding.article import Article
from pgn.errors import InputError
from pgn.models.protocol import HasHeads
from pgn.runtime.turns import alone_on_mps, pause
from pgn.text.vocabulary import START
from pgn.trace import Heads

_MOST_WEIGHTS = 50_000_000


@alone_on_mps()
@torch.inference_mode()
def record_heads(
    model: HasHeads[Any], article: Article, words: Sequence[int], starts: Sequence[int]
) -> Heads:
    """`starts` has each step's `attention_start`, which says what section it was written from."""
    by_start = {article.source_indices[section.start]: section for section in article.sections}
    if not words or len(starts) != len(words) or not by_start.keys() >= set(starts):
        raise InputError("That summary was not written from this article with these options.")
    places = {start: article.source_indices[s.start : s.stop] for start, s in by_start.items()}
    width = max(places[start][-1] + 1 - start for start in starts)
    shape = (sum(model.heads_by_layer), len(words), width)
    if shape[0] * shape[1] * shape[2] > _MOST_WEIGHTS:
        raise InputError("There are too many weights to show every head: try a shorter summary.")

    weights = torch.zeros(shape, dtype=torch.uint8, device="cpu")
    for step, start in enumerate(starts):
        pause()
        is_first = step == 0 or start != starts[step - 1]
        if is_first:
            state = model.start([article.source(by_start[start])], 1, coverage=False)
        previous = torch.tensor([START if is_first else words[step - 1]], device=model.device)
        heads, state = model.cross_attention(state, previous)
        weights[:, step, [place - start for place in places[start]]] = (
            (255 * heads[0]).round().byte().cpu()
        )
    packed = b64encode(zlib.compress(weights.numpy().tobytes())).decode()
    return Heads(by_layer=model.heads_by_layer, width=width, weights=packed)
