"""Which examples go together, in what order, and as which tensors."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from pgn.errors import InputError
from pgn.models.shapes import StepIds
from pgn.models.source import Source, SourceBatch, batch_sources, pad
from pgn.text.vocabulary import START, STOP, ExtendedVocabulary, Vocabulary
from pgn.training.data.corpus import Corpus, Example
from pgn.training.data.references import opens_with_lead

_BATCHES_SORTED_TOGETHER = 50


class Batch(NamedTuple):
    source: SourceBatch
    previous: StepIds  # [START], then the summary
    target: StepIds  # the summary, then [STOP]


def make_batch(
    examples: Sequence[Example], vocabulary: Vocabulary, max_length: int, device: torch.device
) -> Batch:
    sources, previous, targets = [], [], []
    for example in examples:
        extended = ExtendedVocabulary(vocabulary, example.article)
        sources.append(Source(extended.encode(example.article), example.sentences))
        # A summary that is cut loses its [STOP], since it did not end there.
        target = [*extended.encode(example.summary), STOP][:max_length]
        targets.append(target)
        previous.append([START, *target[:-1]])
    return Batch(batch_sources(sources, device), pad(previous, device), pad(targets, device))


def copyable_only(example: Example) -> Example:
    """The example without the summary's words that the article lacks."""
    available = set(example.article)
    return example._replace(summary=[key for key in example.summary if key in available])


def batch_order(
    corpus: Corpus, size: int, repeats: dict[str, int], seed: int, lead_only: bool = False
) -> Iterator[list[int]]:
    """Endless full batches of row numbers. The seed fixes them, so a run can skip to its place.

    A batch holds summaries of about one length, which halves the steps spent on padding.
    """
    draws = np.array([repeats.get(name, 1) for name in corpus.group_names])[corpus.groups]
    if lead_only:
        for row in range(len(corpus)):
            article, _, summary = corpus.read([row])[0]
            draws[row] *= opens_with_lead(article, summary)
        if not draws.any():
            raise InputError("No summary opens with its article's lead: switch lead_only off.")
    rows = np.repeat(np.arange(len(corpus)), draws)
    for epoch in itertools.count():
        random = np.random.default_rng([seed, epoch])
        shuffled = np.resize(random.permutation(rows), -(-len(rows) // size) * size)
        pool_size = size * _BATCHES_SORTED_TOGETHER
        for start in range(0, len(shuffled), pool_size):
            pool = shuffled[start : start + pool_size]
            pool = pool[np.argsort(corpus.summary_lengths[pool], kind="stable")]
            yield from random.permutation(pool.reshape(-1, size)).tolist()
