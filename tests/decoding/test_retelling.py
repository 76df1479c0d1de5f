"""With an untrained model, only the constraint can make a summary read well."""

from unittest.mock import Mock

import pytest

import pgn
from pgn.decoding import search
from pgn.editing.cuts import possible_cuts
from pgn.editing.focus import find_focus
from pgn.editing.outline import Outline
from pgn.editing.rewrites import possible_rewrites
from tests.support import (
    ONE_INT8_STEP,
    assert_same_trace,
    example,
    sentences,
    write_tiny_checkpoint,
)

MILL = (
    "The mill will close in May, its owner said on Monday. However, the shop stays open."
    " Weavers, who are angry, will march through Oslo. Buses will not run that day."
    " Police expect a quiet crowd."
)
LONG = {"retell": True, "min_length": 12, "max_length": 60}


@pytest.fixture(scope="module", params=range(3))
def untrained(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("untrained")
    return pgn.load(write_tiny_checkpoint(folder, seed=request.param, max_source_length=400), "cpu")


def retellings(sentence, start=0):
    if start == len(sentence):
        return {()}
    edits = [e for e in (*possible_cuts(sentence), *possible_rewrites(sentence)) if e[1] == start]
    ways = [(sentence.keys[start : start + 1], start + 1), *((e.words, e.stop) for e in edits)]
    return {words + rest for words, stop in ways for rest in retellings(sentence, stop)}


def sources(summary, article):
    """For each sentence of a summary, the number of the article's that it retells, or None."""
    numbers = {keys: s.number for s in sentences(article) for keys in retellings(s)}
    return [numbers.get(sentence.keys) for sentence in sentences(summary)]


def test_each_sentence_retells_a_later_one_of_the_article(untrained):
    told = sources(untrained.summarize(MILL, **LONG, sentences=3).summary, MILL)
    assert len(told) == 3
    assert None not in told
    assert told == sorted({0, *told})
    assert None in sources(untrained.summarize(MILL, **LONG | {"retell": False}).summary, MILL)


@pytest.mark.parametrize(("is_long", "offered"), [(False, [1, 2]), (True, [1, 2, 3, 4])])
def test_only_in_a_long_text_may_a_retelling_leap_far(is_long, offered):
    story = sentences(MILL)
    outline = Outline(story, [], find_focus("", story), None, True, is_long, lead_first=True)
    assert [*outline.following(0, 1, story[0].keys)] == offered


def test_the_trace_has_the_models_own_probabilities(untrained):
    trace = untrained.summarize(MILL, **LONG)
    assert_same_trace(trace, untrained.explain(MILL, [token.id for token in trace.tokens]))


def test_a_word_that_has_no_allowed_rival_costs_the_beam_nothing(untrained):
    trace = untrained.summarize(MILL, **LONG, keep_search=True)
    [opening] = [node for node in trace.search if node.parent is None and node.end is None]
    assert trace.tokens[0].prob < 0.9
    assert opening.log_prob == 0


def test_a_summary_ends_at_a_sentence_and_not_at_the_limit(untrained):
    summary = untrained.summarize(MILL, retell=True, min_length=19, max_length=20).summary
    assert None not in sources(summary, MILL)


def test_a_hidden_sentence_is_not_told(untrained):
    summary = untrained.summarize(MILL, **LONG, hide=[(4, 8)], sentences=4).summary
    assert sources(summary, MILL) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "unfit",
    [
        "Will the mill ever open its doors again?",
        '"It is over. The looms are all ruined now. They will never run again," Vole said.',
    ],
)
def test_a_question_or_the_middle_of_a_quotation_is_not_told(untrained, unfit):
    article = MILL.replace("However", f"{unfit}\n\nHowever")
    told = sources(untrained.summarize(article, retell=True, sentences=9).summary, article)
    assert len(told) == 5


def test_a_prefix_is_kept_and_its_sentence_is_finished(untrained):
    summary = untrained.summarize(MILL, **LONG, prefix="Weavers will").summary
    assert summary.startswith("Weavers will march through Oslo.")


def test_a_long_prefix_of_other_words_is_kept(tiny):
    trace = tiny.summarize(MILL, retell=True, prefix="The cat sat. " * 30, max_length=150)
    assert trace.summary.count("The cat sat.") == 30


def test_notes_without_sentences_leave_the_model_free(tiny):
    notes = "cat and dog\nbig park\nthe mat\nmet in Paris"
    assert tiny.summarize(notes, retell=True).summary == tiny.summarize(notes).summary


def test_a_fixed_gate_shows_the_model_unconstrained(tiny):
    trace = tiny.summarize(MILL, retell=True, force_p_gen=1)
    assert trace.options["retell"] is False
    assert trace.summary == tiny.summarize(MILL, force_p_gen=1).summary


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("retell", [True, False])
def test_sentences_gives_exactly_that_many(bundled, count, retell):
    trace = bundled.summarize(example("science"), sentences=count, retell=retell)
    assert len(sentences(trace.summary)) == count
    assert "fewer_sentences" not in {n.code for n in trace.notices}


def test_an_article_that_runs_out_gives_fewer_with_a_notice(untrained):
    trace = untrained.summarize(MILL, retell=True, sentences=7)
    assert sources(trace.summary, MILL) == [0, 1, 2, 3, 4]
    assert "5 of the 7" in trace.notices[-1].message


def test_sentences_counts_across_sections(bundled):
    trace = bundled.summarize(example("long-read"), read="whole", sentences=2)
    assert len(sentences(trace.summary)) == 2


@pytest.mark.parametrize("options", [{}, {"keep_search": True}, {"max_length": 20}])
def test_deferring_the_vocabulary_saves_passes_and_changes_nothing(bundled, monkeypatch, options):
    finish = Mock(wraps=bundled._model.finish)
    monkeypatch.setattr(bundled._model, "finish", finish)
    deferred, passes = bundled.summarize(example("news"), **options), finish.call_count
    monkeypatch.setattr(search, "DeferringStepper", search.Stepper)
    plain = bundled.summarize(example("news"), **options)
    assert_same_trace(deferred, plain, ONE_INT8_STEP)
    assert [(n.parent, n.id, n.end) for n in deferred.search] == [
        (n.parent, n.id, n.end) for n in plain.search
    ]
    assert 2 * passes <= finish.call_count - passes


def test_the_vocabulary_is_not_computed_for_a_loser_that_had_no_choice(bundled, monkeypatch):
    finish = Mock(wraps=bundled._model.finish)
    monkeypatch.setattr(bundled._model, "finish", finish)

    def rows(**options):
        finish.reset_mock()
        bundled.summarize(example("news"), **options)
        return sum(len(call.args[1]) for call in finish.call_args_list)

    assert rows() < 0.7 * rows(keep_search=True)
