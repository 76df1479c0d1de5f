"""Room in a trained model's vocabulary for words that new summaries need."""

from collections import Counter

import torch

from pgn.editing.verbs import EVENTS, third_person
from pgn.models.network import Network
from pgn.text.vocabulary import SPECIALS, Vocabulary
from pgn.training.data.corpus import Corpus

_PRESENT_TENSES = {form for verb in EVENTS.values() for form in (verb, third_person(verb))}


def admit_words(model: Network, vocabulary: Vocabulary, corpus: Corpus, most: int) -> Vocabulary:
    """The commonest words that can be neither generated nor copied take the rarest words' places.

    Each starts from the weights of the word that begins most like it: "unveils" from "unveiled".
    """
    lacking: Counter[str] = Counter()
    for row in range(len(corpus)):
        article, _, summary = corpus.read([row])[0]
        lacking.update(sorted(set(summary) - set(article) - vocabulary.ids.keys()))
    words = [word for word, _ in lacking.most_common(min(most, len(vocabulary) // 2))]
    kept = len(vocabulary) - len(words)
    nearest = [_most_alike(word, vocabulary.keys[:kept]) for word in words]
    with torch.no_grad():
        for name, weights in model.named_parameters():
            if name.removeprefix("network.").startswith(("embedding", "V_prime")):
                weights[kept:] = weights[nearest]
    return Vocabulary(map(_as_a_verb, [*vocabulary.spellings[len(SPECIALS) : kept], *words]))


def _as_a_verb(spelling: str) -> str:
    """Articles mostly have "Awards" and "Mark" as names. A summary generates them as verbs."""
    return spelling.lower() if spelling.lower() in _PRESENT_TENSES else spelling


def _most_alike(word: str, keys: list[str]) -> int:
    beginnings = (word[:length] for length in range(len(word), -1, -1))
    return next(i for start in beginnings for i, key in enumerate(keys) if key.startswith(start))
