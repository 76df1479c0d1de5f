import io
import zipfile

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream

from pgn import InputError
from pgn.io.files import read_file, read_stream
from pgn.text.cleaning import clean
from pgn.text.limits import (
    MAX_CHARACTERS,
    MAX_FILE_BYTES,
    MAX_PDF_CONTENT_BYTES,
    MAX_PDF_PAGES,
    MAX_UNPACKED_BYTES,
)
from pgn.text.tokenizer import tokenize
from tests.support import FILES, example

ARTICLE = example("news")
ACCENTED = f"{ARTICLE}\n\nThe café’s owner, Renée Müller, paid £5 — and said “enough”."


def read(content, name):
    return read_stream(io.BytesIO(content), name)


def words(text):
    text = clean(text).text
    return [(text[token.start : token.end], token.sentence) for token in tokenize(text)]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(encoding):
    assert read(ACCENTED.encode(encoding), "a.txt") == ACCENTED


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("mac_roman", ACCENTED),
        ("cp1250", "Burmistrz otworzył w sobotę nowy most, a mieszkańcy wyspy długo świętowali."),
        ("cp1254", "Belediye başkanı cumartesi günü yeni köprüyü açtı ve adalılar bunu kutladı."),
        ("cp1251", "Мэр открыл новый мост в субботу, и жители острова были очень рады этому."),
    ],
)
def test_a_legacy_encoding_is_recognised(encoding, text):
    assert read(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize(
    "name", ["news.libreoffice.pdf", "news.chromium.pdf", "news.libreoffice.docx"]
)
def test_documents_from_real_programs_read_as_the_plain_article(name):
    assert words(read_file(FILES / name)) == words(ARTICLE)
    assert words(read((FILES / name).read_bytes(), name.upper())) == words(ARTICLE)


def test_markdown_loses_its_marks():
    text = "---\ntitle: x\n---\n# Flood\n\nThe **river** rose\n[overnight](a.html)."
    text += " ![map](m.png)\n\n- `Roads` shut\n\n```\ncode()\n```\n\nRoad|Days\n---|---\nA4|2"
    assert (
        clean(read(text.encode(), "a.Md")).text
        == "# Flood\n\nThe river rose overnight.\n\n- Roads shut\n\nRoad\tDays\n\nA4\t2"
    )


def test_a_story_file_loses_its_highlights():
    assert read(f"{ARTICLE}\n\n@highlight\n\nA flood".encode(), "a.story").strip() == ARTICLE


def pdf(pages=1, password=None, drawing=b""):
    writer, content = PdfWriter(), io.BytesIO()
    for _ in range(pages):
        page, stream = writer.add_blank_page(100, 100), ContentStream(None, writer)
        stream.set_data(drawing)
        page.replace_contents(stream)
        page.compress_content_streams()
    if password:
        writer.encrypt(password)
    writer.write(content)
    return content.getvalue()


def packed(size):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * size)
    return content.getvalue()


REFUSED = {
    "scanned": ("a.pdf", pdf),
    "encrypted:": ("a.pdf", lambda: pdf(password="secret")),
    "damaged, or is not a PDF": (
        "a.pdf",
        lambda: (FILES / "news.libreoffice.pdf").read_bytes()[:900],
    ),
    "201 pages": ("a.pdf", lambda: pdf(MAX_PDF_PAGES + 1)),
    "not a Word document": ("a.docx", lambda: b"plain text"),
    "unpacks to more": ("a.docx", lambda: packed(MAX_UNPACKED_BYTES + 1)),
    "old format": ("a.doc", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1"),
    "Rich Text": ("a.rtf", lambda: b"{\\rtf1 Hello}"),
    "binary": ("a.txt", lambda: bytes(range(256)) * 8),
    "No article": ("a.html", lambda: b"<html><body><script>go()</script></body></html>"),
    "no page in it": ("a.mht", lambda: b"MIME-Version: 1.0\nContent-Type: image/png\n\nxx"),
    "not a web archive": ("a.webarchive", lambda: b"bplist00"),
    "20,000 HTML elements": ("a.html", lambda: b"<p>a</p>" * 20_000),
    "limit of 200,000": ("a.html", lambda: b"<p>" + b"a word " * 60_000),
    "pages unpack": ("a.pdf", lambda: pdf(drawing=b" " * (MAX_PDF_CONTENT_BYTES + 1))),
    "limit of 20 MB": ("a.txt", lambda: b"a" * (MAX_FILE_BYTES + 1)),
    "limit is 200,000": ("a.txt", lambda: b"a" * (MAX_CHARACTERS + 1)),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(cause):
    name, content = REFUSED[cause]
    with pytest.raises(InputError, match=cause):
        read(content(), name)


def test_a_missing_file_a_folder_and_a_link_are_refused(tmp_path):
    for path, cause in [
        (tmp_path / "no", "Cannot read"),
        (tmp_path, "Cannot read"),
        ("https://a.invalid", "never fetches"),
        ("example.com/news/flood", "never fetches"),
        ("www.a.invalid", "never fetches"),
        ("missing.md", "Cannot read"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_file(path)
