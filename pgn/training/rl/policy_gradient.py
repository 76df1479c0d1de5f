"""Our addition: a last phase that learns from the model's own summaries, by REINFORCE.

Teacher forcing teaches the next word of someone else's summary, so the model never meets its own
mistakes. Here it samples several rollouts of each article, and a choice becomes likelier when more
reward followed it than in the others. Paulus et al. (2018) do this with one reward for a summary.
"""

import random
from collections.abc import Sequence

import torch
from torch import Tensor

from pgn.decoding.constraints import Constraints
from pgn.models.extensions import ExtendedPointerGenerator
from pgn.models.pointer_generator import masked_log_softmax, mixture
from pgn.models.source import Source, batch_sources, pad
from pgn.text.vocabulary import PAD, START, ExtendedVocabulary, Vocabulary
from pgn.training.data.corpus import Example
from pgn.training.presets import Reward
from pgn.training.rl.rewards import advantages, word_rewards
from pgn.training.rl.rollouts import Rollout, sample_rollouts


def policy_loss(
    model: ExtendedPointerGenerator,
    examples: Sequence[Example],
    vocabulary: Vocabulary,
    reward: Reward,
) -> Tensor:
    """-advantage * log P(choice), as a mean over the words of fresh rollouts."""
    extended = [ExtendedVocabulary(vocabulary, example.article) for example in examples]
    sources = [
        Source(words.encode(example.article), example.sentences)
        for words, example in zip(extended, examples, strict=True)
    ]
    constraints = [Constraints(words, reward.min_length, reward.max_length) for words in extended]
    rng = random.Random(torch.initial_seed())
    rollouts = sample_rollouts(model, sources, constraints, reward.drafts, reward.temperature, rng)

    gains = []
    for index, (words, example) in enumerate(zip(extended, examples, strict=True)):
        rewards = [
            word_rewards([*map(words.key, rollout.words)], example, reward)
            for rollout in rollouts[index * reward.drafts : (index + 1) * reward.drafts]
        ]
        gains += advantages(rewards, reward.discount)

    log_drawn = _log_drawn(model, sources, rollouts, max(map(len, extended)), reward.temperature)
    gain = [row[t] for row, rollout in zip(gains, rollouts, strict=True) for t in rollout.choices]
    length = sum(len(rollout.words) for rollout in rollouts)
    return -(log_drawn.new_tensor(gain) @ log_drawn) / length


def _log_drawn(
    model: ExtendedPointerGenerator,
    sources: Sequence[Source],
    rollouts: Sequence[Rollout],
    size: int,
    temperature: float,
) -> Tensor:
    """Each choice's log-probability among its rivals, as it was drawn, but now with a gradient."""
    device = model.device
    source = batch_sources(sources, device)
    previous = pad([[START, *rollout.words[:-1]] for rollout in rollouts], device)
    places = [(row, step) for row, rollout in enumerate(rollouts) for step in rollout.choices]
    rows, steps = previous.new_tensor(places).T
    choices = previous.new_tensor([rollouts[row].choices[step] for row, step in places])

    source_ids = source.ids[rows // (len(rollouts) // len(sources))]
    probs = mixture(model.steps_at(source, previous, rows, steps), source_ids, size)
    log_probs = probs.gather(1, choices).clamp(min=1e-12).log()
    return masked_log_softmax(log_probs / temperature, choices != PAD)[:, 0]
