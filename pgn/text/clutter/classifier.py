"""Which lines of a web page are the article's: two rounds of logistic regression.

The first round judges each line alone, and the second adds what the first made of its neighbours.
benchmarks/fit_clutter.py fits the weights.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pgn.text.clutter.features import Features, context_features, own_features
from pgn.text.clutter.lines import Line

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


def article_chances(lines: Sequence[Line], labels: Sequence[str | None]) -> list[float]:
    first, second = _weights()
    own = own_features(lines, labels)
    return predict(with_context(lines, own, first), second)


def with_context(lines: Sequence[Line], own: list[Features], first: Features) -> list[Features]:
    context = context_features(lines, predict(own, first))
    return [alone | around for alone, around in zip(own, context, strict=True)]


def predict(rows: Sequence[Features], weights: Features) -> list[float]:
    logits = (sum(weights[name] * value for name, value in row.items() if value) for row in rows)
    return [1 / (1 + math.exp(-logit)) for logit in logits]


@cache
def _weights() -> list[Features]:
    return list(json.loads(WEIGHTS_FILE.read_text("utf-8")))
