"""A sentence as the editing rules see it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from pgn.text.lexicon import english_words
from pgn.text.tokenizer import QUOTE, Token, ends_sentence, is_word

WEEKDAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())
MONTHS = frozenset(
    """january february march april may june july august september october november december
    jan feb aug sept oct nov dec""".split()
)
TITLES = frozenset("mr mrs ms miss dr prof professor sir dame".split())
FUNCTION_WORDS = frozenset(
    """a about after all also an and any are as at be because been before being both but by can
    could did do does for from had has have he her him his how however i if in into is it its just
    last like may meanwhile more most not now of on one only or other our out over said says she
    should since so some such than that the their them then there these they this those though
    although to under up was we were what when where which while who will with would yet you
    your""".split()
)
_CAPITALISED = WEEKDAYS | MONTHS | {"i"}
_SHORTEST = 5


class Edit(NamedTuple):
    """The sentence's tokens from `start` up to `stop` become `words`."""

    kind: str
    start: int
    stop: int
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sentence:
    number: int  # in the article, of which some sentences may be left out
    offset: int  # of its first token, among all that are read
    keys: tuple[str, ...]
    is_name: tuple[bool, ...]
    is_in_quotation: bool = False  # one that an earlier sentence of its paragraph opened

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def places(self) -> range:
        return range(self.offset, self.offset + len(self))

    def key(self, index: int) -> str:
        return self.keys[index] if 0 <= index < len(self.keys) else ""

    def count_words(self, start: int = 0, stop: int | None = None) -> int:
        return sum(map(is_word, self.keys[start:stop]))

    @cached_property
    def quotes(self) -> list[int]:
        """Where its quotation marks stand. An odd one after an s is a plural's apostrophe."""
        marks = [index for index, key in enumerate(self.keys) if key == QUOTE]
        apostrophes = [index for index in marks if self.key(index - 1).endswith("s")]
        if len(marks) % 2 and apostrophes:
            marks.remove(apostrophes[0])
        return marks

    @cached_property
    def _enclosed(self) -> set[int]:
        pairs = zip(self.quotes[::2], [*self.quotes[1::2], len(self)], strict=False)
        return {gap for opening, closing in pairs for gap in range(opening + 1, closing + 1)}

    def is_quoted(self, gap: int) -> bool:
        """Whether the gap before this token lies within a quotation."""
        return gap in self._enclosed

    @cached_property
    def is_complete(self) -> bool:
        """Unlike a headline, a byline or a piece of a longer quotation."""
        return (
            ends_sentence(list(self.keys[-2:]))
            and self.count_words() >= _SHORTEST
            and len(self.quotes) % 2 == 0
            and self.keys.count("(") == self.keys.count(")")
        )

    @cached_property
    def missing_quote(self) -> Edit | None:
        """The mark that it lacks, if it opens or closes a quotation of several sentences."""
        if len(self.quotes) != 1 or not ends_sentence(list(self.keys[-2:])):
            return None
        if self.is_in_quotation:
            return Edit("quote", 0, 1, (QUOTE, self.keys[0]))
        return Edit("quote", len(self) - 1, len(self), (self.keys[-1], QUOTE))

    @property
    def can_stand_alone(self) -> bool:
        return self.is_complete or self.missing_quote is not None

    def edited(self, edits: Iterable[Edit]) -> Iterator[tuple[str, int | None]]:
        """Each word after these edits, which do not overlap, and its place if it was kept."""
        index = 0
        for edit in [*sorted(edits, key=lambda edit: edit.start), Edit("", len(self), len(self))]:
            yield from ((self.keys[i], self.offset + i) for i in range(index, edit.start))
            yield from ((word, None) for word in edit.words)
            index = edit.stop


def split_sentences(text: str, tokens: Sequence[Token]) -> list[Sentence]:
    has_case = not (text.islower() or text.isupper())
    inner_names = {
        token.key
        for before, token in pairwise(tokens)
        if before.sentence == token.sentence and is_word(before.key) and text[token.start].isupper()
    } - FUNCTION_WORDS

    def is_name(token: Token, opens: bool) -> bool:
        if not token.key[0].isalpha() or token.key in _CAPITALISED:
            return False
        is_rare = token.key not in english_words() and token.key not in ("a", "n't")
        if not has_case:
            return is_rare
        return text[token.start].isupper() and (is_rare or not opens or token.key in inner_names)

    sentences, offset, done, marks = [], 0, 0, 0
    for number, group in groupby(tokens, lambda token: token.sentence):
        own = list(group)
        names = [is_name(t, i == 0 or own[i - 1].key == QUOTE) for i, t in enumerate(own)]
        # "Jack" opens "Jack Law said" as a name, though the word is a common one.
        if has_case and names[1:2] == [True] and own[0].key not in FUNCTION_WORDS:
            names[0] = own[0].key.isalpha()
        _, line_break, paragraph = text[done : own[0].start].rpartition("\n\n")
        marks = sum(map(paragraph.count, '"“”')) + (0 if line_break else marks)
        done, keys = own[0].start, tuple(token.key for token in own)
        first_mark = next((token.start for token in own[1:] if token.key == QUOTE), None)
        closes = first_mark and keys[0] != QUOTE and text[first_mark - 1] in ",.!?"
        is_in_quotation = has_case and (marks % 2 == 1 or bool(closes))
        sentences.append(Sentence(number, offset, keys, tuple(names), is_in_quotation))
        offset += len(own)
    return sentences
