"""Summarizing a file of rows, in a way that survives being stopped.

Finished rows are appended to OUT.partial, whose first line names the job. OUT itself appears
only when it is complete, so it is never half a result or a mixture of two. Under `torchrun` the
processes share the rows, and the first of them writes.
"""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pgn
from pgn.errors import InputError, unreadable
from pgn.io.outputs import check_output, locked, write_atomically, writing
from pgn.io.rows import Row, check_format, json_line, read_rows, with_texts, write_rows
from pgn.runtime.distributed import ITEMS_IN_A_TURN, DistributedContext
from pgn.summarizer import Summarizer
from pgn.trace import Trace
from pgn.viz.terminal import progress

_INPUT_FIELDS = 3  # those of a job that name its input


class Totals(NamedTuple):
    rows: int = 0
    failed: int = 0
    first_failure: str = ""


class _Result(NamedTuple):
    row: Row
    trace: str | None  # as JSON, which passes between processes sooner than objects do


def summarize_file(
    source: Path,
    target: Path,
    column: str,
    model: str,
    world: DistributedContext,
    options: dict[str, Any],
    traces: Path | None = None,
) -> Totals:
    """What this process wrote. `traces` is a folder for each row's trace."""
    try:
        stamp = source.stat()
    except OSError as error:
        raise unreadable(source, error) from None
    # A file or an option that is wrong throughout is refused before anything is written.
    check_format(target)
    check_output(target, source)
    partial = target.with_name(f"{target.name}.partial")
    check_output(partial, source)
    if not (count := sum(1 for _ in read_rows(source, column))):
        raise InputError(f"{source} has no rows.")
    summarizer = pgn.load(model, str(world.device))
    summarizer.summarize_many([], **options)
    job = [str(source.resolve()), stamp.st_size, stamp.st_mtime_ns, column, summarizer.weights]
    extras = [options, str(traces.resolve())] if traces else [options]

    with writing(target), ExitStack() as held:
        done = 0
        if world.leads:
            held.enter_context(locked(target))
            if traces:
                with writing(traces):
                    traces.mkdir(parents=True, exist_ok=True)
                held.enter_context(locked(traces))
            done = _resume(partial, [*job, *extras], traces)
        done = int(world.total(done)[0])
        # A row's last digits depend on those decoded with it, so a broken turn is decoded again.
        again = done % ITEMS_IN_A_TURN
        results = world.map(
            lambda turn: _summarized(turn, column, summarizer, options, traces is not None),
            islice(read_rows(source, column), done - again, None),
        )
        results = islice(results, again, None)
        if not world.leads:
            for _ in results:
                pass
            return Totals()
        _append(progress(results, "Summarizing", count - done), partial, done, traces)
        return _finish(partial, target)


def _resume(partial: Path, job: list[Any], traces: Path | None) -> int:
    """The number of whole rows that this same job has written. Anything after them is dropped."""
    header, stored, done, end = json.dumps(job).encode() + b"\n", b"", 0, 0
    with suppress(FileNotFoundError), partial.open("rb") as file:
        stored = file.readline()
        end = len(stored)
        for line in file:
            if not line.endswith(b"}\n") or b"\0" in line:  # a power cut can leave zeros
                break
            done, end = done + 1, end + len(line)
    if stored == header:
        os.truncate(partial, end)
        return done
    if done and stored.startswith(json.dumps(job[:_INPUT_FIELDS])[:-1].encode()):
        raise InputError(
            f"{partial} holds {done:,} rows of a stopped run with another model or other options:"
            " repeat that run's command, or delete the file."
        )
    if traces and any(traces.glob("[0-9]*.json")):
        raise InputError(f"{traces} already holds traces: empty it, or choose another folder.")
    partial.write_bytes(header)
    return 0


def _summarized(
    rows: list[Row | InputError],
    column: str,
    summarizer: Summarizer,
    options: dict[str, Any],
    keep_traces: bool,
) -> Iterator[_Result]:
    checked = [with_texts(row, [column]) for row in rows]
    texts = ["" if isinstance(row, InputError) else row[column] for row in checked]
    summarize = summarizer.summarize_each if keep_traces else summarizer.summaries
    for row, usable, outcome in zip(rows, checked, summarize(texts, **options), strict=True):
        fields = {} if isinstance(row, InputError) else {**row}
        fields.pop("error", None)  # left by an earlier run, if that run's output is now the input
        if isinstance(outcome, InputError):
            reason = usable if isinstance(usable, InputError) else outcome
            yield _Result(fields | {"error": str(reason)}, None)
        elif isinstance(outcome, Trace):
            yield _Result(fields | {"summary": outcome.summary}, outcome.to_json())
        else:
            yield _Result(fields | {"summary": outcome}, None)


def _append(results: Iterable[_Result], partial: Path, done: int, traces: Path | None) -> None:
    with partial.open("ab") as file:
        for number, (row, trace) in enumerate(results, done + 1):
            if traces and trace:  # first, so that a row which is done has its trace
                row["trace"] = f"{number:06}.json"
                write_atomically(traces / row["trace"], trace.encode())
            file.write(json_line(row))
            file.flush()


def _finish(partial: Path, target: Path) -> Totals:
    def rows() -> Iterator[Row]:
        with partial.open("rb") as file:
            try:
                yield from map(json.loads, islice(file, 1, None))
            except ValueError:
                raise InputError(f"{partial} is damaged: delete it to start again.") from None

    columns: dict[str, None] = {}
    total, failed, first_failure = 0, 0, ""
    for total, row in enumerate(rows(), 1):
        columns |= dict.fromkeys(row)
        if "error" in row:
            failed, first_failure = failed + 1, first_failure or f"Row {total:,}: {row['error']}"
    if failed == total:
        partial.unlink()
        raise InputError(f"No row could be summarized, so nothing was written. {first_failure}")
    write_rows(rows(), list(columns), target)
    partial.unlink()
    return Totals(total, failed, first_failure)
