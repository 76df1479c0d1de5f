"""Made-up headlines, bylines, captions and datelines to put before an article.

People paste these, and the corpus has almost none. The references ignore them, so a model that is
shown some learns to ignore them too.
"""

import random
from itertools import pairwise

from pgn.text.tokenizer import is_word
from pgn.training.data.corpus import Example

_LABELS = ["for immediate release", "press release", "news", "opinion", "analysis", "abstract"]
_BYLINES = ["by {name}", "by {name} , staff writer", "{name} , correspondent", "contact : {name}"]
_DATES = ["{day} , {year}", "published {day} , {year}", "updated 9:30 a.m , {day} , {year}"]
_CREDITS = [". photo : {name} / getty images", "( image : {name} )", ". photograph : {name}"]
_DATELINES = [
    "{place} --",
    "{place} , {day} --",
    "{place} , {day} , {year} --",
    "{place} ( ap ) --",
    "{place} , {day} ( reuters ) --",
    "{place} , {day} , {year} / prnewswire / --",
    "{place} , {day} , {year} ( business wire ) --",
]
_CITIES = "london,new york,chicago,boston,paris,sydney,toronto,san jose,seattle,houston".split(",")
_REGIONS = [", calif", ", texas", ", n.y", ", ohio", ", england", ", germany"]
_MONTHS = "jan feb march april may june july aug sept oct nov dec".split()


def with_front_matter(example: Example, max_length: int, rng: random.Random) -> Example:
    """Each part comes half of the time: a dateline opens the first sentence, the rest are lines."""
    town = _town(example, rng)

    def invent(patterns: list[str]) -> list[str]:
        text = rng.choice(patterns).format(
            name="firstname lastname",
            place=rng.choice([town, f"{town} {rng.choice(_REGIONS)}"]),
            day=f"{rng.choice(_MONTHS)} {rng.randint(1, 28)}",
            year=rng.randint(2005, 2030),
        )
        return text.split()

    headline = _headline(example, rng)
    if rng.random() < 0.3:  # a word in both would lead the pointer on into the dateline
        headline += ["in", *town.split()]
    caption = _headline(example, rng) + invent(_CREDITS)
    parts = [invent(_LABELS), headline, invent(_BYLINES), invent(_DATES), caption]
    lines = [part for part in parts if part and rng.random() < 0.5]
    lines.append(invent(_DATELINES) if rng.random() < 0.5 else [])
    article = [key for line in lines for key in line] + example.article
    sentences = [number for number, line in enumerate(lines) for _ in line]
    sentences += [number + len(lines) - 1 for number in example.sentences]
    return Example(article[:max_length], sentences[:max_length], example.summary)


def _town(example: Example, rng: random.Random) -> str:
    """A word that the reference uses like a place, if it has one: the pointer must then learn to
    take that word without running on through the dateline."""
    places = [key for before, key in pairwise(example.summary) if before == "in" and len(key) > 4]
    # Many towns are words that the vocabulary lacks.
    return rng.choice(places or [rng.choice(_CITIES), "sometown"])


def _headline(example: Example, rng: random.Random) -> list[str]:
    """Most of the opening words of a sentence, often the first, with no full stop."""
    sentence = rng.choice([0, rng.choice(example.sentences)])
    numbered = zip(example.sentences, example.article, strict=True)
    words = [key for number, key in numbered if number == sentence and is_word(key)]
    kept = [key for key in words if key not in ("a", "an", "the") and rng.random() < 0.8]
    return kept[: rng.randint(5, 12)]
