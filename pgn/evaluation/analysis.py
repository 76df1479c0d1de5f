"""Copy behaviour over a corpus. Only sums and a few traces are kept, so memory is flat."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pgn
from pgn.errors import InputError
from pgn.evaluation.measures import MEASURES, Measured, measure
from pgn.evaluation.statistics import Counts
from pgn.io.rows import Row, read_rows, with_texts
from pgn.runtime.distributed import DistributedContext
from pgn.summarizer import Summarizer
from pgn.viz.terminal import progress

_EXAMPLES = 2  # at each end of each plot


class Example(NamedTuple):
    row: int  # from 1
    score: float
    trace: str  # as JSON


class _Result(NamedTuple):
    measured: dict[str, Measured]
    trace: str


class Tally:
    """One measure of one model."""

    def __init__(self) -> None:
        self.counts: Counts = {}
        self.total, self.scored = 0.0, 0
        self.highest: list[Example] = []
        self.lowest: list[Example] = []

    def add(self, row: int, measured: Measured, trace: str) -> None:
        for label, (count, out_of) in measured.counts.items():
            before = self.counts.get(label, (0, 0))
            self.counts[label] = (before[0] + count, before[1] + out_of)
        if measured.score is not None:
            self.total, self.scored = self.total + measured.score, self.scored + 1
            example = Example(row, measured.score, trace)
            self.highest = sorted([*self.highest, example], key=lambda e: -e.score)[:_EXAMPLES]
            self.lowest = sorted([*self.lowest, example], key=lambda e: e.score)[:_EXAMPLES]


class Analysis(NamedTuple):
    figures: dict[str, Any]  # plain data: docs/analysis.md has the fields
    traces: list[dict[int, str]]  # for each model, those of its examples, by row


def analyze_file(
    path: Path,
    column: str,
    models: Sequence[str],
    limit: int | None,
    world: DistributedContext,
    options: dict[str, Any],
) -> Analysis:
    """A wrong file, model or option is refused before any row is summarized."""
    count = sum(1 for _ in islice(read_rows(path, column), limit))
    summarizers = {model: pgn.load(model, str(world.device)) for model in models}
    for summarizer in summarizers.values():
        summarizer.summarize_many([], **options)

    entries, traces = [], []
    for model, summarizer in summarizers.items():
        results = _results(
            islice(read_rows(path, column), limit), column, summarizer, world, options
        )
        tallies = {name: Tally() for name in MEASURES}
        done, first_failure = 0, ""
        for row, result in enumerate(
            progress(results, model, count) if world.leads else results, 1
        ):
            if isinstance(result, InputError):
                first_failure = first_failure or f"Row {row:,}: {result}"
                continue
            done += 1
            for name, measured in result.measured.items():
                tallies[name].add(row, measured, result.trace)
        if not done:
            raise InputError(f"No row of {path} could be summarized. {first_failure}".strip())
        shown: dict[int, str] = {}
        entries.append(
            {
                "model": model,
                "weights": summarizer.weights,
                "summaries": done,
                "first_failure": first_failure or None,
                "measures": {name: _figures(name, tallies[name], shown) for name in MEASURES},
            }
        )
        traces.append(shown)
    return Analysis(
        {"file": path.name, "rows": count, "options": options, "models": entries}, traces
    )


def _results(
    rows: Iterator[Row | InputError],
    column: str,
    summarizer: Summarizer,
    world: DistributedContext,
    options: dict[str, Any],
) -> Iterator[_Result | InputError]:
    def work(turn: list[Row | InputError]) -> Iterator[_Result | InputError]:
        texts = [row[column] for row in turn if isinstance(row, dict)]
        traces = summarizer.summarize_each(texts, **options)
        for row in turn:
            trace = row if isinstance(row, InputError) else next(traces)
            yield (
                trace if isinstance(trace, InputError) else _Result(measure(trace), trace.to_json())
            )

    return world.map(work, (with_texts(row, [column]) for row in rows))


def _figures(name: str, tally: Tally, shown: dict[int, str]) -> dict[str, Any]:
    """Its examples' traces go into `shown`."""

    def listed(examples: list[Example]) -> list[dict[str, float]]:
        shown.update({example.row: example.trace for example in examples})
        return [{"row": example.row, "score": round(example.score, 4)} for example in examples]

    def bin_of(count: float, out_of: float) -> dict[str, float | None]:
        return {"value": round(count / out_of, 4) if out_of else None, "out_of": out_of}

    has_low_end = MEASURES[name].has_low_end
    return {
        "bins": {label: bin_of(*tally.counts.get(label, (0, 0))) for label in MEASURES[name].bins},
        "mean_score": round(tally.total / tally.scored, 4) if tally.scored else None,
        "highest": listed([example for example in tally.highest if has_low_end or example.score]),
        "lowest": listed(tally.lowest if has_low_end else []),
    }
