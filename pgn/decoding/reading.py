"""The sentences that a model reads, where `focus` or `read="best"` asks for a choice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from pgn.editing.focus import Focus, find_focus
from pgn.editing.referents import Referents
from pgn.editing.selection import around, by_salience, first_that_fit, tellable
from pgn.editing.sentence import Sentence, split_sentences
from pgn.options import Options
from pgn.text.tokenizer import Token
from pgn.trace import Notice


class Reading(NamedTuple):
    sentences: set[int] | None  # by the tokens' sentence numbers; None if none is left out
    notices: list[Notice]


def choose_reading(
    text: str, words: Sequence[Token], tokens: Sequence[Token], window: int, options: Options
) -> Reading:
    """`tokens` are the `words` as the model splits them, and it has room for `window` of those."""
    is_too_long = options.read == "best" and len(tokens) > window
    if not options.focus.strip() and not is_too_long:
        return Reading(None, [])
    sentences = split_sentences(text, words)
    sizes = Counter(token.sentence for token in tokens)
    lengths = [sizes[sentence.number] for sentence in sentences]
    focus = find_focus(options.focus, sentences)
    notices = _missing_notice(focus, options.focus.strip())

    order: Iterable[int]
    if focus.sentences:
        lead = _lead_for(focus, sentences, lengths, options)
        order, code = chain(lead, around(sentences, focus.sentences)), "focus"
        reason = f'are about "{options.focus.strip()}", or that those need to make sense'
    elif is_too_long:
        order, code = by_salience(sentences, tellable(sentences) or range(len(lengths))), "selected"
        reason = "best speak for the whole text, which is too long for it"
    else:
        return Reading(None, notices)
    chosen = first_that_fit(order, lengths, window)
    message = f"The model read the {len(chosen):,} of {len(sentences):,} sentences that {reason}."
    numbers = {sentences[index].number for index in chosen}
    return Reading(numbers, [*notices, Notice(code=code, message=message)])


def _lead_for(
    focus: Focus, sentences: Sequence[Sentence], lengths: Sequence[int], options: Options
) -> list[int]:
    """A retelling opens with the lead, which says what "the crash" is, if there is room for it."""
    mentions = [number for number in sorted(focus.sentences) if sentences[number].can_stand_alone]
    statements, referents = tellable(sentences), Referents(sentences)
    if not (options.retell and mentions and statements) or options.prefix:
        return []
    lead, mention = statements[0], mentions[0]
    context = [mention - 1] if referents.leans_back(mention) else []
    # Both must stand alone: straight after the lead, a "He" would seem to be someone in it.
    if any(number not in statements or referents.leans_back(number) for number in [lead, *context]):
        return []
    told = {lead, *context, mention}
    fits = sum(lengths[number] for number in told) <= options.max_length
    return [lead] if fits and len(told) <= (options.sentences or len(told)) else []


def _missing_notice(focus: Focus, asked: str) -> list[Notice]:
    if not asked or (focus.sentences and not focus.missing):
        return []
    if focus.sentences:
        message = f'The article does not have "{" ".join(focus.missing)}": the focus is the rest.'
    else:
        message = f'The article does not mention "{asked}", so this summary has no focus.'
    return [Notice(code="focus_missing", message=message)]
