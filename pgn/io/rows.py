"""Rows of JSON Lines and CSV files, one at a time, and rows back into such files."""

import csv
import gzip
import io
import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from pgn.errors import InputError, unreadable
from pgn.io.encodings import detect_encoding
from pgn.text.limits import MAX_FILE_BYTES

Row = dict[str, Any]

_LINES_ABOVE_HEADER = 20
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def is_table(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith((".csv", ".tsv"))


def read_rows(path: Path, column: str) -> Iterator[Row | InputError]:
    """Each row, or the error that says why it is unusable, so that the rest can go on.

    `column` is one that the rows should have; it shows where a table's header is.
    """
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            encoding = detect_encoding(file.read(MAX_FILE_BYTES), path.name)
            file.seek(0)
            lines = io.TextIOWrapper(file, encoding, "replace", newline="")
            yield from _table_rows(lines, column, path) if is_table(path) else _json_rows(lines)
    except (OSError, EOFError, zlib.error, csv.Error) as error:
        raise unreadable(path, error) from None


def text_field(row: Row, name: str) -> str:
    value = row.get(name)
    if not isinstance(value, str):
        raise InputError(f'The row has no text in "{name}".')
    return value


def write_table(rows: Iterable[Row], columns: list[str], path: Path, delimiter: str) -> None:
    # The byte-order mark is how Excel recognises UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(map(_cell, columns))
        writer.writerows([_cell(row.get(column, "")) for column in columns] for row in rows)


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value, ensure_ascii=False)
    is_number = value[1:].replace(".", "", 1).isdecimal() and value[0] in "+-"
    is_formula = value.startswith(_FORMULA_STARTS) or value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula and not is_number else value.replace("\0", "")


def _json_rows(lines: TextIO) -> Iterator[Row | InputError]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            row = None
        yield row if isinstance(row, dict) else InputError(f"Line {number} is not a JSON object.")


def _table_rows(lines: TextIO, column: str, path: Path) -> Iterator[Row | InputError]:
    csv.field_size_limit(MAX_FILE_BYTES)
    header, delimiter, above = _find_header(lines, column, path)
    reader = csv.reader(
        (line.replace("\0", "") for line in lines), delimiter=delimiter, strict=True
    )
    while True:
        first_line = above + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield InputError(
                f"Lines {first_line} to {above + reader.line_num} have a stray or unclosed quote."
            )
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            yield InputError(
                f"Line {first_line} has more cells than the header:"
                " put quotes around text that holds the separator."
            )
        elif any(map(str.strip, cells)):
            pairs = zip(header, cells, strict=False)
            yield {name: cell for name, cell in pairs if cell or not name.startswith("column ")}


def _find_header(lines: TextIO, column: str, path: Path) -> tuple[list[str], str, int]:
    """The names, the separator and the line number. Titles and Excel's "sep=;" may come first."""
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), 1):
        for delimiter in ",;\t|":
            names: list[str] = []
            for index, cell in enumerate(next(csv.reader([line], delimiter=delimiter), []), 1):
                name = column if cell.strip().lower() == column.lower() else cell.strip()
                names.append(name if name and name not in names else f"column {index}")
            if column in names:
                return names, delimiter, number
    raise InputError(f'{path} has no column "{column}": name the right one with --article-column.')
