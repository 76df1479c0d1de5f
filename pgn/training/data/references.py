"""Reference summaries, without the page furniture that a model should not learn to write."""

import re
from itertools import takewhile

from pgn.text.tokenizer import SENTENCE_ENDS, ends_sentence, tokenize

_LABEL = re.compile(r"^\s*(?:new|exclusive|revealed|update|breaking)\s*:\s*", re.IGNORECASE)
_LINK = re.compile(
    r"^\W*(?:(?:read|watch|video|ireport(?:\.com)?|warning|read more)\s*:|scroll down)"
    r"|\bclick here\b",
    re.IGNORECASE,
)
_SPEAKER = re.compile(r"^\s*((?:[\w.'-]+ ){0,2}[\w.'-]+): ")

_LEAD_TOKENS = 45


def opens_with_lead(article: list[str], summary: list[str]) -> bool:
    """Whether at least half the longer words of the summary's first sentence are in the lead.

    CNN's highlights stand under a headline, so most skip the main fact. A summary has to give it.
    """
    sentence = takewhile(lambda key: key not in SENTENCE_ENDS, summary)
    words = {key for key in sentence if len(key) > 3}
    return 2 * len(words.intersection(article[:_LEAD_TOKENS])) >= max(len(words), 4)


def reference_keys(summary: str, article_keys: set[str]) -> list[str]:
    """The tokens to teach: whole sentences, each with its full stop."""
    keys: list[str] = []
    for line in summary.splitlines():
        line = _LABEL.sub("", line)
        if _LINK.search(line):
            continue
        # "Name: ..." credits a columnist whom the article never names, so it teaches invention.
        speaker = _SPEAKER.match(line)
        if speaker and any(token.key not in article_keys for token in tokenize(speaker[1])):
            line = line[speaker.end() :]
        sentence = [token.key for token in tokenize(line)]
        if sentence:
            keys += sentence if ends_sentence(sentence) else [*sentence, "."]
    return keys
