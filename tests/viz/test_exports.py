"""A summary as a figure, a document and a table, in which a user's text stays text."""

import csv
import io
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from pgn.viz.latex import to_latex
from pgn.viz.svg import heatmap_svg, summary_svg
from pgn.viz.table import to_csv
from pgn.viz.terminal import print_summary
from pgn.viz.words import FILLS
from tests.support import MARKUP, example, run_cli, write_tiny_checkpoint

TEX = r"\input{x} 5% #1 a_b ^ ~ $9 -- `x'' Zoë Łódź 中 😀"
FORMULAS = "= 1 + 2 @ home - 3"
KINDS = ("copied", "echoed", "new")
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def trace(tiny):
    """Its tokens take the three kinds in turn."""
    text = f"{MARKUP} {TEX} {FORMULAS}"
    trace = tiny.explain(text, text)
    tokens = (t.model_copy(update={"kind": KINDS[i % 3]}) for i, t in enumerate(trace.tokens))
    return trace.model_copy(update={"tokens": tuple(tokens)})


def test_the_svg_has_each_word_as_text_on_its_kinds_colour_and_inside_the_picture(trace):
    svg = ElementTree.fromstring(summary_svg(trace))
    assert {node.tag for node in svg} == {f"{SVG}{tag}" for tag in ("title", "rect", "text")}
    words = [node for node in svg if node.get("textLength")][: len(trace.tokens)]
    fills = [fill for node in svg if (fill := node.get("fill", "")[1:]) in FILLS.values()]
    for token, word, fill in zip(trace.tokens, words, fills, strict=False):
        assert (word.text, fill) == (token.text, FILLS[token.kind])
        assert (word.get("font-weight") == "bold") == (token.kind == "new")
        assert float(word.get("x")) + float(word.get("textLength")) < float(svg.get("width"))
    assert len({word.get("y") for word in words}) > 1


def test_a_terminal_without_colour_still_tells_the_kinds_apart(trace, capsys, monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "NO_COLOR": "1", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    print_summary(trace)
    copied, echoed, new = (token.text for token in trace.tokens[:3])
    assert capsys.readouterr().out.startswith(f"{copied}\x1b[4m{echoed}\x1b[0m\x1b[1;4m{new}")


def test_the_heatmaps_cells_are_the_attention(tiny):
    trace = tiny.explain("The cat sat on the mat.", "cat sat")
    svg = ElementTree.fromstring(heatmap_svg(trace))
    cells = [float(node.get("opacity")) for node in svg if node.get("opacity")][4:]  # after the key
    columns = zip(*(token.attention for token in trace.tokens), strict=True)
    shown = [index for index, column in enumerate(columns) if sum(column) >= 0.05]
    weights = [token.attention[index] for token in trace.tokens for index in shown]
    assert cells == pytest.approx([w**0.5 for w in weights if w >= 0.002], abs=0.006)


def test_the_csv_has_a_row_for_each_token_and_no_formula(trace):
    rows = list(csv.DictReader(io.StringIO(to_csv(trace))))
    assert not any(row["text"].startswith(tuple("=+-@")) for row in rows)
    for row, token in zip(rows, trace.tokens, strict=True):
        assert row["text"] in (token.text, f"'{token.text}")
        assert (row["kind"], float(row["p_gen"])) == (token.kind, token.p_gen)


def test_the_latex_has_no_command_of_the_users(trace):
    body = to_latex(trace).partition(r"\raggedright")[2]
    for escaped in (r"\%", r"\#", r"\$", r"\&", r"\{", r"\textbackslash{}", r"\pgnchar{中}{4E2D}"):
        assert escaped in body
    assert r"\input" not in body
    assert all(body.count(rf"\pgn{kind}{{") > 1 for kind in KINDS)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(trace, tmp_path):
    (tmp_path / "summary.tex").write_text(to_latex(trace), "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "summary.tex"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert (tmp_path / "summary.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("name", "write"),
    [("svg", summary_svg), ("heatmap", heatmap_svg), ("latex", to_latex), ("csv", to_csv)],
)
def test_each_is_a_format_of_the_command(capsys, tmp_path, tiny, name, write):
    (tmp_path / "a.txt").write_text(example("sport"), "utf-8")
    arguments = [
        tmp_path / "a.txt",
        "--model",
        write_tiny_checkpoint(tmp_path / "tiny"),
        "--format",
        name,
    ]
    status, output, _ = run_cli(capsys, "summarize", *arguments)
    trace = tiny.summarize(example("sport")).model_copy(update={"model": str(arguments[2])})
    assert (status, output) == (0, write(trace))
