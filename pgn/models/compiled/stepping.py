"""What the compiled models share: the search's protocol, and the matching of words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pgn.models.extensions import LONGEST_MATCH
from pgn.models.pointer_generator import LOG_ZERO
from pgn.models.protocol import Step, Steppable
from pgn.models.source import Source
from pgn.runtime.graph import Arrays, Value

Ids = NDArray[np.int64]


class ArticleState(NamedTuple):
    """The inputs of a step's graph, by name."""

    shared: Arrays
    by_beam: Arrays

    def reordered(self, beams: Ids) -> "ArticleState":
        return ArticleState(self.shared, {name: a[beams] for name, a in self.by_beam.items()})


States = list[ArticleState]


class Compiled(Steppable[States]):
    """Each article of a batch runs alone and unpadded, so that it cannot depend on the others."""

    def begin(self, source: Source, beams: int, coverage: bool) -> ArticleState:
        raise NotImplementedError

    def advance(self, state: ArticleState, previous: Ids) -> tuple[Arrays, ArticleState]:
        """The step's `p_gen`, `p_vocab` and `attention`, and the state after it."""
        raise NotImplementedError

    def start(self, sources: Sequence[Source], beams: int, coverage: bool) -> States:
        return [self.begin(source, beams, coverage) for source in sources]

    def step(self, state: States, previous: Tensor) -> tuple[Step, States]:
        results, states = zip(*map(self.advance, state, _by_article(previous, state)), strict=True)
        fields = (_joined([own[name] for own in results]) for name in Step._fields[:3])
        p_gen, p_vocab, attention = fields
        return Step(*map(torch.from_numpy, (p_gen[:, 0], p_vocab, attention))), list(states)

    def reorder(self, state: States, rows: Tensor) -> States:
        parents = _by_article(rows, state)
        return list(map(ArticleState.reordered, state, parents % parents.shape[1]))

    def keep(self, state: States, articles: Tensor, rows: Tensor) -> States:
        kept = [state[index] for index in articles.tolist()]
        return self.reorder(kept, rows) if kept else []


def _by_article(rows: Tensor, state: States) -> Ids:
    return rows.numpy().reshape(len(state), -1)


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    """One under another, with zeros after the shorter rows."""
    if len(parts) == 1:
        return parts[0]
    joined = np.zeros((len(parts), *max(part.shape for part in parts)), np.float32)
    for rows, part in zip(joined, parts, strict=True):
        rows[:, : part.shape[1]] = part
    return joined.reshape(-1, joined.shape[-1])


def visible_in(source: Source) -> NDArray[np.bool_]:
    visible = np.ones(len(source.ids), bool)
    visible[list(source.hidden)] = False
    return visible


def log_mask(visible: NDArray[np.bool_]) -> NDArray[np.float32]:
    """To add to scores, before their softmax."""
    return np.where(visible, np.float32(0), np.float32(LOG_ZERO))


def match_lengths(previous: Value) -> tuple[Value, Value]:
    """m_ti of extensions.py, and m_t,i-1, which is the next step's input `continued`.

    The input `words` has the article's ids, and -1 where it is hidden.
    """
    g = previous.graph
    same = g.Equal(g.input("words", int), previous.reshape(-1, 1))
    longer = g.Clip(g.input("continued", int) + 1, None, LONGEST_MATCH)
    matches = longer * same.long()
    return matches, g.Pad(matches, [0, 1, 0, -1])
