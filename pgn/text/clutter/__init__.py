"""Finding the lines of a text that are not its article's prose. docs/input.md has the method."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pgn.text.clutter.headings import find_headings
from pgn.text.clutter.labels import label_of
from pgn.text.clutter.lines import Line, split_lines
from pgn.text.clutter.pages import is_web_page, page_clutter
from pgn.text.limits import MIN_WORDS

__all__ = ["Clutter", "blank_out", "find_clutter"]


class Clutter(NamedTuple):
    start: int
    end: int
    kind: str


def find_clutter(text: str) -> list[Clutter]:
    """Ranges of whole lines of a cleaned text, in order. They never leave too little to read."""
    lines = split_lines(text)
    kinds = _kinds(lines)
    left = (word for i, line in enumerate(lines) if i not in kinds for word in line.words)
    if sum(len(word) if word > "\u0e00" else 1 for word in left) < MIN_WORDS:
        return []
    found: list[Clutter] = []
    for index, kind in sorted(kinds.items()):
        start = found.pop().start if kinds.get(index - 1) == kind else lines[index].start
        found.append(Clutter(start, lines[index].end, kind))
    return found


def blank_out(text: str, clutter: Iterable[Clutter]) -> str:
    """The text with spaces in place of the clutter, so that offsets still hold."""
    pieces, done = [], 0
    for start, end, _ in clutter:
        pieces += [text[done:start], " " * (end - start)]
        done = end
    return "".join(pieces) + text[done:]


def _kinds(lines: Sequence[Line]) -> dict[int, str]:
    labels = [label_of(line) for line in lines]
    kinds = {index: label for index, label in enumerate(labels) if label}
    # Cleaning leaves a tab only between a table's cells.
    kinds |= {index: "table" for index, line in enumerate(lines) if "\t" in line.text}
    if is_web_page(lines, labels):
        on_page = page_clutter(lines, labels)
        kinds = on_page | kinds | {i: kind for i, kind in on_page.items() if kind == "comment"}
    elif len(lines) > 4 and labels[2] == "byline" and not lines[0].stopped and lines[1].length < 50:
        kinds.setdefault(1, "standfirst")  # even a whole sentence, between headline and byline
    has_headline = "headline" in kinds.values()
    rest = [index for index in range(len(lines)) if index not in kinds]
    for place, kind in find_headings([lines[index] for index in rest]).items():
        kinds[rest[place]] = "standfirst" if has_headline and kind == "headline" else kind
    return kinds
