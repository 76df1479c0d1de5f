"""An article made ready for a model: cleaned, tokenized and cut into the sections it will read."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from pgn.decoding.reading import choose_reading
from pgn.errors import InputError
from pgn.models.source import Source
from pgn.options import Options
from pgn.text.addresses import is_address
from pgn.text.checks import check_text
from pgn.text.cleaning import clean
from pgn.text.clutter import Clutter, blank_out, find_clutter
from pgn.text.detokenizing import Word, Written, write_words
from pgn.text.lexicon import looks_english
from pgn.text.limits import MIN_WORDS
from pgn.text.sections import split_sections
from pgn.text.subword_detokenizing import write_pieces
from pgn.text.subwords import Subwords
from pgn.text.tokenizer import Token, is_word, tokenize
from pgn.text.vocabulary import ExtendedVocabulary, Vocabulary
from pgn.trace import Notice

_SHORT_WORDS = 60


@dataclass(frozen=True)
class Article:
    """Decoding knows only `tokens`: no clutter, no unchosen sentence. A trace has `all_tokens`."""

    text: str
    tokens: list[Token]
    ids: list[int]  # of the tokens that are read, in `vocabulary`
    vocabulary: ExtendedVocabulary
    sections: list[range]
    hidden: frozenset[int]
    notices: list[Notice]
    clutter: list[Clutter]
    all_tokens: list[Token]
    source_indices: list[int]  # where each of `tokens` is in `all_tokens`
    instruction: str | None = None

    def source(self, section: range) -> Source:
        tokens = self.tokens[section.start : section.stop]
        breaks = (before.sentence != token.sentence for before, token in pairwise(tokens))
        return Source(
            self.ids[section.start : section.stop],
            list(accumulate(breaks, initial=0)),
            frozenset(i - section.start for i in section if i in self.hidden),
            self.instruction,
        )

    def write(self, passages: Sequence[Sequence[Word]]) -> Written:
        """A summary's tokens as prose, with this article's spellings."""
        read = self.tokens[: len(self.ids)]
        prose = blank_out(self.text, self.clutter)[: read[-1].end]
        return _write(prose, read, self.vocabulary.base, passages)

    def sentence_slices(self, summary: Sequence[int]) -> list[slice]:
        """Where `write` would break a summary's ids into sentences."""
        words = [Word(self.vocabulary.key(word)) for word in summary]
        cuts = _write("", [], self.vocabulary.base, [words]).cuts
        return [slice(start, end) for start, end in pairwise(sorted({0, *cuts, len(words)}))]


def _write(
    text: str, tokens: Sequence[Token], vocabulary: Vocabulary, passages: Sequence[Sequence[Word]]
) -> Written:
    if isinstance(vocabulary, Subwords):
        return write_pieces(text, tokens, vocabulary, passages)
    return write_words(text, tokens, vocabulary, passages)


def prepare_article(
    raw: str, vocabulary: Vocabulary, window: int, options: Options, task_prefix: str = ""
) -> Article:
    """`window` is the number of tokens that the model reads at a time."""
    text, changes = clean(check_text(raw))
    check_text(text)  # again: a ligature becomes two or three letters
    if not text:
        raise InputError("The article is empty: give some text to summarize.")
    if is_address(text):
        raise InputError("That is a link, and pgn never fetches one: paste the article's text.")
    words = tokenize(text)
    if sum(is_word(word.key) for word in words) < MIN_WORDS:
        raise InputError(f"The article is too short to summarize: give at least {MIN_WORDS} words.")

    clutter = find_clutter(text) if options.clutter == "skip" else []
    prose = blank_out(text, clutter)
    skipped_words = [word for word in words if prose[word.start] == " "]
    words = [word for word in words if prose[word.start] != " "]
    before = task_prefix if options.instruction is None else options.instruction
    # Apart, so that a model with subwords gets the pieces that the bare article would give.
    tokens = vocabulary.split(prose.rstrip(), words, before)
    all_tokens, indices = _merged(tokens, _skipped_tokens(text, prose, skipped_words, vocabulary))
    reading = choose_reading(text, words, tokens, window, options)
    if reading.sentences is not None:
        chosen = [i for i, token in enumerate(tokens) if token.sentence in reading.sentences]
        tokens, indices = [tokens[i] for i in chosen], [indices[i] for i in chosen]
    keys = [token.key for token in tokens]
    whole = options.read == "whole"
    sections = split_sections(tokens, window) if whole else [range(min(len(keys), window))]
    read = sections[-1].stop
    hidden = _hidden_tokens(tokens[:read], options.hide, len(text))
    sections = [section for section in sections if not hidden.issuperset(section)]
    if not sections:
        raise InputError("Everything that the model reads is hidden: leave it some text.")
    extended = ExtendedVocabulary(vocabulary, keys[:read])
    ids = extended.encode(keys[:read])
    notices = [*_skipped_notice(clutter, skipped_words), *_notices(words, tokens, read, changes)]
    notices += reading.notices
    return Article(
        text, tokens, ids, extended, sections, hidden, notices, clutter, all_tokens, indices
    )


def _skipped_tokens(
    text: str, prose: str, words: list[Token], vocabulary: Vocabulary
) -> list[Token]:
    if not words:
        return []
    rest = "".join(own if own != kept else " " for own, kept in zip(text, prose, strict=True))
    return vocabulary.split(rest.rstrip(), words)


def _merged(tokens: list[Token], skipped: list[Token]) -> tuple[list[Token], list[int]]:
    """Both in the text's order, and where the former went."""
    starts = [token.start for token in skipped]
    indices = [index + bisect_left(starts, token.start) for index, token in enumerate(tokens)]
    return sorted([*tokens, *skipped], key=lambda token: token.start), indices


def _hidden_tokens(
    tokens: Sequence[Token], ranges: Sequence[tuple[int, int]], length: int
) -> frozenset[int]:
    is_hidden = bytearray(length)
    for start, end in ranges:
        if start >= length:
            raise InputError(f"Bad option hide: {start} is past the text's {length} characters.")
        is_hidden[start:end] = b"\1" * (min(end, length) - start)
    if not ranges:
        return frozenset()
    # A subword with no characters of its own goes with the character that it stands at.
    spans = (is_hidden[token.start : max(token.end, token.start + 1)] for token in tokens)
    return frozenset(index for index, span in enumerate(spans) if any(span))


def _skipped_notice(clutter: list[Clutter], words: list[Token]) -> list[Notice]:
    if not clutter:
        return []
    count = sum(is_word(word.key) for word in words)
    kinds = ", ".join(dict.fromkeys(part.kind for part in clutter))
    message = (
        f"The model skipped {count:,} word{'s' * (count != 1)} around the article's prose"
        f' ({kinds}). To have everything read, set clutter to "keep".'
    )
    return [Notice(code="skipped", message=message)]


def _notices(
    words: list[Token], tokens: list[Token], read: int, changes: list[str]
) -> list[Notice]:
    starts = [word.start for word in words if is_word(word.key)]
    count, count_read = len(starts), bisect_left(starts, tokens[read - 1].end)
    messages = {
        "cleaned": changes and f"The text was tidied first: {'; '.join(changes)}.",
        "truncated": read < len(tokens)
        and f"The model read the first {count_read:,} of {count:,} words ({read:,} tokens).",
        "short_input": count < _SHORT_WORDS
        and f"The text has only {count} words, so there is little to summarize.",
        "not_english": not looks_english([word.key for word in words])
        and "This does not look like English, which is all that the bundled models know.",
    }
    return [Notice(code=code, message=text) for code, text in messages.items() if text]
