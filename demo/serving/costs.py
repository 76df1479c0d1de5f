"""What a task may cost at worst, in ordinary summaries: the default model's, of a news article."""

import math

from pgn.checkpoints.config import CheckpointConfig

from .tasks import Task

COST_OF_A_CLAIM = 4  # for the entailment model

_CHARACTERS_IN_A_TOKEN = 4.7
_CHARACTERS_TOKENIZED_FOR_A_COST = 35_000
_ORDINARY_STEPS = 100


def estimate(task: Task, config: CheckpointConfig) -> float:
    """From sizes alone, since tokenizing a long article is itself dear."""
    options, window = config.options.updated(task.options), config.model.max_source_length
    tokens = len(task.text) / _CHARACTERS_IN_A_TOKEN
    passes = math.ceil(tokens / window) if options.read == "whole" else 1
    if task.summary is not None:
        is_text = isinstance(task.summary, str)
        steps, beams = len(task.summary) / (_CHARACTERS_IN_A_TOKEN if is_text else 1), 1
    elif passes > 1:
        steps, beams = (
            passes * min(options.max_length, config.options.max_length),
            options.beam_size,
        )
    else:
        steps, beams = options.max_length, options.beam_size
    # Part of a step's time is fixed, part is for each beam, and part for each token it sees.
    width = max(1, min(tokens, config.longest_source) / window) if options.read == "best" else 1
    searching = steps / _ORDINARY_STEPS * (6 + beams * (1 + width) / 2) / 10
    model = config.relative_time * (0.1 * passes + 0.9 * searching)
    return model + reading_cost(task.text)


def reading_cost(text: str) -> float:
    return len(text) / _CHARACTERS_TOKENIZED_FOR_A_COST
