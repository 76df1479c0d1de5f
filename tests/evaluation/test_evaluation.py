import json

import pytest
from rouge_score.rouge_scorer import RougeScorer

import pgn
from pgn.evaluation.rouge import ROUGE_TYPES, rouge
from pgn.evaluation.run import lead
from pgn.evaluation.statistics import sentences_of, text_statistics
from tests.support import example, run_cli


def test_english_scores_are_those_of_rouge_score():
    reference, summary = (
        lead(example("news")) + " Café naïveté!",
        example("news")[200:900] + " café",
    )
    standard = RougeScorer(ROUGE_TYPES, use_stemmer=True).score(reference, summary)
    assert rouge(reference, summary) == {
        name: 100 * score.fmeasure for name, score in standard.items()
    }


def test_swapped_sentences_keep_lsum_whole():
    assert rouge("A cat sat.\nDogs ran off.", "Dogs ran off.\nA cat sat.")["rougeLsum"] == 100


def test_other_scripts_are_counted():
    assert rouge("市长开桥", "市长关门")["rouge1"] == 50
    assert rouge("новый мост", "Новый мост")["rouge2"] == 100


def test_statistics():
    counts = text_statistics(
        sentences_of("A cat sat down. Dogs ran."), "A cat sat down!\nA cat sat up."
    )
    assert counts == {
        "with_a_novel_word": (1, 1),
        "words": (8, 1),
        "novel_1grams": (1, 8),
        "novel_2grams": (2, 7),
        "novel_3grams": (3, 6),
        "repeated_trigrams": (1, 6),
        "from_opening": (3, 6),
        "whole_sentences": (1, 2),
    }


def test_the_command_scores_the_model_beside_lead_3_and_a_stored_system(capsys, tmp_path):
    texts = {"a": example("news"), "b": example("sport")}
    rows = [
        {"article": t, "highlights": lead(t), "other": "Zzz.", "publisher": p}
        for p, t in texts.items()
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, [*rows, {"article": "x"}])))
    _, out, err = run_cli(
        capsys, "evaluate", tmp_path / "rows.jsonl", "--compare", "other", "--json"
    )
    systems = json.loads(out)["systems"]
    scores = [rouge(lead(text), pgn.summarize(text).summary)["rouge1"] for text in texts.values()]
    expected = {"mean": sum(scores) / 2, "low": min(scores), "high": max(scores)}
    assert systems["pgn-coverage"]["rouge"]["rouge1"] == pytest.approx(expected)
    assert systems["pgn-coverage"]["by_publisher"]["b"][0] == pytest.approx(scores[1])
    assert systems["other"]["model_minus_this"]["rouge1"] == pytest.approx(expected)
    assert systems["lead-3"]["rouge"]["rouge2"]["mean"] == 100
    assert "1 unusable" in err
    assert "| lead-3 " in run_cli(capsys, "evaluate", tmp_path / "rows.jsonl", "--limit", "1")[1]
