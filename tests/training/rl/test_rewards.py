import random
from itertools import compress

import pytest
import torch

import pgn
from pgn.decoding.constraints import Constraints
from pgn.models.config import ModelConfig
from pgn.models.extensions import ExtendedPointerGenerator
from pgn.models.source import Source
from pgn.text.vocabulary import PAD, STOP, UNK, ExtendedVocabulary
from pgn.training.data.corpus import Example
from pgn.training.presets import PRESETS, Reward
from pgn.training.rl.policy_gradient import policy_loss
from pgn.training.rl.rewards import advantages, word_rewards
from pgn.training.rl.rollouts import sample_rollouts
from pgn.training.rl.splices import cross_sentence_splices
from tests.support import VOCABULARY

PLAIN = Reward(word_cost=0, rewording_bonus=0, splice_cost=0, leap_cost=0, repeat_cost=0)


def example(article, summary):
    return Example(article.split(), [0] * len(article.split()), summary.split())


def random_model():
    torch.manual_seed(0)
    sizes = dict.fromkeys(["embedding_size", "encoder_size", "decoder_size", "attention_size"], 16)
    return ExtendedPointerGenerator(
        ModelConfig(vocabulary_size=len(VOCABULARY), coverage=True, **sizes)
    )


def drafts_of(model, case, count, length):
    words = ExtendedVocabulary(VOCABULARY, case.article)
    source = Source(words.encode(case.article), case.sentences)
    return words, sample_rollouts(
        model, [source], [Constraints(words, 2, length)], count, 0.5, random.Random(0)
    )


@pytest.mark.parametrize(
    ("rollout", "changes", "expected"),
    [
        ("the cat , sat", {}, [1, 2, 0, 2]),
        ("the cat the cat", {}, [1, 2, 0, 0]),  # nothing is paid twice
        ("the big .", {"word_cost": 0.25}, [0.75, -0.25, 0]),
        ("the cat sat", {"rewording_bonus": 3}, [1, 5, 2]),  # the article has "cat sat"
        ("sat down", {"rewording_bonus": 3}, [1, 8]),
        ("big sat . big cat", {"splice_cost": 4}, [0, -3, 0, 0, 1]),  # a new sentence is no splice
        ("a b c , a b c", {"repeat_cost": 2}, [0, 0, 0, 0, 0, 0, -2]),
        ("a a a a", {"repeat_cost": 2}, [0, 0, 0, -2]),
        ("sat down", {"leap_cost": 3, "rewording_bonus": 3}, [1, -1]),  # and a leap earns no bonus
    ],
)
def test_what_each_word_earns(rollout, changes, expected):
    case = example("the big cat sat .", "the cat sat down .")
    assert word_rewards(rollout.split(), case, PLAIN.updated(changes)) == expected


@pytest.mark.parametrize(
    ("rollout", "expected"),
    [
        ("ann sold the farm", []),
        ("she says it was sold in may .", []),
        ("ann sold cows . bob bought land", []),
        ("ann bought land", ["bought"]),
        ("bob sold the farm in may", ["sold"]),
        ("cows sold ann", ["sold", "ann"]),
        ("ann never sold cows", ["never"]),
        ("farm land", []),  # the first sentence with "farm" is not the only one that fits
    ],
)
def test_a_leap_is_a_word_from_outside_the_sentence_being_retold(rollout, expected):
    article = "ann sold her farm and cows in may . bob bought farm land .".split()
    leaps = cross_sentence_splices(rollout.split(), Example(article, [0] * 9 + [1] * 5, []))
    assert [*compress(rollout.split(), leaps)] == expected


def test_an_advantage_is_the_discounted_future_less_the_drafts_mean():
    assert advantages([[1, 0, 4], [0, 2]], 0.5) == [[0.5, 0, 2], [-0.5, 0]]


def test_drafts_keep_the_rules_and_record_what_was_drawn():
    _, rollouts = drafts_of(random_model(), example("the cat sat on zed .", ""), 20, 12)
    assert len({tuple(rollout.words) for rollout in rollouts}) > 1
    for rollout in rollouts:
        assert 2 <= len(rollout.words) <= 12
        assert not {PAD, UNK, STOP} & set(rollout.words[:-1])
        assert all(words[0] == rollout.words[step] for step, words in rollout.choices.items())


def test_the_reward_alone_teaches_a_model_what_to_write():
    model, case = random_model(), example("the zed dog qux .", "zed qux")
    reward = PLAIN.updated({"drafts": 16, "min_length": 2, "max_length": 2})

    def right_drafts():
        words, rollouts = drafts_of(model, case, 50, 2)
        return sum(rollout.words == words.encode(case.summary) for rollout in rollouts)

    assert right_drafts() < 5
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for step in range(120):
        torch.manual_seed(step)
        policy_loss(model, [case], VOCABULARY, reward).backward()
        optimizer.step()
        optimizer.zero_grad()
    assert right_drafts() > 25


def test_setting_a_reward_switches_it_on_where_there_is_a_pointer_and_a_vocabulary():
    assert PRESETS["pgn"].updated({"reward.drafts": 3}).reward == Reward(drafts=3)
    for preset in ("seq2seq", "pointer-net"):
        with pytest.raises(pgn.InputError, match="only a pointer-generator"):
            PRESETS[preset].updated({"reward.drafts": 3})
