"""Headlines, standfirsts and subheadings, known by a mark or by their place among paragraphs."""

import re
from collections.abc import Iterator, Sequence

from pgn.text.clutter.lines import Line
from pgn.text.sentences import HEADING_MARK, LIST_ITEM, sentence_spans

_HEADLINE_WORDS = 25
_STANDFIRST_WORDS = 40
_SUBHEADING_WORDS = 16
# More lines than this above the first sentence are a list, or verse.
_FRONT_LINES = 6
_GOES_ON = re.compile(r"(?:[,:;–—…-]|\.\.\.)$")


def find_headings(lines: Sequence[Line]) -> dict[int, str]:
    """The kind of each heading, by its line. `lines` should hold no other clutter."""
    marked = [index for index, line in enumerate(lines) if HEADING_MARK.match(line.text)]
    kinds = dict.fromkeys(marked, "subheading")
    front = _front_length(lines)
    if _is_prose(lines[front:]):
        kinds |= dict.fromkeys(_subheadings(lines, front), "subheading")
    else:
        front = int(marked[:1] == [0])
    if front:
        headline = next((i for i in range(front) if lines[i].length > 2 or i in marked), 0)
        for index in range(front):
            is_standfirst = index > headline and lines[index].length > 6
            kinds[index] = "standfirst" if is_standfirst else "byline"
        kinds[headline] = "headline"
    return kinds


def _front_length(lines: Sequence[Line]) -> int:
    """How many lines stand above the first sentence."""
    for index, line in enumerate(lines[: _FRONT_LINES + 1]):
        longest = _STANDFIRST_WORDS if index else _HEADLINE_WORDS
        if LIST_ITEM.match(line.text) and index:
            continue  # key points under a headline
        if not (_is_heading(line, longest) or (index == 0 and _is_stopped_headline(line))):
            points = (i for i in range(1, index) if LIST_ITEM.match(lines[i].text))
            return next(points, 0 if _continues(line) else index)
    return 0


def _subheadings(lines: Sequence[Line], front: int) -> Iterator[int]:
    for index in range(max(front, 1), len(lines) - 1):
        above, line, below = lines[index - 1 : index + 2]
        if (
            above.stopped
            and _is_heading(line, _SUBHEADING_WORDS)
            and not (line.is_quotation and line.length > 8)
            and (below.stopped or below.length > _STANDFIRST_WORDS or below.text.endswith(":"))
            and not _continues(below)
            and len([*sentence_spans(line.text)]) == 1
        ):
            yield index


def _is_heading(line: Line, longest: int) -> bool:
    if HEADING_MARK.match(line.text):
        return True
    if line.text[0] == "(":  # an agency's name opens the story itself
        return False
    is_open = not line.stopped or (line.text.endswith("?") and line.length <= 12)
    return (
        is_open
        and line.length <= longest
        and not _GOES_ON.search(line.text[-3:])
        and not LIST_ITEM.match(line.text)
    )


def _is_stopped_headline(line: Line) -> bool:
    """One that ends in "!", "?" or "U.S.", or that has a capital on every long word."""
    long_words = [word for word in line.text.split() if len(word) > 3]
    is_title_case = len(long_words) > 3 and all(word.istitle() for word in long_words)
    has_other_end = re.search(r"(?:[!?]|\b[A-Z]\.[A-Z]\.)$", line.text[-5:])
    is_short = line.length <= _SUBHEADING_WORDS and line.text[0] != "("
    return is_short and bool(is_title_case or has_other_end)


def _continues(line: Line) -> bool:
    """Whether it starts in the middle of a sentence."""
    return line.text.split(maxsplit=1)[0].islower() and not line.text.islower()


def _is_prose(lines: Sequence[Line]) -> bool:
    """In verse, notes and speech without stops, a short line is no heading."""
    total = sum(line.length for line in lines)
    stopped = sum(line.length for line in lines if line.stopped)
    paragraphs = sum(line.length for line in lines if line.is_paragraph)
    return total >= 5 and (stopped >= 0.8 * total or paragraphs >= 0.5 * total)
