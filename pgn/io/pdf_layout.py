"""From the lines on a PDF's pages to paragraphs, in the order that a reader takes them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pgn.text.lexicon import english_words
from pgn.text.sentences import LIST_ITEM, is_stopped

_PAGE_NUMBER = re.compile(r"(?:page )?-? ?\d{1,3} ?-?(?: ?(?:of|/) ?\d{1,3})?", re.IGNORECASE)
_INITIAL = re.compile(r"[\"“‘]?[^\W\d_]")
_MARGIN = 0.15  # of the page's height
_HEADING_WORDS = 40
_DEEPEST_CUT = 12


class Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float  # from the foot of the page
    size: float
    is_bold: bool

    @property
    def top(self) -> float:
        return self.bottom + self.size


class Page(NamedTuple):
    lines: list[Line]
    height: float


class _Body(NamedTuple):
    """How most of the text is set."""

    size: float
    is_bold: bool
    width: float
    leading: float


def running_text(pages: Sequence[Page]) -> str:
    styles: Counter[tuple[float, bool]] = Counter()
    for line in (line for page in pages for line in page.lines):
        styles[line.size, line.is_bold] += len(line.text)
    size, is_bold = styles.most_common(1)[0][0]
    lines = [
        line
        for page in _without_running_heads(pages, size)
        for line in _reading_order(_with_initials_joined(page, size))
    ]
    widths = sorted(line.right - line.left for line in lines if line.size == size) or [0]
    drops = [a.bottom - b.bottom for a, b in pairwise(lines) if a.size == size]
    leadings = sorted(drop for drop in drops if drop > size / 2) or [size]
    body = _Body(size, is_bold, widths[len(widths) * 2 // 3], leadings[len(leadings) // 4])
    return "\n\n".join(_written(paragraph, body) for paragraph in _paragraphs(lines, body))


def _without_running_heads(pages: Sequence[Page], body_size: float) -> Iterator[list[Line]]:
    """In the margins: what recurs at one height, page numbers, and an outermost line set small."""

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.bottom / 4)

    copies = Counter(found for page in pages for found in set(map(key, page.lines)))
    for lines, height in pages:
        heights = [line.bottom for line in lines] or [0]
        edges = (min(heights), max(heights))
        yield [
            line
            for line in lines
            if _MARGIN < line.bottom / height < 1 - _MARGIN
            or not (
                copies[key(line)] > max(1, len(pages) / 4)
                or (
                    any(abs(line.bottom - edge) < 2 for edge in edges)
                    and (_PAGE_NUMBER.fullmatch(line.text) or _is_small_label(line, body_size))
                )
            )
        ]


def _is_small_label(line: Line, body_size: float) -> bool:
    return line.size < 0.9 * body_size and not is_stopped(line.text)


def _with_initials_joined(lines: list[Line], body_size: float) -> list[Line]:
    """A drop cap belongs to the highest line that starts beside it."""
    lines = list(lines)
    initials = [x for x in lines if x.size > 1.7 * body_size and _INITIAL.fullmatch(x.text)]
    for initial in initials[:20]:
        beside = [
            line
            for line in lines
            if initial.bottom < line.bottom + line.size / 2 < initial.top + line.size / 2
            and -line.size < line.left - initial.right < 2 * line.size
            and line.size < initial.size / 1.5
        ]
        if beside and initial in lines:
            line = max(beside, key=lambda line: line.bottom)
            text = initial.text + " " * _is_own_word(initial.text[-1], line.text) + line.text
            lines[lines.index(line)] = line._replace(text=text, left=initial.left)
            lines.remove(initial)
    return lines


def _is_own_word(letter: str, rest: str) -> bool:
    """ "A" and "bout" are one word. "A" and "new" could be too, but hardly ever are."""
    word = re.split(r"\W", rest.lower(), maxsplit=1)[0]
    is_joinable = letter.lower() + word in english_words() and word != "new"
    return letter in "AI" and word in english_words() and not is_joinable


def _reading_order(lines: list[Line], depth: int = 0) -> list[Line]:
    """The recursive XY-cut: columns from left to right, and where none show, from the top."""
    parts = _columns(lines)
    if len(parts) < 2:
        parts = []
        # Rows stay together for as long as a gutter runs between them.
        outline: list[Line] = []
        for row in _cut(
            lines, lambda line: (-line.top + line.size / 4, -line.bottom - line.size / 4)
        ):
            columns = _columns(outline + row)
            if len(columns) < 2 or len(outline) < 2:
                parts.append([])
                columns = _columns(row)
            parts[-1] += row
            outline = [c[0]._replace(right=max(line.right for line in c)) for c in columns]
    if len(parts) < 2 or depth == _DEEPEST_CUT:
        return sorted(lines, key=lambda line: (-round(line.bottom), line.left))
    return [line for part in parts for line in _reading_order(part, depth + 1)]


def _columns(lines: list[Line]) -> list[list[Line]]:
    """What is only a few letters wide, like a list's bullets, is no column."""
    columns: list[list[Line]] = []
    is_narrow = False
    for part in _cut(lines, lambda line: (line.left, line.right)):
        if not is_narrow:
            columns.append([])
        columns[-1] += part
        is_narrow = all(len(line.text) < 4 for line in part)
    return columns


def _cut(lines: list[Line], extent: Callable[[Line], tuple[float, float]]) -> list[list[Line]]:
    """Groups with clear space between them, along one axis."""
    groups: list[list[Line]] = []
    reach = -float("inf")
    for line in sorted(lines, key=extent):
        start, end = extent(line)
        if start > reach:
            groups.append([])
        groups[-1].append(line)
        reach = max(reach, end)
    return groups


def _paragraphs(lines: list[Line], body: _Body) -> list[list[Line]]:
    """A sentence goes on past a footnote or a caption, and from one column or page to the next."""
    paragraphs: list[list[Line]] = []
    current: list[Line] = []
    last_of_body: list[Line] = []
    for line in lines:
        is_body = abs(line.size - body.size) < 0.05 * body.size
        if not (current and _goes_on(current[-1], line, body)):
            if is_body and last_of_body and _resumes(last_of_body[-1], line, body):
                current = last_of_body
            else:
                paragraphs.append(current := [])
        current.append(line)
        last_of_body = current if is_body else last_of_body
    return paragraphs


def _goes_on(above: Line, line: Line, body: _Body) -> bool:
    drop = above.bottom - line.bottom
    if abs(drop) < line.size / 2 and line.left > above.left:
        return True  # a wide space cut the line in two
    if abs(above.size - line.size) > 0.1 * line.size or LIST_ITEM.match(line.text):
        return False
    if drop <= 0 or drop > 1.3 * max(body.leading, line.size * 1.2):
        return line.text[0].islower() and not is_stopped(above.text)
    if _is_display(above, body) or _is_display(line, body):
        return above.is_bold == line.is_bold or line.text[0].islower()
    return _is_unfinished(above, line, body)


def _resumes(above: Line, line: Line, body: _Body) -> bool:
    is_elsewhere = not 0 < above.bottom - line.bottom < 3 * body.leading
    is_plain = not _is_display(above, body) and not _is_display(line, body)
    return is_elsewhere and is_plain and _is_unfinished(above, line, body)


def _is_unfinished(above: Line, line: Line, body: _Body) -> bool:
    next_word = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
    is_full = above.right - above.left + next_word > 0.8 * body.width
    if is_stopped(above.text):  # the stop may be that of "Dr.", so the lines are joined if in doubt
        return (
            is_full
            and line.left <= above.left + 1
            and above.bottom - line.bottom < 1.3 * body.leading
        )
    return is_full or line.text[0].islower()


def _is_display(line: Line, body: _Body) -> bool:
    return line.size > 1.12 * body.size or (line.is_bold and not body.is_bold)


def _written(paragraph: list[Line], body: _Body) -> str:
    # Cleaning judges the hyphens at the ends of lines.
    ends = ("\n" if re.search(r"\w[-\u00ad\u2010]$", line.text[-2:]) else " " for line in paragraph)
    text = "".join(line.text + end for line, end in zip(paragraph, ends, strict=True)).strip()
    is_sentence = is_stopped(text) and text[-1] not in "?!"
    is_display = all(_is_display(line, body) for line in paragraph)
    is_heading = is_display and not is_sentence and len(text.split()) <= _HEADING_WORDS
    return f"# {text}" if is_heading else text
