import random

import torch

from pgn.editing.verbs import EVENTS, third_person
from pgn.text.vocabulary import Vocabulary
from pgn.training.data.corpus import Example
from pgn.training.data.verb_swaps import with_other_verb
from pgn.training.new_words import admit_words
from tests.support import VOCABULARY, tiny_model


def example(article, summary):
    return Example(article.split(), [0] * len(article.split()), summary.split())


def test_a_swap_changes_the_verb_in_the_article_and_the_summary_alike():
    vocabulary = Vocabulary(map(third_person, EVENTS.values()))
    news, rng = example("vole has won the cup", "vole wins the cup"), random.Random(0)
    swapped = [with_other_verb(news, vocabulary, rng) for _ in range(20)]
    assert all(new.summary[1] == third_person(EVENTS[new.article[2]]) for new in swapped)
    assert len({new.summary[1] for new in swapped}) > 10
    assert with_other_verb(news, VOCABULARY, rng) == news  # it could write none of the others


class Rows(list):
    def read(self, rows):
        return [self[row] for row in rows]


def test_words_that_cannot_be_written_replace_the_rarest_and_start_from_their_like():
    model = tiny_model()
    rows = Rows([example("vole met cat", "vole meets cat")] * 2 + [example("cat", "cat zips")])
    vocabulary = admit_words(model, VOCABULARY, rows, 1)
    assert vocabulary.spellings == [*VOCABULARY.spellings[:-1], "meets"]
    for weights in (model.embedding.weight, model.V_prime.weight, model.V_prime.bias):
        assert torch.equal(weights[-1], weights[VOCABULARY.ids["met"]])


def test_a_verb_that_is_mostly_a_name_is_spelled_as_a_verb():
    names = Vocabulary(["Awards", "Oslo", *VOCABULARY.spellings[-5:]])
    vocabulary = admit_words(tiny_model(), names, Rows([example("cat", "cat zips")]), 1)
    assert {"awards", "Oslo"} <= {*vocabulary.spellings}
