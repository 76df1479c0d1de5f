"""The text inside formatted documents. Each library is imported only when its format turns up."""

import io
import logging
import re
import warnings
import zipfile
from collections.abc import Iterable
from itertools import accumulate

from pgn.errors import InputError
from pgn.text.limits import (
    MAX_CHARACTERS,
    MAX_HTML_ELEMENTS,
    MAX_PDF_CONTENT_BYTES,
    MAX_PDF_PAGES,
    MAX_UNPACKED_BYTES,
)

_PAGE_NUMBER = re.compile(r"(?:page )?-? ?\d{1,3} ?-?(?: (?:of|/) \d{1,3})?", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A---\r?\n\w+:.*?\n---\r?\n", re.DOTALL)


def pdf_text(content: bytes, name: str) -> str:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    # pypdf logs each flaw that it works around, which would bury our one-line errors.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = PdfReader(io.BytesIO(content)).pages
        if len(pages) > MAX_PDF_PAGES:
            raise InputError(f"{name} has {len(pages):,} pages, and the limit is {MAX_PDF_PAGES}.")
        contents = (page.get_contents() for page in pages)
        sizes = accumulate(len(stream.get_data()) for stream in contents if stream is not None)
        if any(size > MAX_PDF_CONTENT_BYTES for size in sizes):
            raise InputError(f"{name}'s pages unpack to over {MAX_PDF_CONTENT_BYTES // 2**20} MB.")
        text = _joined((_without_page_number(page.extract_text()) for page in pages), "\n", name)
    except InputError:
        raise
    except (FileNotDecryptedError, DependencyError):
        raise InputError(f"{name} is encrypted: save a copy without the password.") from None
    except Exception:  # a damaged file can fail anywhere in the parser, in any way
        raise InputError(f"{name} is damaged, or is not a PDF.") from None
    if not text.strip():
        raise InputError(f"{name} has no text, so it is probably scanned: run OCR on it first.")
    return text


def word_text(content: bytes, name: str) -> str:
    import docx

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # zipfile never gives more than a member's declared size, so this bounds the unpacking.
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB.")
        body = docx.Document(io.BytesIO(content)).element.body
        # Every paragraph, in tables too, and every run, in links and tracked insertions too.
        paragraphs = (
            "".join(run.text for run in paragraph.xpath("./w:r | ./*[not(self::w:moveFrom)]/w:r"))
            for paragraph in body.xpath(".//w:p[not(ancestor::w:txbxContent)]")
        )
        return _joined(filter(str.strip, paragraphs), "\n\n", name)
    except InputError:
        raise
    except Exception:  # as for a PDF
        raise InputError(f"{name} is damaged, or is not a Word document.") from None


def html_text(html: str, name: str) -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its downloader, which is never used, warns on import
        import trafilatura

    page = html if re.search("<body", html, re.IGNORECASE) else f"<html><body>{html}</body></html>"
    tree = trafilatura.load_html(page)
    if tree is None:
        raise InputError(f"{name} is damaged, or is not a web page.")
    # Finding the article is slow, so the page is measured first. Menus may double its text.
    if sum(1 for _ in tree.iter()) > MAX_HTML_ELEMENTS:
        raise InputError(f"{name} has more than the limit of {MAX_HTML_ELEMENTS:,} HTML elements.")
    for code in tree.xpath("//script | //style"):
        code.drop_tree()
    if len(" ".join(tree.text_content().split())) > 2 * MAX_CHARACTERS:
        raise _too_long(name)
    text = trafilatura.extract(tree, include_comments=False, fast=True)
    if not text:
        raise InputError(f"No article was found in {name}: paste its text instead.")
    return text.replace("\n", "\n\n")


def markdown_text(markdown: str) -> str:
    from markdown_it import MarkdownIt

    def words(kind: str, content: str) -> str:
        return {"text": content, "code_inline": content, "softbreak": " ", "hardbreak": "\n"}.get(
            kind, ""
        )

    blocks = MarkdownIt().parse(_FRONT_MATTER.sub("", markdown))
    paragraphs = (
        "".join(words(span.type, span.content) for span in block.children or []) for block in blocks
    )
    return "\n\n".join(filter(str.strip, paragraphs))


def _without_page_number(page: str) -> str:
    """A page number would land inside the sentence that runs over to the next page."""
    lines = page.strip().split("\n")
    return "\n".join(
        line
        for index, line in enumerate(lines)
        if 0 < index < len(lines) - 1 or not _PAGE_NUMBER.fullmatch(line.strip())
    )


def _joined(pieces: Iterable[str], separator: str, name: str) -> str:
    """Stops extracting as soon as the text is too long."""
    kept, length = [], 0
    for piece in pieces:
        kept.append(piece)
        length += len(piece)
        if length > MAX_CHARACTERS:
            raise _too_long(name)
    return separator.join(kept)


def _too_long(name: str) -> InputError:
    return InputError(f"{name} has more than the limit of {MAX_CHARACTERS:,} characters.")
