"""An article made ready for a model: cleaned, tokenized and cut into the sections it will read."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pgn.errors import InputError
from pgn.models.source import Source
from pgn.options import Options
from pgn.text.checks import check_text
from pgn.text.cleaning import clean, is_url
from pgn.text.detokenizing import Word, Written, write_words
from pgn.text.lexicon import looks_english
from pgn.text.limits import MIN_WORDS
from pgn.text.sections import split_sections
from pgn.text.subword_detokenizing import write_pieces
from pgn.text.subwords import Subwords
from pgn.text.tokenizer import Token, is_word, tokenize
from pgn.text.vocabulary import ExtendedVocabulary, Vocabulary
from pgn.trace import Notice

_SHORT_WORDS = 60


@dataclass(frozen=True)
class Article:
    text: str
    tokens: list[Token]
    ids: list[int]  # of the tokens that are read, in `vocabulary`
    vocabulary: ExtendedVocabulary
    sections: list[range]
    hidden: frozenset[int]
    notices: list[Notice]

    def source(self, section: range) -> Source:
        first = self.tokens[section.start].sentence
        return Source(
            self.ids[section.start : section.stop],
            [self.tokens[i].sentence - first for i in section],
            frozenset(i - section.start for i in section if i in self.hidden),
        )

    def write(self, passages: Sequence[Sequence[Word]]) -> Written:
        """A summary's tokens as prose, with this article's spellings."""
        read = self.tokens[: len(self.ids)]
        return _write(self.text[: read[-1].end], read, self.vocabulary.base, passages)

    def sentence_slices(self, summary: Sequence[int]) -> list[slice]:
        """Where `write` would break a summary's ids into sentences."""
        words = [Word(self.vocabulary.key(word)) for word in summary]
        cuts = _write("", [], self.vocabulary.base, [words]).cuts
        return [slice(start, end) for start, end in pairwise(sorted({0, *cuts, len(words)}))]


def _write(
    text: str, tokens: Sequence[Token], vocabulary: Vocabulary, passages: Sequence[Sequence[Word]]
) -> Written:
    if isinstance(vocabulary, Subwords):
        return write_pieces(text, tokens, vocabulary, passages)
    return write_words(text, tokens, vocabulary, passages)


def prepare_article(raw: str, vocabulary: Vocabulary, window: int, options: Options) -> Article:
    """`window` is the number of tokens that the model reads at a time."""
    text, changes = clean(check_text(raw))
    check_text(text)  # again: a ligature becomes two or three letters
    if not text:
        raise InputError("The article is empty: give some text to summarize.")
    if is_url(text):
        raise InputError("That is a link, and pgn never fetches one: paste the article's text.")
    words = tokenize(text)
    if sum(is_word(word.key) for word in words) < MIN_WORDS:
        raise InputError(f"The article is too short to summarize: give at least {MIN_WORDS} words.")

    tokens = vocabulary.split(text, words)
    keys = [token.key for token in tokens]
    whole = options.read == "whole"
    sections = split_sections(tokens, window) if whole else [range(min(len(keys), window))]
    read = sections[-1].stop
    hidden = _hidden_tokens(tokens[:read], options.hide, len(text))
    sections = [section for section in sections if not hidden.issuperset(section)]
    if not sections:
        raise InputError("Everything that the model reads is hidden: leave it some text.")
    extended = ExtendedVocabulary(vocabulary, keys[:read])
    notices = _notices(words, tokens, read, changes)
    return Article(text, tokens, extended.encode(keys[:read]), extended, sections, hidden, notices)


def _hidden_tokens(
    tokens: Sequence[Token], ranges: Sequence[tuple[int, int]], length: int
) -> frozenset[int]:
    is_hidden = bytearray(length)
    for start, end in ranges:
        if start >= length:
            raise InputError(f"Bad option hide: {start} is past the text's {length} characters.")
        is_hidden[start:end] = b"\1" * (min(end, length) - start)
    if not ranges:
        return frozenset()
    # A subword with no characters of its own goes with the character that it stands at.
    spans = (is_hidden[token.start : max(token.end, token.start + 1)] for token in tokens)
    return frozenset(index for index, span in enumerate(spans) if any(span))


def _notices(
    words: list[Token], tokens: list[Token], read: int, changes: list[str]
) -> list[Notice]:
    starts = [word.start for word in words if is_word(word.key)]
    count, count_read = len(starts), bisect_left(starts, tokens[read - 1].end)
    messages = {
        "cleaned": changes and f"The text was tidied first: {'; '.join(changes)}.",
        "truncated": read < len(tokens)
        and f"The model read the first {count_read:,} of {count:,} words ({read:,} tokens).",
        "short_input": count < _SHORT_WORDS
        and f"The text has only {count} words, so there is little to summarize.",
        "not_english": not looks_english([word.key for word in words])
        and "This does not look like English, which is all that the bundled models know.",
    }
    return [Notice(code=code, message=text) for code, text in messages.items() if text]
