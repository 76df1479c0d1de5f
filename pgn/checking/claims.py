"""A summary's claims: its sentences, without the Markdown and the patter that chatbots add."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pgn.text.cleaning import clean
from pgn.text.lexicon import english_words
from pgn.text.sentences import sentence_spans
from pgn.text.tokenizer import is_word

# Markup is overwritten, not removed, so that offsets hold.
_HIDDEN = "\0"

_LINE = re.compile(r"[^\r\n]+")
_BULLET = re.compile(
    r"[\s\ufeff>]*(?:(?:[-*+–—]|\0*\(?\d{1,2}[.)]\0*)\s+"
    r"|[•◦▪●‣·\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?\s*)"
)
_INDENT = re.compile(r"[\s\ufeff>]*")
_NESTED = re.compile(r"\s*\n[ \t]+\S")
_FENCE = re.compile(r"\s*(?:```|~~~)\w*\s*")
_HEADING = re.compile(r"#{1,6}\s")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3}|`)(?=[^\s*_])(.{1,600}?)(?<=\S)(\1)(?![\w*])")
_LINK = re.compile(r"(\[)([^\[\]]{1,200})(\]\([^()\s]{1,500}\))")
_CITATION = re.compile(r" ?(?:\[\d{1,2}\]|【[^【】]{1,40}】)")
_STOP = re.compile(r"[.!?…。][\"'”’)\0\s]*$")
_LABEL = re.compile(r"([^:.,\"“]{1,40}(?::|\0 [-–—]))\0*\s+(?=\0*[^\0a-z])")

_ABOUT_ITSELF = r"summar(?:y|i[sz]e)|tl;?dr|overview|takeaways|(?:key|main|bullet)\ points"
_PATTER = re.compile(
    rf"""(?:sure|certainly|of\ course|absolutely|okay|ok)\W*$
    | (?:(?:sure|certainly|of\ course|absolutely|okay|ok)\W+)?
      (?:here(?:['’]s|\ is|\ are)|below\ (?:is|are))\ [^:]*(?:{_ABOUT_ITSELF}|article)[^:]*(?::|$)
    | (?:\w+\ ){{0,3}}(?:{_ABOUT_ITSELF})(?:\ (?:of|in|from)\ [^:.]{{0,40}})?\ *:
    | (?:let\ me\ know|would\ you\ like|do\ you\ want\ me|want\ me\ to
      | (?:i\ )?hope\ th(?:is|at)\ helps | feel\ free\ to
      | if\ you(?:['’]d|\ would)?\ (?:like|want|need),)\b.*
    | (?:in\ (?:summary|short|brief|conclusion)|overall|according\ to\ the\ article),
    | the\ (?:article|story|piece|text)\ (?:also\ )?(?:says|states|reports|notes|explains)\ that\b
    """,
    re.IGNORECASE | re.VERBOSE,
)

_VERBS = frozenset("is are was were has have had said says".split())

_LONGEST_HEADING = 12  # words
_SHORTEST_WRAPPED_LINE = 40  # characters
_SHORTEST_SENTENCE = 4  # words


class Statement(NamedTuple):
    text: str  # without its markup
    start: int
    end: int


class Split(NamedTuple):
    claims: list[Statement]
    headings: list[Statement]  # with lead-ins and sign-offs: all that is left unchecked


class _Line(NamedTuple):
    start: int
    end: int
    opens_block: bool
    is_heading: bool


def split_claims(summary: str) -> Split:
    masked = _mask(summary)
    split = Split([], [])

    def add(found: list[Statement], start: int, end: int) -> None:
        piece = summary[start:end]
        start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
        text = " ".join(clean(masked[start:end].replace(_HIDDEN, "")).text.split())
        if is_word(text):
            found.append(Statement(text, start, end))

    for start, end, _, is_heading in _unwrapped(masked, list(_lines(masked))):
        if is_heading:
            add(split.headings, start, end)
            continue
        body = start + _topic_length(masked[start:end])
        add(split.headings, start, body)
        # A closing mark becomes a bracket, which the splitter keeps with its sentence.
        plain = re.sub(r"(?<=[.!?])\0+", lambda marks: ")" * len(marks[0]), masked[body:end])
        plain = re.sub(r"[\0\s]", " ", plain)
        for left, right in sentence_spans(plain):
            left += len(plain[left:right]) - len(plain[left:right].lstrip())
            patter = _PATTER.match(plain, left, right)
            middle = patter.end() if patter else left
            add(split.headings, body + left, body + middle)
            add(split.claims, body + middle, body + right)
    return split


def _mask(summary: str) -> str:
    def hide_ends(match: re.Match[str]) -> str:
        return _HIDDEN * len(match[1]) + match[2] + _HIDDEN * len(match[3])

    masked = _CITATION.sub(lambda match: _HIDDEN * len(match[0]), _LINK.sub(hide_ends, summary))
    return _EMPHASIS.sub(hide_ends, _EMPHASIS.sub(hide_ends, masked))  # italics inside bold


def _lines(masked: str) -> Iterator[_Line]:
    last, length = 0, len(masked.rstrip())
    for line in _LINE.finditer(masked):
        if _FENCE.fullmatch(line[0]) or not is_word(line[0]):
            continue
        bullet = _BULLET.match(line[0])
        body = line[0][(bullet or _INDENT.match(line[0])).end() :]  # type: ignore[union-attr]
        hashes = _HEADING.match(body)
        start = line.end() - len(body) + (hashes.end() if hashes else 0)
        # A bold item of a list is a claim, unless it has lines of its own under it.
        can_be_bold = not bullet or _HIDDEN in bullet[0] or _NESTED.match(masked, line.end())
        is_bold = _HIDDEN in line[0][: start - line.start() + 1] and body.rstrip()[-1:] == _HIDDEN
        words = body.replace(_HIDDEN, "").strip()
        is_title = (
            words.endswith(":")
            or (can_be_bold and is_bold and not _STOP.search(words))
            or re.fullmatch(rf"(?:\w+ )?(?:{_ABOUT_ITSELF})", words, re.IGNORECASE)
        )
        heads_more = len(words.split()) <= _LONGEST_HEADING and line.end() < length
        follows_gap = len(masked[last : line.start()].replace("\r\n", "\n")) > 1
        is_heading = bool(hashes or (is_title and heads_more))
        yield _Line(start, line.end(), bool(bullet) or follows_gap, is_heading)
        last = line.end()


def _unwrapped(masked: str, lines: list[_Line]) -> list[_Line]:
    """A line runs on if it is full, and a later one ends its sentence. A list has no stops."""
    joined: list[_Line] = []
    for line in reversed(lines):
        text, after = masked[line.start : line.end], joined[-1] if joined else None
        if (
            after
            and not (after.opens_block or after.is_heading or line.is_heading or _STOP.search(text))
            and (len(text) >= _SHORTEST_WRAPPED_LINE or masked[after.start].islower())
            and re.search(r"[.!?](?!\w)", masked[after.start : after.end])
        ):
            joined[-1] = line._replace(end=after.end)
        else:
            joined.append(line)
    return joined[::-1]


def _topic_length(line: str) -> int:
    """Of the "Cost:" before a sentence. A name, or the start of a fragment, stays in the claim."""
    label = _LABEL.match(line)
    if not label or len(line[label.end() :].split()) < _SHORTEST_SENTENCE:
        return 0
    words = re.findall(r"\w+", label[1].lower())
    is_topic = len(words) <= _SHORTEST_SENTENCE and english_words().issuperset(words)
    return label.end() if is_topic and _VERBS.isdisjoint(words) else 0
