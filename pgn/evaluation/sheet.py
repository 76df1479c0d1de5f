"""A sheet on which someone labels summaries without knowing who wrote them."""

import json
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pgn
from pgn.errors import InputError
from pgn.evaluation.run import LEAD, lead
from pgn.evaluation.statistics import (
    Counts,
    gate_statistics,
    ratios,
    sentences_of,
    text_statistics,
)
from pgn.io.rows import Row, read_rows, with_texts, write_table
from pgn.text.clutter import blank_out, find_clutter
from pgn.trace import Trace

LABELS = ("garbled", "false", "dangling", "clutter", "main_point")


def key_path(sheet: Path) -> Path:
    return sheet.with_suffix(".key.json")


def write_sheet(
    source: Path,
    sheet: Path,
    column: str,
    models: Sequence[str],
    fields: Sequence[str],
    limit: int | None,
    device: str,
    options: dict[str, Any],
) -> int:
    """Write the sheet and its key, and return the number of summaries. `options` are the first
    model's."""
    if sheet.suffix.lower() != ".csv":
        raise InputError(f"A sheet is a CSV file: give {sheet.name} the ending .csv.")
    if taken := next((path for path in (sheet, key_path(sheet)) if path.exists()), None):
        raise InputError(f"{taken} exists, and may hold someone's labels: choose another name.")
    read = (with_texts(row, [column, *fields]) for row in islice(read_rows(source, column), limit))
    rows = [row for row in read if isinstance(row, dict)]
    texts = [row[column] for row in rows]
    by_model = [
        list(pgn.load(model, device).summarize_each(texts, **({} if index else options)))
        for index, model in enumerate(models)
    ]
    articles: list[tuple[str, dict[str, str]]] = []
    counts: dict[str, list[Counts]] = {}
    for row, *outcomes in zip(rows, *by_model, strict=True):
        traces = [trace for trace in outcomes if isinstance(trace, Trace)]
        if len(traces) < len(models):
            continue
        summaries = {trace.model: trace.summary for trace in traces} | {LEAD: _lead(traces[0])}
        summaries |= {field: row[field] for field in fields}
        articles.append((traces[0].text, summaries))
        sentences = sentences_of(traces[0].text)
        gates = {trace.model: gate_statistics(trace) for trace in traces}
        for system, summary in summaries.items():
            own = text_statistics(sentences, summary) | gates.get(system, {})
            counts.setdefault(system, []).append(own)
    if not articles:
        raise InputError(
            f"No row of {source} has usable text in each of: {', '.join([column, *fields])}."
        )

    lines = list(_shuffled(articles))
    key = {
        "systems": {line["id"]: line.pop("system") for line in lines},
        "statistics": {system: ratios(own) for system, own in counts.items()},
    }
    key_path(sheet).write_text(json.dumps(key, indent=2), "utf-8")
    write_table(lines, ["id", "article", "summary", *LABELS], sheet, ",")
    return len(lines)


def _lead(trace: Trace) -> str:
    """Of the prose: a baseline that opened with a headline would be too easy to beat."""
    return lead(blank_out(trace.text, find_clutter(trace.text)))


def _shuffled(articles: list[tuple[str, dict[str, str]]]) -> Iterator[Row]:
    """An article's summaries stay together, under its text, so that it is read only once."""
    rng = random.Random()  # unseeded: a reader of one sheet must not know the next one's order
    for number, (text, summaries) in enumerate(rng.sample(articles, len(articles)), 1):
        for place, system in enumerate(rng.sample(list(summaries), len(summaries)), 1):
            yield {
                "id": f"a{number}s{place}",
                "article": text if place == 1 else "",
                "summary": summaries[system],
                "system": system,
            }
