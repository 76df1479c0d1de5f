import csv
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pgn import InputError
from pgn.io.cells import text_cell
from pgn.io.rows import read_rows, text_field

QUOTING = ['"We won," she said.', '"It goes on', 'A 12" record, sold; out.', 'and ends here."']


def read(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_rows(folder / name, "article"))


@pytest.mark.parametrize("name", ["a.tsv", "a.txt", "a.TAB"])
@pytest.mark.parametrize("layout", ["{1}", "{0}\t{1}", "{1}\t{0}"])
def test_a_tsv_without_quoting_keeps_its_quotes_and_commas(tmp_path, name, layout):
    lines = [layout.format(*pair) for pair in [("id", "article"), *enumerate(QUOTING)]]
    assert [row["article"] for row in read(tmp_path, name, "\n".join(lines))] == QUOTING


def test_a_quote_that_spans_rows_of_a_tsv_does_not_join_them(tmp_path):
    rows = read(tmp_path, "a.tsv", 'id\tarticle\n1\t"It goes on\n2\tand ends."\n')
    assert [row["article"] for row in rows] == ['"It goes on', 'and ends."']


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
@given(st.lists(st.text('ab ,;"\n', min_size=1).map("x{}".format), min_size=1, max_size=4))
def test_what_a_spreadsheet_writes_comes_back(tmp_path_factory, name, delimiter, texts):
    path = tmp_path_factory.getbasetemp() / name
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "article"), *enumerate(texts)])
    assert [row["article"] for row in read_rows(path, "article")] == texts


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", 'id,article\n1,a\n2,"b\n3,c\n4,d\n', "line 3 .* unclosed"),
        ("a.csv", 'id,article\n1,"a\n2,"b"\n3,"c"\n', "line 2 .* unclosed"),
        ("a.csv", 'id,article\n1,"He said "hi".\nThen he left."\n', "line 2 .* stray"),
        ("a.json", '[\n{"article": "a"}\n]', "one JSON list"),
        ("a.jsonl", '[{"article": "a"},\n{"article": "b"}]', "one JSON list"),
        ("a.xlsx", "PK", "a spreadsheet opens and saves .csv"),
        ("a.jsonl.gz", gzip.compress(b"{}\n" * 99, mtime=0)[:-12], "Cannot read"),
    ],
)
def test_a_file_whose_rows_cannot_be_told_apart_is_refused(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content)


def test_gzip_is_known_by_its_content(tmp_path):
    line = b'{"article": "a"}'
    assert read(tmp_path, "a.jsonl", gzip.compress(line)) == [{"article": "a"}]
    assert read(tmp_path, "a.jsonl.gz", line) == [{"article": "a"}]


def test_a_row_too_deep_to_write_back_is_an_error(tmp_path):
    [error] = read(tmp_path, "a.jsonl", f'{{"a": {"[" * 400}{"]" * 400}}}')
    assert "nested" in str(error)


@pytest.mark.parametrize("spell", [list, json.dumps, repr])
def test_a_list_of_sentences_is_text_in_json_and_in_a_cell(spell):
    assert text_field({"a": spell(["It's here.", 'A "cat".'])}, "a") == 'It\'s here.\nA "cat".'


def test_other_lists_are_not():
    assert text_field({"a": '["Hi," she said, "bye"]'}, "a") == '["Hi," she said, "bye"]'
    with pytest.raises(InputError, match="no text"):
        text_field({"a": ["One.", 2]}, "a")


@pytest.mark.parametrize("cell", ["=1", " +A1", "-1+2", "@x", "\t1", "\n=1", "\0=1", "＝1"])
def test_a_formula_becomes_text(cell):
    assert text_cell(cell) == "'" + cell.replace("\0", "")


@pytest.mark.parametrize("cell", ["", "-3.5", "+44", "a=1"])
def test_other_cells_stay_as_they_are(cell):
    assert text_cell(cell) == cell
