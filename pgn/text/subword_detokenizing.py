"""From pieces of words to ordinary prose: whole characters, spacing, case and a sentence a line."""

import codecs
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from pgn.text.detokenizing import Word, Written
from pgn.text.lexicon import english_words
from pgn.text.sentences import sentence_spans
from pgn.text.subwords import Subwords
from pgn.text.tokenizer import STRAIGHT_QUOTES, Token, tokenize

# T5 learned from text that had a space before each full stop.
_EXTRA_SPACE = regex.compile(r"""^\s+|\s+$|(?<=\s)\s+|\s+(?=[.,;:!?%)]+["'”’)]*(?:\s|$))""")
_SPACED_STOP = regex.compile(r"(?<=\S \.)\s+")
_SECOND_STOP = regex.compile(r"""(?<=[^.][.!?]["'”’]?)\s+\.(?=\s|$)""")
# BART learned from highlights that have no full stop after a closing quote.
_AFTER_QUOTE = regex.compile(r"""\w["”]( )\p{Lu}""")
_FIRST_WORD = regex.compile(r"^[^\w\n]*(\w+)", regex.MULTILINE)


class _Draft:
    """Characters that remember which step wrote them. A user's own are never changed."""

    def __init__(self) -> None:
        self.characters: list[str] = []
        self.steps: list[int] = []
        self.given = 0  # how many of the first characters a user wrote

    @property
    def text(self) -> str:
        return "".join(self.characters)

    def replace(self, start: int, text: str) -> None:
        if start >= self.given:
            self.characters[start : start + len(text)] = text

    def recase(self, start: int, text: str) -> None:
        if "".join(self.characters[start : start + len(text)]).lower() == text.lower():
            self.replace(start, text)

    def delete(self, pattern: regex.Pattern[str]) -> None:
        for match in reversed([*pattern.finditer(self.text, self.given)]):
            del self.characters[slice(*match.span())], self.steps[slice(*match.span())]


def write_pieces(
    article: str, tokens: Sequence[Token], vocabulary: Subwords, passages: Sequence[Sequence[Word]]
) -> Written:
    draft, count = _Draft(), 0
    for words in passages:
        for index, (word, text) in enumerate(_texts(article, tokens, vocabulary, words)):
            if index == 0 and count and not word.given:
                text = f"\n{text.lstrip()}"
            draft.characters += text
            draft.steps += [count] * len(text)
            count += 1
            if word.given:
                draft.given = len(draft.characters)
    _space(draft, article)
    _restore_capitals(draft, article)
    return _written(draft, count)


def _texts(
    article: str, tokens: Sequence[Token], vocabulary: Subwords, words: Sequence[Word]
) -> Iterator[tuple[Word, str]]:
    # A character goes to the piece that completes it, and one that is never completed is dropped.
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    for word in words:
        if word.given:
            yield word, "".join(word.given)
            continue
        text = regex.sub(r"[\s\p{Cc}]", " ", decoder.decode(vocabulary.bytes_of(word.key)))
        if word.place is not None:  # the article's own quotes, which the backbone saw straightened
            original = article[tokens[word.place].start : tokens[word.place].end]
            if original and original.translate(STRAIGHT_QUOTES) == text.strip():
                text = text.replace(text.strip(), original)
        yield word, text


def _space(draft: _Draft, article: str) -> None:
    for gap in _SPACED_STOP.finditer(draft.text):
        draft.replace(gap.start(), "\n")
    draft.delete(_SECOND_STOP)
    draft.delete(_EXTRA_SPACE)
    for start, _ in sentence_spans(draft.text):
        if draft.text[start - 1 : start] == " ":
            draft.replace(start - 1, "\n")
    for gap in _AFTER_QUOTE.finditer(draft.text):
        if gap[0].translate(STRAIGHT_QUOTES) not in article.translate(STRAIGHT_QUOTES):
            draft.replace(gap.start(1), "\n")


def _restore_capitals(draft: _Draft, article: str) -> None:
    """T5 lowers each sentence's first word, and many names."""
    source = tokenize(article)
    spelled = [article[token.start : token.end] for token in source]
    lower_case = {word for word in spelled if word.islower()}
    names = {
        token.key: word
        for token, word in zip(source, spelled, strict=True)
        if word.lower() not in lower_case and token.key not in english_words()
    }
    # "United States" is a name, although each of its words is an ordinary one.
    long_names = {
        (first.lower(), second.lower()): (first, second)
        for before, first, second in zip(spelled, spelled[1:], spelled[2:], strict=False)
        if first[0].isupper() and second[0].isupper() and (before[0].islower() or before == ",")
    }
    text = draft.text
    words = [(start, text[start:end], key) for key, start, end, _ in tokenize(text)]
    for start, word, key in words:
        if word.islower() and key in names:
            draft.recase(start, names[key][: len(word)])
    for (start, first, _), (next_start, second, _) in pairwise(words):
        name = long_names.get((first.lower(), second.lower()))
        if name:
            draft.recase(start, name[0])
            draft.recase(next_start, name[1])
    for opening in _FIRST_WORD.finditer(draft.text):
        if opening[1].islower():
            draft.recase(opening.start(1), opening[1][0].upper())


def _written(draft: _Draft, count: int) -> Written:
    text, spans, end = draft.text, [], 0
    for step in range(count):
        start, end = end, bisect_right(draft.steps, step)
        own = text[start:end]
        start += len(own) - len(own.lstrip())
        spans.append((start, start + len(own.strip())))
    starts = [word.start for word in tokenize(text)]
    words = [max(bisect_right(starts, start) - 1, 0) for start, _ in spans]
    cuts = [draft.steps[gap.start()] for gap in regex.finditer("\n", text)]
    return Written(text, spans, words, cuts)
