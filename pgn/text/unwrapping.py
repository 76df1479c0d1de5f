"""Undoing the line breaks that mail programs and PDFs put inside sentences."""

import re
from itertools import pairwise

from pgn.text.lexicon import english_words
from pgn.text.sentences import HEADING_MARK, LIST_ITEM

# Wrapped lines are about as wide as a page. Longer ones are paragraphs, and shorter ones a list.
_PAGE_WIDTHS = range(20, 151)
# In a proportional font, full lines differ in their number of characters.
_FULL = 0.8

_OPENERS = frozenset("the a an it he she they we this there in on at as when after more".split())
_STOPPED = re.compile(r"[.!?:。！？][\"'”’)\]]{0,3}$")
_SPLIT_END = re.compile(r"(\w{1,40})-$")
_WORD = re.compile(r"\w+")
_COMPOUND = re.compile(r"\b(\w+)(?=-(\w+))")


def unwrap(text: str) -> str:
    """Join the lines of each paragraph. Headlines, list items and blank lines stay as they are."""
    lines = text.split("\n")
    has_case = not text.isupper()
    width = _wrap_width(lines, has_case)
    spelling = _Spelling(text)
    pieces = []
    for index, (line, following) in enumerate(pairwise(lines)):
        starts_block = index == 0 or not lines[index - 1]
        split = _SPLIT_END.search(line[-41:])
        rest = _WORD.match(following)
        if split and rest and not LIST_ITEM.match(following):
            pieces.append(line if spelling.is_compound(split[1], rest[0]) else line[:-1])
        elif width and _is_wrapped(line, following, width):
            is_headline = starts_block and has_case and _is_headline(line, following)
            pieces.append(line + ("\n" if is_headline else " "))
        else:
            pieces.append(line + "\n")
    return "".join(pieces) + lines[-1]


def _wrap_width(lines: list[str], has_case: bool) -> int | None:
    """The column at which the text was wrapped, judged by the lines that break off mid-sentence."""
    breaks = [(a, b) for a, b in pairwise(lines) if len(a) in _PAGE_WIDTHS and b]
    widths = sorted(
        len(line)
        for line, following in breaks
        if not _STOPPED.search(line) and (following[0].islower() or not has_case)
    )
    if not widths or len(widths) < len(breaks) / 5:
        return None
    return widths[len(widths) * 9 // 10]


def _is_wrapped(line: str, following: str, width: int) -> bool:
    if not line or not following or len(line) > _PAGE_WIDTHS[-1]:
        return False
    if any(HEADING_MARK.match(part) or "\t" in part for part in (line, following)):
        return False
    with_next_word = len(line) + 1 + len(following.partition(" ")[0])
    if _STOPPED.search(line[-4:]):
        return with_next_word > width and not LIST_ITEM.match(following)
    if LIST_ITEM.match(following):
        # A dash or a number can also land at the start of a line by chance.
        return with_next_word > width and not LIST_ITEM.match(line)
    return with_next_word > _FULL * width or (following[0].islower() and len(line) > width / 2)


def _is_headline(line: str, following: str) -> bool:
    words = line.split()
    is_title_case = words[-1][0].isupper() and not any(w.islower() for w in words if len(w) > 4)
    # A name can be split between two lines, but an ordinary word with a capital starts a sentence.
    first = following.partition(" ")[0]
    starts_sentence = first.istitle() and first.lower() in _OPENERS
    return starts_sentence or (is_title_case and len(words) > 3 and following[0].isupper())


class _Spelling:
    """Whether a hyphen at a line's end is the writer's or the typesetter's."""

    def __init__(self, text: str) -> None:
        lowered = text.lower() if "-\n" in text else ""
        self._words = set(_WORD.findall(lowered))
        self._compounds = set(_COMPOUND.findall(lowered))

    def is_compound(self, head: str, tail: str) -> bool:
        if not (head[-1].isalpha() and tail[0].isalpha()) or (
            head[-1].islower() and tail.istitle()
        ):
            return True  # "27-year", "anti-American"
        head, tail = head.lower(), tail.lower()
        if (head, tail) in self._compounds:
            return True
        if head + tail in self._words or head + tail in english_words():
            return False
        return head in english_words() and tail in english_words()
