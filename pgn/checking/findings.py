"""What an editor should look at in a summary. Each is a reason to check, not a verdict."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from pgn.text.lexicon import english_words
from pgn.text.tokenizer import DASH, Token, is_word, key_of, tokenize
from pgn.text.vocabulary import SPECIALS, UNK
from pgn.trace import Trace

_SHORTEST_SPAN = 3
_NEARBY = 10  # tokens: a shorter jump forward is a deletion, not a splice

_NUMBER_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty""".split()
_SAME_NUMBER = {
    spelling: other
    for value, word in enumerate(_NUMBER_WORDS)
    for spelling, other in [(word, str(value)), (str(value), word)]
}
_LARGE_NUMBERS = """thirty forty fifty sixty seventy eighty ninety hundred hundreds thousand
    thousands million millions billion billions trillion dozen dozens""".split()


Mark = Literal["unknown", "repeat", "absent"] | None


class Finding(NamedTuple):
    kind: Literal["name", "number", "splice"]
    steps: range
    message: str


class Word(NamedTuple):
    """A word or mark of the summary. A model of subwords takes several steps to write one."""

    text: str
    start: int
    steps: range


class Span(NamedTuple):
    """Summary words that stand one after another in the article too."""

    words: range
    source: range


def find_problems(trace: Trace) -> list[Finding]:
    words, article = _summary_words(trace), tokenize(trace.text)
    found = [*_unsupported(trace, words, article), *_splices(trace, words, article)]
    return sorted(found, key=lambda finding: finding.steps.start)


def mark_words(trace: Trace) -> list[Mark]:
    """For each token: is it [UNK], part of a repeated run of three, or a word the article lacks?"""
    words = _summary_words(trace)
    keys = [_comparable(word.text) for word in words]
    article = {_comparable(token.key) for token in tokenize(trace.text)}
    seen = set()
    repeated: set[int] = set()
    for start, run in enumerate(zip(keys, keys[1:], keys[2:], strict=False)):
        if run in seen:
            repeated.update(range(start, start + 3))
        seen.add(run)

    def mark(index: int) -> Mark:
        if words[index].text == SPECIALS[UNK]:
            return "unknown"
        if index in repeated:
            return "repeat"
        return "absent" if is_word(keys[index]) and keys[index] not in article else None

    marks = {step: mark(index) for index, word in enumerate(words) for step in word.steps}
    return [marks.get(step) for step in range(len(trace.tokens))]


def _summary_words(trace: Trace) -> list[Word]:
    starts, ends = ([getattr(t, edge) for t in trace.tokens] for edge in ("start", "end"))
    words = []
    for _, start, end, _ in tokenize(trace.summary):
        steps = range(bisect_right(ends, start), bisect_left(starts, end))
        first = trace.tokens[steps[0]] if steps else None
        if first and first.text != SPECIALS[UNK]:
            words.append(Word(trace.summary[start:end], start, steps))
        elif first and first.start == start:  # the tokenizer takes [UNK] for three words
            words.append(Word(first.text, start, steps))
    return words


def _comparable(word: str) -> str:
    key = key_of(word)
    return key.replace(",", "") if key[:1].isdigit() else key  # 1,200 is 1200


def _unsupported(trace: Trace, words: list[Word], tokens: list[Token]) -> Iterator[Finding]:
    # Of the whole article: a fact is supported even where the model did not read.
    article = {_comparable(token.key) for token in tokens}

    def kind(word: Word) -> Literal["name", "number"] | None:
        key = _comparable(word.text)
        if key in article or _SAME_NUMBER.get(key) in article or word.text == SPECIALS[UNK]:
            return None
        # "one" is more often a pronoun.
        if key[:1].isdigit() or key in _LARGE_NUMBERS or (key in _SAME_NUMBER and key != "one"):
            return "number"
        opens = trace.summary[: word.start].rstrip(" ")[-1:] in {"", "\n", '"', "“", "'", "‘", ":"}
        is_ordinary = len(key) == 1 or (opens and key in english_words())
        return "name" if word.text != word.text.lower() and not is_ordinary else None

    for found, group in groupby(words, kind):
        members = list(group)
        if found:
            message = f"The {found} “{_text(trace, members)}” is not in the article."
            yield Finding(found, _steps(members), message)


def _splices(trace: Trace, words: list[Word], article: list[Token]) -> Iterator[Finding]:
    for first, second in pairwise(_shared_spans(words, article)):
        joined = words[first.words.start : second.words.stop]
        left, right = first.source[-1], second.source[0]
        is_near = 0 < right - left < _NEARBY
        is_distant = article[left].sentence != article[right].sentence and not is_near
        if is_distant and "\n" not in _text(trace, joined):
            ending = _text(trace, [words[i] for i in first.words[-4:]]).rstrip(" ,.$£€(")
            opening = _text(trace, [words[i] for i in second.words[:4]]).strip(" ,.$£€(")
            message = f"“{ending}” and “{opening}” come from different parts of the article."
            yield Finding("splice", _steps(joined), message)


def _shared_spans(words: list[Word], tokens: list[Token]) -> Iterator[Span]:
    """Greedily, the longest stretches of article sentences that the summary repeats."""
    keys = [DASH if word.text == "-" else key_of(word.text) for word in words]
    article = [DASH if token.key == "-" else token.key for token in tokens]
    places: dict[tuple[str, ...], list[int]] = {}
    for index in range(len(article)):
        same = places.setdefault(tuple(article[index : index + _SHORTEST_SPAN]), [])
        if len(same) < 20:  # bounds the work on a text that repeats itself
            same.append(index)

    def length(word: int, index: int) -> int:
        size = 0
        while (
            word + size < len(keys)
            and index + size < len(article)
            and keys[word + size] == article[index + size]
            and tokens[index + size].sentence == tokens[index].sentence
        ):
            size += 1
        return size

    word = last = 0
    while word < len(keys):
        starts = places.get(tuple(keys[word : word + _SHORTEST_SPAN]), [])
        size, _, index = max(
            ((length(word, i), -abs(i - last), i) for i in starts), default=(0, 0, 0)
        )
        if sum(map(is_word, keys[word : word + size])) >= _SHORTEST_SPAN:
            yield Span(range(word, word + size), range(index, index + size))
            word, last = word + size, index + size
        else:
            word += 1


def _steps(words: list[Word]) -> range:
    return range(words[0].steps.start, words[-1].steps.stop)


def _text(trace: Trace, words: list[Word]) -> str:
    return trace.summary[words[0].start : words[-1].start + len(words[-1].text)]
