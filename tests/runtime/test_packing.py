import pytest

import pgn
from pgn.checkpoints.catalogue import bundled_models
from pgn.runtime import packing
from tests.support import assert_same_trace, example

pytestmark = pytest.mark.skipif(not packing.can_pack(), reason="This CPU has no packed kernels.")


def packed_kinds(summarizer):
    return {type(layer) for layer in summarizer._model.modules()} & {
        packing.PackedLinear,
        packing.PackedLSTM,
    }


def test_packed_weights_give_the_trace_that_unpacked_ones_do(monkeypatch):
    packed = pgn.load("pointer-net", "cpu")
    monkeypatch.setattr(packing, "can_pack", lambda: False)
    plain = pgn.load(bundled_models()["pointer-net"], "cpu")
    assert (len(packed_kinds(packed)), len(packed_kinds(plain))) == (2, 0)
    assert_same_trace(packed.summarize(example("sport")), plain.summarize(example("sport")))
