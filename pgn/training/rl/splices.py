"""Cross-sentence splices: where a summary's sentence stops retelling one sentence of the article.

Shortening a sentence seldom makes it false. Most false claims come from the start of one sentence
joined to the end of another, or a word that the article never used. `leap_cost` is their price.
"""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from pgn.text.tokenizer import ends_sentence, is_word
from pgn.training.data.corpus import Example

# These hold a sentence together but claim little, so they may come from anywhere. "Not" is not one.
_GLUE = frozenset(
    """a an the this his her its their he she it they him them who which that
    is are was were be been has have had 's 're 've says say said
    and but also as at by for from in of on to with""".split()
)


def cross_sentence_splices(rollout: Sequence[str], example: Example) -> list[bool]:
    """For each token: whether no article sentence has it, in order, after the words before it."""
    numbered = groupby(zip(example.sentences, example.article, strict=True), itemgetter(0))
    sentences = [[key for _, key in tokens] for _, tokens in numbered]
    splices, untold = [], sentences  # what is left of each sentence that fits the words so far
    for key in rollout:
        if ends_sentence([key]):
            untold = sentences
        if key in _GLUE or not is_word(key):
            splices.append(False)
            continue
        fitting = _after(key, untold)
        splices.append(not fitting)
        untold = fitting or _after(key, sentences) or untold
    return splices


def _after(key: str, sentences: list[list[str]]) -> list[list[str]]:
    return [sentence[sentence.index(key) + 1 :] for sentence in sentences if key in sentence]
