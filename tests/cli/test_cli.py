import json
import re
import subprocess
import sys

import pytest

import pgn
from tests.support import FILES, MARKUP, ROOT, example, run_cli, subprocess_environment

EXAMPLES = ROOT / "assets" / "examples"
NEWS = EXAMPLES / "news.txt"


def test_the_summary_goes_to_stdout_and_notices_to_stderr(capsys):
    status, out, err = run_cli(capsys, "summarize", EXAMPLES / "long-read.txt")
    assert (status, out) == (0, pgn.summarize(example("long-read")).summary + "\n")
    assert err.startswith("The model read the first")


def test_flags_reach_the_model(capsys):
    flags = "--beam-size 2 --max-length 30 --no-block-repeats --no-coverage --force-p-gen 0.2"
    _, out, _ = run_cli(
        capsys,
        "summarize",
        NEWS,
        "--format",
        "json",
        *flags.split(),
        "--prefix",
        "A flood",
        "--hide",
        "0:9",
        "--hide",
        "20:30",
    )
    options = {
        "beam_size": 2,
        "max_length": 30,
        "block_repeats": False,
        "coverage": False,
        "force_p_gen": 0.2,
    }
    expected = pgn.summarize(example("news"), **options, prefix="A flood", hide=[(0, 9), (20, 30)])
    assert pgn.Trace.from_json(out) == expected


def test_in_a_terminal_the_summary_is_coloured_and_markup_stays_text(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    summary = f"Ansel River, officials say [bold]{MARKUP}"
    (tmp_path / "summary.txt").write_text(f"\x1b[2J{summary}")
    _, out, err = run_cli(capsys, "explain", NEWS, tmp_path / "summary.txt")
    assert "\x1b[38;5;33mAnsel" in out
    assert re.sub(r"\x1b\[[\d;]*m", "", out).splitlines()[0] == summary
    assert "copied" in err


def test_explain_prints_its_findings(capsys):
    files = EXAMPLES / "invented-names.txt", EXAMPLES / "invented-names.flawed-summary.txt"
    _, out, _ = run_cli(capsys, "explain", *files)
    assert "Check: The name “Marlo Fenwhistle” is not in the article." in out
    _, out, err = run_cli(capsys, "explain", *files, "--format", "attn-vis")
    assert json.loads(out)["decoded_lst"][0] == "Mayor"
    assert "“260”" in err


def test_batch_and_models(capsys, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": example("news")}))
    status, *_ = run_cli(
        capsys, "batch", tmp_path / "in.jsonl", tmp_path / "out.jsonl", "--article-column", "text"
    )
    assert status == 0
    assert (
        json.loads((tmp_path / "out.jsonl").read_bytes())["summary"]
        == pgn.summarize(example("news")).summary
    )
    assert run_cli(capsys, "models")[1].startswith("pgn-coverage ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["summarize", "no\nsuch.txt"], "Cannot read"),
        (["summarize", NEWS, "--model", "nope"], "no model"),
        (["summarize", NEWS, "--model", EXAMPLES], "not a checkpoint"),
        (["summarize", NEWS, "--beam-size", "0"], "beam_size"),
        (["summarize", NEWS, "--beam-size", "many"], "beam-size"),
        (["summarize", NEWS, "--format", "pdf"], "format"),
        (["summarize", NEWS, "--hide", "5"], "START:END"),
        (["explain", "-", "-"], "Only one"),
        (["train", "nowhere"], "nor a folder"),
        (["train", "nowhere", "--preset", "x"], "no preset"),
        (["train", "nowhere", "--set", "model.size=3"], "model.size"),
        (["evaluate", NEWS], 'no column "article"'),
        (["evaluate", FILES / "summaries.json"], "No row"),
    ],
)
def test_bad_input_exits_with_status_2_and_one_line(capsys, arguments, cause):
    status, out, err = run_cli(capsys, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def python(*arguments, **settings):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command,
        capture_output=True,
        env=subprocess_environment(OPENBLAS_NUM_THREADS="1"),
        **settings,
    )


def test_empty_standard_input():
    result = python("-m", "pgn", "summarize", input=b"")
    assert (result.returncode, result.stderr.strip()) == (
        2,
        b"The article is empty: give some text to summarize.",
    )


def test_help_imports_neither_torch_nor_gradio():
    result = python("-X", "importtime", "-m", "pgn", "--help", text=True)
    assert "summarize" in result.stdout
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "pgn.cli" in imported
    assert imported.isdisjoint({"torch", "gradio", "nltk"})


@pytest.mark.skipif(sys.platform != "linux", reason="needs sparse files and a memory limit")
def test_a_huge_file_is_refused_under_a_memory_cap(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(8 * 2**30)
    cap = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))"
    script = f"{cap}; from pgn.cli import main; main()"
    result = python("-c", script, "summarize", tmp_path / "huge.txt", text=True)
    assert (result.returncode, result.stderr) == (2, "huge.txt is over the limit of 20 MB.\n")
