"""Which words to blame in a claim that is not supported. These explain a verdict, and set none."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from pgn.checking.evidence import STOP_WORDS, Passage, stem
from pgn.checking.report import Range, Reason, ReasonKind
from pgn.text.tokenizer import is_word

_NEGATIONS = frozenset("not n't no never none nobody neither nor without cannot".split())
_LEAST_SHARED = 0.5  # of the claim: with less, the two do not line up word for word
_LEAST_ANCHORS = 3  # words that are the same, on the two sides of a change
_LONGEST_SWAP = 4


class _Word(NamedTuple):
    form: str  # a stem, or a number's value
    start: int
    end: int
    is_number: bool = False


def differences(claim: Passage, article: Passage, evidence: list[int]) -> Iterator[Reason]:
    """Where a claim that follows one of the article's sentences departs from it."""
    ours = _words(claim, range(len(claim.tokens)))
    sentences = [_words(article, article.sentences[index]) for index in evidence]
    theirs = max(sentences, key=lambda words: _shared(ours, words), default=[])
    if _shared(ours, theirs) < _LEAST_SHARED * len(ours):
        return
    changes = _align(ours, theirs).get_opcodes()
    for index, (change, start, stop, first, last) in enumerate(changes):
        anchors = sum(b - a for _, a, b, _, _ in changes[max(index - 1, 0) : index + 2])
        said, written = ours[start:stop], theirs[first:last]
        if change == "equal" or anchors - len(said) < _LEAST_ANCHORS:
            continue
        if start == 0 or stop == len(ours):
            written = _at_edge(claim, said, article, written, is_start=start == 0)
        if max(len(said), len(written)) > _LONGEST_SWAP:
            continue
        if _is_negated(said) != _is_negated(written):
            said, written = ours[max(start - 1, 0) : stop + 1], theirs[max(first - 1, 0) : last + 1]
            yield _swap("negation", claim, said, article, written)
        elif _has_content(claim, said) and _has_content(article, written):
            yield _swap("difference", claim, said, article, written)


def additions(claim: Passage, article: Passage) -> Iterator[Reason]:
    """Stretches of the claim in which no word that matters is anywhere in the article."""
    words = _words(claim, range(len(claim.tokens)))
    for is_known, group in groupby(words, lambda w: w.is_number or w.form in article.terms):
        new = [word for word in group if _has_content(claim, [word])]
        if new and not is_known:
            message = f"“{_quote(claim, new)}” is not in the article."
            yield Reason(kind="addition", message=message, words=_range(new))


def _align(ours: list[_Word], theirs: list[_Word]) -> "SequenceMatcher[str]":
    return SequenceMatcher(None, [word.form for word in ours], [word.form for word in theirs])


def _shared(ours: list[_Word], theirs: list[_Word]) -> int:
    return sum(block.size for block in _align(ours, theirs).get_matching_blocks())


def _at_edge(
    claim: Passage, said: list[_Word], article: Passage, written: list[_Word], is_start: bool
) -> list[_Word]:
    """Most of what lies beyond a claim's end was only left out. This part was changed."""
    nearest = -1 if is_start else 0
    if len(said) > 1 and all(claim.text[word.start].isupper() for word in said):
        groups = groupby(written, lambda word: article.text[word.start].isupper())
        names = [list(group) for is_name, group in groups if is_name]
        return names[nearest] if names else []
    if len(said) == 1 and written:
        return [written[nearest]]
    return written if len(written) == len(said) else []


def _words(passage: Passage, tokens: range) -> list[_Word]:
    numbers = passage.numbers_in(tokens)
    words = []
    for start, end, values in numbers:
        currency = "" if passage.text[start].isalnum() else passage.text[start]
        words.append(_Word(f"{currency}{values[0].normalize():f}", start, end, is_number=True))
    for key, start, end, _ in passage.tokens[tokens.start : tokens.stop]:
        if is_word(key) and not any(n.start < end and start < n.end for n in numbers):
            words.append(_Word("not" if key in _NEGATIONS else stem(key), start, end))
    return sorted(words, key=lambda word: word.start)


def _is_negated(words: list[_Word]) -> bool:
    return any(word.form == "not" for word in words)


def _has_content(passage: Passage, words: list[_Word]) -> bool:
    keys = (_quote(passage, [word]).lower().replace("’", "'") for word in words)
    return any(key not in STOP_WORDS | _NEGATIONS for key in keys)


def _swap(
    kind: ReasonKind, claim: Passage, said: list[_Word], article: Passage, written: list[_Word]
) -> Reason:
    message = f"The article has “{_quote(article, written)}”, not “{_quote(claim, said)}”."
    return Reason(kind=kind, message=message, words=_range(said))


def _range(words: list[_Word]) -> Range:
    return Range(words[0].start, words[-1].end)


def _quote(passage: Passage, words: list[_Word]) -> str:
    return passage.text[words[0].start : words[-1].end]
