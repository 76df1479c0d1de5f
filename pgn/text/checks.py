"""Refusing text that cannot be used, before any real work is spent on it."""

from pgn.errors import InputError
from pgn.text.limits import MAX_CHARACTERS


def check_text(text: object, what: str = "article") -> str:
    if not isinstance(text, str):
        raise InputError(f"The {what} must be text, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The {what} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}."
        )
    return text


def too_long(name: str) -> InputError:
    """For a file whose reading was given up, so that its length is not known."""
    return InputError(f"{name} has more than the limit of {MAX_CHARACTERS:,} characters.")
