"""The article in a saved web page or web archive."""

import email
import email.policy
import plistlib
import re
import unicodedata
import warnings
from copy import deepcopy

from lxml.html import HtmlElement

from pgn.errors import InputError
from pgn.io.encodings import decode
from pgn.text.checks import too_long
from pgn.text.limits import MAX_CHARACTERS, MAX_HTML_ELEMENTS
from pgn.text.markup import Block, html_blocks, join_blocks, parse_html
from pgn.text.sentences import is_stopped

_AROUND_THE_ARTICLE = ("nav", "aside", "footer", "figure")
_NOT_LETTERS = re.compile(r"[\W\d_⁰¹²³⁴-⁹]+")


def page_text(html: str, name: str) -> str:
    """Trafilatura finds the article, but loses headings, raised digits and some paragraphs.

    So the text comes from the page's own elements, and trafilatura's only shows which ones.
    """
    tree = parse_html(html)
    # Finding the article is slow, so the page is measured first. Menus may double its text.
    if sum(1 for _ in tree.iter()) > MAX_HTML_ELEMENTS:
        raise InputError(f"{name} has more than the limit of {MAX_HTML_ELEMENTS:,} HTML elements.")
    blocks = [block for block in html_blocks(tree) if not _is_around(block)]
    if sum(len(block.text) for block in blocks) > 2 * MAX_CHARACTERS:
        raise too_long(name)
    found = _main_text(deepcopy(tree))
    # Some pages hold their article only as data for a script.
    text = join_blocks(_article_blocks(blocks, found)) or found
    if not text:
        raise InputError(f"No article was found in {name}: paste its text instead.")
    return text


def mime_text(content: bytes, name: str) -> str:
    """Chrome, Edge and Word save a page as one file in the form of a mail message."""
    message = email.message_from_bytes(content, policy=email.policy.default)
    part = message.get_body(("html", "plain"))
    payload = part and part.get_payload(decode=True)
    if part is None or not isinstance(payload, bytes) or not payload:
        raise InputError(f"{name} is a web archive with no page in it.")
    text = decode(payload, name)
    return page_text(text, name) if part.get_content_subtype() == "html" else text


def safari_text(content: bytes, name: str) -> str:
    try:
        html = bytes(plistlib.loads(content)["WebMainResource"]["WebResourceData"])
    except Exception:  # a damaged file can fail anywhere in the parser, in any way
        raise InputError(f"{name} is damaged, or is not a web archive.") from None
    return page_text(decode(html, name), name)


def _main_text(tree: HtmlElement) -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its downloader, which is never used, warns on import
        import trafilatura

    return trafilatura.extract(tree, include_comments=False, fast=True) or ""


def _article_blocks(blocks: list[Block], found: str) -> list[Block]:
    lines = {_letters(line) for line in found.split("\n")} - {""}
    whole = _letters(found)
    pieces = {whole[start : start + 30] for start in range(len(whole))}

    def is_found(block: Block) -> bool:
        letters = _letters(block.text)
        return letters in lines or (len(letters) >= 30 and {letters[:30], letters[-30:]} <= pieces)

    places = {index for index, block in enumerate(blocks) if is_found(block)}
    prose = [index for index in sorted(places) if _is_prose(blocks[index])] or sorted(places)
    if not prose:
        return []
    headline = next((i for i in reversed(range(prose[0])) if blocks[i].element.tag == "h1"), None)
    start = min(places) if headline is None else headline
    settings = {_setting(blocks[index]) for index in prose}
    # The lead often stands apart from the body, and adverts cut the body into like parts.
    places |= {
        index
        for index, block in enumerate(blocks)
        if _is_prose(block) and (index < prose[0] or _setting(block) in settings)
    }
    return [
        block
        for index, block in enumerate(blocks[: max(places) + 1])
        if index >= start and (index in places or index == headline or _is_inner_heading(block))
    ]


def _is_around(block: Block) -> bool:
    holders = [block.element, *block.element.iterancestors(*_AROUND_THE_ARTICLE)]
    return "\t" not in block.text and any(holder.tag in _AROUND_THE_ARTICLE for holder in holders)


def _is_prose(block: Block) -> bool:
    return is_stopped(block.text) and len(block.text) > 50 and not _is_link(block)


def _is_inner_heading(block: Block) -> bool:
    return block.element.tag in ("h2", "h3") and not _is_link(block)


def _is_link(block: Block) -> bool:
    linked = sum(len(link.text_content()) for link in block.element.iterfind("a"))
    return linked > 0.8 * len(block.text) or bool(block.element.xpath("ancestor::a"))


def _setting(block: Block) -> tuple[tuple[str, str], ...]:
    """The tags and classes of a block and of all that hold it."""
    holders = [block.element, *block.element.iterancestors()]
    return tuple((holder.tag, holder.get("class", holder.get("id", ""))) for holder in holders)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFC", text))  # as trafilatura gives it
