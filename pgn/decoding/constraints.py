"""What the search may write next. Constraints choose among words, and change no probability."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pgn.decoding.counting import SentenceCount
from pgn.decoding.retelling import Retelling, Words
from pgn.text.tokenizer import ends_sentence
from pgn.text.vocabulary import PAD, START, STOP, UNK, ExtendedVocabulary


class Choices(NamedTuple):
    named: Sequence[int]  # these may come next, however unlikely
    banned: set[int] | None  # so may any other word but these; with None, no other may
    closing_word: int
    is_renormalised: bool = False  # each costs by its share of the named words' probability

    @property
    def is_settled(self) -> bool:
        """Whether the model's probabilities cannot matter."""
        return self.is_renormalised and len(self.named) <= 1


@dataclass(frozen=True)
class Constraints:
    vocabulary: ExtendedVocabulary
    min_length: int
    max_length: int
    block_repeats: bool = False
    allow_unknown: bool = False  # only a model that cannot copy has an excuse for [UNK]
    prefix: Sequence[int] = ()
    retelling: Retelling | None = None
    sentences: SentenceCount | None = None

    def choices(self, words: Words) -> Choices:
        closing_word = self.closing_word(words)
        if len(words) < len(self.prefix):
            return Choices([self.prefix[len(words)]], None, closing_word)
        stop = [STOP] if closing_word == STOP and self._is_long_enough(words) else []
        if self.is_full(words):
            return Choices(stop, None, closing_word)
        moves = self.retelling.progress(words).moves if self.retelling else None
        if moves is None:
            return Choices(stop, self.banned(words), closing_word)
        # A sentence that repeats its own words is better told whole than broken off.
        banned = self.banned(words) if len(moves) > 1 else ()
        fresh = [word for word in moves if word not in banned]
        # An edit must not pay for the words that it rules out, or the beam would avoid editing.
        return Choices((fresh or [*moves]) + stop, None, closing_word, is_renormalised=True)

    def score(self, log_prob: float, length: int) -> float:
        """Length normalisation, as in the paper: without it the shortest summary always wins."""
        return log_prob / length

    def is_full(self, words: Words) -> bool:
        is_spent = self.sentences is not None and self.sentences.is_spent(words)
        return is_spent or len(words) >= self.max_length

    def banned(self, words: Sequence[int]) -> set[int]:
        """The words that may not follow these. Stopping is a matter for `closing_word`."""
        banned = {PAD, START, STOP} if self.allow_unknown else {PAD, START, STOP, UNK}
        if self.block_repeats and len(words) > 2:
            trigrams = zip(words, words[1:], words[2:], strict=False)
            banned.update(c for a, b, c in trigrams if a == words[-2] and b == words[-1])
        return banned

    def closing_word(self, words: Words) -> int:
        """The quickest way to end: [STOP] after a sentence, and a full stop within one."""
        is_over = ends_sentence([self.vocabulary.plain(word) for word in words[-2:]])
        if is_over and self.retelling:  # which knows if a closing quote has still to come
            is_over = self.retelling.progress(words).is_between_sentences
        return STOP if is_over else self.vocabulary.encode(["."])[0]

    def _is_long_enough(self, words: Words) -> bool:
        if self.sentences:
            return self.sentences.lack(words) == 0
        owes_focus = self.retelling and self.retelling.progress(words).owes_focus
        return len(words) >= self.min_length and not owes_focus
