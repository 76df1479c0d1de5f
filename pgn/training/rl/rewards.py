"""What each word of a rollout earns: ROUGE, paid out a word at a time."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pgn.text.tokenizer import ends_sentence, is_word
from pgn.training.data.corpus import Example
from pgn.training.presets import Reward
from pgn.training.rl.splices import cross_sentence_splices


def word_rewards(rollout: Sequence[str], example: Example, reward: Reward) -> list[float]:
    """A point for a word of the reference and one for a pair, each as often as it is there.

    That is recall. Each word also has a cost, which stands in for precision. ROUGE alone is best
    served by lifting sentences, so rewording pays extra when the reference agrees with it, and
    costs when it does not. ROUGE is also blind to truth, so a cross-sentence splice costs
    even when it scores.
    """
    unclaimed, in_article = _words_and_pairs(example.summary), _words_and_pairs(example.article)
    rewards, before, opens_sentence = [], "", True
    written: list[str] = []
    for key, is_splice in zip(rollout, cross_sentence_splices(rollout, example), strict=True):
        if not is_word(key):  # ROUGE ignores punctuation
            rewards.append(0.0)
            opens_sentence = opens_sentence or ends_sentence([key])
            continue
        written.append(key)
        pair, earned = (before, key), -reward.word_cost
        earned -= reward.leap_cost * is_splice + reward.repeat_cost * _ends_in_repeat(written)
        bonus = 0 if is_splice and reward.leap_cost else reward.rewording_bonus
        for unit in (key, pair) if before else (key,):
            if unclaimed[unit] > 0:
                unclaimed[unit] -= 1
                earned += 1 if unit in in_article else 1 + bonus
            elif unit == pair and pair not in in_article and not opens_sentence:
                earned -= reward.splice_cost
        rewards.append(earned)
        before, opens_sentence = key, False
    return rewards


def advantages(rewards: Sequence[Sequence[float]], discount: float) -> list[list[float]]:
    """For one article's rollouts: how much more followed each step than on average."""
    steps = max(map(len, rewards))
    returns = [[*rollout, *[0.0] * (steps - len(rollout))] for rollout in rewards]
    for row in returns:
        for step in reversed(range(steps - 1)):
            row[step] += discount * row[step + 1]
    means = [sum(column) / len(returns) for column in zip(*returns, strict=True)]
    return [
        [row[step] - means[step] for step in range(len(rollout))]
        for row, rollout in zip(returns, rewards, strict=True)
    ]


def _ends_in_repeat(words: list[str]) -> bool:
    return any(words[start : start + 3] == words[-3:] for start in range(len(words) - 3))


def _words_and_pairs(keys: Sequence[str]) -> Counter[str | tuple[str, str]]:
    words = [key for key in keys if is_word(key)]
    return Counter([*words, *pairwise(words)])
