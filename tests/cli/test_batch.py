import csv
import gzip
import json
import shlex
import signal
import sys

import pytest
import torch

import pgn
from pgn.cli import batch
from pgn.io.outputs import locked
from pgn.runtime import distributed
from pgn.runtime.distributed import DistributedContext
from tests.support import CPU, run_cli, write_tiny_checkpoint

TEXTS = [f"The cat sat on mat {number}; a dog, “Zoë”, ran.\nIt met Quill." for number in range(20)]


@pytest.fixture
def run(tmp_path):
    model = str(write_tiny_checkpoint(tmp_path / "model"))

    def run(source="in.jsonl", target="out.jsonl", traces=None, **options):
        files, world = (tmp_path / source, tmp_path / target), DistributedContext(CPU)
        folder = traces and tmp_path / traces
        return batch.summarize_file(*files, "article", model, world, options, folder)[:2]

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
    (tmp_path / "in.csv").write_text(f'article\n{good} A dog, too.\n"A" cat\n{good}\n')
    run("in.csv")
    errors = [row.get("error", "")[:22] for row in written(tmp_path)]
    assert errors == ["Line 2 has more cells ", "Line 3 has a stray quo", ""]


def test_an_article_may_be_a_list_of_sentences(tmp_path, run, tiny):
    sentences = TEXTS[0].split("\n")
    write_rows(tmp_path / "in.jsonl", [{"article": sentences}])
    run()
    assert written(tmp_path) == [
        {"article": sentences, "summary": tiny.summarize(TEXTS[0]).summary}
    ]


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("o.jsonl.gz", '{"id": 1'),
        ("o.CSV.GZ", "\ufeffid,article"),
        ("o.tsv.gz", "\ufeffid\tarticle"),
    ],
)
def test_the_output_is_what_its_name_says(tmp_path, run, name, start):
    write_rows(tmp_path / "in.jsonl", [{"id": 1, "article": TEXTS[0]}])
    run(target=name)
    assert gzip.decompress((tmp_path / name).read_bytes()).decode().startswith(start)


def test_a_cell_in_csv_output_is_never_a_formula(tmp_path, run):
    write_rows(
        tmp_path / "in.jsonl", [{"=a": " =1+1", "b": "@x", "c": "-3.5", "article": f"+{TEXTS[0]}"}]
    )
    run(target="out.csv", prefix="=cat")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, row = csv.reader(file)
    assert header == ["'=a", "b", "c", "article", "summary"]
    assert [cell[:4] for cell in row] == ["' =1", "'@x", "-3.5", "'+Th", "'=ca"]


@pytest.fixture
def seen(tmp_path, monkeypatch):
    """The rows that get summarized. A scheduler's signal comes at the twelfth."""
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1)  # no workers
    write_rows(tmp_path / "in.jsonl", [{"article": text} for text in TEXTS])
    summarized, rows = batch._summarized, []

    def interrupted_once(*arguments):
        for row in summarized(*arguments):
            rows.append(row)
            if len(rows) == 12:
                if signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
                    raise KeyboardInterrupt
                signal.raise_signal(signal.SIGTERM)
            yield row

    for module in (batch, distributed):
        monkeypatch.setattr(module, "ITEMS_IN_A_TURN", 8)
    monkeypatch.setattr(batch, "_summarized", interrupted_once)
    return rows


@pytest.mark.parametrize("tail", ['{"article": "half a ro', '{"article": \0\0\0}\n'])
def test_a_stopped_run_resumes_with_its_traces(tmp_path, run, seen, tiny, tail):
    with pytest.raises(KeyboardInterrupt):
        run(traces="traces")
    with (tmp_path / "out.jsonl.partial").open("a") as file:
        file.write(tail)
    assert run(traces="traces") == (20, 0)
    assert len(seen) == 24  # from the start of the second turn
    for row, summary in zip(written(tmp_path), tiny.summaries(TEXTS), strict=True):
        trace = pgn.Trace.from_json((tmp_path / "traces" / row["trace"]).read_bytes())
        assert (trace.text, trace.summary, row["summary"]) == (row["article"], summary, summary)
    assert {file.name for file in tmp_path.iterdir()} == {
        "in.jsonl",
        "out.jsonl",
        "model",
        "traces",
    }
    assert len([*(tmp_path / "traces").iterdir()]) == 20
    with pytest.raises(pgn.InputError, match="already holds traces"):
        run(traces="traces", beam_size=2)


def test_other_options_spare_a_stopped_run_and_a_changed_input_starts_it_again(tmp_path, run, seen):
    with pytest.raises(KeyboardInterrupt):
        run()
    with pytest.raises(pgn.InputError, match="holds 11 rows of a stopped run"):
        run(beam_size=2)
    write_rows(tmp_path / "in.jsonl", [{"article": TEXTS[19]}])
    run()
    assert [row["article"] for row in written(tmp_path)] == [TEXTS[19]]


@pytest.mark.skipif(sys.platform == "win32", reason="its shell quotes in another way")
def test_the_command_that_a_stopped_run_prints_resumes_it(tmp_path, run, seen, capsys):
    files = [tmp_path / "in.jsonl", tmp_path / "my out.jsonl", "--model", tmp_path / "model"]
    status, _, message = run_cli(capsys, "batch", *files, "--prefix", "The cat's $HOME")
    program, *arguments = shlex.split(message.partition(": ")[2])
    assert (status, program) == (130, "pgn")
    assert run_cli(capsys, *arguments)[0] == 0
    assert len(seen) == 24


def test_the_status_and_the_first_cause_say_when_rows_failed(tmp_path, run, capsys):
    command = [
        "batch",
        tmp_path / "in.jsonl",
        tmp_path / "out.jsonl",
        "--model",
        tmp_path / "model",
    ]
    write_rows(tmp_path / "in.jsonl", [{"article": TEXTS[0]}, {"text": TEXTS[1]}])
    status, _, message = run_cli(capsys, *command)
    assert (status, message.partition("Row ")[2]) == (0, '2: The row has no text in "article".\n')
    good = written(tmp_path)
    assert run_cli(capsys, *command, "--article-column", "body")[0] == 2
    assert written(tmp_path) == good


@pytest.mark.parametrize(
    ("source", "content", "target", "cause"),
    [
        ("in.csv", "article\nhello", "in.csv", "overwrite"),
        ("out.jsonl.partial", "{}", "out.jsonl", "overwrite"),
        ("in.csv", "text\nhello", "out.jsonl", "no column"),
        ("in.csv", "article\n", "out.jsonl", "no rows"),
        ("in.csv", "article\nOslo", "out.jsonl", "No row .* Row 1: .* too short"),
        ("in.csv", 'article\na b c d e\n"a b c\nd e f g h\n', "out.jsonl", "line 3 .* unclosed"),
        ("in.csv", "article\na b c d e", "out.xlsx", "named as a .xlsx"),
        ("in.csv", "article\na b c d e", "nowhere/out.csv", "no folder"),
        ("in.csv", "article\na b c d e", "model", "is a folder"),
    ],
)
def test_a_refused_job_leaves_the_files_as_they_were(tmp_path, run, source, content, target, cause):
    (tmp_path / source).write_text(content)
    (tmp_path / "out.jsonl").write_text("earlier")
    with pytest.raises(pgn.InputError, match=cause):
        run(source, target)
    files = {file.name: file.read_text() for file in tmp_path.iterdir() if file.is_file()}
    assert files == {source: content, "out.jsonl": "earlier"}


def test_a_second_run_cannot_write_the_same_output(tmp_path, run):
    write_rows(tmp_path / "in.jsonl", [{"article": TEXTS[0]}])
    with locked(tmp_path / "out.jsonl"), pytest.raises(pgn.InputError, match="Another run"):
        run()
    assert run() == (1, 0)
