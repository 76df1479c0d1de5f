"""Tables as browsers and spreadsheets copy them: a row a line, and tabs between the cells."""

from itertools import pairwise

from pgn.text.sentences import LIST_ITEM, is_stopped

_CELL_WORDS = 12


def is_row(line: str) -> bool:
    """Cells that hold sentences are a page's layout, or speakers beside their speeches."""
    cells = [cell.strip() for cell in line.split("\t") if cell.strip()]
    is_list_item = len(cells) == 2 and LIST_ITEM.match(f"{cells[0]} ")
    sizes = [len(cell.split()) * (3 if is_stopped(cell) else 1) for cell in cells]
    return len(cells) > 1 and not is_list_item and max(sizes) <= _CELL_WORDS


def tabs_in_tables_only(text: str) -> str:
    """Any other tab becomes a space, as do all of them where there is little but rows."""
    if "\t" not in text:
        return text
    lines = text.split("\n")
    filled = [(index, is_row(line)) for index, line in enumerate(lines) if line]
    rows = {i for (a, one), (b, other) in pairwise(filled) if one and other for i in (a, b)}
    if sum(len(lines[index]) for index in rows) > 0.8 * len(text):
        rows = set()
    return "\n".join(line if i in rows else line.replace("\t", " ") for i, line in enumerate(lines))
