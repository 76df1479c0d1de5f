"""A corpus, tokenized once into a file and then read from disk an example at a time."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pgn.errors import InputError
from pgn.io.outputs import locked, write_atomically, writing
from pgn.io.rows import Row, text_field
from pgn.text.tokenizer import TOKENIZER_VERSION, Token, is_word, key_of, tokenize
from pgn.text.vocabulary import Vocabulary
from pgn.training.data.references import reference_keys
from pgn.training.data.splits import Columns, Split

_ENTRY = np.dtype([("offset", "<i8"), ("summary_length", "<i4"), ("group", "<i4")])
_MOST_GROUPS = 10_000
_MOST_WORDS = 500_000


class Example(NamedTuple):
    article: list[str]
    sentences: list[int]  # the sentence number of each article token
    summary: list[str]


class Corpus:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        summary = json.loads((folder / "summary.json").read_bytes())
        index = np.fromfile(folder / "index.bin", _ENTRY)
        self.offsets = index["offset"]
        self.summary_lengths = index["summary_length"]
        self.groups = index["group"]
        self.group_names: list[str] = summary["groups"]
        self.skipped: int = summary["skipped"]

    def __len__(self) -> int:
        return len(self.offsets)

    def hash(self) -> str:
        """Of the examples themselves, so that the same data may be moved or copied."""
        digest = hashlib.sha256()
        with (self.folder / "examples.jsonl").open("rb") as file:
            while block := file.read(2**20):
                digest.update(block)
        return digest.hexdigest()[:16]

    def read(self, indices: Iterable[int]) -> list[Example]:
        examples = []
        with (self.folder / "examples.jsonl").open("rb") as file:
            for index in indices:
                file.seek(self.offsets[index])
                examples.append(Example(*json.loads(file.readline())))
        return examples

    def vocabulary(self, size: int) -> tuple[Vocabulary, list[int]]:
        """The commonest words, `size` with the special tokens, and their counts in summaries."""
        words = json.loads((self.folder / "words.json").read_bytes())
        words = words[: size - len(Vocabulary([]))]
        return Vocabulary(spelling for spelling, _ in words), [count for _, count in words]


class _WordCounts:
    def __init__(self) -> None:
        self.in_articles: Counter[str] = Counter()
        self.in_summaries: Counter[str] = Counter()
        self.spellings: Counter[str] = Counter()

    def add(self, text: str, tokens: list[Token], summary: list[str]) -> None:
        # Once for each article: a name that fills one story is for the pointer, not the vocabulary.
        self.in_articles.update({token.key for token in tokens})
        self.in_summaries.update(summary)
        # Lower-cased text and the first word of a sentence say nothing about a word's usual case.
        if not text.islower():
            self.spellings.update(
                text[token.start : token.end]
                for before, token in pairwise(tokens)
                if before.sentence == token.sentence and is_word(token.key)
            )
        # New names never stop coming. Those dropped are far too rare for any vocabulary.
        for counts in (self.in_articles, self.in_summaries, self.spellings):
            if len(counts) > _MOST_WORDS:
                for word, _ in counts.most_common()[_MOST_WORDS // 2 :]:
                    del counts[word]

    def ranked(self) -> list[tuple[str, int]]:
        usual = {key_of(spelling): spelling for spelling, _ in self.spellings.most_common()[::-1]}
        counts = self.in_articles + self.in_summaries
        keys = sorted(counts, key=lambda key: (-counts[key], key))
        return [(usual.get(key, key), self.in_summaries[key]) for key in keys if key_of(key) == key]


def prepare(split: Split, columns: Columns, max_source_length: int, cache: Path) -> Corpus:
    """Tokenize the rows, unless the cache has them already. Unusable rows are counted."""
    identity = repr((split.stamp, columns, max_source_length, TOKENIZER_VERSION))
    folder = cache / hashlib.sha256(identity.encode()).hexdigest()[:16]
    if not (folder / "summary.json").exists():
        with writing(cache):
            folder.mkdir(parents=True, exist_ok=True)
            with locked(folder, wait=True):  # runs beside each other share the cache
                if not (folder / "summary.json").exists():
                    _write(split, columns, max_source_length, folder)
    corpus = Corpus(folder)
    if not len(corpus):
        raise InputError(
            f'No row of {split.name} has text in both "{columns.article}" and "{columns.summary}".'
        )
    return corpus


def _write(split: Split, columns: Columns, max_source_length: int, folder: Path) -> None:
    groups: dict[str, int] = {}
    words, skipped = _WordCounts(), 0
    with (folder / "examples.jsonl").open("wb") as out, (folder / "index.bin").open("wb") as index:
        for row in split.rows():
            row = row if isinstance(row, dict) else {}
            example = _example(row, columns, max_source_length, words)
            if not example:
                skipped += 1
                continue
            name = str(row.get(columns.group, ""))
            name = name if name in groups or len(groups) < _MOST_GROUPS else ""
            entry = (out.tell(), len(example.summary), groups.setdefault(name, len(groups)))
            index.write(np.array(entry, _ENTRY).tobytes())
            out.write(json.dumps(example, separators=(",", ":")).encode() + b"\n")
    (folder / "words.json").write_text(json.dumps(words.ranked()))
    # This comes last, and whole, so a folder that has it is complete.
    summary = json.dumps({"groups": [*groups], "skipped": skipped})
    write_atomically(folder / "summary.json", summary.encode())


def _example(row: Row, columns: Columns, max_length: int, words: _WordCounts) -> Example | None:
    try:
        text, reference = text_field(row, columns.article), text_field(row, columns.summary)
    except InputError:
        return None
    tokens = tokenize(text)[:max_length]
    article = [token.key for token in tokens]
    summary = reference_keys(reference, set(article))
    if not any(map(is_word, article)) or not any(map(is_word, summary)):
        return None
    words.add(text, tokens, summary)
    return Example(article, [token.sentence for token in tokens], summary)
