"""Which of an article's sentences to use, where there is no room for all."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from pgn.editing.referents import Referents, is_someones_words
from pgn.editing.sentence import FUNCTION_WORDS, Sentence
from pgn.runtime.turns import pause

_OPENING = 2  # sentences, which hold the main point
_MOST_CONTEXT = 2


def by_salience(sentences: Sequence[Sentence], among: Sequence[int]) -> Iterator[int]:
    """The opening, and then the sentences with the most of the article's recurring words.

    As in SumBasic (Nenkova and Vanderwende, 2005), a word counts for less once it has been used.
    """
    words = [
        {key for key in sentence.keys if len(key) > 2 and key.isalpha()} - FUNCTION_WORDS
        for sentence in sentences
    ]
    counts = Counter(word for own in words for word in own)
    weights = {word: math.log(count) for word, count in counts.items()}
    referents = Referents(sentences)
    rest = [number for number in among[_OPENING:] if not referents.leans_back(number)]

    def worth(number: int) -> float:
        return sum(map(weights.__getitem__, words[number])) / math.sqrt(len(sentences[number]))

    yield from among[:_OPENING]
    while rest:
        pause()
        best = max(rest, key=worth)
        rest.remove(best)
        yield best
        for word in words[best]:
            weights[word] *= 0.7


def tellable(sentences: Sequence[Sentence]) -> list[int]:
    """The whole statements in the article's own voice."""
    complete = [n for n, s in enumerate(sentences) if s.is_complete and "?" not in s.keys[-2:]]
    own_words = [number for number in complete if not is_someones_words(sentences[number])]
    # An essay in the first person has little else to offer.
    return own_words if 3 * len(own_words) >= len(complete) else complete


def around(sentences: Sequence[Sentence], mentions: Collection[int]) -> Iterator[int]:
    """The mentions, each with the sentences that it leans on; then those that lean on one."""
    referents = Referents(sentences)
    for mention in sorted(mentions):
        yield mention
        for number in range(mention, max(0, mention - _MOST_CONTEXT), -1):
            if not referents.leans_back(number):
                break
            yield number - 1
    for number in sorted(mentions):
        if number + 1 < len(sentences) and referents.leans_back(number + 1):
            yield number + 1


def first_that_fit(order: Iterable[int], lengths: Sequence[int], room: int) -> set[int]:
    """The very first is taken even if it is too long, and is then read in part."""
    chosen: set[int] = set()
    for number in order:
        if number not in chosen:
            if chosen and lengths[number] > room:
                break
            chosen.add(number)
            room -= lengths[number]
    return chosen
