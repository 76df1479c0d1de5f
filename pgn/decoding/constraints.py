"""What the search may write next. Constraints choose among words, and change no probability."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pgn.text.tokenizer import ends_sentence
from pgn.text.vocabulary import PAD, START, STOP, UNK, ExtendedVocabulary


class Choices(NamedTuple):
    named: Sequence[int]  # these may come next, however unlikely
    banned: set[int] | None  # so may any other word but these; with None, no other may
    closing_word: int


@dataclass(frozen=True)
class Constraints:
    vocabulary: ExtendedVocabulary
    min_length: int
    max_length: int
    block_repeats: bool = False
    allow_unknown: bool = False  # only a model that cannot copy has an excuse for [UNK]
    prefix: Sequence[int] = ()

    def choices(self, words: Sequence[int]) -> Choices:
        length, closing_word = len(words), self.closing_word(words)
        if length < len(self.prefix):
            return Choices([self.prefix[length]], None, closing_word)
        stop = [STOP] if closing_word == STOP and length >= self.min_length else []
        return Choices(stop, self.banned(words) if length < self.max_length else None, closing_word)

    def banned(self, words: Sequence[int]) -> set[int]:
        """The words that may not follow these. Stopping is a matter for `closing_word`."""
        banned = {PAD, START, STOP} if self.allow_unknown else {PAD, START, STOP, UNK}
        if self.block_repeats and len(words) > 2:
            trigrams = zip(words, words[1:], words[2:], strict=False)
            banned.update(c for a, b, c in trigrams if a == words[-2] and b == words[-1])
        return banned

    def closing_word(self, words: Sequence[int]) -> int:
        """The quickest way to end: [STOP] after a sentence, and a full stop within one."""
        if ends_sentence([self.vocabulary.plain(word) for word in words[-2:]]):
            return STOP
        return self.vocabulary.encode(["."])[0]
