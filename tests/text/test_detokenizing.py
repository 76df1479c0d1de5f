import pytest

from pgn.text.detokenizing import Detokenizer, Word
from pgn.text.tokenizer import tokenize
from tests.support import VOCABULARY, example


def write(article, *words):
    """A number copies the article's token at that place, and a string is generated."""
    tokens = tokenize(article)
    prose = Detokenizer(article, tokens, VOCABULARY)
    for word in words:
        prose.write(Word(word) if isinstance(word, str) else Word(tokens[word].key, word))
    return prose.text


@pytest.mark.parametrize(
    "text",
    [
        'NASA\'s "iPhone" test (v2.1) cost $3.5m.',
        "The teams’ coach said: “It’s 3–2 — we’re 100% done…”",
        "eBay's C++ team met at 5 p.m. in the U.S.",
        "He called it “a farce” – The Times says so.",
        "東京は晴れです。",
    ],
)
def test_a_copied_sentence_comes_out_as_written(text):
    assert write(text, *range(len(tokenize(text)))) == text


def test_a_copied_article_comes_out_a_sentence_a_line():
    text = example("invented-names")
    written = write(text, *range(len(tokenize(text))))
    assert written.split() == text.split()
    assert written.count("\n") == tokenize(text)[-1].sentence


@pytest.mark.parametrize(
    ("article", "words", "expected"),
    [
        (
            "x",
            ["the", "cat", "met", "paris", ".", "a", "dog", "'s", "mat", "."],
            "The cat met Paris.\nA dog's mat.",
        ),
        (
            "x",
            ["the", "cat", "said", ",", '"', "big", ".", '"', "a", "dog"],
            'The cat said, "big."\nA dog',
        ),
        ("x", ["a", "big", "-", "cat", "park"], "A big-cat park"),
        ("x", ["to", "the", "u.s", "."], "To the U.S."),
        ("The dog ran.", ["paris", "said", 0, 1], "Paris said the dog"),
        ("Zorvik ran.", ["the", "cat", "met", 0], "The cat met Zorvik"),
        ('"The dog ran," he said.', ["paris", "said", ",", '"', 1, 2], 'Paris said, "The dog'),
        ("He met the dog.", [2, 3, "."], "The dog."),
        ("He said “go home now” twice.", [1, 2, 3, '"', "."], "Said “go”."),
        ("Big news\nThe dog ran.", range(6), "Big news\nThe dog ran."),
    ],
)
def test_case_and_spacing(article, words, expected):
    assert write(article, *words) == expected


def test_a_quotation_opens_without_a_break_though_its_mark_came_from_the_sentence_before():
    assert write('He said "no." We left.', 5, 6, 7, 8) == '"We left.'
