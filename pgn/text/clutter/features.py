"""What the classifier is told about each line of a web page. Every feature is about 0 to 1."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from pgn.text.clutter.lines import Line

Features = dict[str, float]

_READER = frozenset("you your our us we".split())
_REPORTING = frozenset("said says told added according explained wrote".split())
_NARRATIVE = frozenset("was were had been but also which that he she they his her it".split())
_PICTURED = frozenset("left right centre center pictured photo poses speaks during seen".split())
_QUOTATION = re.compile(r"[\"“][^\"“”]{20,}(?:[\"”]|$)")
_INNER_STOP = re.compile(r"[a-z]{2}[.!?][\"”’]? [\"“‘]?[A-Z]")
_ADDRESS = re.compile(r"@\w|\.(?:com|org|net|co\.\w\w)\b|https?:")
_SEPARATOR = re.compile(r"[|•·©»>→]")
# When the article's extent is sought, these are the costs of clutter in it, in words of prose.
_BREAK_COST = 22
_LINE_COST = 1


def own_features(lines: Sequence[Line], labels: Sequence[str | None]) -> list[Features]:
    """From the line's own words, and whether the page has them elsewhere."""
    copies = Counter(line.text for line in lines)
    topic = Counter(word for line in lines if line.is_paragraph for word in _content_words(line))
    spacing = sum(line.spaced_above and line.spaced_below for line in lines) / len(lines)
    rows = []
    for line, label in zip(lines, labels, strict=True):
        text, words = line.text, set(line.words)
        content = _content_words(line)
        shared = sum(topic[word] > line.is_paragraph for word in content)
        quotes = line.is_quotation or bool(_QUOTATION.search(text))
        site_words = len(line.site_words)
        rows.append(
            {
                "bias": 1,
                "length": math.log(min(line.length, 80)) / 4,
                "long": line.length >= 40,
                "stopped": line.stopped or line.is_paragraph,
                "paragraph": line.is_paragraph,
                "words after the last stop": not line.stopped and bool(_INNER_STOP.search(text)),
                "colon": text.endswith(":") and line.length > 2,
                "question or cry": text[-1] in "?!" and line.length < 20,
                "bracket": text[-1] in ")]",
                "quotation": quotes,
                "opens with a quote": line.is_quotation and (line.stopped or line.length > 25),
                "capitals": sum(w[0].isupper() for w in text.split()) > 0.7 * line.length,
                "commas": min(text.count(","), 3) / 3,
                "site word": site_words > 0 and not quotes,
                "site words": min(1, 8 * site_words / (line.length + 8)),
                "call": line.is_call,
                "speaks to the reader": 0 if quotes else min(len(words & _READER), 2) / 2,
                "reports speech": not words.isdisjoint(_REPORTING),
                "narrative": min(len(words & _NARRATIVE), 3) / 3,
                "describes a picture": not words.isdisjoint(_PICTURED) and line.length < 45,
                "address": bool(_ADDRESS.search(text)),
                "separator": bool(_SEPARATOR.search(text)),
                "labelled": label is not None,
                "repeated": copies[text] > 1,
                "says more than a teaser": line.stopped and line.length > 25,
                "on topic": shared / (len(content) + 2),
                # Blank lines tell less where every line has them.
                "spaced": (line.spaced_above + line.spaced_below) / 2 * (1 - spacing),
                "crowded above": not line.spaced_above and spacing > 0,
            }
        )
    return rows


def context_features(lines: Sequence[Line], chances: Sequence[float]) -> list[Features]:
    """From each line's first chance of being the article's, and its neighbours' chances."""
    prose = [line.length * chance**2 for line, chance in zip(lines, chances, strict=True)]
    totals = [0, *accumulate(prose)]
    extent = _article_extent(lines, chances)
    padded = [0, 0, *chances, 0, 0]

    def prose_in(start: int, end: int, enough: int) -> float:
        return min(1, (totals[min(end, len(lines))] - totals[max(start, 0)]) / enough)

    rows = []
    for index, line in enumerate(lines):
        above, below = prose_in(index - 6, index, 40), prose_in(index + 1, index + 7, 40)
        rows.append(
            {
                "in the extent": index in extent,
                "a sentence in the extent": index in extent and line.stopped,
                "after the extent": index >= extent.stop,
                "leads into the extent": extent.start - 60 < index < extent.start
                and chances[index] > 0.8,
                "line above": padded[index + 1],
                "line below": padded[index + 3],
                "prose above": above,
                "prose below": below,
                "prose to come": prose_in(index + 1, len(lines), 100),
            }
        )
    return rows


def _article_extent(lines: Sequence[Line], chances: Sequence[float]) -> range:
    """The run of lines with the most prose for the least clutter: Kadane's maximum subarray."""
    best, extent, total, start = 0.0, range(0), 0.0, 0
    for index, (line, chance) in enumerate(zip(lines, chances, strict=True)):
        if chance > 0.5:
            total += line.length * chance
        else:
            total -= _BREAK_COST if index and chances[index - 1] > 0.5 else _LINE_COST
        if total <= 0:
            total, start = 0, index + 1
        elif total > best:
            best, extent = total, range(start, index + 1)
    return extent


def _content_words(line: Line) -> set[str]:
    return {word for word in line.words if len(word) > 4}
