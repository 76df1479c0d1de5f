"""What the search is asked to do for one article."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from pgn.checkpoints.config import CheckpointConfig
from pgn.decoding.article import Article
from pgn.decoding.constraints import Constraints
from pgn.decoding.counting import SentenceCount
from pgn.decoding.native import NativeConstraints
from pgn.decoding.retelling import Retelling
from pgn.editing.focus import find_focus
from pgn.editing.outline import Outline
from pgn.editing.sentence import split_sentences
from pgn.errors import InputError
from pgn.options import Options
from pgn.text.checks import check_text
from pgn.text.cleaning import clean
from pgn.text.detokenizing import Word, given_words
from pgn.text.limits import MAX_SUMMARY_TOKENS
from pgn.text.tokenizer import tokenize
from pgn.text.vocabulary import PAD, START, STOP

_LONG = 3  # times the tokens that the model was trained to read


class Job(NamedTuple):
    """One section to summarize."""

    article: Article
    section: range
    constraints: Constraints
    given: list[Word]  # the prefix, if it came as text


def plan_jobs(article: Article, options: Options, config: CheckpointConfig) -> list[Job]:
    prefix, given = read_summary(article, options.prefix, "prefix")
    limit, wanted = options.max_length, options.sentences
    if len(article.sections) > 1:
        if prefix:
            raise InputError("A prefix cannot be used on an article that is read in sections.")
        limit = min(limit, config.options.max_length)  # the user's limit is for the total
        wanted = None  # and so is their count
    if len(prefix) >= limit:
        raise InputError(f"The prefix has {len(prefix)} tokens, so max_length must be above that.")

    # A count of sentences needs our own rule for where a summary may stop.
    generation = None if wanted else config.model.generation
    kind = partial(NativeConstraints, generation=generation) if generation else Constraints

    def constraints(section: range) -> Constraints:
        # A model that is made to go on after a short text has run out starts to invent.
        # A retelling cannot, and may need a few more tokens for a name.
        retelling = _retelling(article, section, options, config) if options.retell else None
        longest = max(limit if retelling else min(limit, len(section)), len(prefix) + 1)
        return kind(
            article.vocabulary,
            min_length=min(options.min_length, len(section) // 3, longest),
            max_length=longest,
            block_repeats=options.block_repeats,
            allow_unknown=not config.can_copy,
            prefix=prefix,
            retelling=retelling,
            sentences=SentenceCount(article, wanted, retelling) if wanted else None,
        )

    return [Job(article, section, constraints(section), given) for section in article.sections]


def _retelling(
    article: Article, section: range, options: Options, config: CheckpointConfig
) -> Retelling | None:
    """None for a text without whole sentences, such as notes or verse: the model is then free."""
    sentences = split_sentences(article.text, article.tokens[section.start : section.stop])
    focus = find_focus(options.focus, sentences)
    outline = Outline(
        sentences,
        article.source(section).hidden,
        focus,
        options.sentences,
        options.block_repeats,
        is_long=not focus.sentences and len(section) > _LONG * config.model.max_source_length,
        lead_first=not options.prefix,
    )
    return Retelling(outline, article.vocabulary) if outline.usable else None


def read_summary(
    article: Article, summary: str | Sequence[int], what: str
) -> tuple[list[int], list[Word]]:
    """A user's words as ids in the article's vocabulary and, if they came as text, as written."""
    vocabulary = article.vocabulary
    if isinstance(summary, list | tuple):
        words, given = list(summary), []
    else:
        text = clean(check_text(summary, what)).text
        given = given_words(text, vocabulary.base.split(text, tokenize(text)))
        words = vocabulary.encode((word.key for word in given), missing=vocabulary.unreachable)

    if len(words) > MAX_SUMMARY_TOKENS:
        raise InputError(
            f"The {what} has {len(words):,} tokens, and the limit is {MAX_SUMMARY_TOKENS:,}."
        )
    for word in words:
        if (
            type(word) is not int
            or word not in range(len(vocabulary))
            or word in (PAD, START, STOP)
        ):
            raise InputError(
                f"The {what} has {word!r:.20}, which is no word's id for this article."
            )
    return words, given
