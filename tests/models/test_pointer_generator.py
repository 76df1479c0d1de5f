import numpy as np
import pytest
import torch

from pgn.models.extensions import (
    ExtendedPointerGenerator,
    SourceFeatures,
    continuation_bias,
    longest_matches,
    match_lengths,
    vocabulary_loss,
)
from pgn.models.pointer_generator import (
    Decoded,
    PointerGenerator,
    coverage_loss,
    masked_log_softmax,
    mixture,
    negative_log_likelihood,
)
from pgn.models.protocol import Step
from pgn.models.source import Source, batch_sources
from pgn.text.vocabulary import START, UNK
from tests.support import ADDITIONS, CPU, VOCABULARY, tiny_model

V = len(VOCABULARY)
# Word 5 is in the vocabulary and the article, 9 in the vocabulary only, V in the article only.
ARTICLE = [5, V, 6, 5, V + 1, V, 7]
SUMMARY = [5, 9, V, 6, V + 1]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    return np.exp(x) / np.exp(x).sum()


def paper_in_numpy(model):
    """The paper's equations a token at a time, sharing nothing with the model but its weights."""
    w = {name: value.double().numpy() for name, value in model.state_dict().items()}

    def linear(name, x):
        return w[f"{name}.weight"] @ x + w.get(f"{name}.bias", 0)

    def lstm(name, x, h, c):
        total = w[f"{name}.weight_ih_l0"] @ x + w[f"{name}.weight_hh_l0"] @ h
        i, f, g, o = np.split(total + w[f"{name}.bias_ih_l0"] + w[f"{name}.bias_hh_l0"], 4)
        c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
        return sigmoid(o) * np.tanh(c), c

    def embed(word):
        return w["embedding.weight"][word if word < V else UNK]

    def read(name, words):
        h = c = np.zeros(model.config.encoder_size)
        for word in words:
            h, c = lstm(name, embed(word), h, c)
            yield h

    right = list(read("encoder.rightward", ARTICLE))
    left = list(read("encoder.leftward", ARTICLE[::-1]))[::-1]
    h = np.hstack([right, left])
    s, cell = np.split(np.tanh(linear("bridge", np.hstack([right[-1], left[0]]))), 2)
    c = np.zeros(len(ARTICLE))
    for previous in [START, *SUMMARY[:-1]]:
        x = embed(previous)
        s, cell = lstm("decoder", x, s, cell)
        e = [
            linear(
                "attention.v",
                np.tanh(
                    linear("attention.W_h", h_i)
                    + linear("attention.W_s", s)
                    + w.get("attention.w_c", 0) * c_i
                ),
            )[0]
            for h_i, c_i in zip(h, c, strict=True)
        ]
        a = softmax(np.array(e))
        context = a @ h
        p_vocab = softmax(linear("V_prime", linear("V", np.hstack([s, context]))))
        p_gen = (
            sigmoid(linear("gate", np.hstack([context, s, x]))[0]) if model.config.pointer else 1
        )
        final = np.append(p_gen * p_vocab, [0, 0])
        for word, weight in zip(ARTICLE, a, strict=True):
            final[word] += (1 - p_gen) * weight
        yield {"a": a, "p_gen": p_gen, "final": final, "covloss": np.minimum(a, c).sum()}
        c = c + a


def source_of(ids):
    return Source(ids, [position // 3 for position in range(len(ids))])


def teacher_forced(model, *articles):
    previous = torch.tensor([[START, *SUMMARY[:-1]]] * len(articles))
    return model(batch_sources([source_of(ids) for ids in articles], CPU), previous)


@pytest.mark.parametrize(("pointer", "coverage"), [(False, False), (True, False), (True, True)])
@pytest.mark.parametrize("network", [PointerGenerator, ExtendedPointerGenerator])
@torch.no_grad()
def test_search_and_training_both_compute_the_papers_equations(network, pointer, coverage):
    model = tiny_model(network=network, pointer=pointer, coverage=coverage)
    ids = torch.tensor([ARTICLE])
    decoded = teacher_forced(model, ARTICLE)
    losses = negative_log_likelihood(decoded, ids, torch.tensor([SUMMARY]))[0]
    coverage_losses = coverage_loss(decoded.log_attention.exp())[0]

    state = model.start([source_of(ARTICLE)], 1, True)
    for t, expected in enumerate(paper_in_numpy(model)):
        step, state = model.step(state, torch.tensor([[START, *SUMMARY][t]]))
        np.testing.assert_allclose(step.attention[0], expected["a"], atol=1e-5)
        np.testing.assert_allclose(step.p_gen[0], expected["p_gen"], atol=1e-5)
        np.testing.assert_allclose(mixture(step, ids, V + 2)[0], expected["final"], atol=1e-5)
        target = SUMMARY[t] if pointer or SUMMARY[t] < V else UNK
        np.testing.assert_allclose(losses[t], -np.log(expected["final"][target]), atol=1e-4)
        np.testing.assert_allclose(coverage_losses[t], expected["covloss"], atol=1e-5)


@torch.no_grad()
def test_with_our_additions_stepping_equals_teacher_forcing_and_coverage_sums_to_t():
    model = tiny_model(coverage=True, **ADDITIONS)
    decoded = teacher_forced(model, ARTICLE)
    state = model.start([source_of(ARTICLE)], 1, True)
    for t, previous in enumerate([START, *SUMMARY[:-1]]):
        assert state.coverage.sum().item() == pytest.approx(t, abs=1e-5)
        step, state = model.step(state, torch.tensor([previous]))
        torch.testing.assert_close(step.attention, decoded.log_attention[:, t].exp())
        torch.testing.assert_close(step.p_gen, decoded.gate_logit[:, t].sigmoid())
        torch.testing.assert_close(step.p_vocab, decoded.vocabulary_logits[:, t].softmax(-1))


@torch.no_grad()
def test_padding_changes_nothing_and_gets_no_attention():
    model = tiny_model(coverage=True, **ADDITIONS)
    alone, beside = teacher_forced(model, ARTICLE), teacher_forced(model, ARTICLE, ARTICLE * 3)
    attention = beside.log_attention[0].exp()
    assert attention[:, len(ARTICLE) :].sum() == 0
    torch.testing.assert_close(attention[:, : len(ARTICLE)], alone.log_attention[0].exp())
    torch.testing.assert_close(beside.vocabulary_logits[0], alone.vocabulary_logits[0])


def test_a_repeated_word_gets_the_sum_of_its_attention():
    step = Step(torch.zeros(1), torch.full((1, V), 1 / V), torch.tensor([[0.3, 0.2, 0.5]]))
    zorvik_met_zorvik = torch.tensor([[V, 5, V]])
    assert mixture(step, zorvik_met_zorvik, V + 1)[0, V].item() == pytest.approx(0.8)


@pytest.mark.parametrize("logit", [100.0, -100.0])
def test_a_saturated_gate_gives_a_finite_loss_and_finite_gradients(logit):
    inputs = [torch.zeros(1, 2, V), torch.zeros(1, 2, 2), torch.full((1, 2), logit)]
    logits, scores, gate = (tensor.requires_grad_() for tensor in inputs)
    decoded = Decoded(logits, scores.log_softmax(-1), gate)
    only_copyable_then_only_generable = torch.tensor([[V, 9]])
    loss = negative_log_likelihood(
        decoded, torch.tensor([[V, 5]]), only_copyable_then_only_generable
    )
    loss.sum().backward()
    assert 100 < loss.max() < 110
    assert all(tensor.grad.isfinite().all() for tensor in inputs)


def test_padding_with_a_high_score_cannot_drown_the_real_positions():
    scores, visible = torch.tensor([[-200.0, -200, 200]]), torch.tensor([[True, True, False]])
    assert masked_log_softmax(scores, visible).exp()[0].tolist() == pytest.approx([0.5, 0.5, 0])


def test_coverage_loss_is_zero_until_attention_returns():
    attention = torch.tensor([[[1.0, 0, 0], [0, 1, 0], [1, 0, 0]]])
    assert coverage_loss(attention).tolist() == [[0, 0, 1]]


def test_matches_grow_along_a_copied_span_and_skip_hidden_words():
    source, written = torch.tensor([[5, 6, 7, 6, 5]]), torch.tensor([[5, 6, 9]])
    visible = torch.tensor([[True, True, True, True, False]])
    lengths = match_lengths(source, visible, written, torch.zeros_like(source))
    assert lengths[0].tolist() == [[1, 0, 0, 0, 0], [0, 2, 0, 1, 0], [0, 0, 0, 0, 0]]
    assert longest_matches(lengths)[0, 1:].tolist() == [[0, 1, 0, 0, 0], [0, 0, 0, 0, 0]]


def test_the_continuation_bias_goes_to_the_word_after_a_match():
    worth, matches = torch.tensor([[[0.0, 10, 20, 30, 40]]]), torch.tensor([[[0, 2, 0, 1, 0]]])
    assert continuation_bias(worth, matches).tolist() == [[[0, 0, 20, 0, 10]]]


@torch.no_grad()
def test_a_words_features_are_its_sentence_its_count_and_its_count_so_far():
    features = SourceFeatures(1)
    for table, unit in [(features.sentences, 100), (features.counts, 10), (features.earlier, 1)]:
        table.weight[:, 0] = unit * torch.arange(table.num_embeddings)
    source = batch_sources([Source([5, 6, 5, 5], [0, 0, 1, 2])], CPU)
    assert features(source).flatten().tolist() == [30, 10, 131, 232]


def test_the_vocabulary_loss_skips_unknown_words_and_leaves_the_gate_alone():
    model = tiny_model(pointer=True, coverage=True)
    decoded = teacher_forced(model, ARTICLE)
    losses = vocabulary_loss(decoded, torch.tensor([SUMMARY]))[0]
    log_p = decoded.vocabulary_logits[0].log_softmax(-1)
    expected = [-log_p[t, word].item() if word < V else 0 for t, word in enumerate(SUMMARY)]
    assert 0 in expected
    assert losses.tolist() == pytest.approx(expected, abs=1e-5)
    losses.sum().backward()
    assert model.gate.weight.grad is None
