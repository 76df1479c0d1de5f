"""Our addition: a last phase that learns from the model's own summaries, by policy gradient.

Likelihood teaches the next word of someone else's summary, so the model never meets its own
mistakes. Here it drafts each article several times, and a choice becomes likelier when more reward
followed it than in the other drafts. Paulus et al. (2018) do this with one reward for a summary.
"""

import random
from collections.abc import Sequence

import torch
from torch import Tensor

from pgn.decoding.constraints import Constraints
from pgn.models.attention import masked_log_softmax
from pgn.models.pointer_generator import PointerGenerator
from pgn.models.protocol import Step, mixture
from pgn.models.source import Source, batch_sources, pad
from pgn.text.vocabulary import PAD, START, ExtendedVocabulary, Vocabulary
from pgn.training.data.corpus import Example
from pgn.training.presets import Reward
from pgn.training.rl.rewards import advantages, word_rewards
from pgn.training.rl.rollouts import Draft, write_drafts


def policy_loss(
    model: PointerGenerator, examples: Sequence[Example], vocabulary: Vocabulary, reward: Reward
) -> Tensor:
    """-advantage * log P(choice), as a mean over the words of fresh drafts."""
    extended = [ExtendedVocabulary(vocabulary, example.article) for example in examples]
    sources = [
        Source(words.encode(example.article), example.sentences)
        for words, example in zip(extended, examples, strict=True)
    ]
    constraints = [Constraints(words, reward.min_length, reward.max_length) for words in extended]
    chance = random.Random(torch.initial_seed())
    drafts = write_drafts(model, sources, constraints, reward.drafts, reward.temperature, chance)

    gains = []
    for index, (words, example) in enumerate(zip(extended, examples, strict=True)):
        rewards = [
            word_rewards([*map(words.key, draft.words)], example, reward)
            for draft in drafts[index * reward.drafts : (index + 1) * reward.drafts]
        ]
        gains += advantages(rewards, reward.discount)

    log_drawn = _log_drawn(model, sources, drafts, max(map(len, extended)), reward.temperature)
    gain = [row[step] for row, draft in zip(gains, drafts, strict=True) for step in draft.choices]
    return -(log_drawn.new_tensor(gain) @ log_drawn) / sum(len(draft.words) for draft in drafts)


def _log_drawn(
    model: PointerGenerator,
    sources: Sequence[Source],
    drafts: Sequence[Draft],
    size: int,
    temperature: float,
) -> Tensor:
    """Each choice's log-probability among its rivals, as it was drawn, but now with a gradient."""
    device = model.embedding.weight.device
    source = batch_sources(sources, device)
    previous = pad([[START, *draft.words[:-1]] for draft in drafts], device)
    places = [(row, step) for row, draft in enumerate(drafts) for step in draft.choices]
    rows, steps = previous.new_tensor(places).T
    choices = previous.new_tensor([drafts[row].choices[step] for row, step in places])

    # The vocabulary is most of a step's cost, and only the steps with a choice need it.
    with model.V.register_forward_pre_hook(lambda _, inputs: inputs[0][rows, steps]):
        logits, log_attention, gate_logit = model(source, previous)
    p_gen, attention = gate_logit[rows, steps].sigmoid(), log_attention[rows, steps].exp()
    source_ids = source.ids[rows // (len(drafts) // len(sources))]
    probs = mixture(Step(p_gen, logits.softmax(-1), attention), source_ids, size)
    log_probs = probs.gather(1, choices).clamp(min=1e-12).log()
    return masked_log_softmax(log_probs / temperature, choices != PAD)[:, 0]
