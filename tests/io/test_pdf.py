import io
import textwrap

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from pgn import InputError
from pgn.text.limits import MAX_CHARACTERS
from tests.io.reading import paragraphs
from tests.support import example

ARTICLE = example("science").split("\n\n")[:5]


def text_at(x, y, text, size=10, font="Helvetica"):
    return f"BT /{font} {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET\n"


def pdf(*pages):
    def dictionary(**entries):
        return DictionaryObject(
            {
                NameObject(f"/{key}"): NameObject(f"/{value}") if isinstance(value, str) else value
                for key, value in entries.items()
            }
        )

    fonts = {
        name: dictionary(Type="Font", Subtype="Type1", BaseFont=name, Encoding="WinAnsiEncoding")
        for name in ("Helvetica", "Helvetica-Bold")
    }
    writer, content = PdfWriter(), io.BytesIO()
    for drawing in pages:
        page, stream = writer.add_blank_page(600, 800), ContentStream(None, writer)
        page[NameObject("/Resources")] = dictionary(Font=dictionary(**fonts))
        stream.set_data("".join(drawing).encode())
        page.replace_contents(stream)
    writer.write(content)
    return content.getvalue()


def lines_of(width):
    wrapped = (textwrap.wrap(part, width, break_on_hyphens=False) for part in ARTICLE)
    return [line for part in wrapped for line in [*part, ""]]


def column(lines, x=50, top=700, leading=13):
    return [text_at(x, top - leading * row, line) for row, line in enumerate(lines) if line]


def read(*pages):
    return paragraphs(pdf(*pages), "a.pdf")


def assert_is_the_article(found):
    """A paragraph may end early at a page's foot, but no sentence may."""
    assert " ".join(found) == " ".join(ARTICLE)
    assert all(part[-1] in '."' for part in found)


@pytest.mark.parametrize("count", [2, 3])
def test_columns_are_read_in_turn_whatever_the_order_in_the_file(count):
    lines = lines_of(90 // count)
    size = len(lines) // count + 1
    columns = [
        column(lines[i * size : (i + 1) * size], 40 + i * 540 // count) for i in range(count)
    ]
    by_rows = sorted((line for part in columns for line in part), key=lambda line: line.split()[5])
    title = "A snail that builds its shell from glass is found in the deep"
    headline, *found = read([*by_rows, text_at(40, 740, title, 18)])
    assert headline == f"# {title}"
    assert_is_the_article(found)


@pytest.mark.parametrize("leading", [13, 24])
def test_a_sentence_goes_on_past_running_heads_and_page_numbers(leading):
    lines = lines_of(60)
    pages = [
        [
            text_at(50, 770, f"The Marlowe Bulletin, page {start}"),
            *column(lines[start : start + 7], leading=leading),
            text_at(300, 30, str(start)),
        ]
        for start in range(0, len(lines), 7)
    ]
    assert_is_the_article(read(*pages))


def test_a_footnote_waits_for_the_sentence_that_it_would_interrupt():
    lines, note = lines_of(60), "The snail has no common name."
    found = read([*column(lines[:2]), text_at(50, 60, note, 8)], column(lines[2:]))
    assert found == [ARTICLE[0], note, *ARTICLE[1:]]


@pytest.mark.parametrize(
    ("initial", "rest", "expected"),
    [("W", "hen the", "When the"), ("A", "fter the", "After the"), ("A", "new", "A new")],
)
def test_a_drop_cap_joins_its_word(initial, rest, expected):
    beside = column([f"{rest} road was laid across the marsh, the old", "ferry stopped."], x=82)
    found = read([*beside, text_at(50, 687, initial, 32), *column(lines_of(50), top=660)])
    assert found == [f"{expected} road was laid across the marsh, the old ferry stopped.", *ARTICLE]


@pytest.mark.parametrize(("size", "font"), [(15, "Helvetica"), (10, "Helvetica-Bold")])
def test_a_heading_is_known_by_its_type(size, font):
    halves = ["What could a snail from the deep sea teach the", "Navy about helmets?"]
    heading = [text_at(50, 730 - size * 1.2 * i, half, size, font) for i, half in enumerate(halves)]
    assert read([*heading, *column(lines_of(50))]) == [f"# {' '.join(halves)}", *ARTICLE]


def test_raised_digits_stay_apart_from_their_number():
    def raised(digit):
        return f"/Helvetica 6 Tf 4 Ts ({digit}) Tj /Helvetica 10 Tf 0 Ts"

    line = f"(It held 10) Tj {raised(6)} ( cells in 2014) Tj {raised(3)} (, they said.) Tj"
    assert read([f"BT /Helvetica 10 Tf 50 400 Td {line} ET"]) == [
        "It held 10⁶ cells in 2014, they said."
    ]


def test_a_page_on_its_side_is_read_and_a_watermark_is_not():
    stamp = "BT /Helvetica 60 Tf .7 .7 -.7 .7 100 100 Tm (DRAFT) Tj ET "
    assert read([stamp, "0 1 -1 0 600 0 cm ", *column(lines_of(60), top=500)]) == ARTICLE


def test_reading_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr("pgn.io.pdf.MAX_CHARACTERS", 100)
    with pytest.raises(InputError, match=f"more than the limit of {MAX_CHARACTERS:,}"):
        read(column(lines_of(60)))
