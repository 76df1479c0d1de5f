"""The text of a file, whatever kind it is."""

import os
import re
from pathlib import Path
from typing import BinaryIO

from pgn.errors import InputError, unreadable
from pgn.io import web
from pgn.io.encodings import decode
from pgn.text.addresses import is_address_not_path
from pgn.text.checks import check_text
from pgn.text.limits import MAX_FILE_BYTES
from pgn.text.markup import markdown_text

_HTML_START = re.compile(r"\s*(?:<[?!][^>]*>\s*){0,5}<(?:!doctype html|html[\s>])", re.IGNORECASE)
_MIME_START = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*){0,20}?MIME-Version:", re.IGNORECASE)
_OFFICE_BINARY = b"\xd0\xcf\x11\xe0"


def read_file(path: str | Path) -> str:
    """The article in a text, Markdown, HTML, web archive, PDF, Word or .story file."""
    if is_address_not_path(str(path)) and not os.path.exists(path):
        raise InputError(
            "That is a link, and pgn never fetches one: save the page and give the file."
        )
    try:
        with open(path, "rb") as file:
            return read_stream(file, Path(path).name)
    except OSError as error:
        raise unreadable(path, error) from None


def read_stream(stream: BinaryIO, name: str) -> str:
    content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_FILE_BYTES // 2**20} MB.")
    return check_text(_extract(content, name), f"text of {name}")


def _extract(content: bytes, name: str) -> str:
    """The readers that are slow to import wait until their format turns up."""
    suffix = Path(name).suffix.lower()
    if content.startswith(_OFFICE_BINARY):
        raise InputError(f"{name} is encrypted, or in Word's old format: save it as a plain .docx.")
    if content.startswith(b"{\\rtf"):
        raise InputError(f"{name} is Rich Text: save it as plain text or .docx.")
    if suffix == ".pdf" or content.startswith(b"%PDF-"):
        from pgn.io.pdf import pdf_text

        return pdf_text(content, name)
    if suffix == ".docx" or (content.startswith(b"PK") and b"word/document" in content):
        from pgn.io.word import word_text

        return word_text(content, name)
    if suffix == ".webarchive":
        return web.safari_text(content, name)
    if _MIME_START.match(content[:4096]):
        return web.mime_text(content, name)
    text = decode(content, name)
    if suffix in {".html", ".htm", ".xhtml"} or _HTML_START.match(text):
        return web.page_text(text, name)
    if suffix in {".md", ".markdown"}:
        return markdown_text(check_text(text, f"text of {name}"))
    if suffix == ".story":
        return text.partition("@highlight")[0]
    return text
