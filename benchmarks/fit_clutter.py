"""Fit the weights of pgn/text/clutter on the "tune" publishers of a file of pasted pages.

python -m benchmarks.fit_clutter PAGES
"""

import json
import math
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.pasted_pages import Page, is_article, read_pages
from pgn.text.clutter.classifier import WEIGHTS_FILE, with_context
from pgn.text.clutter.features import Features, own_features
from pgn.text.clutter.labels import label_of
from pgn.text.clutter.lines import Line, split_lines

# Losing a line of the article is this many times worse than reading a line of clutter.
_ARTICLE_WEIGHT = 2.0
_L2 = 3.0


def fit(pages: Sequence[Page]) -> list[Features]:
    examples = [example for page in pages for example in _examples(page)]
    own = [own_features(lines, [label_of(line) for line in lines]) for lines, _ in examples]
    targets = np.array([target for _, targets in examples for target in targets])
    sizes = np.array([math.sqrt(line.length) for lines, _ in examples for line in lines])
    costs = sizes * np.where(targets, _ARTICLE_WEIGHT, 1)
    first = _logistic_regression([row for rows in own for row in rows], targets, costs)
    both = [
        row
        for (lines, _), rows in zip(examples, own, strict=True)
        for row in with_context(lines, rows, first)
    ]
    return [first, _logistic_regression(both, targets, costs)]


def _examples(page: Page) -> Iterator[tuple[list[Line], list[bool]]]:
    """Browsers differ in the blank lines that they copy: some, none, or one after each line."""
    article = page.article_runs()
    for text in (page.text, re.sub("\n+", "\n", page.text), re.sub("\n+", "\n\n", page.text)):
        lines = split_lines(text)
        yield lines, [is_article(line.text, article) for line in lines]


def _logistic_regression(rows: list[Features], targets: np.ndarray, costs: np.ndarray) -> Features:
    inputs = np.array([list(row.values()) for row in rows], float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = inputs @ weights
        entropy = costs @ (np.logaddexp(0, logits) - targets * logits)
        gradient = inputs.T @ (costs * (expit(logits) - targets))
        return entropy + _L2 * weights @ weights, gradient + 2 * _L2 * weights

    best = minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(rows[0], best.round(2).tolist(), strict=True))


if __name__ == "__main__":
    fitted = fit(read_pages(Path(sys.argv[1]), "tune"))
    WEIGHTS_FILE.write_text(json.dumps(fitted, indent=2) + "\n", "utf-8")
