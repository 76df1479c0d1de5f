"""A text as lines, each with what can be seen of it alone: its shape and its cues."""

import re
from dataclasses import dataclass

from pgn.text.sentences import is_stopped

# Scripts without spaces have about one word in this many characters.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]")
_CHARACTERS_PER_WORD = 2
_WORD = re.compile(r"[^\W\d_]+")

# What any site says about itself. No word decides alone, since articles use them all.
SITE_WORDS = frozenset(
    """
    account accessibility ad ads advertise advertisement advertising app browser click comment
    comments consent contact cookie cookies copyright donate email emails facebook faq feedback
    follow homepage inbox instagram linkedin log login menu newsletter newsletters notifications
    password pinterest podcasts preferences privacy reddit register reserved rss search settings
    share sign sitemap skip sponsored subscribe subscriber subscribers subscription subscriptions
    terms tiktok trending twitter unlimited unsubscribe whatsapp youtube
    """.split()
)
# The verbs with which a site tells its reader what to do.
CALLS = frozenset(
    """
    accept become check click contact create donate download email enjoy explore find follow get
    join learn listen log manage please read receive register save send share sign skip stay
    subscribe support tap try visit want watch
    """.split()
)


@dataclass(frozen=True)
class Line:
    start: int
    text: str
    words: list[str]  # in lower case, without numbers
    length: int  # in words
    stopped: bool  # whether it ends as a sentence does
    spaced_above: bool
    spaced_below: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_quotation(self) -> bool:
        return self.text[0] in "\"'“‘«„"

    @property
    def is_paragraph(self) -> bool:
        return self.length >= (12 if self.stopped else 45)

    @property
    def site_words(self) -> frozenset[str]:
        return SITE_WORDS.intersection(self.words)

    @property
    def is_call(self) -> bool:
        return not self.is_quotation and not CALLS.isdisjoint(self.words[:1])


def split_lines(text: str) -> list[Line]:
    lines = []
    for match in re.finditer(r"\S(?:[^\n]*\S)?", text):
        line, (start, end) = match[0], match.span()
        unspaced = 0 if line.isascii() else len(_UNSPACED.findall(line))
        lines.append(
            Line(
                start,
                line,
                words=_WORD.findall(line.lower()),
                length=max(len(line.split()), unspaced // _CHARACTERS_PER_WORD),
                stopped=is_stopped(line),
                spaced_above=start == 0 or text[start - 2 : start] == "\n\n",
                spaced_below=end == len(text) or text[end : end + 2] == "\n\n",
            )
        )
    return lines
