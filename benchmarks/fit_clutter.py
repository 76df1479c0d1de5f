"""Fit the weights of pgn/text/clutter on the "tune" publishers of a file of pasted pages.

python -m benchmarks.fit_clutter PAGES ARTICLES

The pages are few, so each is also shown with other paragraphs in place of its own. These come from
ARTICLES: rows whose `article` has a paragraph a line.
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
from pgn.io.rows import read_rows
from pgn.text.clutter.classifier import WEIGHTS_FILE, with_context
from pgn.text.clutter.features import Features, own_features
from pgn.text.clutter.labels import label_of
from pgn.text.clutter.lines import Line, split_lines
from pgn.text.clutter.pages import without_dividers

# Losing a line of the article, or of its opening, is this much worse than reading one of clutter.
_ARTICLE_WEIGHT = 1.5
_LEAD_WEIGHT = 5.0
_L2 = 10.0


def fit(pages: Sequence[Page], articles: Iterator[list[str]]) -> list[Features]:
    examples = [example for page in pages for example in _examples(page, articles)]
    own = [own_features(lines, [label_of(line) for line in lines]) for lines, _ in examples]
    targets = np.array([target for _, targets in examples for target in targets])
    sizes = np.array([math.sqrt(line.length) for lines, _ in examples for line in lines])
    is_lead = np.concatenate([np.cumsum(targets) <= 2 for _, targets in examples])
    costs = sizes * np.where(targets, np.where(is_lead, _LEAD_WEIGHT, _ARTICLE_WEIGHT), 1)
    first = _logistic_regression([row for rows in own for row in rows], targets, costs)
    both = [
        row
        for (lines, _), rows in zip(examples, own, strict=True)
        for row in with_context(lines, rows, first)
    ]
    return [first, _logistic_regression(both, targets, costs)]


def read_articles(path: Path) -> Iterator[list[str]]:
    for row in read_rows(path, "article"):
        lines = split_lines(row["article"]) if isinstance(row, dict) else []
        if len(lines) >= 8:
            yield [line.text for line in lines if line.stopped and not label_of(line)]


def _examples(page: Page, articles: Iterator[list[str]]) -> Iterator[tuple[list[Line], list[bool]]]:
    """Browsers differ in the blank lines that they copy: some, none, or one after each line."""
    runs = page.article_runs()
    own = {line: is_article(line, runs) for line in page.text.split("\n") if line}
    for gap in (r"\g<0>", r"\g<0>", "\n", "\n\n"):
        others = next(articles)
        targets = own | dict.fromkeys(others, True)
        swaps = iter(others)
        swapped = "\n".join(
            next(swaps, line) if own.get(line) else line for line in page.text.split("\n")
        )
        for text in (page.text, swapped):
            lines = split_lines(re.sub("\n+", gap, text))
            lines = [lines[index] for index in without_dividers(lines)]
            yield lines, [targets[line.text] for line in lines]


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
    fitted = fit(read_pages(Path(sys.argv[1]), "tune"), read_articles(Path(sys.argv[2])))
    WEIGHTS_FILE.write_text(json.dumps(fitted, indent=2) + "\n", "utf-8")
