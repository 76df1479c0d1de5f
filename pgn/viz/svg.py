"""The coloured summary, and the attention heatmap, as SVG figures."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

from pgn.trace import Trace
from pgn.viz.words import FILLS, KINDS, Word, sentences

_INK, _MUTED, _ATTENTION = "#1c2130", "#5a6172", "#5b21b6"
_UNDERLINES = {"echoed": (1, _MUTED), "new": (2.5, "#a84d00")}  # thickness and colour
_WIDTH, _MARGIN, _INDENT, _LINE, _SIZE = 800, 20, 24, 29, 17
_CELL, _LABELS = 11, 100
# An article token with less attention than this over the whole summary gets no column.
_ATTENDED = 0.05

# SVG does not wrap text, so lines are broken by Helvetica's widths, in ems. Each word is then
# fitted to its width, in whatever font the reader has.
_EMS = {"'ijl‘’": 0.22, " !,./:;I[\\]ft|": 0.28, '"()-`r{}“”': 0.33, "Jcksvxyz": 0.5}
_EMS |= {"FTZ": 0.61, "&ABEKPSVXY": 0.67, "CDHNRUw": 0.72, "GOQ": 0.78, "%Mm": 0.84, "@W—": 0.97}
_EM = {character: em for characters, em in _EMS.items() for character in characters}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def summary_svg(trace: Trace) -> str:
    svg = _canvas(f"A summary by {trace.model}, coloured by where each word came from")
    y = _MARGIN + _SIZE
    for number, words in enumerate(sentences(trace), 1):
        _text(svg, str(number), _MARGIN, y - 1, 11, fill=_MUTED)
        x: float = _MARGIN + _INDENT
        for run in _unbroken(words):
            widths = [_width(word.token.text, _SIZE, word.token.kind) for word in run]
            x += _width(run[0].gap, _SIZE)
            for index, (word, width) in enumerate(zip(run, widths, strict=True)):
                needed = sum(widths) if index == 0 else width
                if x + needed > _WIDTH - _MARGIN and x > _MARGIN + _INDENT:
                    x, y = _MARGIN + _INDENT, y + _LINE
                x = _word(svg, word.token.text, word.token.kind, x, y, _SIZE)
        y += _LINE + 4
    if any(token.kind for token in trace.tokens):
        x = _MARGIN + _INDENT
        for kind, meaning in KINDS.items():
            x = _word(svg, meaning, None, _word(svg, kind, kind, x, y, 12) + 6, y, 12) + 18
    return _finished(svg, _WIDTH, y + _MARGIN)


def heatmap_svg(trace: Trace) -> str:
    """A row for each step, and a column for each article token that had attention."""
    rows = [
        {source: weight for source, weight in enumerate(t.attention, t.attention_start) if weight}
        for t in trace.tokens
    ]
    coverage = [0.0] * len(trace.source)
    for row in rows:
        for source, weight in row.items():
            coverage[source] += weight
    attended = [source for source, total in enumerate(coverage) if total >= _ATTENDED]
    left = {source: _LABELS + column * _CELL for column, source in enumerate(attended)}
    top, right = 50, _LABELS + len(attended) * _CELL
    bottom = top + len(rows) * _CELL

    svg = _canvas(f"The attention of {trace.model} at each step")
    extent = f"{len(attended):,} of the article’s {len(trace.source):,} tokens"
    _text(svg, f"Attention on {extent}; a line marks where others are left out.", _LABELS, 20, 12)
    for index, weight in enumerate((0.01, 0.1, 0.5, 1)):
        _cell(svg, _LABELS + 50 * index, 28, weight)
        _text(svg, str(weight), _LABELS + 50 * index + 15, 37, 10, fill=_MUTED)
    _box(svg, _LABELS, top, right - _LABELS, bottom - top, "#f8f7fc")
    for before, source in pairwise(attended):
        if source > before + 1:
            _box(svg, left[source], top, 0.5, bottom - top, "#c9c7d6")
    for step, (token, row) in enumerate(zip(trace.tokens, rows, strict=True)):
        y = top + step * _CELL
        label = _short(token.text)
        _word(svg, label, token.kind, _LABELS - 5 - _width(label, 8, token.kind), y + 8, 8)
        for source, weight in row.items():
            if source in left and weight >= 0.002:
                _cell(svg, left[source], y, weight)
    for source, x in left.items():
        word = _short(trace.text[trace.source[source].start : trace.source[source].end])
        turn = f"rotate(-60 {x + 8} {bottom + 7})"
        _text(svg, word, x + 8, bottom + 7, 9, transform=turn, text_anchor="end")
    return _finished(svg, max(right + _MARGIN, 580), bottom + _LABELS)


def _unbroken(words: list[Word]) -> Iterator[list[Word]]:
    """Runs of tokens with no space between, such as a word and its comma."""
    starts = [index for index, word in enumerate(words) if word.gap or index == 0]
    return (words[start:end] for start, end in pairwise([*starts, len(words)]))


def _word(svg: Element, text: str, kind: str | None, x: float, y: float, size: int) -> float:
    """Draws a word as its kind is drawn, and returns where it ends."""
    width = _width(text, size, kind)
    if kind:
        _box(svg, x, y - 0.95 * size, width, 1.3 * size, f"#{FILLS[kind]}")
    if kind in _UNDERLINES:
        thickness, color = _UNDERLINES[kind]
        _box(svg, x, y + 0.25 * size, width, thickness * size / _SIZE, color)
    weight = "bold" if kind == "new" else None
    fit = {"textLength": width, "lengthAdjust": "spacingAndGlyphs"}
    _text(svg, text, x, y, size, font_weight=weight, **fit)
    return x + width


def _width(text: str, size: int, kind: str | None = None) -> float:
    letters = (c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    ems = sum(_EM.get(c, 1 if unicodedata.east_asian_width(c) in "WF" else 0.56) for c in letters)
    return min(ems * size * (1.08 if kind == "new" else 1), _WIDTH - 2 * _MARGIN - _INDENT)


def _short(text: str) -> str:
    return text if len(text) <= 16 else f"{text[:15]}…"


def _cell(svg: Element, x: float, y: float, weight: float) -> None:
    # The square root lets faint attention show, as on the page.
    _box(svg, x, y, _CELL, _CELL, _ATTENTION, opacity=math.sqrt(weight))


def _box(svg: Element, x: float, y: float, w: float, h: float, fill: str, **more: object) -> None:
    _add(svg, "rect", x=x, y=y, width=w, height=h, fill=fill, **more)


def _text(svg: Element, text: str, x: float, y: float, size: int, **more: object) -> None:
    _add(svg, "text", x=x, y=y, font_size=size, **more).text = text


def _add(svg: Element, tag: str, **attributes: object) -> Element:
    written = {
        name.replace("_", "-"): str(round(value, 2) if isinstance(value, float) else value)
        for name, value in attributes.items()
        if value is not None
    }
    return SubElement(svg, tag, written)


def _canvas(title: str) -> Element:
    style = {"font-family": "Helvetica, Arial, 'Liberation Sans', sans-serif", "fill": _INK}
    svg = Element("svg", style, xmlns="http://www.w3.org/2000/svg", role="img")
    _add(svg, "title").text = title
    _add(svg, "rect", width="100%", height="100%", fill="white")
    return svg


def _finished(svg: Element, width: int, height: int) -> str:
    svg.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    return _NOT_IN_XML.sub("\ufffd", tostring(svg, encoding="unicode")) + "\n"
