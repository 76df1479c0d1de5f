"""Forced decoding: what the model makes of a summary that it is given."""

from collections.abc import Sequence
from typing import Any

import torch

from pgn.decoding.decisions import Decision, TopK
from pgn.models.protocol import Steppable
from pgn.models.source import Source, pad
from pgn.options import Options
from pgn.runtime.turns import alone_on_mps, pause
from pgn.text.vocabulary import START


@alone_on_mps()
@torch.inference_mode()
def force(
    model: Steppable[Any],
    source: Source,
    words: Sequence[int],
    size: int,
    options: Options,
    device: torch.device,
) -> list[Decision]:
    """The decision at each of `words`, which are ids in an extended vocabulary of `size`."""
    state = model.start([source], 1, options.coverage)
    source_ids = pad([source.ids], device)
    decisions = []
    for previous, word in zip([START, *words], words, strict=False):
        pause()
        step, state = model.step(state, source_ids.new_tensor([previous]))
        top_k = TopK(step, source_ids, size, [[word]], force_p_gen=options.force_p_gen)
        decisions.append(top_k.decision(0, word))
    return decisions
