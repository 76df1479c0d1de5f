"""The one path that all text takes on its way in. Clean text comes out as it went in."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import ftfy
import regex
from ftfy import fixes

from pgn.text.citations import strip_citations
from pgn.text.markup import strip_html, strip_markdown
from pgn.text.sentences import space_sentences
from pgn.text.tables import tabs_in_tables_only
from pgn.text.transcripts import strip_times
from pgn.text.unwrapping import unwrap

# One repair can uncover another, as when an entity spells a line break.
_MAX_PASSES = 10
_REPAIR_CHUNK = re.compile(r"[^\n]{1,2000}(?=\s|$)|[^\n]{1,2000}")

_ESCAPED_AMPERSAND = re.compile(r"&(?:amp;)+")
_ODD_SPACE = re.compile(r"[^\S\n\t ]")
_SOFT_BREAK = re.compile(r"\u00ad *\n")
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]"
    # Joiners shape Persian and emoji, but mean nothing after a Latin letter or a space.
    r"|(?<![^\x00-\u024f])[\u200c\u200d]+"
)
# No script stacks this many accents on a letter, and NFC takes quadratic time to sort them.
_PILE_OF_MARKS = regex.compile(r"(\p{M}{30})\p{M}+")
_MAIL_QUOTE = re.compile(r"^>[> ]*", re.MULTILINE)


class Cleaned(NamedTuple):
    text: str
    changes: list[str]  # those that a reader would notice, each as a clause


def clean(text: str) -> Cleaned:
    changes: dict[str, None] = {}
    for _ in range(_MAX_PASSES):
        before = text
        for repair, description in _REPAIRS:
            repaired = repair(text)
            if repaired != text and description:
                changes[description] = None
            text = repaired
        if text == before:
            break
    return Cleaned(text, list(changes))


def _fix_encoding(text: str) -> str:
    # ftfy judges a piece as a whole, and a page can be garbled in one paragraph only.
    text = fixes.fix_surrogates(text)
    return text if text.isascii() else _REPAIR_CHUNK.sub(lambda m: ftfy.fix_encoding(m[0]), text)


def _unescape(text: str) -> str:
    return fixes.unescape_html(_ESCAPED_AMPERSAND.sub("&amp;", text))


def _normalize(text: str) -> str:
    text = fixes.fix_latin_ligatures(fixes.remove_terminal_escapes(fixes.fix_line_breaks(text)))
    text = _ODD_SPACE.sub(" ", text.replace("\f", "\n").replace("\v", "\n"))
    text = _INVISIBLE.sub("", _SOFT_BREAK.sub("", text))
    text = _PILE_OF_MARKS.sub(r"\1", text).replace("\u2010", "-").replace("\u2011", "-")
    text = unicodedata.normalize("NFC", text)
    return "\n".join(line.strip() for line in text.strip().split("\n"))


def _unquote_mail(text: str) -> str:
    quoted = len(_MAIL_QUOTE.findall(text))
    is_mail = quoted > 1 or (quoted == 1 and "\n" not in text)
    return _MAIL_QUOTE.sub("", text) if is_mail else text


_REPAIRS: list[tuple[Callable[[str], str], str | None]] = [
    (_fix_encoding, "repaired garbled characters"),
    (_normalize, None),
    (strip_html, "removed HTML tags"),
    (_unescape, "decoded HTML entities"),
    (strip_times, "removed a transcript's times"),
    (_unquote_mail, 'removed the ">" marks of quoted mail'),
    (strip_markdown, "removed Markdown's marks"),
    (tabs_in_tables_only, None),
    (strip_citations, "removed citation and footnote marks"),
    (unwrap, "joined wrapped lines"),
    (space_sentences, "put in missing spaces between sentences"),
]
