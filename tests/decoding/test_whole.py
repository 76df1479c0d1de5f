import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgn
from pgn.decoding.article import prepare_article
from pgn.decoding.decisions import Decision
from pgn.decoding.tracing import Passage
from pgn.decoding.whole import choose_passages
from pgn.options import Options
from pgn.text.sections import split_sections
from pgn.text.tokenizer import Token
from pgn.text.vocabulary import Vocabulary
from tests.support import ONE_INT8_STEP, assert_same_trace, example

LONG = "\n\n".join(map(example, ["long-read", "sport", "news", "science"]))


@pytest.fixture(scope="module")
def whole(bundled):
    return bundled.summarize(LONG, read="whole")


@given(st.lists(st.integers(1, 60), min_size=1, max_size=40), st.integers(1, 100))
def test_sections_fit_the_window_and_leave_nothing_out(sentence_lengths, window):
    numbers = [number for number, length in enumerate(sentence_lengths) for _ in range(length)]
    sections = split_sections([Token("w", 0, 0, number) for number in numbers], window)
    assert [index for section in sections for index in section] == list(range(len(numbers)))
    assert all(0 < len(section) <= window for section in sections)


def test_sections_are_cut_between_sentences(whole):
    for section in whole.sections[1:]:
        start = section.source[0]
        assert whole.source[start - 1].sentence != whole.source[start].sentence


def test_the_summary_draws_on_the_whole_text_without_repeating_itself(whole):
    ids = [token.id for token in whole.tokens]
    lines = whole.summary.splitlines()
    assert all(token.read for token in whole.source)
    assert not whole.notices
    assert 200 < len(ids) <= 350
    assert len(set(lines)) == len(lines)
    quarters = {
        4 * t.source_index // len(whole.source) for t in whole.tokens if t.origin == "copied"
    }
    assert quarters == {0, 1, 2, 3}


def test_each_step_attends_to_its_own_section(whole):
    for section in whole.sections:
        for token in whole.tokens[slice(*section.tokens)]:
            assert (
                token.attention_start,
                token.attention_start + len(token.attention),
            ) == section.source


def test_what_was_kept_is_still_what_the_model_computed(bundled, whole):
    replayed = bundled.explain(LONG, [t.id for t in whole.tokens], read="whole")
    assert_same_trace(whole, replayed, ONE_INT8_STEP)


@pytest.mark.parametrize("limit", [1, 12, 80])
def test_max_length_bounds_the_total(bundled, limit):
    trace = bundled.summarize(example("long-read"), read="whole", max_length=limit)
    assert 0 < len(trace.tokens) <= limit


def test_the_first_section_has_its_say_although_its_words_are_common():
    vocabulary = Vocabulary(["a", "cat", "sat", ".", *map(str, range(200))])
    options = Options(read="whole", sentences=1)
    article = prepare_article("A cat sat. " * 2 + "Zorvik met Quill. " * 2, vocabulary, 8, options)
    first, second = (
        Passage(section, [Decision(article.ids[i], 0, {}, [], None) for i in section])
        for section in article.sections
    )
    [chosen] = choose_passages(article, [first, second], options)
    assert chosen.section == first.section


def test_a_text_of_one_section_reads_the_same_either_way(bundled):
    text = example("sport")
    assert_same_trace(bundled.summarize(text), bundled.summarize(text, read="whole"))


def test_a_prefix_is_refused_across_sections(bundled):
    with pytest.raises(pgn.InputError, match="sections"):
        bundled.summarize(LONG, read="whole", prefix="The")
