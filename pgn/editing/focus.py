"""Which sentences are about a reader's `focus`."""

from collections.abc import Sequence
from typing import NamedTuple

from nltk.stem import PorterStemmer

from pgn.editing.sentence import FUNCTION_WORDS, TITLES, Sentence
from pgn.text.tokenizer import is_word, tokenize

_stem = PorterStemmer().stem


class Focus(NamedTuple):
    keys: frozenset[str]  # the article's forms of its words
    sentences: frozenset[int]  # the numbers of those that are about it
    missing: list[str]  # its words that the article lacks


def find_focus(words: str, sentences: Sequence[Sentence]) -> Focus:
    """The sentences with the most of the words, in any form; for a name, any with the surname."""
    asked = [token.key for token in tokenize(words) if is_word(token.key)]
    asked = [key for key in asked if key not in FUNCTION_WORDS | TITLES] or asked
    stems = {_stem(key) for key in asked}
    initials = {key[0] for key in asked}  # stemming is slow, and keeps the first letter
    keys = {key for sentence in sentences for key in sentence.keys if key[0] in initials}
    forms = {key: stem for key in keys if (stem := _stem(key)) in stems}
    found = [{forms[key] for key in sentence.keys if key in forms} for sentence in sentences]
    missing = [key for key in asked if _stem(key) not in forms.values()]

    most = max(map(len, found), default=0)
    if not most or 2 * len(missing) > len(asked):
        return Focus(frozenset(), frozenset(), missing)
    about = {number for number, own in enumerate(found) if len(own) == most}
    if all(any(_has_name(sentences[n], key) for n in about) for key in asked):
        about |= {n for n, sentence in enumerate(sentences) if _has_surname(sentence, asked)}
    return Focus(frozenset(forms), frozenset(about), missing)


def _has_name(sentence: Sentence, key: str) -> bool:
    return (key, True) in zip(sentence.keys, sentence.is_name, strict=True)


def _has_surname(sentence: Sentence, name: Sequence[str]) -> bool:
    """At a name's end, so that "Lee Vole" is not Ann Lee. A lone word may be any part of one."""
    return any(
        key == name[-1] and is_name and (len(name) == 1 or not goes_on)
        for key, is_name, goes_on in zip(
            sentence.keys, sentence.is_name, [*sentence.is_name[1:], False], strict=True
        )
    )
