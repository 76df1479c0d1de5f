"""Knowing a web address, so as to say that pgn does not fetch it."""

import re

_HOST = r"(?:[\w-]{1,63}\.){1,8}"
_SCHEME = r"(?:(?:https?|ftp)://|www\.)\S+"
_ADDRESS = re.compile(rf"[<(\"“']?(?:{_SCHEME}|{_HOST}[a-z]{{2,24}}(?:[/?#:]\S*)?)[>)\"”'.]?", re.I)
# "notes.md" and "drafts.old/a.txt" have the shape of an address too.
_NO_FILE_NAME = re.compile(
    rf"{_SCHEME}|{_HOST}(?:(?:com|org|net|edu|gov|news|com?\.\w\w)(?:[/?#]\S*)?|[a-z]{{2}}/\S*)",
    re.IGNORECASE,
)


def is_address(text: str) -> bool:
    """Whether there is nothing in the text but one address or a few, with or without schemes."""
    parts = text.split(maxsplit=4)
    return bool(parts) and all(map(_ADDRESS.fullmatch, parts))


def is_address_not_path(name: str) -> bool:
    return _NO_FILE_NAME.fullmatch(name) is not None
