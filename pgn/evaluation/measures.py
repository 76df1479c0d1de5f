"""How one summary was put together, in counts that add up over a corpus. Each is one plot."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from statistics import fmean
from typing import NamedTuple

from pgn.checking.findings import find_problems
from pgn.evaluation.statistics import Counts, ngrams, sentences_of
from pgn.text.lexicon import CLOSED_CLASS, english_words
from pgn.text.tokenizer import is_word, key_of
from pgn.trace import SummaryToken, Trace

# Each bin's label, and the most that it holds.
_LENGTHS = {"1": 1, "2": 2, "3": 3, "4–5": 5, "6–10": 10, "11–20": 20, "21+": float("inf")}
_TENTHS = {f"{low}–{low + 10}%": (low + 10) / 100 for low in range(0, 100, 10)}
_SPLICES = {"0": 0, "1": 1, "2": 2, "3+": float("inf")}
_KINDS = ("name", "number", "content word", "function word", "punctuation")
_NGRAMS = ("1-grams", "2-grams", "3-grams", "4-grams", "sentences")
_ABSENT = "absent"
_MOST_PLACES = 50  # of one word: bounds the work on a text that repeats itself


class Word(NamedTuple):
    text: str
    token: SummaryToken  # its first, where the model chose it
    place: int  # among its sentence's words, from 1; a mark has that of the word before it


class Summary(NamedTuple):
    trace: Trace
    words: list[Word]  # with the marks
    sentences: list[tuple[str, ...]]  # keys, without the marks
    article: list[tuple[str, ...]]


class Measured(NamedTuple):
    counts: Counts  # by bin
    score: float | None  # ranks this summary among the others


class Measure(NamedTuple):
    of: Callable[[Summary], Measured]
    title: str
    bins: Sequence[str]
    x: str
    y: str
    score: str
    is_share: bool = False  # the score
    has_low_end: bool = True  # whether the lowest scores are worth seeing


def measure(trace: Trace) -> dict[str, Measured]:
    summary = Summary(
        trace, [*_words(trace)], sentences_of(trace.summary), sentences_of(trace.text)
    )
    return {name: each.of(summary) for name, each in MEASURES.items()}


def _words(trace: Trace) -> Iterator[Word]:
    place = end = 0
    for _, group in groupby(trace.tokens, lambda token: token.word):
        tokens = list(group)
        text = trace.summary[tokens[0].start : tokens[-1].end]
        place = (0 if "\n" in trace.summary[end : tokens[0].start] else place) + is_word(text)
        end = tokens[-1].end
        yield Word(text, tokens[0], place)


def _copy_rate(summary: Summary) -> Measured:
    rate = _mean(word.token.origin == "copied" for word in summary.words if is_word(word.text))
    return Measured(_shares([] if rate is None else [_bin(rate, _TENTHS)], _TENTHS), rate)


def _gate_by_kind(summary: Summary) -> Measured:
    gates = [(_kind(word), word.token.p_gen or 0) for word in summary.words]
    return Measured(_means(gates), _mean(gate for kind, gate in gates if kind in _KINDS[:2]))


def _kind(word: Word) -> str:
    key = key_of(word.text)
    if not is_word(key):
        return "punctuation"
    if key[0].isdigit():
        return "number"
    if key in CLOSED_CLASS and not (len(key) > 1 and word.text.isupper()):  # "US", "WHO"
        return "function word"
    is_opening_capital = word.place == 1 and key in english_words()
    return "name" if word.text != word.text.lower() and not is_opening_capital else "content word"


def _gate_by_place(summary: Summary) -> Measured:
    words = [word for word in summary.words if is_word(word.text)]
    gates = [(_bin(word.place, _LENGTHS), word.token.p_gen or 0) for word in words]
    return Measured(_means(gates), _mean(gate for place, gate in gates if place == "1"))


def _span_lengths(summary: Summary) -> Measured:
    lengths = list(_fragments(summary.sentences, [*chain(*summary.article)]))
    bins = [_bin(size, _LENGTHS) if size else _ABSENT for size in lengths for _ in range(size or 1)]
    return Measured(_shares(bins, [_ABSENT, *_LENGTHS]), max(lengths, default=None))


def _fragments(sentences: list[tuple[str, ...]], article: list[str]) -> Iterator[int]:
    """Greedily, the length of each longest run that the article has too; 0 for a word it lacks."""
    places = defaultdict(list)
    for index, word in enumerate(article):
        places[word].append(index)
    for words in sentences:
        start = 0
        while start < len(words):
            size, matches = 0, places[words[start]][:_MOST_PLACES]
            while matches:
                size += 1
                following = [*words[start + size : start + size + 1]] or None
                matches = [i for i in matches if article[i + size : i + size + 1] == following]
            yield size
            start += size or 1


def _source_places(summary: Summary) -> Measured:
    """Sentences are counted from the first of the article's prose."""
    trace = summary.trace
    starts = [token.start for token in trace.source]
    skipped = {
        index
        for part in trace.skipped
        for index in range(bisect_left(starts, part.start), bisect_left(starts, part.end))
    }
    prose = sorted({token.sentence for i, token in enumerate(trace.source) if i not in skipped})
    numbers = [
        bisect_left(prose, trace.source[token.source_index].sentence) + 1
        for text, token, _ in summary.words
        if is_word(text) and token.origin == "copied" and token.source_index is not None
    ]
    return Measured(_shares([_bin(n, _LENGTHS) for n in numbers], _LENGTHS), _mean(numbers))


def _units(sentences: list[tuple[str, ...]]) -> Iterator[list[tuple[str, ...]]]:
    words = [*chain(*sentences)]
    yield from (ngrams(words, size) for size in (1, 2, 3, 4))
    yield sentences


def _novelty(summary: Summary) -> Measured:
    pairs = zip(_NGRAMS, _units(summary.sentences), map(set, _units(summary.article)), strict=True)
    counts: Counts = {
        name: (sum(unit not in known for unit in own), len(own)) for name, own, known in pairs
    }
    return Measured(counts, _ratio(*counts["2-grams"]))


def _repeats(summary: Summary) -> Measured:
    pairs = zip(_NGRAMS, _units(summary.sentences), strict=True)
    counts: Counts = {name: (len(own) - len(set(own)), len(own)) for name, own in pairs}
    return Measured(counts, _ratio(*counts["2-grams"]))


def _splices(summary: Summary) -> Measured:
    count = sum(finding.kind == "splice" for finding in find_problems(summary.trace))
    return Measured(_shares([_bin(count, _SPLICES)], _SPLICES), count)


def _bin(value: float, bins: dict[str, float] | dict[str, int]) -> str:
    return next(label for label, most in bins.items() if value <= most)


def _shares(labels: list[str], bins: Iterable[str]) -> Counts:
    return {label: (labels.count(label), len(labels)) for label in bins}


def _means(values: list[tuple[str, float]]) -> Counts:
    counts: Counts = {}
    for label, value in values:
        total, count = counts.get(label, (0, 0))
        counts[label] = (total + value, count + 1)
    return counts


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None


def _ratio(count: float, total: float) -> float | None:
    return count / total if total else None


MEASURES = {
    "copy_rate": Measure(
        _copy_rate,
        "How much is copied",
        list(_TENTHS),
        x="a summary’s words with a copy share over 0.5",
        y="share of summaries",
        score="words copied",
        is_share=True,
    ),
    "p_gen_by_kind": Measure(
        _gate_by_kind,
        "p_gen by kind of word",
        _KINDS,
        x="kind of word",
        y="mean p_gen",
        score="mean p_gen on names and numbers",
    ),
    "p_gen_by_place": Measure(
        _gate_by_place,
        "p_gen by place in the sentence",
        list(_LENGTHS),
        x="the word’s number in its sentence",
        y="mean p_gen",
        score="mean p_gen on first words",
    ),
    "span_lengths": Measure(
        _span_lengths,
        "Lengths of copied spans",
        [_ABSENT, *_LENGTHS],
        x="words in a row that the article has too",
        y="share of words",
        score="words in the longest span",
    ),
    "source_places": Measure(
        _source_places,
        "Where copied words come from",
        list(_LENGTHS),
        x="the sentence’s number in the article",
        y="share of copied words",
        score="mean sentence number",
    ),
    "novel": Measure(
        _novelty,
        "Novel n-grams",
        _NGRAMS,
        x="that the article lacks",
        y="share",
        score="novel 2-grams",
        is_share=True,
    ),
    "repeats": Measure(
        _repeats,
        "Repeats",
        _NGRAMS,
        x="that came earlier in the same summary",
        y="share",
        score="repeated 2-grams",
        is_share=True,
        has_low_end=False,
    ),
    "splices": Measure(
        _splices,
        "Splices",
        list(_SPLICES),
        x="joins of distant parts of the article within a sentence",
        y="share of summaries",
        score="splices",
        has_low_end=False,
    ),
}
