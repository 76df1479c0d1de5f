"""Common English words, for telling a split word from a compound and English from the rest."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

# Articles, pronouns, prepositions, conjunctions and auxiliary verbs.
CLOSED_CLASS = frozenset(
    """a about above across after against all also although am among an and any are around as at be
    because been before behind being below between both but by can could despite did do does down
    during each either every for from had has have having he her him his how i if in into is it its
    may me might must my near neither no nor not of off on onto or our out over shall she should
    since so some than that the their them there these they this those though through to towards
    under unless until up upon us was we were what when where whether which while who whom whose why
    will with within without would yet you your 's 'd 'll 'm 're 've n't""".split()
)
_MOST_ENGLISH = frozenset("the of and to is was that with for it are has have from by at".split())


@cache
def english_words() -> frozenset[str]:
    """The words that are most often written in lower case in the CNN training articles."""
    return frozenset(Path(__file__).with_name("english.txt").read_text("utf-8").split())


def looks_english(keys: Sequence[str]) -> bool:
    """Either sign is enough: jargon has few common words, and a headline few function words."""
    words = [key for key in keys if key.isalpha()]
    common = sum(len(word) > 3 and word in english_words() for word in words)
    long_words = sum(len(word) > 3 for word in words)
    functional = sum(word in _MOST_ENGLISH for word in words)
    distinct = len(_MOST_ENGLISH.intersection(words))
    return common > 0.4 * long_words or (functional > 0.1 * len(words) and distinct > 1)
