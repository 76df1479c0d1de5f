"""Numbers by their value, so that "£4.7m" is "£4.7 million" and "eleven" is "11"."""

import re
from decimal import Decimal
from typing import NamedTuple

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_SMALL_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth
    nineteenth""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_TENS_ORDINALS = [word[:-1] + "ieth" for word in _TENS]
_VALUES = {
    **{word: n for words in (_SMALL, _SMALL_ORDINALS) for n, word in enumerate(words)},
    **{word: 10 * n for words in (_TENS, _TENS_ORDINALS) for n, word in enumerate(words, 2)},
}
_SCALES = {
    "dozen": 12,
    "hundred": 10**2,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
_SUFFIXES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}

_DIGIT_WORD = "|".join(_SMALL[1:10] + _SMALL_ORDINALS[1:10])
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})[-\ ](?:{_DIGIT_WORD})|{'|'.join(_VALUES)})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_GROUP = rf"{_BELOW_100}(?:[-\ ]{_SCALE}){{1,2}}"
_NUMBER = re.compile(
    rf"""
    (?P<currency>[$£€¥₹]\ ?)?(?<!\d)
        (?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,6}}(?!\d)(?:\.\d{{1,12}})?|\d{{1,24}}(?:\.\d{{1,12}})?)
        (?:[-\ ]?(?P<scale>{_SCALE})|(?P<suffix>{"|".join(_SUFFIXES)})\b|(?:st|nd|rd|th)\b)?
    | \b(?P<words>
        (?:(?:half\ )?a\ {_SCALE}|{_GROUP})(?:\ (?:and\ )?{_GROUP}){{0,3}}
            (?:\ (?:and\ )?{_BELOW_100})?
        | {_BELOW_100} | {_SCALE})
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)


class Number(NamedTuple):
    start: int
    end: int
    values: tuple[Decimal, ...]  # the likeliest first: "4m" may be metres or millions


def find_numbers(text: str) -> list[Number]:
    return [Number(*match.span(), _values(match)) for match in _NUMBER.finditer(text)]


def _values(match: re.Match[str]) -> tuple[Decimal, ...]:
    if match["words"]:
        return (_spelt_value(re.split("[- ]", match["words"].lower())),)
    value = Decimal(match["digits"].replace(",", ""))
    if match["scale"]:
        return (value * _SCALES[match["scale"].lower()],)
    if match["suffix"]:
        scaled = value * _SUFFIXES[match["suffix"].lower()]
        return (scaled,) if match["currency"] else (scaled, value)
    return (value,)


def _spelt_value(words: list[str]) -> Decimal:
    total = group = Decimal(0)
    for word in words:
        if word == "half":
            group = Decimal("0.5")
        elif word in _VALUES:
            group += _VALUES[word]
        elif word in _SCALES:
            group = (group or Decimal(1)) * _SCALES[word]
            if _SCALES[word] >= 1000:
                total, group = total + group, Decimal(0)
    return total + group
