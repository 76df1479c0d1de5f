"""An article and a summary made ready for checking, or refused with the reason."""

from typing import NamedTuple

from pgn.checking.claims import Statement, split_claims
from pgn.checking.evidence import Passage
from pgn.errors import InputError
from pgn.text.addresses import is_address
from pgn.text.checks import check_text
from pgn.text.cleaning import clean
from pgn.text.lexicon import looks_english
from pgn.text.limits import MIN_WORDS
from pgn.text.tokenizer import is_word, tokenize
from pgn.trace import Notice

MAX_SUMMARY_WORDS = 1_000
MAX_SUMMARY_CHARACTERS = 10_000
MAX_CLAIMS = 100
MAX_CLAIM_CHARACTERS = 800  # so that the model has room for the evidence too

_QUOTED_HEADINGS = 5


class Inputs(NamedTuple):
    article: Passage
    claims: list[Statement]
    notices: list[Notice]


def prepare_inputs(text: str, summary: str) -> Inputs:
    claims, headings = _read_summary(summary)
    article = read_article(text)
    if _is_foreign(" ".join(claim.text for claim in claims), article):
        raise InputError(
            "The summary does not look like English, which is all that can be checked."
        )
    notices = []
    if headings:
        quoted = [f"“{heading.text}”" for heading in headings[:_QUOTED_HEADINGS]]
        more = f" and {len(headings) - len(quoted)} more" if len(headings) > len(quoted) else ""
        message = f"Headings and asides are not checked: {', '.join(quoted)}{more}."
        notices.append(Notice(code="unchecked", message=message))
    return Inputs(article, claims, notices)


def read_article(raw: str) -> Passage:
    text = check_text(clean(check_text(raw)).text)
    if not text:
        raise InputError("The article is empty: give the text to check the summary against.")
    if is_address(text):
        raise InputError("That is a link, and pgn never fetches one: paste the article's text.")
    article = Passage(text)
    if sum(map(is_word, article.keys)) < MIN_WORDS:
        raise InputError(f"The article is too short: give at least {MIN_WORDS} words.")
    if not looks_english(article.keys):
        raise InputError(
            "The article does not look like English, which is all that can be checked."
        )
    return article


def _read_summary(summary: str) -> tuple[list[Statement], list[Statement]]:
    if not check_text(summary, "summary").strip():
        raise InputError("The summary is empty: give one to check.")
    _limit(len(summary.split()), MAX_SUMMARY_WORDS, "The summary", "words")
    _limit(len(summary), MAX_SUMMARY_CHARACTERS, "The summary", "characters")
    claims, headings = split_claims(summary)
    if not claims:
        raise InputError("The summary has no sentence to check, headings aside.")
    _limit(len(claims), MAX_CLAIMS, "The summary", "sentences")
    longest = max(len(claim.text) for claim in claims)
    _limit(longest, MAX_CLAIM_CHARACTERS, "A sentence of the summary", "characters")
    return claims, headings


def _limit(count: int, most: int, what: str, unit: str) -> None:
    if count > most:
        raise InputError(f"{what} has {count:,} {unit}, and a check takes {most:,} at most.")


def _is_foreign(summary: str, article: Passage) -> bool:
    """Judged by the words that the article lacks, since names and jargon are in no language."""
    known = set(article.keys)
    words = [token.key for token in tokenize(summary) if token.key.isalpha()]
    new = [word for word in words if word not in known]
    return len(new) > max(len(words) / 2, 2) and not (looks_english(new) or looks_english(words))
