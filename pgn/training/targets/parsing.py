"""Dependency parses of our own tokens, from spaCy."""

from collections.abc import Sequence
from typing import NamedTuple

from pgn.editing.sentence import MONTHS, WEEKDAYS, Sentence
from pgn.errors import InputError


class Parse(NamedTuple):
    """For each token: its Penn tag, the index of its head, and its relation to that."""

    tags: list[str]
    heads: list[int]
    relations: list[str]

    def children(self, head: int, *relations: str) -> list[int]:
        pairs = enumerate(zip(self.heads, self.relations, strict=True))
        return [i for i, (own, relation) in pairs if own == head != i and relation in relations]


class Parser:
    def __init__(self, name: str) -> None:
        try:
            import spacy
            from thinc.api import NumpyOps, set_current_ops
        except ImportError:
            raise InputError('Targets need the "train" extra: pip install ".[train]".') from None
        set_current_ops(NumpyOps(use_blis=False))  # NumPy's own products are twice as quick
        try:
            self._pipeline = spacy.load(name, exclude=["ner", "lemmatizer", "attribute_ruler"])
        except OSError:
            raise InputError(
                f'spaCy has no model "{name}" here: run python -m spacy download {name}.'
            ) from None

    def parse(self, sentences: Sequence[Sentence]) -> list[Parse]:
        from spacy.tokens import Doc

        documents = (
            Doc(
                self._pipeline.vocab,
                words=_recased(sentence),
                sent_starts=[index == 0 for index in range(len(sentence))],
            )
            for sentence in sentences
        )
        return [
            Parse([t.tag_ for t in parsed], [t.head.i for t in parsed], [t.dep_ for t in parsed])
            for parsed in self._pipeline.pipe(documents)
        ]


def _recased(sentence: Sentence) -> list[str]:
    """The parser leans on capitals, which some corpora have lost."""
    return [
        key.capitalize() if is_name or index == 0 or key in WEEKDAYS | MONTHS - {"may"} else key
        for index, (key, is_name) in enumerate(zip(sentence.keys, sentence.is_name, strict=True))
    ]
