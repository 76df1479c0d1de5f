import csv
import json

import pytest

import pgn
from pgn.cli import batch
from pgn.runtime.distributed import DistributedContext
from tests.support import CPU, write_tiny_checkpoint

TEXTS = [f"The cat sat on mat {number}; a dog, “Zoë”, ran.\nIt met Quill." for number in range(20)]


@pytest.fixture
def run(tmp_path):
    model = str(write_tiny_checkpoint(tmp_path / "model"))

    def run(source="in.jsonl", target="out.jsonl", **options):
        return batch.summarize_file(
            tmp_path / source, tmp_path / target, "article", model, DistributedContext(CPU), options
        )

    return run


def write_rows(path, rows):
    path.write_text(
        "".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows)
    )


def written(folder):
    return [json.loads(line) for line in (folder / "out.jsonl").read_bytes().splitlines()]


def test_rows_keep_their_order_and_fields_and_a_bad_row_stops_nothing(tmp_path, run, tiny):
    rows = [
        {"id": 1, "article": TEXTS[0]},
        "{oops",
        {"id": "\ud800"},
        {"article": "Oslo"},
        "",
        {"article": TEXTS[1]},
    ]
    write_rows(tmp_path / "in.jsonl", rows)
    assert run() == (5, 3)
    assert written(tmp_path) == [
        {**rows[0], "summary": tiny.summarize(TEXTS[0]).summary},
        {"error": "Line 2 is not a JSON object."},
        {"id": "\ud800", "error": 'The row has no text in "article".'},
        {
            "article": "Oslo",
            "error": "The article is too short to summarize: give at least 5 words.",
        },
        {**rows[5], "summary": tiny.summarize(TEXTS[1]).summary},
    ]


@pytest.mark.parametrize(
    ("encoding", "delimiter", "above"),
    [
        ("utf-8", ",", ""),
        ("utf-8-sig", ";", "sep=;\r\n"),
        ("cp1252", ";", "Stories;\r\n;\r\n"),
        ("utf-16", "\t", ""),
    ],
)
def test_csv_as_spreadsheets_save_it(tmp_path, run, encoding, delimiter, above):
    with (tmp_path / "in.CSV").open("w", encoding=encoding, newline="") as file:
        file.write(above)
        rows = [["id", " Article ", ""], ["1", TEXTS[0], ""], ["", "", ""], ["2", TEXTS[1], ""]]
        csv.writer(file, delimiter=delimiter).writerows(rows)
    assert run("in.CSV") == (2, 0)
    assert [(row["id"], row["article"]) for row in written(tmp_path)] == [
        ("1", TEXTS[0]),
        ("2", TEXTS[1]),
    ]


def test_a_broken_csv_row_is_an_error_and_not_a_shorter_article(tmp_path, run):
    good = "A cat sat on the mat."
    (tmp_path / "in.csv").write_text(f'article\n{good} A dog, too.\n"A" cat\n{good}\n"{good}\n')
    run("in.csv")
    assert [row.get("error", "")[:22] for row in written(tmp_path)] == [
        "Line 2 has more cells ",
        "Lines 3 to 3 have a st",
        "",
        "Lines 5 to 5 have a st",
    ]


def test_a_cell_in_csv_output_is_never_a_formula(tmp_path, run):
    write_rows(
        tmp_path / "in.jsonl", [{"=a": " =1+1", "b": "@x", "c": "-3.5", "article": f"+{TEXTS[0]}"}]
    )
    run(target="out.csv", prefix="=cat")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, row = csv.reader(file)
    assert header == ["'=a", "b", "c", "article", "summary"]
    assert [cell[:4] for cell in row] == ["' =1", "'@x", "-3.5", "'+Th", "'=ca"]


@pytest.mark.parametrize(("options", "rows_redone"), [({}, 9), ({"beam_size": 2}, 20)])
def test_an_interrupted_run_resumes_if_it_is_the_same_job(
    tmp_path, run, monkeypatch, options, rows_redone
):
    write_rows(tmp_path / "in.jsonl", [{"article": text} for text in TEXTS])
    run(**options)
    expected, summarized, seen = written(tmp_path), batch._summarized, []

    def interrupted_once(*arguments):
        for row in summarized(*arguments):
            seen.append(row)
            if len(seen) == 12:
                raise KeyboardInterrupt
            yield row

    monkeypatch.setattr(batch, "_summarized", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        run()
    with (tmp_path / "out.jsonl.partial").open("a") as file:
        file.write('{"article": "half a ro')
    assert run(**options) == (20, 0)
    assert written(tmp_path) == expected
    assert len(seen) - 12 == rows_redone
    assert not list(tmp_path.glob("out.jsonl.*"))


def test_a_refused_job_leaves_the_files_as_they_were(tmp_path, run):
    (tmp_path / "in.csv").write_text("text\nhello")
    (tmp_path / "out.jsonl").write_text("earlier")
    for arguments, cause in [
        (("in.csv", "in.csv"), "overwrite"),
        (("in.csv",), "no column"),
        (("no.csv",), "Cannot read"),
    ]:
        with pytest.raises(pgn.InputError, match=cause):
            run(*arguments)
    assert (tmp_path / "in.csv").read_text() == "text\nhello"
    assert [file.read_text() for file in tmp_path.glob("out*")] == ["earlier"]
