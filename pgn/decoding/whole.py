"""One summary from the summaries of a long article's sections, and the way back."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from pgn.decoding.article import Article
from pgn.decoding.decisions import Decision
from pgn.decoding.tracing import Passage
from pgn.options import Options
from pgn.text.tokenizer import is_word

# A sentence with this share of its word pairs already in the summary says nothing new.
_REPEATED = 0.5


def choose_passages(article: Article, drafts: Sequence[Passage], options: Options) -> list[Passage]:
    """Fill `max_length` with the drafts' sentences that best speak for the whole article.

    Only a draft's opening sentences can be kept: each step depends on all those before it, so a
    trace with a gap would no longer be what the model computed.
    """
    queues = [_sentences(article, draft.decisions) for draft in drafts]
    kept: list[list[Decision]] = [[] for _ in drafts]
    weights = _word_weights(article)
    pairs: set[tuple[int, ...]] = set()
    triples: set[tuple[int, ...]] = set()
    room = options.max_length

    def fits(sentence: list[Decision]) -> bool:
        words = [decision.word for decision in sentence]
        is_repeat = len(pairs & _runs(words, 2)) > _REPEATED * (len(words) - 1)
        is_blocked = options.block_repeats and not triples.isdisjoint(_runs(words, 3))
        return len(words) <= room and not is_repeat and not is_blocked

    def merit(index: int) -> tuple[bool, float]:
        words = {decision.word for decision in queues[index][0]}
        # Far from the sections that have had their say, so that the whole text is covered.
        distance = min((abs(index - i) for i, said in enumerate(kept) if said), default=0)
        worth = sum(weights.get(word, 0) for word in words) / math.sqrt(len(words))
        return index == 0 and not kept[0], worth * (0.3 + distance)

    for _ in range(options.sentences or sum(map(len, queues))):
        if not (ready := [i for i, queue in enumerate(queues) if queue and fits(queue[0])]):
            break
        index = max(ready, key=merit)
        sentence = queues[index].pop(0)
        words = [decision.word for decision in sentence]
        kept[index] += sentence
        pairs |= _runs(words, 2)
        triples |= _runs(words, 3)
        room -= len(words)
        for word in set(words) & weights.keys():
            weights[word] /= 2
    return [d._replace(decisions=said) for d, said in zip(drafts, kept, strict=True) if said]


def assign_sections(article: Article, words: Sequence[int]) -> list[tuple[range, slice]]:
    """For a given summary, the section that each run of its sentences shares the most with."""
    contents = [
        {
            run
            for size in (1, 2, 3)
            for run in _runs(article.ids[section.start : section.stop], size)
        }
        for section in article.sections
    ]

    def nearest(part: slice) -> int:
        runs = {run for size in (1, 2, 3) for run in _runs(words[part], size)}
        return max(range(len(contents)), key=lambda index: len(runs & contents[index]))

    assigned = []
    for index, group in groupby(article.sentence_slices(words), nearest):
        parts = list(group)
        assigned.append((article.sections[index], slice(parts[0].start, parts[-1].stop)))
    return assigned


def _word_weights(article: Article) -> dict[int, float]:
    """Words that recur in the article, discounted by how common they are anywhere.

    Ids are in order of frequency, so by Zipf's law log(id) is a word's information.
    """
    rarest = len(article.vocabulary.base)
    return {
        word: math.log(1 + count) * max(0.0, math.log(min(word, rarest) / 100))
        for word, count in Counter(article.ids).items()
        if is_word(article.vocabulary.plain(word))
    }


def _runs(words: Sequence[int], size: int) -> set[tuple[int, ...]]:
    return {tuple(words[start : start + size]) for start in range(len(words) - size + 1)}


def _sentences(article: Article, decisions: Sequence[Decision]) -> list[list[Decision]]:
    words = [decision.word for decision in decisions]
    return [list(decisions[part]) for part in article.sentence_slices(words)]
