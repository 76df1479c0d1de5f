"""Sentence boundaries, from NLTK's Punkt with parameters that need no download."""

from collections import Counter
from collections.abc import Iterator

import regex
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer, PunktToken

# Words that are also ordinary words ("no", "sat", "mass") are left out: they often end a sentence.
_ABBREVIATIONS = """
    mr mrs ms dr prof sr jr st mt ft rev hon pres gov sen rep gen col lt maj capt cmdr sgt cpl pfc
    pvt spc adm brig det insp supt inc corp co ltd bros dept ave blvd vs v etc approx vol al
    jan feb aug sept oct nov dec calif fla
    a.m p.m u.s u.k u.n u.s.a e.u d.c l.a n.y e.g i.e ph.d m.d b.c a.d
"""

# After an abbreviation, one of these with a capital shows that the sentence ended too.
_SENTENCE_STARTERS = """
    the a an it he she they we i this that these those there but and however in on at as if when
    while after his her their its some many
"""


class _CaselessToken(PunktToken):
    """Punkt reads "in 2012. the" as one sentence, which is wrong for lower-cased text."""

    first_lower = False


def _build_splitter() -> PunktSentenceTokenizer:
    parameters = PunktParameters()
    initials = "abcdefghijklmnopqrstuvwxyz"
    initial_pairs = {f"{first}.{second}" for first in initials for second in initials}
    parameters.abbrev_types = {*_ABBREVIATIONS.split(), *initials, *initial_pairs}
    parameters.sent_starters = set(_SENTENCE_STARTERS.split())
    parameters.collocations = {("no", "##number##"), ("fig", "##number##")}
    # Punkt's own defaultdict would keep every word that it is asked about.
    parameters.ortho_context = Counter()
    return PunktSentenceTokenizer(parameters, token_cls=_CaselessToken)


_SPLITTER = _build_splitter()

# Punkt knows neither line breaks nor the Chinese and Japanese stops, which no space follows.
_PASSAGE = regex.compile(r"[^\n。！？]+[。！？」』]*|[。！？]+")

# A rule across the page, or junk: one token, and nothing for Punkt to weigh mark by mark.
PUNCTUATION_RUN = r"[\p{P}\p{Sm}\p{Sc}\p{Sk}\p{Block=Box_Drawing}]{12,64}"

# How the readers of formatted documents mark a heading, as Markdown does.
HEADING_MARK = regex.compile(r"#{1,6} ")
LIST_ITEM = regex.compile(r"(?:[-*•◦▪‣]|\d{1,2}[.)]) ")
_STOPPED = regex.compile(r"""[\p{Sentence_Terminal}…][ "'”’»」』)\]]{0,3}$""")


def is_stopped(line: str) -> bool:
    """Whether it ends as a sentence does, in any script."""
    return _STOPPED.search(line[-4:]) is not None


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence. A line break always ends one."""
    masked = regex.sub(PUNCTUATION_RUN, lambda run: "x" * len(run[0]), text)
    for passage in _PASSAGE.finditer(masked):
        for start, end in _SPLITTER.span_tokenize(passage[0]):
            yield passage.start() + start, passage.start() + end
