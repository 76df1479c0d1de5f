"""Articles as the tensors that a network reads."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from pgn.models.shapes import SourceIds, SourceMask
from pgn.text.vocabulary import PAD


class Source(NamedTuple):
    """The part of one article that the model reads, an entry for each token."""

    ids: list[int]  # in the article's extended vocabulary
    sentences: list[int]
    hidden: frozenset[int] = frozenset()  # positions that attention may not reach
    instruction: str | None = None  # in place of a backbone's own task prefix


class SourceBatch(NamedTuple):
    ids: SourceIds
    sentences: SourceIds
    counts: SourceIds  # how often the word occurs in this article
    earlier: SourceIds  # how often it has occurred before this position
    visible: SourceMask


def pad(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    width = max(map(len, rows))
    padded = [[*row, *[PAD] * (width - len(row))] for row in rows]
    return torch.tensor(padded, dtype=torch.long, device=device)


def batch_sources(sources: Sequence[Source], device: torch.device) -> SourceBatch:
    counts, earlier = zip(*(_occurrences(source.ids) for source in sources), strict=True)
    visible = [[i not in source.hidden for i in range(len(source.ids))] for source in sources]
    return SourceBatch(
        ids=pad([source.ids for source in sources], device),
        sentences=pad([source.sentences for source in sources], device),
        counts=pad(counts, device),
        earlier=pad(earlier, device),
        visible=pad(visible, device).bool(),
    )


def _occurrences(ids: list[int]) -> tuple[list[int], list[int]]:
    seen: Counter[int] = Counter()
    earlier = []
    for word in ids:
        earlier.append(seen[word])
        seen[word] += 1
    return [seen[word] for word in ids], earlier
