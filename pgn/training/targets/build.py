"""From rows of articles and highlights to rows of articles and targets."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from rich.console import Console
from rich.progress import track

from pgn.editing.sentence import Sentence, split_sentences
from pgn.errors import InputError
from pgn.io.rows import Row, json_line, with_texts
from pgn.runtime.workers import map_on_cores
from pgn.text.detokenizing import Word, write_words
from pgn.text.tokenizer import Token, tokenize
from pgn.text.vocabulary import Vocabulary
from pgn.training.data.references import reference_keys
from pgn.training.data.splits import Columns, Rows, find_splits
from pgn.training.targets.choosing import choose_target, shortlist
from pgn.training.targets.parsing import Parser

_MOST_CHARACTERS_A_TOKEN = 7  # on average: the rest of a long article need not be tokenized
_ROWS_AT_ONCE = 32
_NO_VOCABULARY = Vocabulary([])


class _Prepared(NamedTuple):
    row: Row
    tokens: list[Token]
    sentences: list[Sentence]
    highlights: list[str]
    shortlist: list[int]


def build_targets(
    data: Path, out: Path, columns: Columns, window: int, parser_name: str
) -> tuple[int, int]:
    """Write train.jsonl and validation.jsonl. Returns the rows written and the rows read."""
    if out.exists():
        raise InputError(f"{out} exists: choose a new folder for the targets.")
    splits, parser = find_splits(data, columns), Parser(parser_name)
    out.parent.mkdir(parents=True, exist_ok=True)
    kept = total = 0
    # Under another name until it is complete, so that nobody trains on half of it.
    with TemporaryDirectory(dir=out.parent) as scratch:
        folder = Path(scratch, "targets")
        folder.mkdir()
        for name, split in zip(("train", "validation"), splits, strict=True):
            batches = _in_batches(split.rows())
            work = partial(with_targets, columns=columns, window=window, parser=parser)
            with (folder / f"{name}.jsonl").open("wb") as file:
                for row in track(map_on_cores(work, batches), name, console=Console(stderr=True)):
                    kept, total = kept + bool(row), total + 1
                    file.write(json_line(row) if row else b"")
        if not kept:
            raise InputError(
                f'No row of {data} has whole sentences in "{columns.article}" and text in'
                f' "{columns.summary}".'
            )
        folder.rename(out)
    return kept, total


def _in_batches(rows: Rows) -> Iterator[list[Row | InputError]]:
    return iter(lambda: list(islice(rows, _ROWS_AT_ONCE)), [])


def with_targets(
    rows: Sequence[Row | InputError], columns: Columns, window: int, parser: Parser
) -> Iterator[Row | None]:
    """Each row with its summary replaced by a target from its first `window` tokens, or None."""
    checked = (with_texts(row, [columns.article, columns.summary]) for row in rows)
    articles = [_prepare(row, columns, window) for row in checked if isinstance(row, dict)]
    yield from [None] * (len(rows) - len(articles))
    parses = iter(parser.parse([a.sentences[n] for a in articles for n in a.shortlist]))
    for row, tokens, sentences, highlights, numbers in articles:
        target = choose_target(sentences, dict(zip(numbers, parses, strict=False)), highlights)
        words = [[Word(key, place) for key, place in sentence] for sentence in target]
        text = write_words(row[columns.article], tokens, _NO_VOCABULARY, words).text
        kept = {name: value for name, value in row.items() if isinstance(value, str)}
        yield kept | {columns.summary: text} if target else None


def _prepare(row: Row, columns: Columns, window: int) -> _Prepared:
    text = row[columns.article][: _MOST_CHARACTERS_A_TOKEN * window]
    tokens = tokenize(text)[:window]
    sentences = split_sentences(text, tokens)
    highlights = reference_keys(row[columns.summary], {token.key for token in tokens})
    return _Prepared(row, tokens, sentences, highlights, shortlist(sentences, highlights))
