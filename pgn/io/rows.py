"""Rows of JSON Lines, CSV and TSV files, one at a time, and rows back into such files."""

import ast
import csv
import gzip
import io
import json
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from pgn.errors import InputError, unreadable
from pgn.io.cells import text_cell
from pgn.io.encodings import detect_encoding
from pgn.io.outputs import replacing
from pgn.io.tables import table_rows
from pgn.text.limits import MAX_CHARACTERS, MAX_FILE_BYTES

Row = dict[str, Any]

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_OTHER_FORMATS = frozenset(
    ".xlsx .xlsm .xls .ods .numbers .parquet .arrow .feather .pkl .db .sqlite .docx .pdf"
    " .zip .7z .tar .tgz .bz2 .xz .zst".split()
)
_LIST_OF_STRINGS = re.compile(r"""\[['"].*['"]\]""")
# Far deeper, and a row could be read but not written back.
_MAX_DEPTH = 100


def check_format(path: Path) -> None:
    if _suffix(path) in _OTHER_FORMATS:
        raise InputError(
            f"{path.name} is named as a {_suffix(path)} file, and rows must be in .csv, .tsv or"
            " .jsonl, gzipped or not: a spreadsheet opens and saves .csv."
        )


def read_rows(path: Path, column: str) -> Iterator[Row | InputError]:
    """Each row, or the error that says why it is unusable, so that the rest can go on.

    `column` is one that the rows should have; it shows where a table's header is.
    """
    check_format(path)
    try:
        with _opened(path) as file:
            encoding = detect_encoding(file.read(MAX_FILE_BYTES), path.name)
        lines, suffix = partial(_lines, path, encoding), _suffix(path)
        first = next((line.strip() for line in lines() if line.strip()), "")
        if suffix in _DELIMITERS or (suffix == ".txt" and not first.startswith("{")):
            yield from table_rows(lines, column, str(path), prefer_tabs=suffix != ".csv")
        elif first == "[" or first.startswith("[" if suffix == ".json" else "[{"):
            raise InputError(f"{path} is one JSON list: give JSON Lines, with an object a line.")
        else:
            yield from _json_rows(lines())
    except (OSError, EOFError, zlib.error, csv.Error, UnicodeError) as error:
        raise unreadable(path, error) from None


def text_field(row: Row, name: str) -> str:
    """A list of sentences becomes a sentence a line."""
    value = row.get(name)
    if isinstance(value, str):
        sentences = _spelled_list(value)
        return value if sentences is None else "\n".join(sentences)
    if not _is_sentences(value):
        raise InputError(f'The row has no text in "{name}".')
    return "\n".join(cast(list[str], value))


def with_texts(row: Row | InputError, names: Sequence[str]) -> Row | InputError:
    """The row with text in each of these fields, or the error that says why it has none."""
    try:
        return row if isinstance(row, InputError) else row | {n: text_field(row, n) for n in names}
    except InputError as error:
        return error


def write_rows(rows: Iterable[Row], columns: list[str], path: Path) -> None:
    """In the format that the file's name asks for. Only a table needs `columns`."""
    if delimiter := _DELIMITERS.get(_suffix(path)):
        return write_table(rows, columns, path, delimiter)
    with _created(path) as file:
        file.writelines(map(json_line, rows))


def write_table(rows: Iterable[Row], columns: list[str], path: Path, delimiter: str) -> None:
    with _created(path) as file:
        # The byte-order mark is how Excel recognises UTF-8.
        text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="", write_through=True)
        writer = csv.writer(text, delimiter=delimiter)
        writer.writerow(map(_cell, columns))
        writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
        text.detach()


def json_line(row: Row) -> bytes:
    # Half a surrogate pair has no UTF-8, and its backslash form is also its JSON escape.
    return json.dumps(row, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n"


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _opened(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        if not file.seekable():
            raise InputError(f"{path} is a pipe, which can be read only once: give a file.")
        is_packed = file.read(2) == b"\x1f\x8b"
    return cast(IO[bytes], gzip.open(path)) if is_packed else path.open("rb")


@contextmanager
def _created(path: Path) -> Iterator[IO[bytes]]:
    with replacing(path) as file:
        if path.suffix.lower() != ".gz":
            yield file
            return
        with gzip.GzipFile(path.stem, "wb", 6, file, mtime=0) as packed:
            yield cast(IO[bytes], packed)


def _lines(path: Path, encoding: str) -> Iterator[str]:
    with io.TextIOWrapper(_opened(path), encoding, "replace", newline="") as text:
        for number, line in enumerate(iter(partial(text.readline, MAX_FILE_BYTES + 1), ""), 1):
            if len(line) > MAX_FILE_BYTES:
                raise InputError(f"Line {number} of {path} is over {MAX_FILE_BYTES // 2**20} MB.")
            yield line.removeprefix("\ufeff")  # files that were joined keep their marks


def _cell(value: object) -> str:
    if isinstance(value, str):
        return text_cell(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _json_rows(lines: Iterable[str]) -> Iterator[Row | InputError]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            yield InputError(f"Line {number} is not a JSON object.")
        elif _is_too_deep(row):
            yield InputError(f"Line {number} is nested more than {_MAX_DEPTH} deep.")
        else:
            yield row


def _is_too_deep(row: Row) -> bool:
    level: list[Any] = [row]
    for _ in range(_MAX_DEPTH):
        children = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for values in children for value in values if isinstance(value, dict | list)]
        if not level:
            return False
    return True


def _is_sentences(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _spelled_list(text: str) -> list[str] | None:
    """A table's cell holds a list as JSON or, when pandas wrote it, as Python."""
    if len(text) <= 2 * MAX_CHARACTERS and _LIST_OF_STRINGS.fullmatch(text):
        for parse in (json.loads, ast.literal_eval):
            with (
                suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
                warnings.catch_warnings(),
            ):
                warnings.simplefilter("ignore")
                if _is_sentences(value := parse(text)):
                    return cast(list[str], value)
    return None
