"""The string checks, as steps of a trace: what `pgn explain` prints and the inspector marks."""

from bisect import bisect_left, bisect_right
from typing import Literal, NamedTuple

from pgn.checking.evidence import Passage
from pgn.checking.report import ReasonKind
from pgn.checking.strings import find_splices, splice_reason, string_reasons
from pgn.text.tokenizer import is_word, key_of, tokenize
from pgn.text.vocabulary import SPECIALS, UNK
from pgn.trace import Trace

Mark = Literal["unknown", "repeat", "absent"] | None


class Finding(NamedTuple):
    kind: ReasonKind
    steps: range
    message: str


class Word(NamedTuple):
    """A word or mark of the summary. A model of subwords takes several steps to write one."""

    text: str
    steps: range


def find_problems(trace: Trace) -> list[Finding]:
    # Of the whole article: a fact is supported even where the model did not read.
    reasons = string_reasons(_summary(trace), Passage(trace.text))
    found = [
        Finding(reason.kind, _steps(trace, reason.words.start, reason.words.end), reason.message)
        for reason in reasons
        if reason.words
    ]
    return sorted((f for f in found if f.steps), key=lambda finding: finding.steps.start)


def find_leaps(trace: Trace) -> list[Finding]:
    """Each splice, at the first word that it takes from the second article sentence."""
    summary = _summary(trace)
    found = []
    for splice in find_splices(summary, Passage(trace.text)):
        first = next(index for index in splice.after.claim if is_word(summary.keys[index]))
        steps = _steps(trace, *summary.span(range(first, first + 1)))
        found.append(Finding("splice", steps, splice_reason(summary, splice).message))
    return [finding for finding in found if finding.steps]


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


def _summary(trace: Trace) -> Passage:
    """[UNK] is no name."""
    return Passage(trace.summary.replace(SPECIALS[UNK], SPECIALS[UNK].lower()))


def _steps(trace: Trace, start: int, end: int) -> range:
    first = bisect_right(trace.tokens, start, key=lambda token: token.end)
    return range(first, bisect_left(trace.tokens, end, key=lambda token: token.start))


def _summary_words(trace: Trace) -> list[Word]:
    words = []
    for _, start, end, _ in tokenize(trace.summary):
        steps = _steps(trace, start, end)
        first = trace.tokens[steps[0]] if steps else None
        if first and first.text != SPECIALS[UNK]:
            words.append(Word(trace.summary[start:end], steps))
        elif first and first.start == start:  # the tokenizer takes [UNK] for three words
            words.append(Word(first.text, steps))
    return words


def _comparable(word: str) -> str:
    key = key_of(word)
    return key.replace(",", "") if key[:1].isdigit() else key  # 1,200 is 1200
