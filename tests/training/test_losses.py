"""Each term of each loss: its value, derived apart, and its way to the weights in a real step.

The derivations go one unpadded example and one word at a time, in plain probabilities.
"""

import copy

import pytest
import torch

from pgn.checkpoints.config import StoredConfig
from pgn.models.pointer_network import END
from pgn.models.pretrained.head import BackboneOutputs, PointerHead
from pgn.models.pretrained.losses import TeacherSummary, align
from pgn.models.source import Source
from pgn.models.word_pointer import WordPointer
from pgn.points import presets as points_presets
from pgn.points.model import PointsModel
from pgn.points.training import PointsTask
from pgn.runtime.distributed import DistributedContext
from pgn.text.vocabulary import PAD, START, STOP, ExtendedVocabulary
from pgn.training import heads, loop
from pgn.training.data.corpus import Example
from pgn.training.presets import HEAD_PRESETS, Recipe
from pgn.training.rl import policy_gradient
from pgn.training.rl.rewards import advantages, word_rewards
from pgn.training.text import TextTask
from tests.support import ADDITIONS, CPU, VOCABULARY, tiny_model

ALONE = DistributedContext(CPU)
# Of unequal lengths, so that both are padded. "zed" can only be copied, and "big" only generated.
EXAMPLES = [
    Example("the cat met zed . zed ran .".split(), [0] * 5 + [1] * 3, "zed met .".split()),
    Example("a dog sat .".split(), [0] * 4, "the big dog sat sat .".split()),
]


class Rows(list):
    def read(self, rows):
        return [self[row] for row in rows]


class TwoExamples(TextTask):
    def batches(self):
        return [[0, 1]] * 9


def text_task(model, **changes):
    corpus = Rows(EXAMPLES)
    recipe = Recipe(model=model.config).updated(changes)
    return TwoExamples(recipe, model, ALONE, StoredConfig(), VOCABULARY, corpus, corpus)


def steps_of(model, example, words):
    """For each of the words: the model's step, and P(w) as a function."""
    ids = ExtendedVocabulary(VOCABULARY, example.article).encode(example.article)
    state = model.start([Source(ids, example.sentences)], 1, True)
    for previous in [START, *words[:-1]]:
        step, state = model.step(state, torch.tensor([previous]))

        def prob(word, step=step):
            if word == STOP and step.p_end is not None:
                return step.p_end[0]
            generated = step.p_vocab[0, word] if word < step.p_vocab.size(1) else 0
            copied = sum(a for a, held in zip(step.attention[0], ids, strict=True) if held == word)
            return step.p_gen[0] * generated + (1 - step.p_gen[0]) * copied

        yield step, prob


def text_terms(model, examples=EXAMPLES):
    """Likelihood, coverage and vocabulary losses, each a mean over the summaries' tokens."""
    rows = []
    for example in examples:
        words = [*ExtendedVocabulary(VOCABULARY, example.article).encode(example.summary), STOP]
        c = torch.zeros(len(example.article))
        for word, (step, prob) in zip(words, steps_of(model, example, words), strict=True):
            a, is_known = step.attention[0], word < step.p_vocab.size(1) and step.p_end is None
            vocabulary = -step.p_vocab[0, word].log() if is_known else torch.zeros(())
            rows.append(torch.stack([-prob(word).log(), torch.minimum(a, c).sum(), vocabulary]))
            c = c + a
    return torch.stack(rows).mean(0)


def gradient_of(loss, model):
    parts = torch.autograd.grad(loss, list(model.parameters()), materialize_grads=True)
    return torch.cat([part.flatten() for part in parts])


def assert_left_on_the_weights(expected, model):
    left = [torch.zeros_like(p) if p.grad is None else p.grad for p in model.parameters()]
    assert expected.norm() > 0.01
    torch.testing.assert_close(
        torch.cat([g.flatten() for g in left]), expected, atol=2e-5, rtol=1e-3
    )


@pytest.mark.parametrize(
    ("has_coverage", "settings", "weights"),
    [
        (False, {}, [1, 0, 0]),
        (True, {"coverage_weight": 0}, [1, 0, 0]),
        (True, {}, [1, 1, 0]),
        (True, {"coverage_weight": 3, "vocabulary_weight": 0.5}, [1, 3, 0.5]),
    ],
)
def test_a_pointer_generators_step(has_coverage, settings, weights):
    model = tiny_model(coverage=has_coverage, **ADDITIONS)
    task, terms = text_task(model, **settings), text_terms(model)
    expected = terms @ terms.new_tensor(weights)
    means, _ = task.means(model, EXAMPLES)
    assert means.tolist() == pytest.approx([expected.item(), *terms[:2].tolist()], 1e-4)
    assert task.backward(model, [0, 1]) == pytest.approx(terms[0].item(), 1e-4)
    assert_left_on_the_weights(gradient_of(expected, model), model)


def test_validation_weighs_each_token_the_same_however_they_are_batched():
    model = tiny_model(coverage=True)
    figures = text_task(model, batch_size=1).validate(0)
    found = [figures["validation_loss"], figures["validation_coverage_loss"]]
    assert found == pytest.approx(text_terms(model)[:2].tolist(), 1e-4)


def test_a_pointer_networks_step_leaves_out_the_words_that_it_cannot_copy():
    model = tiny_model(network=WordPointer, **ADDITIONS)
    copyable = [EXAMPLES[0], EXAMPLES[1]._replace(summary="dog sat sat .".split())]
    expected = text_terms(model, copyable)[0]
    task = text_task(model, architecture="pointer-network")
    assert task.backward(model, [0, 1]) == pytest.approx(expected.item(), 1e-4)
    assert_left_on_the_weights(gradient_of(expected, model), model)


def test_the_policy_gradient_is_added_to_the_references(monkeypatch):
    drawn, sample = [], policy_gradient.sample_rollouts

    def sample_and_keep(*arguments):
        drawn[:] = sample(*arguments)
        return drawn

    monkeypatch.setattr(policy_gradient, "sample_rollouts", sample_and_keep)
    model = tiny_model(coverage=True, **ADDITIONS)
    task = text_task(model, reward={"weight": 7, "drafts": 3, "min_length": 2, "max_length": 5})
    reward = task.recipe.reward
    task.backward(model, [0, 1])

    policy = 0
    for example, rollouts in zip(EXAMPLES, [drawn[:3], drawn[3:]], strict=True):
        key = ExtendedVocabulary(VOCABULARY, example.article).key
        rewards = [word_rewards([*map(key, r.words)], example, reward) for r in rollouts]
        for rollout, gains in zip(rollouts, advantages(rewards, reward.discount), strict=True):
            for t, (_, prob) in enumerate(steps_of(model, example, rollout.words)):
                rivals = [word for word in rollout.choices.get(t, []) if word != PAD]
                if odds := [prob(word) ** (1 / reward.temperature) for word in rivals]:
                    policy -= gains[t] * (odds[0] / sum(odds)).log()
    policy /= sum(len(rollout.words) for rollout in drawn)

    of_policy = gradient_of(7 * policy, model)
    assert of_policy.norm() > 0.1
    assert_left_on_the_weights(of_policy + gradient_of(text_terms(model)[:2].sum(), model), model)
    value = policy_gradient.policy_loss(model, EXAMPLES, VOCABULARY, reward)
    assert value.item() == pytest.approx(policy.item(), 1e-3)


def test_the_loop_moves_the_weights_by_adagrad_on_the_clipped_gradient(tmp_path):
    model = tiny_model(coverage=True)
    expected, squares = copy.deepcopy(model), 0.1
    task = text_task(model, steps=3, learning_rate=0.2, warmup_steps=1, max_gradient_norm=0.5)
    assert len(list(loop.train_steps(task, tmp_path, "run"))) == 3

    as_vector = torch.nn.utils.parameters_to_vector
    for rate in (0.1, 0.2, 0.2):
        gradient = gradient_of(text_terms(expected)[:2].sum(), expected)
        assert gradient.norm() > 0.5
        gradient *= 0.5 / gradient.norm()
        squares += gradient**2
        moved = as_vector(expected.parameters()) - rate * gradient / squares.sqrt()
        torch.nn.utils.vector_to_parameters(moved.detach(), expected.parameters())
    torch.testing.assert_close(as_vector(model.parameters()), moved, atol=1e-4, rtol=0)


def test_dropout_is_on_for_each_step_and_off_for_validation(tmp_path):
    model, zeros = tiny_model(dropout=0.5), []
    for layer in (model.encoder, model.V):
        layer.register_forward_pre_hook(lambda _, given: zeros.append(bool((given[0] == 0).any())))
    task = text_task(model, steps=2, validate_every=1)
    list(loop.train_steps(task, tmp_path, "run"))
    assert zeros == [True, True, False, False] * 2


def test_a_group_of_weights_learns_at_its_share_of_the_rate():
    one, other = (torch.zeros(1, requires_grad=True) for _ in range(2))
    (one + other).backward()
    loop._update([torch.optim.SGD([{"params": one}, {"params": other, "scale": 0.25}])], 2)
    assert (one.item(), other.item()) == (-2, -0.5)


def test_a_heads_step(monkeypatch):
    torch.manual_seed(0)
    source, summary = [5, 6, 7, 5, 6, 8], [5, 6, 8, 9, 7]
    places = [3, 4, 5, None, None]  # of the span "5 6 8"; 9 is absent, and 7 stands alone
    p_vocab = torch.randn(5, 12).softmax(-1)
    seen = BackboneOutputs(
        log_heads=torch.randn(5, 3, 6).log_softmax(-1),
        p_source=p_vocab[:, source],
        p_stop=p_vocab[:, STOP],
        p_best=torch.tensor([0.9, 0.2, 0.9, 0.9, 0.9]),
        s=torch.randn(5, 4),
        matches=torch.zeros(5, 6).long(),
        first=torch.tensor([[0, 1, 2, 0, 1, 5]] * 5),
        visible=torch.ones(5, 6).bool(),
    )
    teacher = TeacherSummary(seen, *align(torch.tensor(source), torch.tensor(summary)))
    monkeypatch.setattr(heads, "load_summary", lambda *_: teacher)
    head = PointerHead(3, 4, spread_rest=False)

    log_attention, gate_logit = head(seen)
    divergence = gate = pointer = 0
    for t, (a, p_gen) in enumerate(zip(log_attention.exp(), gate_logit.sigmoid(), strict=True)):
        p_copy = torch.zeros(12).index_add(0, torch.tensor(source), a)
        mixed = p_gen * p_vocab[t] + (1 - p_gen) * p_copy
        divergence += (p_vocab[t] * (p_vocab[t] / mixed).log()).sum()
        if places[t] is not None:
            gate -= (1 - p_gen).log() * (seen.p_best[t] >= 0.5)
            pointer -= (a[places[t]] / p_copy[summary[t]]).log()
        if summary[t] not in source:
            gate -= p_gen.log()
    terms = torch.stack([divergence + 2 * gate + 3 * pointer, divergence, gate, pointer]) / 5

    settings = {"gate_weight": 2, "pointer_weight": 3, "sure": 0.5}
    recipe = HEAD_PRESETS["t5-pointer"].updated(settings)
    task = heads.HeadTask(recipe, head, ALONE, StoredConfig(), None, [], [])
    torch.testing.assert_close(task.losses(None), terms)
    task.backward(head, None)
    assert_left_on_the_weights(gradient_of(terms[0], head), head)


def test_a_step_on_points_counts_each_choice_up_to_the_end_token():
    torch.manual_seed(0)
    recipe = points_presets.PRESETS["hull"].updated(
        {"min_points": 8, "max_points": 9, "batch_points": 40}
    )
    model = PointsModel(recipe.model)
    task = PointsTask(recipe, model, ALONE, StoredConfig(), None)
    batch = task.batch(1, recipe.seed, 0)
    losses, lengths = [], set()
    for points, choices in zip(batch.points, batch.choices.tolist(), strict=True):
        choices = choices[: choices.index(END) + 1]
        log_probs = model(points[None], torch.tensor([choices]))[0]
        losses += [-log_probs[t, choice] for t, choice in enumerate(choices)]
        lengths.add(len(choices))
    assert len(lengths) > 1
    expected = torch.stack(losses).mean()
    assert task.backward(model, 0) == pytest.approx(expected.item(), 1e-4)
    assert_left_on_the_weights(gradient_of(expected, model), model)
