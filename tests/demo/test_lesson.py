"""What the lesson says of its scenes is true of them, and it claims no effect that is not there."""

from functools import cache

import pytest

import pgn
from demo import lesson
from demo.controls import UNAIDED
from demo.examples import load_examples

PLAIN = "The old man went to the park on a warm day. He sat down and read a book about the sea."


def runner(text, **stand_ins):
    return lambda model, **options: pgn.summarize(
        text, stand_ins.get(model, model), **UNAIDED, **options
    )


@cache
def showing(stop):
    """On the first example that shows it, which is the one that the page would offer."""
    for text in load_examples().values():
        if (found := stop(runner(text))).after:
            return text, found
    pytest.fail(f"No example shows {stop.__name__}, so the lesson has none to offer.")


def test_the_unknown_word_stands_where_attention_is_on_the_name():
    _, (_, (trace, step), facts) = showing(lesson.unknown_name)
    token = trace.tokens[step]
    place = trace.source[token.attention_start + token.attention.index(facts["weight"])]
    assert (token.text, trace.text[place.start : place.end]) == ("[UNK]", facts["name"])
    assert place.oov


def test_the_wrong_copy_is_the_articles_word_in_a_place_where_the_article_lacks_it():
    text, ((right, step), (wrong, _), facts) = showing(lesson.wrong_copy)
    pairs = enumerate(zip(right.tokens, wrong.tokens, strict=False))
    assert [index for index, (a, b) in pairs if a.id != b.id] == [step]
    assert len(wrong.tokens) >= len(right.tokens)
    assert facts["wrong"] in text
    assert facts["article"] in text
    assert facts["summary"] in wrong.summary
    assert facts["summary"] not in text


@pytest.mark.parametrize("stop", [s for s in lesson.STOPS if s is not lesson.repetition])
def test_an_article_with_no_name_or_number_shows_no_effect_that_needs_one(stop):
    assert stop(runner(PLAIN)).after is None


def test_coverage_gets_no_credit_where_the_two_models_repeat_alike():
    text, _ = showing(lesson.repetition)
    assert lesson.repetition(runner(text, **{"pgn-coverage": "pgn"})).after is None
