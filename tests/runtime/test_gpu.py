"""CUDA against the CPU: `pytest -m gpu`."""

import math
from statistics import mean

import pytest
import torch

import pgn
from pgn.checkpoints.catalogue import bundled_models
from pgn.checkpoints.config import read_config
from tests.support import example

LSTM_MODELS = [
    name for name, path in bundled_models().items() if not read_config(path).is_pretrained
]
TEXTS = [example(name) for name in ("invented-names", "news", "sport", "long-read")]
# cuDNN may multiply in TF32, which keeps about three digits.
TOLERANCE = 0.02

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA device."),
    pytest.mark.parametrize("model", LSTM_MODELS),
]


def score(trace):
    return mean(math.log(token.prob) for token in trace.tokens)


def assert_replays_on_the_cpu(trace, model, **options):
    replay = pgn.explain(trace.text, [t.id for t in trace.tokens], model, device="cpu", **options)
    for ours, theirs in zip(trace.tokens, replay.tokens, strict=True):
        assert ours.attention == pytest.approx(theirs.attention, abs=TOLERANCE)
        for field in ("p_gen", "p_vocab", "p_copy", "prob"):
            assert getattr(ours, field) == pytest.approx(getattr(theirs, field), abs=TOLERANCE)


def test_a_batch_finds_the_cpus_summaries_or_ones_that_tie_with_them(model):
    for trace, text in zip(pgn.load(model, "cuda").summarize_many(TEXTS), TEXTS, strict=True):
        assert trace.device == "cuda"
        assert_replays_on_the_cpu(trace, model)
        expected = pgn.summarize(text, model, device="cpu")
        assert score(trace) == pytest.approx(score(expected), abs=TOLERANCE)


def test_a_given_summary_is_traced_as_on_the_cpu(model):
    ids = [token.id for token in pgn.summarize(TEXTS[0], model, device="cpu").tokens]
    assert_replays_on_the_cpu(pgn.explain(TEXTS[0], ids, model, device="cuda"), model)


def test_the_what_ifs_hold(model):
    options = {"hide": [(30, 90)], "coverage": False}
    if read_config(bundled_models()[model]).has_gate:
        options["force_p_gen"] = 0.5
    trace = pgn.summarize(TEXTS[1], model, device="cuda", prefix="The", **options)
    assert trace.summary.startswith("The")
    assert_replays_on_the_cpu(trace, model, **options)
