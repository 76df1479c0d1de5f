import numpy as np
import pytest
import torch

import pgn
from pgn.checkpoints.config import CheckpointConfig
from pgn.checkpoints.store import save_checkpoint
from pgn.models.network import LossWeights
from pgn.models.pointer_network import PointerNetwork
from pgn.models.word_pointer import WordPointer
from pgn.options import Options
from pgn.text.vocabulary import STOP
from tests.support import ADDITIONS, VOCABULARY, assert_same_trace, example, tiny_model

TEXTS = [
    "Zorvik met Quill in Vexmoor. The cat and Zorvik ran to Drumlithy.",
    "A cat met a big dog.",
]


@pytest.fixture(scope="module")
def pointer(tmp_path_factory):
    model = WordPointer(tiny_model(**ADDITIONS).config)
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    config = CheckpointConfig(
        architecture="pointer-network",
        tokenizer_version=1,
        model=model.config,
        options=Options(min_length=4, max_length=12),
    )
    folder = tmp_path_factory.mktemp("pointer")
    save_checkpoint(folder, config, model, VOCABULARY)
    return pgn.load(folder, "cpu")


@torch.no_grad()
def test_the_pointer_is_the_papers_equation_over_the_inputs_and_an_end_token():
    torch.manual_seed(0)
    network = PointerNetwork(3, 4, 5, 6)
    state = network.encode(torch.randn(1, 7, 3), torch.tensor([7]))
    s, state = network.advance(state, torch.randn(1, 1, 3))
    found = network.point(state, s, torch.ones(1, 1, 8, dtype=torch.bool)).exp()

    w_1, w_2, b, v = (parameter.numpy() for parameter in network.attention.parameters())
    u = np.tanh(state.h[0].numpy() @ w_1.T + w_2 @ s[0, 0].numpy() + b) @ v[0]
    assert found[0, 0].numpy() == pytest.approx(np.exp(u) / np.exp(u).sum(), abs=1e-6)


def test_the_loss_sums_a_words_places_and_stops_by_the_end_token():
    log_probs = torch.tensor([[[0.1, 0.3, 0.2, 0.4]] * 2]).log()
    source, target = torch.tensor([[9, 8, 9]]), torch.tensor([[9, STOP]])
    loss = tiny_model(network=WordPointer).losses(log_probs, source, target, LossWeights()).total
    assert (-loss).exp().tolist() == [pytest.approx([0.7, 0.1])]


def test_every_word_is_copied_and_a_replay_or_a_batch_agrees(pointer):
    for text, trace in zip(TEXTS, pointer.summarize_many(TEXTS), strict=True):
        for token in trace.tokens:
            assert (token.p_gen, token.p_vocab, token.origin) == (0, 0, "copied")
            assert token.prob == token.p_copy
            assert sum(token.attention) < 1  # the rest is the end token's
        assert_same_trace(trace, pointer.summarize(text))
        assert_same_trace(trace, pointer.explain(text, [token.id for token in trace.tokens]))


def test_a_word_that_is_absent_or_hidden_cannot_be_written(pointer):
    trace = pointer.explain(TEXTS[0], "Quill met Paris", hide=[(11, 16)])
    assert [token.origin for token in trace.tokens] == ["unreachable", "copied", "unreachable"]
    with pytest.raises(pgn.InputError, match="no gate"):
        pointer.summarize(TEXTS[0], force_p_gen=1)


def test_no_tensor_is_made_on_the_default_device(pointer):
    expected = pointer.summarize_many(TEXTS)
    with torch.device("meta"):
        assert pointer.summarize_many(TEXTS) == expected


def test_the_bundled_model_stops_by_itself():
    trace = pgn.summarize(example("science"), "pointer-net", min_length=0, max_length=300)
    assert 10 < len(trace.tokens) < 100
    assert trace.summary.rstrip('"”').endswith(".")
