"""An answer as plain data: what `pgn points --format json` prints, and what the page draws.

Indices count from 1 in the user's order, and 0 is the end token.
"""

from typing import Literal

from pgn.models.config import Frozen
from pgn.points.config import Decoding, Task


class Step(Frozen):
    choice: int
    probabilities: list[float]  # of the end token, then of each point


class Check(Frozen):
    reference: list[int]
    is_right: bool
    ratio: float  # the answer's area or length, over the reference's
    extra_edges: list[tuple[int, int]]  # in the answer and not in the reference
    missing_edges: list[tuple[int, int]]
    message: str


class Record(Frozen):
    format_version: Literal[1] = 1
    task: Task
    model: str
    weights: str  # a hash, since a name's weights improve over time
    decoding: Decoding
    points: list[tuple[float, float]]
    indices: list[int]
    steps: list[Step]
    check: Check | None
