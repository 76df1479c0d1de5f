import json

import pytest

from pgn.editing.cuts import possible_cuts
from pgn.editing.rewrites import possible_rewrites
from pgn.training.targets import build
from pgn.training.targets.grammar import is_sound, is_whole
from pgn.training.targets.parsing import Parse
from tests.support import example, run_cli, sentences


def parsed(text, analysis):
    """`analysis` has each token's tag, head and relation."""
    tags, heads, relations = zip(*(entry.split("/") for entry in analysis.split()), strict=True)
    [sentence] = sentences(text)
    assert len(sentence) == len(tags)
    return sentence, Parse(list(tags), list(map(int, heads)), list(relations))


def sound_edits(sentence, parse, is_lead=True):
    edits = (*possible_cuts(sentence), *possible_rewrites(sentence, is_lead))
    return {(e.kind, *e.words[:1]) for e in edits if is_sound(e, sentence, parse)}


def test_a_sentence_needs_a_finite_verb():
    assert is_whole(*parsed("Vole runs it.", "NNP/1/nsubj VBZ/1/ROOT PRP/1/dobj ./1/punct"))
    assert not is_whole(*parsed("Vole running it.", "NNP/1/nsubj VBG/1/ROOT PRP/1/dobj ./1/punct"))


def test_a_present_tense_agrees_with_its_subject_and_is_only_for_the_lead():
    rest = "VBD/1/ROOT IN/1/prep NNP/2/pobj ./1/punct"
    one = parsed("Vole resigned on Monday.", f"NNP/1/nsubj {rest}")
    many = parsed("Judges resigned on Monday.", f"NNS/1/nsubj {rest}")
    assert sound_edits(*one) == {("event", "resigns"), ("day",)}
    assert sound_edits(*many) == {("event", "resign"), ("day",)}
    assert sound_edits(*one, is_lead=False) == {("day",)}


def test_an_aside_can_go_but_not_the_item_of_a_list():
    aside = "NNP/5/nsubj ,/0/punct DT/3/det NN/0/appos ,/0/punct VBZ/5/ROOT ./5/punct"
    item = "NNP/7/nsubj ,/0/punct DT/3/det NN/0/conj ,/3/punct CC/3/cc NNP/3/conj VBP/7/ROOT"
    assert sound_edits(*parsed("Vole, a weaver, sings.", aside)) == {("aside",)}
    assert not sound_edits(*parsed("Vole, a weaver, and Law sing.", f"{item} ./7/punct"))


class FlatParser:
    """Takes each sentence for a subject, a verb and words that hang on that."""

    def __init__(self, name):
        pass

    def parse(self, sentences):
        return [
            Parse(["VBD"] * len(s), [1] * len(s), ["nsubj", "ROOT", *["dep"] * (len(s) - 2)])
            for s in sentences
        ]


def write_rows(path, count=24):
    row = {"article": example("science"), "highlights": "The shell absorbed five times more energy"}
    path.write_text(f"{json.dumps(row)}\n" * count + '{"article": 5}\n', "utf-8")
    return path


def targets_in(folder):
    lines = (folder / "train.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line)["highlights"] for line in lines]


def test_a_target_is_the_lead_and_then_what_the_highlights_retell(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(build, "Parser", FlatParser)
    rows, out = write_rows(tmp_path / "rows.jsonl"), tmp_path / "targets"
    status, _, errors = run_cli(capsys, "targets", rows, out)
    assert not status
    assert "24 of 25" in errors
    assert targets_in(out)[0].startswith("Scientists have discovered a species")
    assert "five times more energy" in targets_in(out)[0]
    assert (out / "validation.jsonl").read_text("utf-8")

    status, _, errors = run_cli(capsys, "targets", rows, out)
    assert status == 2
    assert "exists" in errors


def test_spacy_finds_the_same_lead(tmp_path, capsys):
    pytest.importorskip("en_core_web_sm")
    run_cli(capsys, "targets", write_rows(tmp_path / "rows.jsonl"), tmp_path / "out")
    assert targets_in(tmp_path / "out")[0].startswith("Scientists discover a species")
