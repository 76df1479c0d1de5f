"""A pretrained model's vocabulary: pieces of words, mapped to the article's characters."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import regex

from pgn.text.tokenizer import STRAIGHT_QUOTES, Token, key_of
from pgn.text.vocabulary import SPECIALS, Vocabulary

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# BART writes each byte as one printable character: itself if it is one, or else one from U+0100 on.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTE_OF = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(code): byte for code, byte in enumerate(sorted({*range(256)} - {*_PRINTABLE}), 256)
}
_FULL_STOP = regex.compile(r"""["')]*[.!?]+["')]*""")
_LONGEST_UNKNOWN = 16


class Subwords(Vocabulary):
    """A token's key is its piece, or its own characters where the backbone has no piece."""

    def __init__(self, tokenizer: "Tokenizer", size: int) -> None:
        """`size` is the number of pieces that the backbone has weights for."""
        self._tokenizer = tokenizer
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # so that "</s>" in an article is only text
        self._has_bytes = "ByteLevel" in json.dumps(json.loads(tokenizer.to_str())["decoder"])
        added = tokenizer.get_added_tokens_decoder()
        size = min(size, tokenizer.get_vocab_size())
        self.controls = {len(SPECIALS) + i for i in added if added[i].special and i < size}

        pieces = (tokenizer.id_to_token(index) for index in range(size))
        self.keys = [*SPECIALS, *(piece or "" for piece in pieces)]
        self.ids = {key: word for word, key in enumerate(self.keys) if word not in self.controls}
        self.spellings = [*SPECIALS, *map(self._label, self.keys[len(SPECIALS) :])]
        for word in self.controls:  # BART often opens with a second <s>, which writes nothing
            self.keys[word] = ""

    def split(self, text: str, words: Sequence[Token], before: str = "") -> list[Token]:
        # Backbones were trained on single spaces and straight quotes.
        places = [i for run in regex.finditer(r"\S+\s?", text) for i in range(*run.span())]
        plain = regex.sub(r"\s", " ", "".join(text[i] for i in places)).translate(STRAIGHT_QUOTES)
        if self._has_bytes and before[-1:].isspace():  # that space is part of the first piece
            plain, places = f" {plain}", places[:1] + places
        starts = [word.start for word in words]
        tokens = []
        for key, start, end in self._pieces(plain):
            first = places[start] if start < len(places) else len(text)
            sentence = words[max(bisect_right(starts, first) - 1, 0)].sentence
            tokens.append(
                Token(key, first, places[end - 1] + 1 if end > start else first, sentence)
            )
        return tokens

    def encode_whole(self, text: str) -> list[int]:
        """With the special tokens that the backbone expects around its input."""
        pieces = self._tokenizer.encode(" ".join(text.split())).ids
        return [piece + len(SPECIALS) for piece in pieces]

    def _pieces(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Without overlap: a lone space gets no characters, nor does a character's later byte."""
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        done = 0
        for piece, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            word = piece + len(SPECIALS)
            start = max(start, done)
            start += text[start : start + 1] == " "
            end = max(start, end)
            if word in self.controls or word >= len(self):
                for part in range(start, end, _LONGEST_UNKNOWN):
                    stop = min(part + _LONGEST_UNKNOWN, end)
                    yield text[part:stop], part, stop
            else:
                end = end if self.bytes_of(self.keys[word]).strip() else start
                yield self.keys[word], start, end
            done = end

    def bytes_of(self, key: str) -> bytes:
        """What a token writes, its leading space included. It may be part of a character."""
        if self._has_bytes and key in self.ids and all(char in _BYTE_OF for char in key):
            return bytes(_BYTE_OF[char] for char in key)
        return key.replace("▁", " ").encode()

    def plain(self, key: str) -> str:
        text = self.bytes_of(key).decode(errors="ignore").strip()
        return "." if _FULL_STOP.fullmatch(text) else key_of(text)

    def _label(self, key: str) -> str:
        written = self.bytes_of(key)
        fallback = "(part of a character)" if written.strip() else "(space)"
        return written.decode(errors="ignore").strip() or fallback
