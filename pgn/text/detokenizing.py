"""From the model's tokens back to ordinary prose: case, spacing, quotes and a sentence a line."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import regex

from pgn.text.tokenizer import CLITICS, DASH, QUOTE, SENTENCE_ENDS, Token, is_word
from pgn.text.vocabulary import SPECIALS, Vocabulary

_CLOSERS = {*SENTENCE_ENDS, ")", "]", "}"}
_NO_SPACE_BEFORE = {*_CLOSERS, *CLITICS, ",", ";", ":", "%", "...", "-", "/"}
_NO_SPACE_AFTER = {"(", "[", "{", "$", "£", "€", "#", "@", "-", "/"}
_CLOSING_QUOTES = {"“": "”", "‘": "’", "«": "»", "„": "“"}
_UNSPACED_SCRIPT = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}。、，！？]")


class Word(NamedTuple):
    key: str
    place: int | None = None  # the article token that it was taken from
    given: tuple[str, str] | None = None  # the gap before it and its spelling, if a user wrote it


class Written(NamedTuple):
    text: str
    spans: list[tuple[int, int]]  # each step's place in the text
    words: list[int]  # the word that each step is part of
    cuts: list[int]  # the steps that open a sentence, the first aside


class Detokenizer:
    """A summary, written a word at a time. `spans` has each word's place in `text`."""

    def __init__(self, article: str, tokens: Sequence[Token], vocabulary: Vocabulary) -> None:
        self.text = ""
        self.spans: list[tuple[int, int]] = []
        self._article = article
        self._tokens = tokens
        self._vocabulary = vocabulary
        self._previous: Word | None = None
        self._open_quotes: list[str] = []
        self._just_opened = False
        self._sentence_over = False
        self._has_word = False  # whether the current sentence has had its first word
        self._inner_spellings = {
            tokens[i].key: self._written(i) for i in range(len(tokens)) if not self._is_first(i)
        }

    def write(self, word: Word) -> None:
        closes = word.key == QUOTE and self._is_closing(word)
        gap = word.given[0] if word.given else self._gap(word, closes)
        if gap == "\n":
            self._sentence_over = self._has_word = False
        spelling = word.given[1] if word.given else self._spelling(word, closes)
        if word.key == "." and not gap and not word.given:
            self._drop_abbreviation_stop()

        start = len(self.text) + len(gap)
        self.text += gap + spelling
        self.spans.append((start, len(self.text)))

        self._just_opened = word.key == QUOTE and not closes
        if self._just_opened:
            self._open_quotes.append(spelling)
        elif closes and self._open_quotes:
            self._open_quotes.pop()
        stays_over = self._sentence_over and (closes or word.key in _CLOSERS)
        self._sentence_over = word.key in SENTENCE_ENDS or stays_over
        self._has_word |= is_word(word.key)
        self._previous = word

    def _gap(self, word: Word, closes: bool) -> str:
        previous = self._previous
        if previous is None:
            return ""
        if word.place is not None and previous.place == word.place - 1:
            before, token = self._tokens[word.place - 1], self._tokens[word.place]
            if before.sentence != token.sentence:
                return "" if self._just_opened else "\n"
            if not (previous.key == "." and is_word(word.key)):
                return " " if before.end < token.start else ""
        if self._sentence_over and not closes and word.key not in {*_CLOSERS, ","}:
            return "\n"
        if closes or self._just_opened:
            return ""
        if word.key in _NO_SPACE_BEFORE or previous.key in _NO_SPACE_AFTER:
            return ""
        return "" if all(map(_UNSPACED_SCRIPT.match, (previous.key, word.key))) else " "

    def _spelling(self, word: Word, closes: bool) -> str:
        usual = self._usual_spelling(word.key)
        if word.key == QUOTE and closes and self._open_quotes and not self._follows(word):
            return _CLOSING_QUOTES.get(self._open_quotes[-1], self._open_quotes[-1])
        if word.place is None:
            spelling = usual or self._inner_spellings.get(word.key, word.key)
        else:
            spelling = self._written(word.place)
            is_inside = self._has_word and not self._just_opened
            is_moved = not self._follows(word)
            if is_inside and is_moved and self._is_first(word.place) and spelling.istitle():
                # Its capital may be there only because it began the article's sentence.
                spelling = self._inner_spellings.get(word.key) or usual or spelling
        if not self._has_word and spelling.islower() and word.key not in CLITICS:
            return spelling[0].upper() + spelling[1:]
        return spelling

    def _usual_spelling(self, key: str) -> str | None:
        if key == DASH:
            return "–"
        index = self._vocabulary.ids.get(key)
        return key if key in SPECIALS else (index and self._vocabulary.spellings[index]) or None

    def _is_closing(self, quote: Word) -> bool:
        """A quote that goes on from the copied text does what it does there; others alternate."""
        if quote.place is not None and self._follows(quote):
            before, token = self._tokens[quote.place - 1], self._tokens[quote.place]
            return before.end == token.start and before.key not in _NO_SPACE_AFTER
        return bool(self._open_quotes)

    def _follows(self, word: Word) -> bool:
        previous = self._previous
        return previous is not None and word.place is not None and previous.place == word.place - 1

    def _drop_abbreviation_stop(self) -> None:
        """A sentence that ends in "U.S." takes no second stop."""
        if self._previous and is_word(self._previous.key) and self.text.endswith("."):
            self.text = self.text[:-1]
            self.spans[-1] = (self.spans[-1][0], len(self.text))

    def _written(self, place: int) -> str:
        return self._article[self._tokens[place].start : self._tokens[place].end]

    def _is_first(self, place: int) -> bool:
        """Whether the token opens a sentence or a quotation, where any word takes a capital."""
        if place == 0:
            return True
        before = self._tokens[place - 1]
        return before.sentence != self._tokens[place].sentence or before.key in {DASH, QUOTE}


def write_words(
    article: str,
    tokens: Sequence[Token],
    vocabulary: Vocabulary,
    passages: Sequence[Sequence[Word]],
) -> Written:
    prose = Detokenizer(article, tokens, vocabulary)
    for word in chain(*passages):
        prose.write(word)
    steps = range(len(prose.spans))
    cuts = [step for step in steps if prose.text[: prose.spans[step][0]].endswith("\n")]
    return Written(prose.text, prose.spans, list(steps), cuts)


def given_words(text: str, tokens: Sequence[Token]) -> list[Word]:
    """A user's own summary as words that keep their spelling and spacing."""
    words = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if before is None or before.sentence == token.sentence:
            gap = " " if before and before.end < token.start else ""
        else:
            gap = "\n"
        words.append(Word(token.key, given=(gap, text[token.start : token.end])))
    return words
