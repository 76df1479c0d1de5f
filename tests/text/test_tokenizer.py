from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pgn.text.cleaning import clean
from pgn.text.tokenizer import ends_sentence, tokenize
from pgn.text.vocabulary import SPECIALS
from tests.support import MARKUP


def keys(text):
    return " ".join(token.key for token in tokenize(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'NASA\'s "iPhone" test (v2.1) cost $3.5m.',
            'nasa \'s " iphone " test ( v2.1 ) cost $ 3.5m .',
        ),
        ("O’Brien didn’t say “no”.", "o'brien did n't say \" no \" ."),
        (
            "A 27-year-old — or not - won 1,200 at 10:30",
            "a 27 - year - old -- or not -- won 1,200 at 10:30",
        ),
        ("The U.S. team left the U.S.", "the u.s team left the u.s ."),
        ("東京です。 👨‍👩‍👧🇫🇷👍🏽 नमस्ते", "東 京 で す . 👨‍👩‍👧 🇫🇷 👍🏽 नमस्ते"),
    ],
)
def test_words(text, expected):
    assert keys(text) == expected


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Dr. J. K. Smith of Acme Inc. was No. 1 at 5 p.m. on Monday.", 1),
        ("She left the U.S. He stayed.", 2),
        ("it ended in 2012. the next began.", 2),
        ('"Stop." He did.', 2),
        ("A Tolby, Mich. firm moved to Ferry Rd. on Apr. 9 or Mar. 3, see pp. 4.", 1),
        ("He drank a 12 oz. can in Elm, Ore. with Cllr. Dunn.", 1),
        ('Her play "Who Goes There?" opened, and Zap! sold out (at last!) by noon.', 1),
        ('"Why now?" Ms. Dunn asked.', 1),
        ('"Why now?" Dunn left. Was it wise? Yes! iPhones sold.', 5),
        ("She said no. Then they sat. 12 left.", 3),
        ("was it wise? nobody knew.", 2),
        ("A headline\nThe story starts.", 2),
        ("今日は晴れ。明日は雨。", 2),
    ],
)
def test_sentences(text, count):
    assert tokenize(text)[-1].sentence + 1 == count


@pytest.mark.parametrize("run", ["a", ".", "?!", '"', "-=", "。"])
def test_a_long_run_is_a_few_bounded_tokens(run):
    assert [token.end - token.start for token in tokenize(run * (640 // len(run)))] == [64] * 10


def test_a_sentence_ends_at_its_stop_or_at_a_quote_after_it():
    endings = ["won .", 'won ? "', 'won "', "won ,", ". won"]
    assert [ends_sentence(ending.split()) for ending in endings] == [
        True,
        True,
        False,
        False,
        False,
    ]


def test_text_cannot_spell_a_special_token():
    assert set(SPECIALS).isdisjoint(keys(f"{MARKUP} {' '.join(SPECIALS)}").split())


@given(st.text() | st.text("ab.'’\" \n-!s1,。中"))
def test_tokens_are_in_order_and_cover_all_but_the_spaces(raw):
    text = clean(raw).text
    tokens = tokenize(text)
    assert all(a.end <= b.start and a.sentence <= b.sentence for a, b in pairwise(tokens))
    assert "".join(text[token.start : token.end] for token in tokens) == "".join(text.split())
    assert all(token.key for token in tokens)
