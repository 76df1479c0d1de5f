"""HTML and Markdown as plain text: a paragraph a line, "#" before a heading, tabs between cells.

Word files and web pages come this way too. Each library is imported only when its format turns up.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from pgn.text.sentences import is_stopped
from pgn.text.tables import is_row

if TYPE_CHECKING:
    from lxml.html import HtmlElement

_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
_CAPTIONS = frozenset({"figcaption", "caption"})
_BLOCKS = _HEADINGS.union(
    _CAPTIONS,
    """address article aside blockquote body center dd details div dl dt fieldset figure footer form
    header hr li main nav ol p pre section summary table td th tr ul""".split(),
)
_UNSEEN = frozenset("head script style template noscript svg iframe select button".split())
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")

_FRONT_MATTER = re.compile(r"\A---\r?\n\w+:.*?\n---\r?\n", re.DOTALL)
_BLOCK_TAG = re.compile(r"</?(?:p|div|h[1-6]|li|br|td|article|body)(?:\s[^<>]{0,500})?/?>", re.I)
_LINK_TAG = re.compile(r"<a\s[^<>]{0,500}href=[^<>]{1,500}>[^<>]{1,500}</a>", re.IGNORECASE)
_PIPE_RULE = r"\|? *:?-{3,}:? *(?:\| *:?-{3,}:? *)+\|?"
_MARKDOWN_SIGN = re.compile(
    rf"\]\((?:https?://|/|#)[^\s()]{{0,500}}[ ()]|^{_PIPE_RULE}$"
    r"|(?<![\w*])\*\*[^\s*][^*\n]{0,300}(?<!\s)\*\*(?![\w*])",
    re.MULTILINE,
)
_EMPHASIS = re.compile(r"(?<![\w*])([*_`])\w[^*_`\n]{0,100}(?<!\s)\1(?![\w*])")
_MARKDOWN_RULE = re.compile(rf"{_PIPE_RULE}|[-*_=]{{3,}}|```\w*")


class Block(NamedTuple):
    text: str
    element: "HtmlElement"


def html_text(html: str) -> str:
    return join_blocks(html_blocks(parse_html(html)))


def markdown_text(markdown: str) -> str:
    from markdown_it import MarkdownIt

    html = MarkdownIt().enable(["table", "strikethrough"]).render(_FRONT_MATTER.sub("", markdown))
    tree = parse_html(html)
    for unread in tree.xpath("//pre | //s"):
        unread.drop_tree()
    return join_blocks(html_blocks(tree))


def strip_html(text: str) -> str:
    """Pasted source as its text. An article that mentions a tag or two is left as it is."""
    if "<" not in text:
        return text
    tags = len(_BLOCK_TAG.findall(text))
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    tagged = sum(line[0] == "<" or line[-1] == ">" for line in lines)
    if tags >= 2 and (text.lstrip()[0] == "<" or tagged >= len(lines) / 2):
        return html_text(text)
    if _LINK_TAG.search(text) or (tags >= 2 and len(lines) == 1 and "<br" in text):
        return html_text(text.replace("\n", "<br>"))
    return text


def strip_markdown(text: str) -> str:
    """Line by line, since in a paste a line break may well be all that parts two paragraphs."""
    has_headings = text.startswith("# ") or "\n## " in text
    if not (_MARKDOWN_SIGN.search(text) or (has_headings and _EMPHASIS.search(text))):
        return text
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False})
    lines = []
    for line in _FRONT_MATTER.sub("", text).split("\n"):
        if line.startswith("|") and not _MARKDOWN_RULE.fullmatch(line):
            line = "\t".join(cell.strip() for cell in line.strip("|").split("|"))
        if not _MARKDOWN_RULE.fullmatch(line):
            spans = parser.parseInline(re.sub(r"^\* ", "- ", line).removeprefix("> "))[0].children
            lines.append("".join(s.content for s in spans or [] if s.type != "image"))
    return "\n".join(lines)


def parse_html(html: str) -> "HtmlElement":
    import lxml.html

    # As bytes, since lxml refuses a string that declares an encoding; and it refuses an empty one.
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    return lxml.html.document_fromstring(f"{html}<p>".encode(errors="replace"), parser)


def join_blocks(blocks: Iterable[Block]) -> str:
    return "\n\n".join(block.text for block in blocks)


def html_blocks(root: "HtmlElement") -> Iterator[Block]:
    """The visible paragraphs, each with the element that holds it."""
    from lxml.etree import iterwalk

    holders, pieces = [root], list[str]()
    walk = iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCKS:
            yield from _block("".join(pieces), holders[-1])
            pieces.clear()
            holders = [*holders, element] if event == "start" else holders[:-1]
        text = element.text if event == "start" else element.tail
        if event == "start" and (whole := _as_a_whole(element)) is not None:
            pieces.append(whole)
            walk.skip_subtree()
        elif text:
            pieces.append(text if holders[-1].tag == "pre" else re.sub(r"\s+", " ", text))


def raised(text: str) -> str:
    """Raised text, written so that it cannot merge with the number before it."""
    if re.fullmatch(r"[-+−–]?\d+(?:[,–-] ?\d+)*", text):
        return text.replace(" ", "").translate(_RAISED)
    return f"^{text}" if re.fullmatch(r"[a-z]|[\d.]+", text) else text


def _as_a_whole(element: "HtmlElement") -> str | None:
    """The text of an element that is not read child by child."""
    is_hidden = "hidden" in element.attrib or _HIDING_STYLE.search(element.get("style", ""))
    if element.tag in _UNSEEN or (is_hidden and element.tag not in ("html", "body")):
        return ""
    if element.tag == "br":
        return "\n"
    if element.tag == "sup":
        text = element.text_content().strip()
        is_note = text.isdecimal() and element.xpath("a[@href] | parent::a[@href]")
        return f"[{text}]" if is_note else raised(text)
    if element.tag == "tr" and element.find(".//table") is None:
        cells = (" ".join(block.text for block in html_blocks(cell)) for cell in element)
        row = "\t".join(" ".join(cell.split()) for cell in cells if cell)
        return row if is_row(row) else None
    return None


def _block(text: str, holder: "HtmlElement") -> Iterator[Block]:
    text = "\n".join(re.sub(" +", " ", line).strip() for line in text.strip().split("\n"))
    if not text:
        return
    parent = holder.getparent()
    tags = {holder.tag, None if parent is None else parent.tag}
    if holder.tag in _HEADINGS:
        text = f"{'#' * int(holder.tag[1])} {' '.join(text.split())}"
    elif not tags.isdisjoint(_CAPTIONS):
        text = f"Caption: {' '.join(text.split())}"
    elif "li" in tags and not is_stopped(text):
        text = f"- {text}"  # or it would pass for a heading
    yield Block(text, holder)
