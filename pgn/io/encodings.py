"""From bytes to text, in the encodings that people's programs save."""

import codecs

from charset_normalizer import from_bytes

from pgn.errors import InputError

# Reading stray bytes as Windows-1252 handles that encoding too, a line at a time if need be.
WINDOWS_FALLBACK = "pgn-windows-1252"
SAMPLE_BYTES = 2**16

_BYTE_ORDER_MARKS = [
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
]
_CONTROL_BYTES = bytes({*range(32)} - {*b"\t\n\v\f\r\x1b"})


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(WINDOWS_FALLBACK, _as_windows_1252)


def detect_encoding(sample: bytes, name: str) -> str:
    """The encoding of a file that begins with `sample`."""
    for marks, encoding in _BYTE_ORDER_MARKS:
        if sample.startswith(marks):
            return encoding
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 > 10 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    if len(sample) - len(sample.translate(None, _CONTROL_BYTES)) > 1 + len(sample) / 50:
        raise InputError(f"{name} is a binary file, not text.")
    # Only a file that is mostly not UTF-8 is worth a guess: guesses often misread English.
    if sample.decode("utf-8", "replace").count("\ufffd") > len(sample) / 4:
        guess = from_bytes(sample).best()
        if guess is None:
            raise InputError(f"{name} is a binary file, or text in an unknown encoding.")
        return guess.encoding
    return "utf-8-sig"


def decode(content: bytes, name: str) -> str:
    return content.decode(detect_encoding(content[:SAMPLE_BYTES], name), WINDOWS_FALLBACK)
