"""Finding the sentences that bear on a claim, wherever in the article they stand."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import groupby

from nltk.stem import PorterStemmer

from pgn.checking.numbers import Number, find_numbers
from pgn.text.tokenizer import DASH, Token, is_word, tokenize

STOP_WORDS = frozenset(
    """a about after all also an and any are as at be been before being but by can could did do
    does for from had has have he her here him his how i if in into is it its may more of on or our
    out over she so some such than that the their them then there these they this those to up us
    was we were what when where which while who will with would you 's 're 've 'll 'd 'm""".split()
)

# Text without stops, such as a transcript, is taken in overlapping pieces that the model can read.
_LONGEST_SENTENCE = 90
_PIECE = 60

stem = lru_cache(maxsize=2**14)(PorterStemmer().stem)


class Passage:
    """An article or a claim, in tokens and sentences. Sentences go by their index."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.keys = [DASH if token.key == "-" else token.key for token in self.tokens]
        self.sentences = list(_sentence_ranges(self.tokens))

    def span(self, tokens: range) -> tuple[int, int]:
        return self.tokens[tokens[0]].start, self.tokens[tokens[-1]].end

    def quote(self, tokens: range) -> str:
        return self.text[slice(*self.span(tokens))]

    def join(self, sentences: Iterable[int]) -> str:
        """These sentences, once each and in the article's order."""
        return " ".join(self.quote(self.sentences[index]) for index in sorted(set(sentences)))

    def numbers_in(self, tokens: range) -> list[Number]:
        first, last = (bisect_left(self.numbers, (edge,)) for edge in self.span(tokens))
        return self.numbers[first:last]

    @cached_property
    def numbers(self) -> list[Number]:
        return find_numbers(self.text)

    @cached_property
    def terms(self) -> dict[str, list[int]]:
        """An inverted index: for each word's stem and number's value, the sentences with it."""
        places = defaultdict(list)
        for index, tokens in enumerate(self.sentences):
            keys = {self.keys[i] for i in tokens} - STOP_WORDS
            values = (value for number in self.numbers_in(tokens) for value in number.values)
            stems = {stem(key) for key in keys if is_word(key)}
            for term in stems | {f"{value.normalize():f}" for value in values}:
                places[term].append(index)
        return dict(places)

    @cached_property
    def trigrams(self) -> dict[tuple[str, ...], list[int]]:
        """For each run of three keys, the tokens at which it starts."""
        places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for index, run in enumerate(zip(self.keys, self.keys[1:], self.keys[2:], strict=False)):
            places[run].append(index)
        return dict(places)


def _sentence_ranges(tokens: list[Token]) -> Iterator[range]:
    for _, group in groupby(range(len(tokens)), lambda index: tokens[index].sentence):
        members = list(group)
        start, stop = members[0], members[-1] + 1
        while stop - start > _LONGEST_SENTENCE:
            yield range(start, start + _PIECE)
            start += _PIECE // 2
        yield range(start, stop)


def rank_sentences(article: Passage, terms: Iterable[str]) -> list[int]:
    """Those with any of the terms, best first."""
    scores = _scores(article, terms)
    return sorted(scores, key=lambda index: (-scores[index], index))


def cover(article: Passage, terms: Iterable[str], most: int) -> list[int]:
    """Greedy set cover: each sentence is the one with most of what the earlier ones lack."""
    missing = set(terms)
    overall = _scores(article, missing)
    chosen: list[int] = []
    while len(chosen) < most and (gains := _scores(article, missing)):
        chosen.append(max(gains, key=lambda index: (gains[index], overall[index], -index)))
        missing = {term for term in missing if chosen[-1] not in article.terms.get(term, ())}
    return chosen


def overlap(article: Passage, terms: Iterable[str], sentences: Iterable[int]) -> float:
    """The share of the terms that these sentences have."""
    chosen = set(sentences)
    found = [not chosen.isdisjoint(article.terms.get(term, ())) for term in terms]
    return sum(found) / max(len(found), 1)


def _scores(article: Passage, terms: Iterable[str]) -> dict[int, float]:
    """Each shared term counts for its inverse document frequency, with sentences as documents."""
    scores: dict[int, float] = defaultdict(float)
    for term in sorted(terms):  # a set's order differs between runs, and so would the rounding
        places = article.terms.get(term, [])
        for index in places:
            scores[index] += math.log(1 + len(article.sentences) / len(places))
    return scores
