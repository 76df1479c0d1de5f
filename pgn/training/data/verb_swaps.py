"""Examples that tell their news with another verb.

A corpus has "wins" for "has won" hundreds of times, and "postpones" for "has postponed" twice. A
model that sees only the common verbs learns to guess one of those, and not to read the article's.
"""

import random

from pgn.editing.verbs import EVENTS, REGULAR_EVENTS, past_tense, third_person
from pgn.text.vocabulary import Vocabulary
from pgn.training.data.corpus import Example


def with_other_verb(example: Example, vocabulary: Vocabulary, rng: random.Random) -> Example:
    """If the summary puts a verb of the article's lead in the present tense, both get a new one."""
    article, sentences, summary = example
    known = set(article)
    for past in (key for key in article[:60] if key in EVENTS):
        verb, other = EVENTS[past], rng.choice(REGULAR_EVENTS)
        for old, new in ((third_person(verb), third_person(other)), (verb, other)):
            if old in summary and old not in known and new in vocabulary.ids:
                swaps = {past: past_tense(other), old: new}
                article, summary = ([swaps.get(k, k) for k in keys] for keys in (article, summary))
                return Example(article, sentences, summary)
    return example
