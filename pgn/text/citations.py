"""Taking out the marks that point to notes and sources, which hide where sentences end."""

import regex

from pgn.text.sentences import ABBREVIATIONS, BEFORE_NUMBERS

_NOTE = r"(?:\^|note |nb |n )?\d{1,3}(?:[,–-] ?\d{1,3}){0,20}"
# An encyclopedia's requests to its editors. Other words in brackets, like [sic], are the writer's.
_REQUEST = (
    r"[a-z -]{3,30} needed|edit(?: \| edit source| source)?|(?:by )?whom?\?|wh(?:en|ich|ere|y)\?"
    r"|update|dead link|dubious[a-z –-]{0,12}|failed verification|[a-z ]{3,20}(?:source|research)\?"
)
_BRACKETED = regex.compile(
    # "x[1]" is an index, and "[1]" at a line's start numbers the note itself.
    rf"""(?<=\S)(?<!\b[a-z])(?: ?\[(?:{_NOTE}|{_REQUEST})\](?::\ ?\d+(?:–\d+)?(?= \p{{Lu}}|$))?)+"""
    r"""|(?<=[.,;:"”)])\[[a-z]\](?!\w)""",
    regex.MULTILINE,
)
_DIGITS_AFTER_STOP = regex.compile(
    r"""(?<=\b(\p{L}{1,30}\p{Ll})(?:\)?[.!?]["”’)]?|["”][.!?]))"""
    r"""\d{1,3}(?:[,–-]\d{1,3}){0,20}(?= ["“]?\p{Lu}|$)""",
    regex.MULTILINE,
)
_RAISED = regex.compile(r"(?<=\S)[⁰¹²³⁴-⁹]{1,3}(?:[,⁻][⁰¹²³⁴-⁹]{1,3}){0,20}(?![⁰¹²³⁴-⁹\p{L}])")
# What a power stands on: 10, a digit, a bracket, a minus, or a letter or two as in km².
_BASE = regex.compile(r"(?:(?<![\d,.])(?:10|\d)|\d\)|[⁺⁻]|(?<!\p{L})(?:\p{L}{1,2}|[a-z]?mol|sec))$")
_SQUARED = regex.compile(r"(?:(?<![\d,.])\d{1,3}|\d\.\d+|\)|metres?|meters?|feet|miles?|inch)$")


def strip_citations(text: str) -> str:
    if "[" in text:
        text = _BRACKETED.sub("", text)
    if regex.search(r"""[a-z]["”’).!?]{1,3}\d""", text):
        text = _DIGITS_AFTER_STOP.sub(_unless_abbreviated, text)
    return text if text.isascii() else _RAISED.sub(_unless_power, text)


def _unless_abbreviated(digits: regex.Match[str]) -> str:
    """ "No.1" and "Jan.5" keep their numbers."""
    word = digits[1].lower()
    return digits[0] if word in ABBREVIATIONS or word in BEFORE_NUMBERS else ""


def _unless_power(digits: regex.Match[str]) -> str:
    before = digits.string[max(digits.start() - 12, 0) : digits.start()]
    is_power = _BASE.search(before) or (digits[0] in "²³" and _SQUARED.search(before))
    is_first_power = digits[0] == "¹" and before[-1] not in "⁺⁻"
    return digits[0] if is_power and not is_first_power else ""
