"""The text that a Word document shows. Mammoth reads it, as HTML."""

import io
import zipfile
from collections.abc import Iterator

import mammoth
from lxml import etree

from pgn.errors import InputError
from pgn.text.checks import too_long
from pgn.text.limits import MAX_CHARACTERS, MAX_UNPACKED_BYTES, MAX_WORD_ELEMENTS
from pgn.text.markup import html_text

_STYLE_MAP = """
p[style-name='Title'] => h1:fresh
p[style-name='Subtitle'] => h2:fresh
p[style-name='Caption'] => figcaption:fresh
"""
# Notes and text boxes would land inside the sentences that they are anchored to.
_BESIDE_THE_TEXT = ["footnoteReference", "endnoteReference", "drawing", "pict", "moveFrom"]
_OFF = ("0", "false", "off")


def word_text(content: bytes, name: str) -> str:
    try:
        shown = _without_unseen_text(content, name)
        return html_text(mammoth.convert_to_html(shown, style_map=_STYLE_MAP).value)
    except InputError:
        raise
    except Exception:  # a damaged file can fail anywhere in the parser, in any way
        raise InputError(f"{name} is damaged, or is not a Word document.") from None


def _without_unseen_text(content: bytes, name: str) -> io.BytesIO:
    """Mammoth would read hidden text, and it is slow, so the document is measured here too."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # zipfile never gives more than a member's declared size, so this bounds the unpacking.
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB.")
        parser = etree.XMLParser(resolve_entities=False)
        parts = {
            path: etree.fromstring(archive.read(path), parser)
            for path in archive.namelist()
            if path.lower().endswith((".xml", ".rels"))
        }
    if sum(int(part.xpath("count(//*)")) for part in parts.values()) > MAX_WORD_ELEMENTS:
        raise InputError(f"{name} has more than the limit of {MAX_WORD_ELEMENTS:,} XML elements.")
    # "{*}" is any namespace: the strict and the usual format differ in theirs.
    styles = {_get(s, "styleId"): s for part in parts.values() for s in part.iterfind("{*}style")}
    (body,) = (body for part in parts.values() for body in part.iterfind("{*}body"))
    etree.strip_elements(body, *(f"{{*}}{tag}" for tag in _BESIDE_THE_TEXT))
    etree.strip_tags(body, "{*}moveTo", "{*}fldSimple", "{*}customXml", "{*}dir", "{*}bdo")
    for run in list(body.iter("{*}r")):
        if _is_hidden(run, styles):
            run.getparent().remove(run)
    if sum(len(text.text or "") for text in body.iter("{*}t")) > MAX_CHARACTERS:
        raise too_long(name)

    shown = io.BytesIO()
    with zipfile.ZipFile(shown, "w") as archive:
        for path, part in parts.items():
            archive.writestr(path, etree.tostring(part))
    return shown


def _is_hidden(run: etree._Element, styles: dict[str | None, etree._Element]) -> bool:
    paragraph = next(run.iterancestors("{*}p"), run)
    sources = [
        run,
        *_style_chain(run.find("{*}rPr/{*}rStyle"), styles),
        *_style_chain(paragraph.find("{*}pPr/{*}pStyle"), styles),
    ]
    for source in sources:
        if (vanish := source.find("{*}rPr/{*}vanish")) is not None:
            return _get(vanish, "val") not in _OFF
    return False


def _style_chain(
    link: etree._Element | None, styles: dict[str | None, etree._Element]
) -> Iterator[etree._Element]:
    for _ in range(10):  # a damaged file's styles could run in a circle
        if link is None or (style := styles.get(_get(link, "val"))) is None:
            return
        yield style
        link = style.find("{*}basedOn")


def _get(element: etree._Element, attribute: str) -> str | None:
    return element.get(f"{{{etree.QName(element).namespace}}}{attribute}")
