import json
import tracemalloc
from statistics import fmean

import pytest

import pgn
from pgn.evaluation.analysis import Tally
from pgn.evaluation.measures import Measured, measure
from tests.support import run_cli, write_tiny_checkpoint

ARTICLE = """Ferry news

The ferry to Oslo left the harbour at 9 on Monday. Fog lay on the water.
Its captain said that the crew had worked all night."""
SUMMARY = (
    "The ferry to Oslo left the crew had worked all night.\nWhales lay on the water, the water."
)


@pytest.fixture(scope="module")
def trace(tiny):
    """With gates and origins set by hand, so that each figure can be counted by eye."""
    found = tiny.explain(ARTICLE, SUMMARY)
    changes = {"Oslo": (0.2, "copied"), "night": (0.4, "copied"), "Whales": (0.6, "unreachable")}
    tokens = []
    for token in found.tokens:
        p_gen, origin = changes.get(token.text, (1, "generated"))
        tokens.append(token.model_copy(update={"p_gen": p_gen, "origin": origin}))
    return found.model_copy(update={"tokens": tuple(tokens)})


def counted(measured):
    return {label: count for label, (count, _) in measured.counts.items() if count}


def test_the_measures_of_one_summary(trace):
    found = measure(trace)
    assert (counted(found["copy_rate"]), found["copy_rate"].score) == ({"10–20%": 1}, 2 / 18)
    assert found["p_gen_by_kind"].counts["function word"] == (8, 8)
    assert found["p_gen_by_kind"].counts["punctuation"] == (3, 3)
    assert found["p_gen_by_place"].counts["1"] == (1.6, 2)
    assert found["p_gen_by_place"].counts["11–20"] == (0.4, 1)
    # "The ferry to Oslo left the", "crew ... night", "Whales", "lay on the water", "the water"
    assert counted(found["span_lengths"]) == {"6–10": 6, "4–5": 9, "absent": 1, "2": 2}
    assert counted(found["source_places"]) == {"1": 1, "3": 1}  # the headline is not counted
    assert found["novel"].counts["2-grams"] == (3, 17)
    assert counted(found["repeats"]) == {"1-grams": 4, "2-grams": 1}
    assert counted(found["splices"]) == {"1": 1}


def test_names_and_numbers_are_told_from_other_words(tiny):
    kinds = measure(tiny.explain(ARTICLE, "Water from Oslo cost 9."))["p_gen_by_kind"].counts
    assert [kinds[kind][1] for kind in ("name", "number", "content word")] == [1, 1, 2]


def test_a_tally_keeps_the_extremes_and_no_other_trace():
    tally = Tally()
    tracemalloc.start()
    for row in range(1, 301):
        tally.add(row, Measured({"a": (1, 2)}, row * 7 % 300), str(row) * 20_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [example.score for example in tally.highest + tally.lowest] == [299, 298, 0, 1]
    assert (tally.counts, peak < 1_000_000) == ({"a": (300, 600)}, True)


def test_the_command_reports_each_model_over_the_usable_rows(tmp_path, capsys):
    texts = [f"The cat sat on mat {n}{', and Quill ran' * n}." for n in range(5)]
    rows = [{"article": "Oslo"}, {}, {"article": [texts[0]]}, *({"article": t} for t in texts[1:])]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    models = [write_tiny_checkpoint(tmp_path / str(on), coverage=on) for on in (True, False)]
    flags = [f"--out={tmp_path / 'r.html'}", "--json", *(f"--model={model}" for model in models)]
    status, out, err = run_cli(capsys, "analyze", tmp_path / "in.jsonl", *flags)
    assert (status, err.count("5 of 7 rows. Row 1: The article is too short")) == (0, 2)
    for model, entry in zip(models, json.loads(out)["models"], strict=True):
        own = [measure(trace)["p_gen_by_place"] for trace in pgn.load(model).summarize_many(texts)]
        figures, scores = entry["measures"]["p_gen_by_place"], [each.score for each in own]
        total, count = map(sum, zip(*(each.counts["1"] for each in own), strict=True))
        assert figures["bins"]["1"] == pytest.approx(
            {"value": total / count, "out_of": count}, abs=1e-4
        )
        assert figures["mean_score"] == pytest.approx(fmean(scores), abs=1e-4)
        assert figures["highest"][0]["row"] == 3 + scores.index(max(scores))
        assert figures["lowest"][0]["row"] == 3 + scores.index(min(scores))

    report = (tmp_path / "r.html").read_bytes()
    status, _, err = run_cli(capsys, "analyze", tmp_path / "in.jsonl", *flags, "--limit=2")
    assert (status, "No row" in err, (tmp_path / "r.html").read_bytes()) == (2, True, report)
