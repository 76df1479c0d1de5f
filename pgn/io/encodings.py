"""From bytes to text, in the encodings that people's programs save."""

import chardet

from pgn.errors import InputError


def detect_encoding(content: bytes, name: str) -> str:
    """chardet, since charset-normalizer misreads much English that is in Windows-1252."""
    content = content.replace(b"\x1b[", b" [")  # a terminal's colours would pass for binary data
    encoding = chardet.detect(content, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{name} is a binary file, not text.")
    return "utf-8" if encoding == "ascii" else encoding  # `content` may be only a file's start


def decode(content: bytes, name: str) -> str:
    return content.decode(detect_encoding(content, name), "replace")
