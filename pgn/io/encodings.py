"""From bytes to text, in the encodings that people's programs save."""

import chardet

from pgn.errors import InputError


def detect_encoding(content: bytes, name: str) -> str:
    encoding = chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(f"{name} is a binary file, not text.")
    return encoding


def decode(content: bytes, name: str) -> str:
    return content.decode(detect_encoding(content, name), "replace")
