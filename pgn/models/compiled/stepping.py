"""What the compiled models share: the search's protocol, and the matching of words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from pgn.models.extensions import LONGEST_MATCH
from pgn.models.pointer_generator import LOG_ZERO
from pgn.models.protocol import Steppable
from pgn.models.source import Source
from pgn.runtime.graph import Arrays, Value

Ids = NDArray[np.int64]


class ArticleState(NamedTuple):
    """The inputs of a step's graph, by name."""

    shared: Arrays
    by_beam: Arrays

    def reordered(self, beams: Ids) -> "ArticleState":
        return ArticleState(self.shared, {name: a[beams] for name, a in self.by_beam.items()})


class Compiled(Steppable[ArticleState]):
    """An article runs alone and unpadded, so that its result cannot depend on any other."""

    batch_rows = 1

    def reorder(self, state: ArticleState, rows: Tensor) -> ArticleState:
        return state.reordered(rows.numpy())

    def keep(self, state: ArticleState, articles: Tensor, rows: Tensor) -> ArticleState:
        return self.reorder(state, rows)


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
