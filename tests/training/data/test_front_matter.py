import random
from itertools import pairwise

import pytest

from pgn.text.tokenizer import key_of
from pgn.training.data.corpus import Example
from pgn.training.data.front_matter import with_front_matter

CASE = Example("the cat sat on a mat . it slept .".split(), [0] * 7 + [1] * 3, ["cat", "sat"])


@pytest.mark.parametrize("case", [CASE, Example(["!", "cat"], [0, 1], ["cat"])])
def test_the_article_follows_whole_with_its_sentences_numbered_on(case):
    length, fronts = len(case.article), set()
    for seed in range(200):
        article, sentences, summary = with_front_matter(case, 100, random.Random(seed))
        assert (article[-length:], summary) == (case.article, case.summary)
        assert len(sentences) == len(article)
        assert [number - sentences[-length] for number in sentences[-length:]] == case.sentences
        assert sentences[0] == 0
        assert all(after - before in (0, 1) for before, after in pairwise(sentences))
        assert all(key_of(key) == key for key in article)
        fronts.add(tuple(article[:-length]))
    assert len(fronts) > 100


def test_the_article_still_fits_the_model():
    for seed in range(50):
        article, sentences, _ = with_front_matter(CASE, 10, random.Random(seed))
        assert len(article) == len(sentences) == 10


def test_a_dateline_names_the_place_that_the_reference_does():
    case = Example(["a", "mill", "opened"], [0, 0, 0], ["in", "the", "mill", "in", "corvale"])
    articles = [with_front_matter(case, 100, random.Random(seed)).article for seed in range(50)]
    datelined = [article for article in articles if "--" in article]
    assert datelined
    assert all("corvale" in article for article in datelined)
