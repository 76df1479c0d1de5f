"""Finding a corpus's training and validation rows, which are then read one at a time."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from pgn.errors import InputError
from pgn.io.encodings import decode
from pgn.io.rows import Row, read_rows

_ENDINGS = (".jsonl", ".jsonl.gz", ".csv", ".csv.gz", ".tsv", ".tsv.gz", ".parquet", ".story")
_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::(\S+))?")
_HELD_OUT = 20  # one row in this many, where the data has no validation split

Rows = Iterator[Row | InputError]


@dataclass(frozen=True)
class Columns:
    article: str = "article"
    summary: str = "highlights"
    group: str = "publisher"  # optional: a group's rows can be drawn more often


class Split(NamedTuple):
    name: str
    stamp: str  # changes when the rows do
    rows: Callable[[], Rows]


def find_splits(data: Path, columns: Columns) -> tuple[Split, Split]:
    """`data` is a folder, a file, or a Hub data set as OWNER/NAME or OWNER/NAME:CONFIG."""
    hub = _HUB_NAME.fullmatch(data.as_posix())
    # "data/typo" is a mistyped folder, not a data set, when there is a folder called "data".
    if hub and not data.parent.is_dir():
        return _hub_splits(hub[1], hub[2])
    training, validation = (_files(data.glob(f"{name}*")) for name in ("train", "validation"))
    if not training:
        training = _files(iter([data])) if data.is_file() else sorted(data.glob("*.story"))
    if not training:
        raise InputError(
            f"{data} is neither a JSON Lines, CSV or Parquet file, nor a folder with"
            " train* files of those kinds or with .story files."
        )
    if not validation:
        return _hold_out(file_split(training, columns))
    return file_split(training, columns), file_split(validation, columns)


def file_split(files: Sequence[Path], columns: Columns) -> Split:
    stamp = hashlib.sha256()
    for file in files:
        stamp.update(repr((file.resolve(), file.stat().st_size, file.stat().st_mtime_ns)).encode())

    def rows() -> Rows:
        return chain.from_iterable(_file_rows(file, columns) for file in files)

    return Split(str(files[0]), stamp.hexdigest(), rows)


def _files(paths: Iterator[Path]) -> list[Path]:
    files = chain.from_iterable(path.rglob("*") if path.is_dir() else [path] for path in paths)
    return sorted(file for file in files if file.name.lower().endswith(_ENDINGS))


def _file_rows(file: Path, columns: Columns) -> Rows:
    if file.suffix.lower() == ".story":
        return iter([_story(file, columns)])
    if file.suffix.lower() == ".parquet":
        return _streamed(str(file), lambda: _datasets().IterableDataset.from_parquet(str(file)))
    # Our own reader, since `datasets` gives up on a whole file for one bad line.
    return read_rows(file, columns.article)


def _story(file: Path, columns: Columns) -> Row | InputError:
    try:
        article, *highlights = decode(file.read_bytes(), file.name).split("@highlight")
    except InputError as error:
        return error
    lines = (" ".join(highlight.split()) for highlight in highlights)
    return {columns.article: article, columns.summary: "\n".join(lines)}


def _hub_splits(name: str, config: str | None) -> tuple[Split, Split]:
    datasets = _datasets()
    try:
        streams = datasets.load_dataset(name, config, streaming=True)
    except Exception as error:  # the library's errors share no base class
        raise _unreadable(name, error) from error
    if "train" not in streams:
        raise InputError(f"{name} has no train split, only {', '.join(streams)}.")

    def split(part: str) -> Split:
        return Split(
            name, repr((name, config, part)), partial(_streamed, name, lambda: streams[part])
        )

    if "validation" in streams:
        return split("train"), split("validation")
    return _hold_out(split("train"))


def _hold_out(whole: Split) -> tuple[Split, Split]:
    def rows(held_out: bool) -> Rows:
        return (row for i, row in enumerate(whole.rows()) if (i % _HELD_OUT == 1) == held_out)

    training, validation = (
        Split(whole.name, f"{whole.stamp} {held_out}", partial(rows, held_out))
        for held_out in (False, True)
    )
    return training, validation


def _streamed(name: str, open_stream: Callable[[], Any]) -> Rows:
    try:
        yield from open_stream()
    except InputError:
        raise
    except Exception as error:
        raise _unreadable(name, error) from error


def _datasets() -> Any:
    try:
        import datasets
    except ImportError:
        raise InputError(
            'Parquet and Hub data need the "train" extra: pip install ".[train]".'
        ) from None
    return datasets


def _unreadable(name: str, error: Exception) -> InputError:
    reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    return InputError(f"Cannot read {name}: {reason}.")
