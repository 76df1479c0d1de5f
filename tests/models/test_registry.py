"""The toy model of docs/architecture.md, added as that page says."""

import json
import re
import sys
from types import ModuleType

import pytest

import pgn
from pgn.checkpoints.config import read_config
from pgn.models.registry import ARCHITECTURES, Architecture
from tests.support import ROOT, assert_same_trace, run_cli

PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.fixture
def toy(monkeypatch):
    module = ModuleType("pgn.models.toy")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(block("python"), vars(module))
    [entry] = eval(f"{{{block('text')}}}", {"Architecture": Architecture}).items()
    monkeypatch.setitem(ARCHITECTURES, *entry)


@pytest.mark.usefixtures("toy")
def test_the_toy_trains_saves_loads_decodes_and_shows(tmp_path, capsys):
    rows = [
        {
            "article": f"Rain fell. Mayor {name} won. Crowds cheered.",
            "highlights": f"Mayor {name} won",
        }
        for name in (a + b + "z" for a in "BCDFG" for b in "aeiou")
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    settings = ["architecture=toy", "model.vocabulary_size=11", "warmup_steps=0", "bfloat16=false"]
    settings.append("model.temperature=0.9")
    flags = ["--out", tmp_path / "toy", "--steps=60", *(f"--set={each}" for each in settings)]
    assert run_cli(capsys, "train", tmp_path / "rows.jsonl", *flags)[0] == 0

    assert read_config(tmp_path / "toy").model.temperature == 0.9
    flags = ["--init", tmp_path / "toy", "--out", tmp_path / "next", "--steps=1"]
    status, _, error = run_cli(capsys, "train", tmp_path / "rows.jsonl", *flags)
    assert (status, "add --set architecture=toy" in error) == (2, True)
    flags.append("--set=architecture=toy")
    assert run_cli(capsys, "train", tmp_path / "rows.jsonl", *flags)[0] == 0

    text, model = "Crowds cheered. Mayor Quillaby won. Rain fell.", pgn.load(tmp_path / "toy")
    trace = model.summarize(text, min_length=0)
    assert trace.summary == "Mayor Quillaby won."
    assert [token.origin for token in trace.tokens[:2]] == ["generated", "copied"]
    assert_same_trace(trace, model.explain(text, trace.summary))

    (tmp_path / "article.txt").write_text(text)
    flags = ["--model", tmp_path / "toy", "--format=html"]
    status, page, _ = run_cli(capsys, "summarize", tmp_path / "article.txt", *flags)
    assert status == 0
    assert model.weights in page


@pytest.mark.parametrize(("name", "cause"), [("toy", "one of"), ("pointer-head", "presets")])
def test_an_architecture_that_this_preset_cannot_train_is_refused(tmp_path, capsys, name, cause):
    status, _, error = run_cli(capsys, "train", tmp_path, f"--set=architecture={name}")
    assert status == 2
    assert cause in error
