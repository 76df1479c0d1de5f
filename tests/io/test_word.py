import io
import zipfile

import pytest

from pgn import InputError
from tests.io.reading import paragraphs

USUAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
STYLES = """
<w:style w:type="character" w:styleId="Secret"><w:name w:val="Secret"/>
  <w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="Aside"><w:name w:val="Aside"/>
  <w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="Note"><w:name w:val="Note"/>
  <w:basedOn w:val="Aside"/></w:style>
<w:style w:type="paragraph" w:styleId="Titel"><w:name w:val="Title"/></w:style>
<w:style w:type="paragraph" w:styleId="Kop2"><w:name w:val="heading 2"/></w:style>
<w:style w:type="paragraph" w:styleId="Bij"><w:name w:val="caption"/></w:style>
"""


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{"".join(runs)}</w:p>'


def read(*body, namespace=USUAL):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        document = f"<w:body>{''.join(body)}</w:body>"
        for name, inside in (("document", document), ("styles", STYLES)):
            xml = f'<w:{name} xmlns:w="{namespace}">{inside}</w:{name}>'
            archive.writestr(f"word/{name}.xml", xml)
    return paragraphs(content.getvalue(), "a.docx")


@pytest.mark.parametrize("namespace", [USUAL, STRICT])
def test_hidden_text_is_not_read_however_it_is_hidden(namespace):
    shown = paragraph(
        run("The quay "),
        run("never ", "<w:vanish/>"),
        run("ever ", '<w:rStyle w:val="Secret"/>'),
        run("opened.", '<w:rStyle w:val="Secret"/><w:vanish w:val="0"/>'),
    )
    note = paragraph(run("Ask the harbour master."), style="Note")
    assert read(shown, note, namespace=namespace) == ["The quay opened."]


@pytest.mark.parametrize(
    "tags",
    ["sdt sdtContent", "hyperlink ins", "smartTag smartTag", "fldSimple", "customXml", "moveTo"],
)
def test_a_run_is_read_however_it_is_wrapped(tags):
    inner = run("not ")
    for tag in reversed(tags.split()):
        inner = f"<w:{tag}>{inner}</w:{tag}>"
    gone = f"<w:del>{run('soon ')}</w:del><w:moveFrom>{run('ever ')}</w:moveFrom>"
    assert read(paragraph(run("It will "), inner, gone, run("shut."))) == ["It will not shut."]


def test_a_power_is_kept_and_a_footnote_is_not():
    up = '<w:vertAlign w:val="superscript"/>'
    runs = [run("By 1998"), run("2", up), run(" it held 10"), run("-4", up), run(" grams.")]
    note = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    assert read(paragraph(*runs, note)) == ["By 1998 it held 10⁻⁴ grams."]


def test_styles_mark_headings_and_captions():
    styled = [("Titel", "Quay opens."), ("Kop2", "Why now?"), ("Bij", "The quay at dawn.")]
    found = read(*(paragraph(run(text), style=style) for style, text in styled))
    assert found == ["# Quay opens.", "## Why now?", "Caption: The quay at dawn."]


def test_a_table_keeps_its_rows_unless_it_only_lays_out_prose():
    def row(*cells):
        return f"<w:tr>{''.join(f'<w:tc>{paragraph(run(cell))}</w:tc>' for cell in cells)}</w:tr>"

    prose = "The quay opened on Monday after two years of work."
    table = f"<w:tbl>{row('Boat', 'Tons')}{row('Tern', '40')}{row('News', prose)}</w:tbl>"
    assert read(table) == ["Boat\tTons", "Tern\t40", "News", prose]


def test_too_many_elements_are_refused(monkeypatch):
    monkeypatch.setattr("pgn.io.word.MAX_WORD_ELEMENTS", 100)
    with pytest.raises(InputError, match="XML elements"):
        read(paragraph() * 100)
