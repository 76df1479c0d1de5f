"""The rows of CSV and TSV files, as spreadsheets and scripts save them."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from pgn.errors import InputError
from pgn.text.limits import MAX_FILE_BYTES

_LINES_ABOVE_HEADER = 20
_QUOTED_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"')

Records = Iterator[tuple[int, list[str]] | InputError]  # cells, with the line that they start on


class _Header(NamedTuple):
    names: list[str]
    delimiter: str
    line: int


def table_rows(
    open_lines: Callable[[], Iterator[str]], column: str, name: str, prefer_tabs: bool
) -> Iterator[dict[str, str] | InputError]:
    """`open_lines` gives the file's lines from its start, each time that it is called."""
    csv.field_size_limit(MAX_FILE_BYTES)

    def lines(start: int = 0) -> Iterator[str]:
        return (line.replace("\0", "") for line in islice(open_lines(), start, None))

    header = _find_header(lines(), column, name, "\t,;|" if prefer_tabs else ",;\t|")
    is_plain = header.delimiter == "\t" and _is_plain(lambda: lines(header.line), header)
    body, width = lines(header.line), len(header.names)
    for record in _plain(body, header) if is_plain else _quoted(body, header, name):
        if isinstance(record, InputError):
            yield record
            continue
        number, cells = record
        if any(map(str.strip, cells[width:])):
            yield InputError(
                f"Line {number} has more cells than the header:"
                " put quotes around text that holds the separator."
            )
        elif any(map(str.strip, cells)):
            pairs = zip(header.names, cells, strict=False)
            yield {key: cell for key, cell in pairs if cell or not key.startswith("column ")}


def _find_header(lines: Iterator[str], column: str, name: str, delimiters: str) -> _Header:
    """Titles and Excel's "sep=;" may come first."""
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), 1):
        if column.lower() not in line.lower():
            continue
        for delimiter in delimiters:
            names: dict[str, None] = {}
            for index, cell in enumerate(next(csv.reader([line], delimiter=delimiter), []), 1):
                key = column if cell.strip().lower() == column.lower() else cell.strip()
                names[key if key and key not in names else f"column {index}"] = None
            if column in names:
                return _Header(list(names), delimiter, number)
    raise InputError(f'{name} has no column "{column}": name the right one with --article-column.')


def _quoted(lines: Iterator[str], header: _Header, name: str) -> Records:
    last = ""

    def remembered() -> Iterator[str]:
        nonlocal last
        for line in lines:
            last = line
            yield line

    reader = csv.reader(remembered(), delimiter=header.delimiter, strict=True)
    while True:
        first = header.line + reader.line_num + 1
        try:
            yield first, next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Unless the fault stays within its line, nothing shows where the next row starts.
            if header.line + reader.line_num > first or last.count('"') % 2:
                raise InputError(
                    f"The row at line {first} of {name} has an unclosed or stray quote, which hides"
                    ' where it ends: close the quote, and write "" for one inside a cell.'
                ) from None
            yield InputError(f'Line {first} has a stray quote: write "" for one inside a cell.')


def _is_plain(lines: Callable[[], Iterator[str]], header: _Header) -> bool:
    """Spreadsheets quote a TSV's cells as in CSV. Most scripts do not, and a quote is just text."""
    tabs = len(header.names) - 1
    if tabs and all(line.count("\t") == tabs for line in lines() if line.strip()):
        return True
    try:
        return any(isinstance(record, InputError) for record in _quoted(lines(), header, ""))
    except InputError:
        return True


def _plain(lines: Iterator[str], header: _Header) -> Records:
    for number, line in enumerate(lines, header.line + 1):
        cells = line.rstrip("\r\n").split("\t")
        if line.strip() and len(cells) < len(header.names):
            yield InputError(f"Line {number} has fewer cells than the header.")
        else:
            yield number, [_unquoted(cell) for cell in cells]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(cell) else cell
