"""The `retell` constraint: each sentence of a summary is one of the article's, edited safely.

A sentence and its possible edits form a small graph of words. A summary so far stands at one or
more places in those graphs, and only a word that leads on from one of them may come next.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pgn.editing.cuts import possible_cuts
from pgn.editing.outline import Outline
from pgn.editing.rewrites import possible_rewrites
from pgn.editing.sentence import Edit
from pgn.text.tokenizer import ends_sentence
from pgn.text.vocabulary import UNK, ExtendedVocabulary

Words = tuple[int, ...]


class Cursor(NamedTuple):
    number: int  # of the sentence being told
    place: int  # of its next token
    required: tuple[Edit, ...]  # the edits that it cannot do without
    pending: tuple[str, ...] = ()  # what an edit has still to write


class Progress(NamedTuple):
    moves: dict[int, list[Cursor]] | None  # by next word; None in a sentence that a prefix began
    last: int | None = None  # the article's sentence that was told last
    told: int = 0
    is_between_sentences: bool = True
    owes_focus: bool = False


class Retelling:
    """For one search of one article."""

    def __init__(self, outline: Outline, vocabulary: ExtendedVocabulary) -> None:
        self._outline, self._sentences, self._vocabulary = outline, outline.sentences, vocabulary
        self._edits: dict[int, dict[int, list[Edit]]] = {}
        self._progress: dict[Words, Progress] = {(): self._between_sentences(None, 0, [])}

    def progress(self, words: Words) -> Progress:
        if progress := self._progress.get(words):
            return progress
        known = len(words) - 1
        while words[:known] not in self._progress:
            known -= 1
        for length in range(known, len(words)):
            longer = words[: length + 1]
            self._progress[longer] = self._after(self._progress[words[:length]], longer)
        return self._progress[words]

    def _after(self, before: Progress, words: Words) -> Progress:
        cursors = (before.moves or {}).get(words[-1], [])
        ended = [
            c.number for c in cursors if c.place == len(self._sentences[c.number]) and not c.pending
        ]
        if cursors and not ended:
            return Progress(self._moves_from(cursors), before.last, before.told, False)
        keys = [self._vocabulary.key(word) for word in words]
        if not ended and not ends_sentence(keys):
            return Progress(None, before.last, before.told, False)
        return self._between_sentences(min(ended, default=before.last), before.told + 1, keys)

    def _between_sentences(self, last: int | None, told: int, keys: Sequence[str]) -> Progress:
        following = self._outline.following(last, told, keys)
        cursors = (Cursor(number, 0, tuple(names)) for number, names in following.items())
        owes_focus = self._outline.owes_focus(last, keys)
        return Progress(self._moves_from(cursors), last, told, owes_focus=owes_focus)

    def _moves_from(self, cursors: Iterable[Cursor]) -> dict[int, list[Cursor]]:
        moves = defaultdict(list)
        for key, cursor in dict.fromkeys(move for c in cursors for move in self._moves(c)):
            [word] = self._vocabulary.encode([key])
            if word != UNK:
                moves[word].append(cursor)
        return moves

    def _moves(self, cursor: Cursor) -> Iterator[tuple[str, Cursor]]:
        """Each word that can be written from here, and where it leads."""
        number, place, required, pending = cursor
        if pending:
            yield pending[0], Cursor(number, place, required, pending[1:])
        elif place < len(self._sentences[number]):
            names = [edit for edit in required if edit.start == place]
            if not names:
                yield self._sentences[number].keys[place], Cursor(number, place + 1, required)
            for edit in names or self._edits_of(number).get(place, []):
                yield from self._moves(Cursor(number, edit.stop, required, edit.words))

    def _edits_of(self, number: int) -> dict[int, list[Edit]]:
        """By where they start. None of them may take the focus away."""
        if number not in self._edits:
            sentence, edits = self._sentences[number], defaultdict(list)
            is_lead = number == self._outline.usable[0] and not self._outline.focus.sentences
            offered = (*possible_cuts(sentence), *possible_rewrites(sentence, is_lead))
            for edit in () if sentence.missing_quote else offered:  # they could touch the quotation
                if self._outline.focus.keys.isdisjoint(sentence.keys[edit.start : edit.stop]):
                    edits[edit.start].append(edit)
            self._edits[number] = edits
        return self._edits[number]
