"""Sentence boundaries, from NLTK's Punkt with parameters that need no download."""

from collections import Counter
from collections.abc import Iterator

import regex
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer, PunktToken

# Words that are also ordinary words ("no", "sat", "mass") are left out: they often end a sentence.
ABBREVIATIONS = frozenset(
    """
    mr mrs ms dr prof sr jr st mt ft rev hon pres gov sen rep gen col lt maj capt cmdr sgt cpl pfc
    pvt spc adm brig det insp supt inc corp co ltd bros dept ave blvd vs v etc approx vol al
    messrs mme mlle msgr fr cllr atty asst assoc cdr lieut sens reps govs drs univ rd hwy cf
    jan feb apr aug sept oct nov dec calif fla
    a.m p.m u.s u.k u.n u.s.a e.u d.c l.a n.y e.g i.e ph.d m.d b.c a.d
    """.split()
)
# These are abbreviations when a number follows.
BEFORE_NUMBERS = frozenset(
    "no nos fig figs mar jun jul sep pp ch chap sec art para eq ref ver ext tel est ca rs".split()
)

# After an abbreviation, one of these with a capital shows that the sentence ended too.
_SENTENCE_STARTERS = frozenset(
    """
    the a an it he she they we i this that these those there but and however in on at as if when
    while after his her their its some many
    """.split()
)


class _CaselessToken(PunktToken):
    """Punkt reads "in 2012. the" as one sentence, which is wrong for lower-cased text."""

    first_lower = False


def _build_splitter() -> PunktSentenceTokenizer:
    parameters = PunktParameters()
    initials = "abcdefghijklmnopqrstuvwxyz"
    initial_pairs = {f"{first}.{second}" for first in initials for second in initials}
    parameters.abbrev_types = {*ABBREVIATIONS, *initials, *initial_pairs}
    parameters.sent_starters = set(_SENTENCE_STARTERS)
    parameters.collocations = {(word, "##number##") for word in BEFORE_NUMBERS}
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

_INNER_MARK = regex.compile(
    # A word in lower case after a title, a question, an aside, or a short form like "Wis."
    r"""(?<=[?!]["'”’)\]]{0,3}|\.["'”’]?\)|\b\p{Lu}\p{Ll}{1,4}\.|\d ?\p{Ll}{1,3}\.)"""
    r""" +(?:[–—-]+ )?[(\["']?\p{Ll}+\b(?![.-]\p{Lu})"""
    # "Why?" Ann asked.
    r"""|(?<=[?!]["'”’])(?: \p{Lu}[\w.]*){1,3} (?:asked|said|shouted|wrote)[.,]"""
)
# Within plain words only: an address or a piece of code has other marks about it.
_UNSPACED_STOP = regex.compile(
    r"""[.!?](?<=(?:^|[\s"“(])([\p{L}\d$£€][\p{L}\d,'’-]{0,40}[\p{Ll}\d%])["”)]?.)"""
    r"""(?:[”’)]|"(?="?\p{Lu})(?<=(?:^|\s)"[^"\n]{1,400}"))?"""
    r"""(?=["“]?(\p{Lu}\p{Ll}+|[AI])(?:['’-]\p{L}+)?[,:]?\s)""",
    regex.MULTILINE,
)
_DOMAINS = frozenset("com org net gov edu co io js".split())


def is_stopped(line: str) -> bool:
    """Whether it ends as a sentence does, in any script."""
    return _STOPPED.search(line[-4:]) is not None


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence. A line break always ends one."""
    masked = regex.sub(PUNCTUATION_RUN, lambda run: "x" * len(run[0]), text)
    for passage in _PASSAGE.finditer(masked):
        for start, end in _spans(passage[0]):
            yield passage.start() + start, passage.start() + end


def space_sentences(text: str) -> str:
    """Put a space into "the door.He said", but not into "Amazon.Com" or "System.Console"."""

    def spaced(stop: regex.Match[str]) -> str:
        before, after = stop[1], stop[2].lower()
        is_name = before[0].isupper() and before.lower() not in ABBREVIATIONS
        is_joined = after in _DOMAINS or (is_name and after not in _SENTENCE_STARTERS)
        return stop[0] if is_joined else f"{stop[0]} "

    return _UNSPACED_STOP.sub(spaced, text)


def _spans(passage: str) -> list[tuple[int, int]]:
    """Punkt's sentences, joined where capitals show that a mark stood inside one."""
    spans: list[tuple[int, int]] = []
    has_case = not passage.islower()
    for start, end in _SPLITTER.span_tokenize(passage):
        if spans and has_case and _INNER_MARK.match(passage, spans[-1][1]):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans
