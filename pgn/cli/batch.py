"""Summarizing a file of rows, in a way that survives being stopped.

Finished rows are appended to OUT.partial, whose first line names the job. OUT itself appears
only when it is complete, so it is never half a result or a mixture of two. Under `torchrun` the
processes share the rows, and the first of them writes.
"""

import json
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pgn
from pgn.errors import InputError, unreadable
from pgn.io.rows import Row, is_table, read_rows, text_field, write_table
from pgn.runtime.distributed import DistributedContext
from pgn.summarizer import Summarizer


def summarize_file(
    source: Path,
    target: Path,
    column: str,
    model: str,
    world: DistributedContext,
    options: dict[str, Any],
) -> tuple[int, int]:
    """Returns how many rows this process wrote, and how many of them have an error."""
    try:
        stamp = source.stat()
    except OSError as error:
        raise unreadable(source, error) from None
    if target.exists() and target.samefile(source):
        raise InputError("The output would overwrite the input: give it another name.")
    summarizer = pgn.load(model, str(world.device))
    job = [
        str(source.resolve()),
        stamp.st_size,
        stamp.st_mtime_ns,
        column,
        summarizer.weights,
        options,
    ]
    # A file or an option that is wrong throughout is refused before anything is written.
    next(read_rows(source, column), None)
    summarizer.summarize_many([], **options)
    partial = target.with_name(f"{target.name}.partial")
    try:
        header = json.dumps(job).encode() + b"\n"
        [done] = world.total(_resume(partial, header) if world.leads else 0)
        rows = world.map(
            lambda turn: _summarized(turn, column, summarizer, options),
            islice(read_rows(source, column), int(done), None),
        )
        with open(partial if world.leads else os.devnull, "ab", buffering=0) as file:
            for row in rows:
                file.write(_json_line(row))
        return _finish(partial, target) if world.leads else (0, 0)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from None


def _resume(partial: Path, header: bytes) -> int:
    """The number of whole rows that this same job has written. Anything after them is dropped."""
    done = 0
    with partial.open("a+b") as file:
        file.seek(0)
        if file.readline() != header:
            file.truncate(0)
            file.write(header)
            return 0
        while (line := file.readline()).endswith(b"\n"):
            done += 1
        file.truncate(file.tell() - len(line))
    return done


def _summarized(
    rows: list[Row | InputError], column: str, summarizer: Summarizer, options: dict[str, Any]
) -> Iterator[Row]:
    def article(row: Row | InputError) -> str | InputError:
        try:
            return row if isinstance(row, InputError) else text_field(row, column)
        except InputError as error:
            return error

    articles = [article(row) for row in rows]
    texts = [text if isinstance(text, str) else "" for text in articles]
    outcomes = summarizer.summaries(texts, **options)
    for row, text, outcome in zip(rows, articles, outcomes, strict=True):
        fields = {} if isinstance(row, InputError) else {**row}
        fields.pop("error", None)  # left by an earlier run, if that run's output is now the input
        if isinstance(outcome, InputError):
            reason = text if isinstance(text, InputError) else outcome
            yield {**fields, "error": str(reason)}
        else:
            yield {**fields, "summary": outcome}


def _finish(partial: Path, target: Path) -> tuple[int, int]:
    def rows() -> Iterator[Row]:
        with partial.open("rb") as file:
            yield from map(json.loads, islice(file, 1, None))

    columns: dict[str, None] = {}
    total = failed = 0
    for row in rows():
        columns |= dict.fromkeys(row)
        total, failed = total + 1, failed + ("error" in row)

    complete = target.with_name(f"{target.name}.complete")
    if is_table(target):
        write_table(
            rows(), list(columns), complete, "\t" if target.suffix.lower() == ".tsv" else ","
        )
    else:
        with complete.open("wb") as file:
            file.writelines(map(_json_line, rows()))
    complete.replace(target)
    partial.unlink()
    return total, failed


def _json_line(row: Row) -> bytes:
    # Half a surrogate pair has no UTF-8, and its backslash form is also its JSON escape.
    return json.dumps(row, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n"
