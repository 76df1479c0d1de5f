"""Decoding a pretrained model by its own generation config, as transformers would."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pgn.decoding.constraints import Choices, Constraints
from pgn.models.config import Generation
from pgn.text.vocabulary import PAD, SPECIALS, START, STOP


@dataclass(frozen=True)
class NativeConstraints(Constraints):
    """It may stop anywhere, as a headline does, and may write [UNK] or a control token."""

    generation: Generation = field(default_factory=Generation)

    def choices(self, words: tuple[int, ...]) -> Choices:
        """At the limit it is cut off, whether it would have stopped or not."""
        return super().choices(words)._replace(is_renormalised=len(words) >= self.max_length)

    def banned(self, words: Sequence[int]) -> set[int]:
        banned, size = {PAD, START, STOP}, self.generation.repeat_size - 1
        if self.block_repeats:
            words = [*(len(SPECIALS) + piece for piece in self.generation.opening), *words]
            last = words[len(words) - size :]
            banned.update(words[i] for i in range(size, len(words)) if words[i - size : i] == last)
        return banned

    def closing_word(self, words: Sequence[int]) -> int:
        return STOP

    def score(self, log_prob: float, length: int) -> float:
        length += len(self.generation.opening[1:])
        return float(log_prob / length**self.generation.length_penalty)
