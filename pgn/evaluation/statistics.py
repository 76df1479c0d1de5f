"""What ROUGE cannot see: how a summary was put together."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import TypeVar

from pgn.text.tokenizer import is_word, tokenize
from pgn.trace import Trace

_OPENING_WORDS = 80

Item = TypeVar("Item")

# Each figure is a count and what it is counted out of, so that a corpus's is a ratio of sums.
Counts = dict[str, tuple[float, float]]


def sentences_of(text: str) -> list[tuple[str, ...]]:
    """Each sentence's words. Punctuation is left out, since systems space and quote differently."""
    groups = groupby(tokenize(text), key=lambda token: token.sentence)
    sentences = (tuple(t.key for t in tokens if is_word(t.key)) for _, tokens in groups)
    return [sentence for sentence in sentences if sentence]


def text_statistics(article: list[tuple[str, ...]], summary: str) -> Counts:
    sentences = sentences_of(summary)
    words, article_words = [*chain(*sentences)], [*chain(*article)]
    counts: Counts = {"words": (len(words), 1)}
    for size in (1, 2, 3):
        runs, known = ngrams(words, size), set(ngrams(article_words, size))
        counts[f"novel_{size}grams"] = (sum(run not in known for run in runs), len(runs))
    counts["with_a_novel_word"] = (int(counts["novel_1grams"][0] > 0), 1)
    trigrams, opening = ngrams(words, 3), set(ngrams(article_words[:_OPENING_WORDS], 3))
    counts["repeated_trigrams"] = (len(trigrams) - len(set(trigrams)), len(trigrams))
    counts["from_opening"] = (sum(run in opening for run in trigrams), len(trigrams))
    counts["whole_sentences"] = (sum(sentence in article for sentence in sentences), len(sentences))
    return counts


def gate_statistics(trace: Trace) -> Counts:
    words = [token for token in trace.tokens if is_word(token.text)]
    ids, read = [token.id for token in trace.tokens], [t.id for t in trace.source if t.read]
    shared, present = set(ngrams(read, 3)), set(read)
    starts = [start for start, run in enumerate(ngrams(ids, 3)) if run in shared]
    in_spans = [trace.tokens[step] for step in {start + i for start in starts for i in range(3)}]
    absent = [token for token in trace.tokens if token.id not in present]
    generated = [
        step for step, t in enumerate(trace.tokens) if t.origin == "generated" and is_word(t.text)
    ]
    return {
        "copied_in_spans": (sum(token.origin == "copied" for token in in_spans), len(in_spans)),
        "p_gen_in_spans": (sum(token.p_gen or 0 for token in in_spans), len(in_spans)),
        "p_gen_if_absent": (sum(token.p_gen or 0 for token in absent), len(absent)),
        "p_gen": (sum(token.p_gen or 0 for token in trace.tokens), len(trace.tokens)),
        "copy_share": (sum(token.copy_share or 0 for token in trace.tokens), len(trace.tokens)),
        "generated_words": (len(generated), len(words)),
        "generated_in_runs": (sum(step - 1 in starts for step in generated), len(generated)),
        "new_words": (sum(token.kind == "new" for token in words), len(words)),
    }


def ratios(rows: Sequence[Counts]) -> dict[str, float]:
    return {
        name: sum(row[name][0] for row in rows) / max(1, sum(row[name][1] for row in rows))
        for name in rows[0]
    }


def ngrams(words: list[Item], size: int) -> list[tuple[Item, ...]]:
    return [tuple(words[start : start + size]) for start in range(len(words) - size + 1)]
