"""Scoring a model, lead-3 and any stored outputs on the same rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from rich.console import Console
from rich.progress import track

import pgn
from pgn.checking.checker import Judge
from pgn.errors import InputError
from pgn.evaluation.faithfulness import faithfulness
from pgn.evaluation.rouge import rouge
from pgn.evaluation.statistics import Counts, gate_statistics, sentences_of, text_statistics
from pgn.io.rows import Row, read_rows, with_texts
from pgn.runtime.distributed import DistributedContext
from pgn.text.sentences import sentence_spans
from pgn.trace import Trace

LEAD = "lead-3"


@dataclass
class Scores:
    """For each system, the model first, an entry for each row."""

    rouge: dict[str, list[dict[str, float]]] = field(default_factory=dict)
    counts: dict[str, list[Counts]] = field(default_factory=dict)
    publishers: list[str] = field(default_factory=list)
    skipped: int = 0


class _RowScores(NamedTuple):
    rouge: dict[str, dict[str, float]]
    counts: dict[str, Counts]
    publisher: str


def score_file(
    path: Path,
    columns: tuple[str, str],
    others: Sequence[str],
    limit: int | None,
    model: str,
    world: DistributedContext,
    options: dict[str, Any],
    judge: Judge | None = None,
) -> Scores:
    """The processes share the rows, and each ends with all of the scores."""
    article, reference = columns
    needed = [article, reference, *others]
    summarizer = pgn.load(model, str(world.device))
    scores = Scores()

    def usable_rows() -> Iterator[Row]:
        for row in islice(read_rows(path, article), limit):
            if isinstance(usable := with_texts(row, needed), dict):
                yield usable
            else:
                scores.skipped += 1

    def score(rows: list[Row]) -> Iterator[_RowScores | None]:
        traces = summarizer.summarize_each([row[article] for row in rows], **options)
        for trace, row in zip(traces, rows, strict=True):
            yield (
                None
                if isinstance(trace, InputError)
                else _score_row(trace, row, reference, others, judge)
            )

    console = Console(stderr=True)
    is_quiet = not (console.is_terminal and world.leads)
    results = world.map(score, usable_rows())
    for result in track(results, "Scoring", limit, console=console, disable=is_quiet):
        if result is None:
            scores.skipped += 1
            continue
        for name in result.rouge:
            scores.rouge.setdefault(name, []).append(result.rouge[name])
            scores.counts.setdefault(name, []).append(result.counts[name])
        scores.publishers.append(result.publisher)
    if not scores.publishers:
        raise InputError(f"No row of {path} has usable text in each of: {', '.join(needed)}.")
    return scores


def _score_row(
    trace: Trace, row: Row, reference: str, others: Sequence[str], judge: Judge | None
) -> _RowScores:
    sentences = sentences_of(trace.text)
    summaries = {trace.model: trace.summary, LEAD: lead(trace.text)}
    summaries |= {name: row[name] for name in others}
    counts = {name: text_statistics(sentences, summary) for name, summary in summaries.items()}
    counts[trace.model] |= gate_statistics(trace)
    if judge:
        for name, supported in faithfulness(trace.text, summaries, judge).items():
            counts[name] |= supported
    rouges = {name: rouge(row[reference], summary) for name, summary in summaries.items()}
    return _RowScores(rouges, counts, str(row.get("publisher", "")))


def lead(text: str, sentences: int = 3) -> str:
    return "\n".join(text[start:end] for start, end in islice(sentence_spans(text), sentences))
