"""Web pages as select-all copies them, beside their articles' true paragraphs.

A file of them is JSON Lines, with `id` (the publisher, "_", anything), `pasted` and `paragraphs`.
"""

import re
from pathlib import Path
from typing import NamedTuple

from pgn.io.rows import read_rows
from pgn.text.cleaning import clean

_RUN = 4


class Page(NamedTuple):
    publisher: str
    text: str
    paragraphs: list[str]

    def article_runs(self) -> set[tuple[str, ...]]:
        return {run for paragraph in self.paragraphs for run in runs(paragraph)}


def read_pages(path: Path, part: str) -> list[Page]:
    """In alphabetical order, publishers fall by turns to the "tune" and the "test" part."""
    pages = [
        Page(
            row["id"].partition("_")[0],
            clean(row["pasted"]).text,
            [clean(paragraph).text for paragraph in row["paragraphs"]],
        )
        for row in read_rows(path, "pasted")
        if isinstance(row, dict)
    ]
    publishers = sorted({page.publisher for page in pages})[part == "test" :: 2]
    return [page for page in pages if page.publisher in publishers]


def runs(text: str) -> list[tuple[str, ...]]:
    """Each four words in a row, or all the words of a shorter text."""
    words = re.findall(r"\w+", text)
    return [tuple(words[i : i + _RUN]) for i in range(max(len(words) - _RUN + 1, 1))]


def is_article(line: str, article_runs: set[tuple[str, ...]]) -> bool:
    own = runs(line)
    return sum(run in article_runs for run in own) > 0.7 * len(own)
