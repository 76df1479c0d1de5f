"""Which of the article's sentences a summary may tell next."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from pgn.editing.focus import Focus
from pgn.editing.referents import Referents, is_old_news
from pgn.editing.selection import by_salience, tellable
from pgn.editing.sentence import Edit, Sentence

_SHORTLIST = 6  # sentences, beyond twice the number that is asked for
# The next sentence is one of this many that would fit: a longer leap is mostly a worse choice.
_REACH = 2


class Outline:
    """Sentences come in the article's order, and none may dangle."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        hidden: Collection[int],
        focus: Focus,
        wanted: int | None,
        block_repeats: bool,
        is_long: bool,
        lead_first: bool,
    ) -> None:
        """A model that was trained on openings stays in the opening of a text that `is_long`, so
        it then gets a shortlist from all over."""
        self.sentences, self.focus = sentences, focus
        self._wanted, self._block_repeats = wanted or 0, block_repeats
        self._lead_first, self._is_long = lead_first, is_long
        self._referents = Referents(sentences)
        mentions = {number for number in focus.sentences if sentences[number].can_stand_alone}
        self.usable = [
            number
            for number in sorted({*tellable(sentences), *mentions})
            if not any(place in hidden for place in sentences[number].places)
        ]
        self._mentions = [number for number in self.usable if number in focus.sentences]
        if is_long:
            ranked = by_salience(sentences, self.usable)
            self.usable = sorted(islice(ranked, _SHORTLIST + 2 * self._wanted))

    def following(self, last: int | None, told: int, keys: Sequence[str]) -> dict[int, list[Edit]]:
        """After `told` sentences with these `keys`: each candidate, and the edits that it needs."""
        said, is_last = set(keys), told + 1 == self._wanted
        later = [number for number in self.usable if last is None or number > last]
        seeks_focus = self.owes_focus(last, said) and (told or is_last)
        fresh = self._fresh(later, last, said, _trigrams(keys))
        if seeks_focus:
            chosen = self._nearest(self._towards_focus(list(fresh), later, is_last), told)
        elif told:
            chosen = self._nearest(fresh, told)
        else:  # news puts its main point first, and an opening has nothing before it to lean on
            chosen = later[:1] if self._lead_first else self._nearest(fresh, told) + later[:1]
        return {number: self._required(number, last, said) for number in chosen}

    def owes_focus(self, last: int | None, said: Collection[str]) -> bool:
        """Whether a sentence about the focus is still to be told, and can be."""
        if not self._mentions or (last is not None and last >= self._mentions[-1]):
            return False
        return self.focus.keys.isdisjoint(said) or (last is not None and last < self._mentions[0])

    def _nearest(self, fresh: Iterable[int], told: int) -> list[int]:
        """Those within reach, leaving some for the sentences that have still to come."""
        spare = 2 * max(0, self._wanted - told - 1)
        nearest = list(islice(fresh, _REACH + spare if told and not self._is_long else None))
        return nearest[: max(1, len(nearest) - spare)]

    def _fresh(
        self, later: list[int], last: int | None, said: set[str], trigrams: set[tuple[str, ...]]
    ) -> Iterator[int]:
        """Those that would neither dangle nor repeat."""
        for number in later:
            own = self.sentences[number].keys
            is_repeat = self._block_repeats and (
                not trigrams.isdisjoint(_trigrams(own)) or is_old_news(own, said)
            )
            if not is_repeat and self._referents.naming(number, last, said) is not None:
                yield number

    def _required(self, number: int, last: int | None, said: Collection[str]) -> list[Edit]:
        quote = self.sentences[number].missing_quote
        return [quote] if quote else self._referents.naming(number, last, said) or []

    def _towards_focus(self, fresh: list[int], later: list[int], is_last: bool) -> list[int]:
        """A mention; or the sentence that one leans on; or else the next there is."""
        about = self._mentions
        context = [] if is_last else [number for number in fresh if number + 1 in about]
        rest = [number for number in later if number in about or not is_last]
        return [number for number in fresh if number in about] or context or rest[:1]


def _trigrams(keys: Sequence[str]) -> set[tuple[str, ...]]:
    return set(zip(keys, keys[1:], keys[2:], strict=False))
