"""Text to tokens that remember where they came from."""

import unicodedata
from typing import NamedTuple

from nltk.tokenize import RegexpTokenizer

from pgn.runtime.turns import pause
from pgn.text.sentences import PUNCTUATION_RUN, sentence_spans

# Weights only make sense with the tokens that they were trained on, so checkpoints record this.
TOKENIZER_VERSION = 1

QUOTE = '"'
DASH = "--"
SENTENCE_ENDS = frozenset(".!?")
CLITICS = frozenset({"n't", "'s", "'re", "'ve", "'ll", "'d", "'m"})

# One character for one, so that offsets hold.
STRAIGHT_QUOTES = str.maketrans("‘’‚‛`´“”„‟«»", "''''''\"\"\"\"\"\"")

_LETTER = r"[^\W_\p{Han}\p{Hiragana}\p{Katakana}\u200d\ufe0f]"
_CLITIC = rf"(?i:n't|'(?:s|re|ve|ll|d|m))(?!{_LETTER})"
_JOINER = rf"(?:[.'&](?={_LETTER})|(?<=\d)[,:](?=\d))"
_WORDS = RegexpTokenizer(
    "|".join(
        [
            rf"(?<=[\w.]){_CLITIC}",
            # A word or number: O'Brien, AT&T, v2.1, 10,000. The cap bounds a token's size.
            rf"{_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|{_JOINER})){{0,63}}",
            PUNCTUATION_RUN,
            r"\.{2,4}|-{2,3}|''",
            # Anything else, a visible character at a time: punctuation, an emoji, a Chinese sign.
            # (\X would say this in short, but is quadratic on a run of flags.)
            r"\p{RI}{2}|\S(?:[\p{M}\p{Emoji_Modifier}\U000e0020-\U000e007f\u200c]|\u200d\S?){0,30}",
        ]
    )
)


class Token(NamedTuple):
    key: str  # what the model sees
    start: int
    end: int
    sentence: int


def key_of(word: str) -> str:
    """The model's form of a word: one case, one kind of quote, one kind of dash."""
    key = word if word.isascii() else unicodedata.normalize("NFKC", word.translate(STRAIGHT_QUOTES))
    if key in {"'", "''", "`"}:
        return QUOTE
    if key in {"–", "—", "―", "---"}:
        return DASH
    if key == "。":
        return "."
    if key.startswith(".."):
        return "..."
    # "U.S." gives up its last stop at the end of a sentence, and is still the same word.
    key = key.removesuffix(".") or key
    # NFKC can put spaces into a single sign.
    return "".join(key.lower().split()) or word


def is_word(key: str) -> bool:
    return key.isalnum() or any(map(str.isalnum, key))


def tokenize(text: str) -> list[Token]:
    """Split text so that `text[token.start : token.end]` is each token as it was written."""
    text = text.translate(STRAIGHT_QUOTES)
    tokens: list[Token] = []
    for offset, end in sentence_spans(text):
        pause()
        sentence = text[offset:end]
        number = tokens[-1].sentence + 1 if tokens else 0
        for start, stop in _word_spans(sentence):
            is_spaced_hyphen = sentence[start - 1 : stop + 1] == " - "
            key = DASH if is_spaced_hyphen else key_of(sentence[start:stop])
            tokens.append(Token(key, offset + start, offset + stop, number))
    return tokens


def _word_spans(sentence: str) -> list[tuple[int, int]]:
    last_stop = len(sentence.rstrip("\"')]} ")) - 1
    spans: list[tuple[int, int]] = []
    for start, end in _WORDS.span_tokenize(sentence):
        is_inner_stop = sentence[start:end] == "." and 0 < start < last_stop
        if is_inner_stop and sentence[start - 1].isalpha():  # it belongs to "Dr." or "U.S."
            spans[-1] = (spans[-1][0], end)
        elif not sentence[start:end].isspace():
            spans.append((start, end))
    return spans


def ends_sentence(keys: list[str]) -> bool:
    """Whether these tokens stop at a sentence end, which a closing quote may follow."""
    last = keys[-2:-1] if keys[-1:] == [QUOTE] else keys[-1:]
    return bool(last) and last[0] in SENTENCE_ENDS
