import pytest
from hypothesis import given
from hypothesis import strategies as st

from pgn.checking.evidence import Passage
from pgn.checking.numbers import find_numbers
from pgn.checking.strings import string_reasons


def faults(claim, article):
    reasons = string_reasons(Passage(claim), Passage(article))
    return [(r.kind, claim[r.words.start : r.words.end]) for r in reasons]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("£4.7m", "£4.7 million"),
        ("£4.7m", "£4,700,000"),
        ("$2bn", "two billion dollars"),
        ("€250k", "€250,000"),
        ("eleven", "11"),
        ("twenty-six", "26"),
        ("two hundred and fifty", "250"),
        ("two million three hundred thousand", "2.3 million"),
        ("half a million", "500,000"),
        ("a dozen", "12"),
        ("the third", "the 3rd"),
        ("40%", "40 per cent"),
        ("64m", "64 metres"),
        ("5.50", "5.5"),
    ],
)
def test_two_spellings_of_a_number_are_one(one, other):
    assert faults(f"It was {one}.", f"They counted {other} there.") == []
    assert faults(f"It was {other}.", f"They counted {one} there.") == []
    assert [kind for kind, _ in faults(f"It was {one}.", "They counted 7 there.")] == ["number"]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("It cost £4.7bn.", [("number", "4.7bn")]),
        ("It cost £47m.", [("number", "47m")]),
        ("It cost £4.7.", [("number", "4.7")]),
        ("It cost £5m.", [("number", "5m")]),
        ("It cost nearly £5m.", []),
        ("It cost nearly £9m.", [("number", "9m")]),
        ("Thousands came.", [("number", "Thousands")]),
        ("No one came at first.", []),
        ("An Estonian in the US paid in Sept. for it.", []),
        (
            "It was paid on Friday by Marlo Fenwhistle.",
            [("name", "Friday"), ("name", "Marlo Fenwhistle")],
        ),
    ],
)
def test_what_the_article_lacks(claim, expected):
    assert faults(claim, "Estonia sent the U.S. £4.7m in September.") == expected


@given(st.integers(0, 10**15))
def test_digits_keep_their_value_with_or_without_commas(value):
    for spelling in (str(value), f"{value:,}"):
        assert [n.values for n in find_numbers(f"of {spelling}, and")] == [(value,)]


def test_a_splice_joins_two_sentences_of_the_article():
    article = "The old mayor opened the bridge. Storms cut the town off. The old mayor went home."
    joined = "The old mayor opened the bridge and cut the town off"
    assert faults(f"{joined}.", article) == [("splice", f"{joined}.")]
    assert faults("The old mayor opened the bridge. Storms cut the town off.", article) == []
    # Its first words are in another sentence too, but need not have come from there.
    article = "The old mayor, Ann, spoke. The old mayor then went home by train."
    assert faults("The old mayor went home by train.", article) == []
