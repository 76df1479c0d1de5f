"""Text for a spreadsheet's cell. Every CSV that pgn writes takes its text through here."""

import re

_FORMULA = re.compile(r"[\t\r]|[\s\ufeff]*[-=+@－＝＋＠]")
_SIGNED_NUMBER = re.compile(r"[-+](?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)")


def text_cell(text: str) -> str:
    """What a spreadsheet would run as a formula gets a leading apostrophe."""
    text = text.replace("\0", "")
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text
