"""The lines of a PDF's pages, with their places and type. pdfminer finds them."""

import io
import logging
import math
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby
from statistics import mode
from typing import Any

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTChar, LTFigure, LTPage
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError
from pypdf.generic import IndirectObject, StreamObject

from pgn.errors import InputError
from pgn.io.pdf_layout import Line, Page, running_text
from pgn.text.checks import too_long
from pgn.text.limits import MAX_CHARACTERS, MAX_PDF_CONTENT_BYTES, MAX_PDF_PAGES, MAX_UNPACKED_BYTES
from pgn.text.markup import raised


def pdf_text(content: bytes, name: str) -> str:
    # Both log each flaw that they work around, which would bury our one-line errors.
    for library in ("pypdf", "pdfminer"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    try:
        pages = list(_pages(_measured(content, name), name))
    except InputError:
        raise
    except (FileNotDecryptedError, DependencyError):
        raise InputError(f"{name} is encrypted: save a copy without the password.") from None
    except Exception:  # a damaged file can fail anywhere in the parser, in any way
        raise InputError(f"{name} is damaged, or is not a PDF.") from None
    if not any(page.lines for page in pages):
        raise InputError(f"{name} has no text, so it is probably scanned: run OCR on it first.")
    return running_text(pages)


def _measured(content: bytes, name: str) -> io.BytesIO:
    """pdfminer would unpack a stream of any size, so pypdf, which has bounds, goes first."""
    reader = PdfReader(io.BytesIO(content))
    if len(reader.pages) > MAX_PDF_PAGES:
        raise InputError(
            f"{name} has {len(reader.pages):,} pages, and the limit is {MAX_PDF_PAGES}."
        )
    contents = (page.get_contents() for page in reader.pages)
    sizes = accumulate(len(stream.get_data()) for stream in contents if stream is not None)
    if any(size > MAX_PDF_CONTENT_BYTES for size in sizes):
        raise InputError(f"{name}'s pages unpack to over {MAX_PDF_CONTENT_BYTES // 2**20} MB.")
    objects = (
        reader.get_object(IndirectObject(number, generation, reader))
        for generation, numbers in list(reader.xref.items())
        for number in list(numbers)
    )
    streams = (o for o in objects if isinstance(o, StreamObject) and o.get("/Subtype") != "/Image")
    if any(size > MAX_UNPACKED_BYTES for size in accumulate(len(s.get_data()) for s in streams)):
        raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB.")
    return io.BytesIO(content)


class _Characters(PDFPageAggregator):
    """Keeps no drawings, and stops as soon as there is too much text."""

    def __init__(self, resources: PDFResourceManager, name: str) -> None:
        super().__init__(resources)
        self._name = name
        self.count = 0

    def paint_path(self, *args: Any, **kwargs: Any) -> None:
        pass

    def render_char(self, *args: Any, **kwargs: Any) -> float:
        self.count += 1
        if self.count > MAX_CHARACTERS:
            raise too_long(self._name)
        return super().render_char(*args, **kwargs)

    def handle_undefined_char(self, font: Any, cid: int) -> str:
        return "\ufffd"


def _pages(file: io.BytesIO, name: str) -> Iterator[Page]:
    resources = PDFResourceManager()
    device = _Characters(resources, name)
    interpreter = PDFPageInterpreter(resources, device)
    for page in PDFPage.get_pages(file, maxpages=MAX_PDF_PAGES):
        count = device.count
        interpreter.process_page(page)
        if turn := mode([*map(_angle, _characters(device.get_result()))] or [0]):
            page.rotate, device.count = (page.rotate + turn) % 360, count
            interpreter.process_page(page)
        layout = device.get_result()
        yield Page(list(_lines(layout)), layout.height)


def _characters(container: LTPage | LTFigure) -> Iterator[LTChar]:
    for item in container:
        if isinstance(item, LTChar):
            yield item
        elif isinstance(item, LTFigure):
            yield from _characters(item)


def _angle(character: LTChar) -> int:
    """To the nearest 15 degrees, since a scan's text layer is a little askew."""
    return 15 * round(math.degrees(math.atan2(character.matrix[1], character.matrix[0])) / 15)


def _lines(layout: LTPage) -> Iterator[Line]:
    # What stands at another angle than the rest is a stamp or a watermark.
    level = [character for character in _characters(layout) if not _angle(character)]
    usual = mode([round(character.size) for character in level] or [0])
    # Large type is grouped apart, or a drop cap would join whichever line came before it.
    for _, characters in groupby(level, lambda character: character.size > 1.7 * usual):
        for group in layout.group_objects(LAParams(), characters):
            visible = [c for c in group if isinstance(c, LTChar) and c.get_text().strip()]
            if visible:
                yield _line(list(group), visible)


def _line(items: list[Any], visible: list[LTChar]) -> Line:
    size, baseline = Counter((round(c.size, 1), c.y0) for c in visible).most_common(1)[0][0]

    def is_raised(item: Any) -> bool:
        is_small = isinstance(item, LTChar) and item.size < 0.9 * size
        return is_small and item.y0 > baseline + 0.2 * size

    text = ""
    for is_up, run in groupby(items, is_raised):
        piece = "".join(item.get_text() for item in run)
        text += raised(piece.rstrip()) + " " * piece.endswith(" ") if is_up else piece
    left, right = min(c.x0 for c in visible), max(c.x1 for c in visible)
    is_bold = all("bold" in str(character.fontname).lower() for character in visible)
    return Line(" ".join(text.split()), left, right, baseline, size, is_bold)
