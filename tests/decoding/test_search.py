import itertools
import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import pgn
from pgn.decoding.constraints import Constraints
from pgn.decoding.search import beam_search
from pgn.models.protocol import Step
from pgn.models.source import Source
from pgn.options import Options
from pgn.text.tokenizer import ends_sentence, key_of
from pgn.text.vocabulary import START, STOP, UNK, ExtendedVocabulary, Vocabulary
from tests.support import CPU, WORDS, assert_same_trace, write_tiny_checkpoint

KNOWN = "The cat sat on the mat. The big dog ran to the park and met a cat. A dog sat."
NAMES = "Zorvik met Quill in Vexmoor. The cat and Zorvik ran to Drumlithy, said Oriveth. A dog sat."

articles = st.lists(st.sampled_from([*WORDS, "Zorvik", "Quill", "7"]), max_size=50).map(
    lambda words: " ".join(["The cat met a dog", *words])
)
options = st.fixed_dictionaries(
    {
        "beam_size": st.integers(1, 5),
        "min_length": st.integers(0, 8),
        "max_length": st.integers(8, 20),
        "block_repeats": st.booleans(),
        "coverage": st.booleans(),
        "force_p_gen": st.sampled_from([None, None, 0, 0.3, 1]),
    }
)


@given(articles, options)
def test_every_number_in_a_trace_follows_from_the_others(tiny, text, options):
    trace = tiny.summarize(text, **options)
    for token in trace.tokens:
        places = [i for i, source in enumerate(trace.source) if source.id == token.id]
        copy_part = (1 - token.p_gen) * token.p_copy
        assert token.prob == pytest.approx(token.p_gen * token.p_vocab + copy_part, abs=1e-5)
        assert token.p_copy == pytest.approx(sum(token.attention[i] for i in places), abs=1e-3)
        assert sum(token.attention) == pytest.approx(1, abs=0.002)
        assert trace.summary[token.start : token.end] == token.text
        if places:
            assert token.attention[token.source_index] == max(token.attention[i] for i in places)
        else:
            assert token.source_index is None
        if token.prob:
            assert token.copy_share == pytest.approx(copy_part / token.prob, abs=1e-3)
            assert token.origin == ("copied" if token.copy_share > 0.5 else "generated")
        if options["force_p_gen"] is not None:
            assert token.p_gen == pytest.approx(options["force_p_gen"])


@given(articles, options)
def test_a_replay_from_the_ids_gives_the_trace_of_the_search(tiny, text, options):
    trace = tiny.summarize(text, **options)
    assert_same_trace(trace, tiny.explain(text, [token.id for token in trace.tokens], **options))


@given(articles, options)
def test_a_summary_keeps_to_its_limits_and_ends_a_sentence(tiny, text, options):
    trace = tiny.summarize(text, **options)
    ids, read = [token.id for token in trace.tokens], sum(token.read for token in trace.source)
    assert min(options["min_length"], read // 3) <= len(ids) <= min(options["max_length"], read)
    assert ends_sentence([key_of(token.text) for token in trace.tokens])
    assert UNK not in ids
    if options["block_repeats"]:
        trigrams = list(zip(ids, ids[1:], ids[2:], strict=False))
        assert len(set(trigrams)) == len(trigrams)


@pytest.mark.parametrize(
    "order", list(itertools.permutations([KNOWN, NAMES, "A cat met a big dog."]))
)
def test_articles_in_a_batch_do_not_affect_each_other(tiny, order):
    batching = pgn.load(tiny._name, "cpu", precision="float32")  # a graph takes one at a time
    for text, trace in zip(order, batching.summarize_many(order), strict=True):
        assert_same_trace(trace, batching.summarize(text))


def test_a_beam_of_one_writes_the_likeliest_allowed_word(tiny):
    trace = tiny.summarize(NAMES, beam_size=1, block_repeats=False, min_length=0)
    assert len(trace.tokens) > 2
    for token in trace.tokens[:-1]:
        assert token.id == next(word.id for word in token.candidates if word.id > STOP)


class Scripted:
    """A model whose next word depends on the last one alone, as a table gives it."""

    def __init__(self, table, size):
        self.table = torch.zeros(size, size)
        for previous, row in table.items():
            for word, prob in row.items():
                self.table[previous, word] = prob

    def start(self, sources, beams, coverage):
        return None

    def step(self, state, previous):
        rows = len(previous)
        return Step(torch.ones(rows), self.table[previous], torch.ones(rows, 1)), state

    def reorder(self, state, rows):
        return state

    def keep(self, state, articles, rows):
        return state


A, B, C, DOT = range(4, 8)


def scripted_search(table, beam_size=2, min_length=0, max_length=5, **rules):
    vocabulary = ExtendedVocabulary(Vocabulary("abc."), [])
    constraints = Constraints(vocabulary, min_length, max_length, **rules)
    model, source = Scripted(table, 8), Source([A], [0])
    found = beam_search(model, [source], [constraints], Options(beam_size=beam_size), CPU)[0][0]
    return [decision.word for decision in found], math.prod(d.p_vocab[d.word] for d in found)


def test_a_wider_beam_finds_what_greedy_search_misses_and_traces_the_winner():
    table = {START: {A: 0.6, B: 0.4}, A: {DOT: 0.35, C: 0.3}, B: {DOT: 1}, DOT: {STOP: 1}}
    assert scripted_search(table, beam_size=1) == ([A, DOT], pytest.approx(0.21))
    assert scripted_search(table, beam_size=2) == ([B, DOT], pytest.approx(0.4))


def test_extensions_are_ranked_by_the_whole_hypothesis_and_not_its_last_word():
    table = {START: {A: 0.9, B: 0.1}, A: {C: 0.55, DOT: 0.45}, B: {C: 1}, C: {DOT: 1}}
    assert scripted_search({**table, DOT: {STOP: 1}})[0] == [A, C, DOT]
    assert scripted_search({**table, C: {DOT: 0.2}, DOT: {STOP: 1}})[0] == [A, DOT]


def test_a_stop_that_falls_outside_the_beam_does_not_end_the_search():
    table = {START: {A: 1}, A: {DOT: 1}, DOT: {B: 0.6, STOP: 0.4}, B: {DOT: 1}}
    assert scripted_search(table, beam_size=1)[0] == [A, DOT, B, DOT]


@pytest.mark.parametrize(("min_length", "sentences"), [(2, 1), (3, 2), (4, 2)])
def test_a_summary_may_stop_as_soon_as_it_has_min_length(min_length, sentences):
    table = {START: {A: 1}, A: {DOT: 1}, DOT: {STOP: 0.9, A: 0.1}}
    assert scripted_search(table, 1, min_length, max_length=9)[0] == [A, DOT] * sentences


def test_a_word_is_found_behind_any_number_of_banned_ones(monkeypatch):
    monkeypatch.setattr("pgn.decoding.decisions.CANDIDATES", 1)
    table = {START: {UNK: 0.5, START: 0.3, A: 0.2}, A: {DOT: 1}, DOT: {STOP: 1}}
    assert scripted_search(table, beam_size=1)[0] == [A, DOT]


def test_blocking_bans_only_the_word_that_would_repeat_a_trigram():
    constraints = Constraints(ExtendedVocabulary(Vocabulary("abc."), []), 0, 9, block_repeats=True)
    assert constraints.banned([A, B, C, B, DOT, A, B]) - constraints.banned([]) == {C}


def test_a_sentence_that_will_not_end_is_cut_where_a_full_stop_fits_best():
    table = {START: {A: 1}, A: {B: 1}, B: {C: 0.99, DOT: 0.01}, C: {A: 1}}
    assert scripted_search(table, beam_size=1)[0] == [A, B, DOT]


def test_a_summary_is_not_cut_where_the_full_stop_would_repeat_a_trigram():
    table = {START: {A: 1}, A: {B: 0.99, DOT: 0.01}, B: {DOT: 0.9, C: 0.1}, DOT: {A: 1}, C: {C: 1}}
    words, _ = scripted_search(table, 1, min_length=5, max_length=6, block_repeats=True)
    assert words == [A, B, DOT, A, DOT]


def test_min_length_shrinks_to_a_third_of_a_short_article(tiny):
    text = "The big cat met a dog. Zorvik ran to the park."
    third, more = (tiny.summarize(text, min_length=n, keep_search=True) for n in (4, 13))
    assert (more.summary, more.search) == (third.summary, third.search)


def test_a_prefix_is_kept_as_written_and_the_rest_follows_from_it(tiny):
    trace = tiny.summarize(NAMES, prefix="ZORVIK met Nobody")
    assert trace.summary.startswith("ZORVIK met Nobody")
    assert [token.origin for token in trace.tokens[::2]][:2] == ["copied", "unreachable"]
    by_ids = tiny.summarize(NAMES, prefix=[token.id for token in trace.tokens[:3]])
    assert [token.id for token in by_ids.tokens] == [token.id for token in trace.tokens]


def test_a_span_keeps_its_own_spelling_wherever_attention_is(tiny):
    text = "Zorvik met a CAT. The cat sat. Quill saw one Cat."
    source = tiny.explain(text, "a").source
    for span, written in [(source[:5], "Zorvik met a CAT."), (source[-5:], "Quill saw one Cat.")]:
        assert tiny.explain(text, [token.id for token in span]).summary == written


def test_hidden_text_gets_no_attention_and_cannot_be_copied(tiny):
    trace = tiny.explain(NAMES, "Quill met Zorvik.", hide=[(NAMES.index("Quill") + 1, 16)])
    assert [token.attention[2] for token in trace.tokens] == [0, 0, 0, 0]
    assert (trace.tokens[0].origin, trace.tokens[2].origin) == ("unreachable", "copied")


def test_switching_coverage_off_changes_every_step_but_the_first(tiny):
    on, off = (tiny.explain(KNOWN, "The cat sat.", coverage=flag).tokens for flag in (True, False))
    assert [a.attention == b.attention for a, b in zip(on, off, strict=True)] == [
        True,
        False,
        False,
        False,
    ]


def test_the_baseline_only_generates(tmp_path):
    baseline = pgn.load(write_tiny_checkpoint(tmp_path, pointer=False))
    assert {(t.p_gen, t.origin) for t in baseline.summarize(NAMES).tokens} == {(1, "generated")}
    assert baseline.explain(NAMES, [UNK]).summary == "[UNK]"
    assert baseline.explain(NAMES, "Zorvik").tokens[0].origin == "unreachable"
    with pytest.raises(pgn.InputError, match="no gate"):
        baseline.summarize(NAMES, force_p_gen=0.5)


def test_no_tensor_is_made_on_the_default_device(tiny):
    """With "meta" as the default, a tensor made without `device=` fails as it would on CUDA."""
    expected = tiny.summarize(NAMES, force_p_gen=0.5)
    with torch.device("meta"):
        assert tiny.summarize(NAMES, force_p_gen=0.5) == expected
        assert tiny.explain(NAMES, "A cat.").summary == "A cat."


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"beam_size": 0}, "beam_size"),
        ({"beam_size": 10**6}, "beam_size"),
        ({"max_length": 10**6}, "max_length"),
        ({"min_length": 9, "max_length": 8}, "above max_length"),
        ({"force_p_gen": float("nan")}, "force_p_gen"),
        ({"force_p_gen": 1.5}, "force_p_gen"),
        ({"read": "all"}, "read"),
        ({"hide": [(5, 2)]}, "start before"),
        ({"hide": [(0, 999)]}, "Everything"),
        ({"hide": [(998, 999)]}, "past the text"),
        ({"prefix": [10**6]}, "no word's id"),
        ({"prefix": [STOP]}, "no word's id"),
        ({"prefix": "a " * 30}, "max_length must be above"),
        ({"beams": 2}, "Unknown option"),
    ],
)
def test_a_bad_option_is_named(tiny, options, cause):
    with pytest.raises(pgn.InputError, match=cause):
        tiny.summarize(KNOWN, **options)


def test_a_length_that_the_user_set_moves_the_other_default():
    assert Options().updated({"max_length": 20}).min_length == 10
    assert Options().updated({"min_length": 200}).max_length == 250
