"""What comparing strings can say of a claim. Each finding is a reason to look, not a verdict."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby, pairwise
from typing import NamedTuple

from pgn.checking.evidence import Passage, stem
from pgn.checking.numbers import Number
from pgn.checking.report import Range, Reason
from pgn.text.lexicon import english_words
from pgn.text.tokenizer import is_word

_SHORTEST_RUN = 3
_MOST_PLACES = 20  # bounds the work on a text that repeats itself

_SELDOM_NUMBERS = frozenset({"one", "first", "second"})
_VAGUE_NUMBERS = frozenset("dozens hundreds thousands millions billions".split())
_IMPLIED_NUMBERS = {"both": 2, "twice": 2, "pair": 2, "couple": 2, "decade": 10, "century": 100}
_HEDGE = re.compile(
    r"(?:\b(?:about|around|roughly|approximately|nearly|almost|some|over|under|than)|~) ?$", re.I
)
_ROUNDING = Decimal("0.1")

_DATES = """monday tuesday wednesday thursday friday saturday sunday january february march april
    may june july august september october november december""".split()
_TITLES = frozenset("mr mrs ms dr prof ceo mp".split())


class Run(NamedTuple):
    """Tokens of the claim that stand one after another in a sentence of the article too."""

    claim: range
    article: range


class Splice(NamedTuple):
    """Where a sentence stops following one of the article's, and takes up another."""

    before: Run
    after: Run


def string_reasons(claim: Passage, article: Passage) -> list[Reason]:
    splices = (splice_reason(claim, splice) for splice in find_splices(claim, article))
    return [*missing_names(claim, article), *missing_numbers(claim, article), *splices]


def missing_numbers(claim: Passage, article: Passage) -> Iterator[Reason]:
    keys = set(article.keys)
    known = {value for number in article.numbers for value in number.values}
    known |= {Decimal(value) for word, value in _IMPLIED_NUMBERS.items() if word in keys}

    def is_known(number: Number) -> bool:
        is_rounded = _HEDGE.search(claim.text, max(number.start - 16, 0), number.start)
        margin = _ROUNDING * number.values[0] if is_rounded else 0
        return any(abs(value - other) <= margin for value in number.values for other in known)

    def at_fault(number: Number) -> tuple[int, int]:
        """Of "$260 million", only "260", if the article has the rest."""
        inside = (t for t in claim.tokens if number.start <= t.start and t.end <= number.end)
        new = [token for token in inside if is_word(token.key) and token.key not in keys]
        return (new[0].start, new[-1].end) if new else (number.start, number.end)

    spans = [at_fault(number) for number in claim.numbers if not is_known(number)]
    spans += [(t.start, t.end) for t in claim.tokens if t.key in _VAGUE_NUMBERS - keys]
    for start, end in spans:
        if claim.text[start:end].lower() not in _SELDOM_NUMBERS:
            message = f"The number “{claim.text[start:end]}” is not in the article."
            yield Reason(kind="number", message=message, words=Range(start, end))


def missing_names(claim: Passage, article: Passage) -> Iterator[Reason]:
    known = {key.replace(".", "") for key in set(article.keys)} | _TITLES  # "U.S." is "US"

    def is_missing(index: int) -> bool:
        key, start, end, _ = claim.tokens[index]
        word, key = claim.text[start:end], key.replace(".", "")
        if word == word.lower() or len(key) == 1 or key[0].isdigit():
            return False
        # "Estonian" is "Estonia", and "Sept." is "September".
        forms = {key, key.removesuffix("n"), *(date for date in _DATES if date.startswith(key))}
        if not known.isdisjoint(forms) or stem(key) in article.terms:
            return False
        opens = claim.text[:start].rstrip(" ")[-1:] in {"", "\n", '"', "“", "'", "‘", ":", "."}
        return not (opens and not english_words().isdisjoint({key, key.removesuffix("s")}))

    for missing, group in groupby(range(len(claim.tokens)), is_missing):
        members = list(group)
        if missing:
            start, end = claim.span(range(members[0], members[-1] + 1))
            name = claim.text[start:end]
            message = f"The {'date' if name.lower() in _DATES else 'name'} “{name}”"
            words = Range(start, end)
            yield Reason(kind="name", message=f"{message} is not in the article.", words=words)


def find_splices(claim: Passage, article: Passage) -> Iterator[Splice]:
    def stands_beside(run: Run, other: Run) -> bool:
        """A phrase that the article repeats may as well have come from the other's sentence."""
        sentence = article.tokens[other.article[0]].sentence
        return any(
            article.tokens[place].sentence == sentence
            and _run_length(claim, run.claim[0], article, place) >= len(run.claim)
            for place in _places(claim, run.claim[0], article)
        )

    for before, after in pairwise(shared_runs(claim, article)):
        left, right = claim.tokens[before.claim[-1]], claim.tokens[after.claim[0]]
        is_one_sentence = left.sentence == right.sentence
        if is_one_sentence and not (stands_beside(before, after) or stands_beside(after, before)):
            yield Splice(before, after)


def splice_reason(claim: Passage, splice: Splice) -> Reason:
    before, after = splice.before.claim, splice.after.claim
    ending, opening = claim.quote(before[-4:]).strip(" ,.$£€("), claim.quote(after[:4])
    message = (
        f"“{ending}” and “{opening.strip(' ,.$£€(')}” come from different parts of the article."
    )
    start, end = claim.span(range(before.start, after.stop))
    return Reason(kind="splice", message=message, words=Range(start, end))


def shared_runs(claim: Passage, article: Passage) -> Iterator[Run]:
    """Greedily, the longest runs; of equal ones, the nearest to the last."""
    start = last = 0
    while start < len(claim.keys):
        places = _places(claim, start, article)
        size, _, place = max(
            ((_run_length(claim, start, article, i), -abs(i - last), i) for i in places),
            default=(0, 0, 0),
        )
        if sum(map(is_word, claim.keys[start : start + size])) >= _SHORTEST_RUN:
            yield Run(range(start, start + size), range(place, place + size))
            start, last = start + size, place + size
        else:
            start += 1


def _places(claim: Passage, start: int, article: Passage) -> list[int]:
    return article.trigrams.get(tuple(claim.keys[start : start + 3]), [])[:_MOST_PLACES]


def _run_length(claim: Passage, start: int, article: Passage, place: int) -> int:
    size = 0
    while (
        start + size < len(claim.keys)
        and place + size < len(article.keys)
        and claim.keys[start + size] == article.keys[place + size]
        and article.tokens[place + size].sentence == article.tokens[place].sentence
    ):
        size += 1
    return size
