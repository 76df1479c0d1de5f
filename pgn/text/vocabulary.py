"""The words that a model can generate, and their extension by one article's own words."""

from collections.abc import Iterable, Sequence

from pgn.text.tokenizer import Token, key_of

# The tokenizer splits brackets off, so no text can spell one of these.
SPECIALS = ("[PAD]", "[UNK]", "[START]", "[STOP]")
PAD, UNK, START, STOP = range(len(SPECIALS))


class Vocabulary:
    """A fixed list of words, each stored in its usual spelling ("Paris", "NASA", "the")."""

    def __init__(self, spellings: Iterable[str]) -> None:
        words = list(spellings)
        self.spellings = [*SPECIALS, *words]
        self.keys = [*SPECIALS, *map(key_of, words)]
        self.ids = {key: index for index, key in enumerate(self.keys)}

    def __len__(self) -> int:
        return len(self.keys)

    def split(self, text: str, words: Sequence[Token], before: str = "") -> list[Token]:
        """The text as this vocabulary's tokens, given its words and what is read `before` it."""
        return list(words)

    def plain(self, key: str) -> str:
        """A token as the word or mark that it shows, for telling words from full stops."""
        return key


class ExtendedVocabulary:
    """The vocabulary followed by an article's unknown words, which only the pointer can reach.

    One last id, `unreachable`, stands for any word that is in neither. Its probability is 0.
    """

    def __init__(self, vocabulary: Vocabulary, article: Sequence[str]) -> None:
        self.base = vocabulary
        unknown = list(dict.fromkeys(key for key in article if key not in vocabulary.ids))
        self._extra_ids = {key: index for index, key in enumerate(unknown, len(vocabulary))}
        self._extra_keys = [*unknown, SPECIALS[UNK]]
        self.unreachable = len(self) - 1

    def __len__(self) -> int:
        return len(self.base) + len(self._extra_keys)

    def encode(self, keys: Iterable[str], missing: int = UNK) -> list[int]:
        return [self.base.ids.get(key) or self._extra_ids.get(key, missing) for key in keys]

    def key(self, word: int) -> str:
        size = len(self.base)
        return self.base.keys[word] if word < size else self._extra_keys[word - size]

    def plain(self, word: int) -> str:
        return self.base.plain(self.key(word))
