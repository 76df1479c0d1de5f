"""The article within a whole web page, as select-all copies it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pgn.text.clutter.classifier import article_chances
from pgn.text.clutter.lines import Line
from pgn.text.sentences import HEADING_MARK, LIST_ITEM

_LINK_WORDS = 5
# With less prose than this, the page's real text is probably its short lines: a poem, say.
_LEAST_ARTICLE_WORDS = 30
_TEASER_GAP = 6  # lines
_COMMENTS = re.compile(
    r"(?i)\W*(?:\d+ |all |reader |top )?(?:comments?|responses?|replies|thoughts on .*)[\W\d]*$"
)
_UNDER_COMMENT = re.compile(r"(?i)(?:.{0,30} )?(?:reply|report|like|\d+ ?\w+ ago)\b.{0,30}$")
_PLAYER = re.compile(r"(?i)(?:(?:play )?video|(?:duration:? )?\d\d?:\d\d)$")
_STAMP = re.compile(r"(?i)\b(?:published|posted|updated)\b.{0,20}\d|\b20\d\d\b.{0,5}\d:\d\d")
# "A guard stands at the gate on May 3, 2021.": the present tense, and a date with its year.
_DATED = re.compile(r"\b[A-Z][a-z]{2,8}\.? \d\d?, \d{4}\b|\b\d\d? [A-Z][a-z]{2,8} \d{4}\b")
_PAST = frozenset("was were had said told".split())
_BIOGRAPHY = re.compile(
    r"([A-Z]\S+ [A-Z]\S+) (?:\S+ )?(?:is|has been|covers|writes|joined)\b.{0,80}"
    r"(?i:report|editor|writ|journalis|correspondent|columnist|producer|contribut)"
)


def is_web_page(lines: Sequence[Line], labels: Sequence[str | None]) -> bool:
    """A list of short lines is not enough: several must be a site's links and buttons."""
    links = [line for line in lines if _is_link(line)]
    site_words = {word for line in links for word in line.site_words}
    signs = len(site_words) + len({"advert", "notice"}.intersection(labels))
    ends = [*lines[:8], *lines[-8:]]
    is_framed = len(lines) > 16 and all(_is_link(line) or "©" in line.text for line in ends)
    return (signs >= 3 and len(links) >= 4) or (is_framed and signs > 0)


def page_clutter(lines: Sequence[Line], labels: Sequence[str | None]) -> dict[int, str]:
    """The kind of each line that is not the article's."""
    comments = _comments_start(lines)
    judged = without_dividers(lines[:comments])
    chances = article_chances([lines[i] for i in judged], [labels[i] for i in judged])
    kept = {i for i, chance in zip(judged, chances, strict=True) if chance > 0.5 and not labels[i]}
    kept -= _teasers(judged, kept)
    kept |= _benefit_of_the_doubt(lines[:comments], labels, kept)
    lookalikes = _lookalikes(lines, labels, kept)
    kept -= lookalikes.keys()
    if sum(lines[index].length for index in kept) < _LEAST_ARTICLE_WORDS:
        links = (i for i, line in enumerate(lines) if _is_link(line) and line.site_words)
        return dict.fromkeys(links, "menu")
    kept |= _introductions(lines, labels, kept)
    kept |= _list_items(lines[: max(kept) + 1], labels, kept)

    first, last = min(kept), max(kept)
    headline = _headline(lines, labels, kept)
    kinds = {}
    for index, line in enumerate(lines):
        if index >= comments:
            kinds[index] = "comment"
        elif index == headline:
            kinds[index] = "headline"
        elif index == headline + 1 and index < first and line.length > 6:
            kinds[index] = "standfirst"
        elif index not in kept:
            is_between = index - 1 in kept and index + 1 in kept
            kinds[index] = _kind(line, is_between, is_inside=headline < index < last)
    return kinds | lookalikes


def without_dividers(lines: Sequence[Line]) -> list[int]:
    """A short line that keeps coming, like "Advertisement", says nothing of its neighbours."""
    copies = Counter(line.text for line in lines)
    return [i for i, line in enumerate(lines) if copies[line.text] < 5 or line.stopped] or [0]


def _is_link(line: Line) -> bool:
    return line.length <= _LINK_WORDS and not line.stopped and not LIST_ITEM.match(line.text)


def _comments_start(lines: Sequence[Line]) -> int:
    """Readers write prose too, so their part is known by its heading and its buttons."""
    buttons = [i for i, line in enumerate(lines) if _UNDER_COMMENT.match(line.text[:80])]
    replies = [index for index in buttons if "reply" in lines[index].words]
    if not replies:
        return len(lines)
    for index in reversed(range(max(replies[0] - 25, 0), replies[0])):
        if _COMMENTS.match(lines[index].text[:200]):
            return index if any(line.is_paragraph for line in lines[:index]) else len(lines)
    return len(lines)


def _teasers(judged: list[int], kept: set[int]) -> set[int]:
    """Below the last two paragraphs that touch, and past a gap: other stories, a sentence each."""
    places = [place for place, index in enumerate(judged) if index in kept]
    touching = [below for above, below in pairwise(places) if below == above + 1]
    if len(touching) < 3:
        return set()  # this page may well have something between all its paragraphs
    tail = [place for place in places if place >= touching[-1]]
    gaps = (below for above, below in pairwise(tail) if below - above > _TEASER_GAP)
    return set(judged[next(gaps, len(judged)) :])


def _introductions(lines: Sequence[Line], labels: Sequence[str | None], kept: set[int]) -> set[int]:
    """Between two paragraphs: words that lead into the second, as into a quotation or a list."""
    return {
        index
        for index in range(min(kept), max(kept))
        if {index - 1, index + 1} <= kept and not labels[index] and not lines[index].site_words
        if lines[index].text[-1] in ",:" and lines[index].length > 4
    }


def _benefit_of_the_doubt(
    lines: Sequence[Line], labels: Sequence[str | None], kept: set[int]
) -> set[int]:
    """Below the article's start: a sentence between two of its own, or a very long paragraph."""
    return {
        index
        for index, line in enumerate(lines)
        if not labels[index] and not line.is_call and not kept.isdisjoint(range(index - 10, index))
        if (line.length >= 50 and not line.site_words)
        or (line.stopped and line.length >= 8 and {index - 1, index + 1} <= kept)
    }


def _lookalikes(
    lines: Sequence[Line], labels: Sequence[str | None], kept: set[int]
) -> dict[int, str]:
    """Good prose on the article's subject, which only its surroundings give away."""
    kinds = {}
    short_lines = " ".join(line.text.lower() for line in lines if line.length <= 8)
    for index in kept:
        line, above = lines[index], lines[max(index - 2, 0) : index]
        author = _BIOGRAPHY.match(line.text)
        if author and index > min(kept) and author[1].lower() in short_lines:
            kinds[index] = "byline"
        elif (len(above) == 2 and _is_video_caption(above[0], above[1], line)) or (
            "caption" in labels[max(index - 1, 0) : index + 2] and _describes_picture(line)
        ):
            kinds[index] = "caption"

    # A standfirst stands above the byline, and the article's first paragraph below it.
    first = min(kept - kinds.keys(), default=0)
    signed = [
        index
        for index in range(max(first - 15, 0), min(first + 7, len(lines)))
        if labels[index] == "byline" or (index not in kept and _STAMP.search(lines[index].text))
    ]
    if signed and signed[0] > first and len(kept) > 3:
        above_byline = kept.intersection(range(signed[0]))
        if sum(lines[index].stopped for index in above_byline) == 1:
            kinds |= dict.fromkeys(above_byline, "byline") | {first: "standfirst"}
    return kinds


def _describes_picture(line: Line) -> bool:
    is_present = _PAST.isdisjoint(line.words) and not line.is_quotation
    return line.length <= 45 and is_present and bool(_DATED.search(line.text, 10))  # not a timeline


def _is_video_caption(second_above: Line, above: Line, line: Line) -> bool:
    if _PLAYER.match(above.text):
        return not line.spaced_above and line.spaced_below
    is_title = above.length > 5 and not above.stopped and not above.spaced_above
    return is_title and bool(_PLAYER.match(second_above.text))


def _list_items(lines: Sequence[Line], labels: Sequence[str | None], kept: set[int]) -> set[int]:
    """Short lines that the article announces with a colon, or that go on with its bullets."""
    items: set[int] = set()
    is_open = False
    for index, line in enumerate(lines):
        announces = (
            line.text.endswith(":") and line.length > 4 and index - 1 in items and len(items) > 1
        )
        if labels[index] or (index not in kept and line.site_words):
            is_open = False
        elif index in kept or announces:
            is_open = line.text.endswith(":")
            items.add(index)
        elif is_open or (LIST_ITEM.match(line.text) and (index - 1 in kept or index - 1 in items)):
            items.add(index)
    return items


def _headline(lines: Sequence[Line], labels: Sequence[str | None], kept: set[int]) -> int:
    """The line above the article that shares its opening words; of near equals, the earlier."""
    topic = {word for index in sorted(kept)[:6] for word in lines[index].words if len(word) > 4}
    first = min(kept)

    def fit(index: int) -> float:
        line = lines[index]
        shared = sum(word in topic for word in line.words)
        is_marked = bool(HEADING_MARK.match(line.text))
        return min(shared, 2) + 2 * is_marked - 2 * line.is_call - (first - index) // 8 / 2

    above = [
        index
        for index in range(max(first - 40, 0), first)
        if 3 <= lines[index].length <= 30 and not labels[index] and lines[index].text[-1] != "."
    ]
    return max(above, key=fit, default=-1)


def _kind(line: Line, is_between: bool, is_inside: bool) -> str:
    """A guess, for showing only: the line is skipped whatever it is called."""
    if HEADING_MARK.match(line.text):
        return "subheading"
    if line.site_words or line.is_call:
        return "menu" if _is_link(line) else "notice"
    if is_between:
        return "subheading" if line.length <= 12 and line.text[-1] != "." else "caption"
    if _is_link(line):
        return "menu"
    return "caption" if is_inside and line.stopped else "related"
