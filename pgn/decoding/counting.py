"""The `sentences` option: counting them as they are written, and saying when there are too few."""

from collections.abc import Sequence
from dataclasses import replace

from pgn.decoding.article import Article
from pgn.decoding.retelling import Retelling, Words
from pgn.decoding.tracing import Passage
from pgn.text.tokenizer import SENTENCE_ENDS
from pgn.trace import Notice

_LOOK_BACK = 4  # tokens in which a stop may still turn out to have ended a sentence


class SentenceCount:
    """For one search of one article."""

    def __init__(self, article: Article, wanted: int, retelling: Retelling | None) -> None:
        self._article, self._wanted, self._retelling = article, wanted, retelling
        self._counts: dict[Words, int] = {(): 0}

    def lack(self, words: Words) -> int:
        """How many sentences have still to be begun."""
        return self._wanted - self._begun(words)

    def is_spent(self, words: Words) -> bool:
        """Without a retelling, only the next word shows if a stop ended a sentence, or "U.S."."""
        if self._retelling and self._retelling.progress(words).is_between_sentences:
            return self.lack(words) <= 0
        return self.lack(words) < 0

    def _begun(self, words: Words) -> int:
        if self._retelling:
            progress = self._retelling.progress(words)
            return progress.told + (not progress.is_between_sentences)
        if words not in self._counts:
            recent = map(self._article.vocabulary.plain, words[-_LOOK_BACK:])
            before = self._counts.get(words[:-1]) if SENTENCE_ENDS.isdisjoint(recent) else None
            self._counts[words] = before or len(self._article.sentence_slices(words))
        return self._counts[words]


def with_count_notice(article: Article, passages: Sequence[Passage], wanted: int | None) -> Article:
    if not wanted:
        return article
    count = sum(len(article.sentence_slices([d.word for d in p.decisions])) for p in passages)
    if count >= wanted:
        return article
    message = (
        f"The summary has {count} of the {wanted} sentences that you asked for: what the model"
        " read, or the maximum length, left no room for more."
    )
    notice = Notice(code="fewer_sentences", message=message)
    return replace(article, notices=[*article.notices, notice])
