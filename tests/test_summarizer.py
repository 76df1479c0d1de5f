"""The bundled model, through the public API."""

import json
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgn
from pgn.checkpoints.catalogue import bundled_models
from pgn.checkpoints.config import read_config
from pgn.text.limits import MAX_CHARACTERS
from pgn.text.tokenizer import key_of
from tests.support import FILES, MARKUP, ONE_INT8_STEP, assert_same_trace, example

EXAMPLES = ["invented-names", "news", "sport", "science", "long-read"]


def codes(trace):
    return [notice.code for notice in trace.notices]


def test_an_invented_name_is_copied_exactly_with_a_copy_share_of_one():
    trace = pgn.summarize(example("invented-names"))
    names = [t for t in trace.tokens if t.text in {"Quillaby", "Zrenthos", "Vexmoor", "Drumlithy"}]
    assert len(names) >= 2
    for token in names:
        source = trace.source[token.source_index]
        assert (token.copy_share, token.p_vocab, token.origin, source.oov) == (1, 0, "copied", True)
        assert trace.text[source.start : source.end] == token.text


def test_the_opening_example_shows_a_new_word(bundled):
    trace = bundled.summarize(example("invented-names"), read="best")
    assert [token.text for token in trace.tokens if token.kind == "new"] == ["opens"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_summary_is_prose_that_explain_reproduces_from_its_text(bundled, name):
    trace = bundled.summarize(example(name))
    assert all(
        line[0] != line[0].lower() or not line[0].isalpha() for line in trace.summary.splitlines()
    )
    assert trace.summary.rstrip('"').endswith(".")
    assert not any(artefact in trace.summary for artefact in ["[UNK]", " .", " ,", " 's"])
    assert_same_trace(trace, bundled.explain(example(name), trace.summary), ONE_INT8_STEP)


@pytest.mark.parametrize(
    "model",
    [name for name, path in bundled_models().items() if not read_config(path).is_pretrained],
)
def test_a_fresh_load_reproduces_the_stored_outputs(model):
    stored = json.loads((FILES / "summaries.json").read_text("utf-8"))[model]
    # Rounding may decide a near tie, and differently on another CPU.
    summarizer = pgn.load(bundled_models()[model], "cpu", precision="float32")
    assert {name: summarizer.summarize(example(name)).summary for name in stored} == stored


def test_unrelated_articles_get_their_own_summaries_even_from_threads(bundled):
    texts = [example(name) for name in EXAMPLES]
    with ThreadPoolExecutor(3) as pool:
        traces = list(pool.map(bundled.summarize, texts))
    for trace, batched in zip(traces, bundled.summarize_many(texts), strict=True):
        assert_same_trace(trace, batched)
        words = {key_of(word) for word in trace.summary.split()}
        assert max(texts, key=lambda text: len(words & set(text.lower().split()))) == trace.text


def test_wrapped_text_gives_the_same_summary_and_a_notice(bundled):
    text = example("sport")
    wrapped = "\r\n\r\n".join("\r\n".join(textwrap.wrap(part, 60)) for part in text.split("\n\n"))
    trace = bundled.summarize(wrapped)
    assert trace.summary == bundled.summarize(text).summary
    assert codes(trace) == ["cleaned"]


@pytest.mark.parametrize("length", [399, 400, 401])
def test_the_cut_is_exact_and_reported(bundled, length):
    trace = bundled.summarize(" ".join(["word"] * length), max_length=5)
    assert [token.read for token in trace.source] == [index < 400 for index in range(length)]
    assert len(trace.tokens[0].attention) == min(length, 400)
    assert ("truncated" in codes(trace)) == (length > 400)


def test_a_short_text_gets_a_notice_and_a_summary_no_longer_than_itself(bundled):
    trace = bundled.summarize("The mayor opened the Vexmoor bridge on Saturday.")
    assert codes(trace) == ["short_input"]
    assert 0 < len(trace.tokens) <= len(trace.source)


def test_with_the_gate_at_zero_the_summary_is_all_copied_and_still_ends(bundled):
    trace = bundled.summarize(example("news"), force_p_gen=0)
    assert {token.origin for token in trace.tokens} == {"copied"}
    assert trace.summary.rstrip('"').endswith(".")
    assert len(trace.tokens) < trace.options["max_length"]


@pytest.mark.parametrize(
    "text",
    [
        "市长星期六为大桥揭幕。结束了四十年的等待。",
        "افتتح رئيس البلدية 😀 الجسر يوم السبت بعد انتظار",
    ],
)
def test_another_script_gets_a_notice_and_right_offsets(bundled, text):
    trace = bundled.summarize(text)
    assert "not_english" in codes(trace)
    assert "".join(trace.text[t.start : t.end] for t in trace.source) == text.replace(" ", "")


def test_markup_is_only_text(bundled):
    assert bundled.explain(f"The page said {MARKUP} to us.", MARKUP).summary == MARKUP


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n\u200b\t", "empty"),
        ("Oslo", "at least 5 words"),
        ("one two three four ! ? . ,", "at least 5 words"),
        ("https://news.invalid/a/b/c/d/e/f", "never fetches"),
        (None, "must be text"),
        (b"some bytes are not any text", "must be text"),
        pytest.param("ﬃ " * 60_000, "limit is 200,000", id="too long once cleaned"),
        pytest.param("a" * (MAX_CHARACTERS + 1), "limit is 200,000", id="too long"),
    ],
)
def test_unusable_input_gets_one_sentence(text, cause):
    with pytest.raises(pgn.InputError, match=cause):
        pgn.summarize(text)


@pytest.mark.parametrize(
    ("summary", "cause"),
    [(" ", "empty"), ([], "empty"), (["a"], "id"), ("a " * 1001, "limit")],
    ids=range(4),
)
def test_an_unusable_summary_is_refused(summary, cause):
    with pytest.raises(pgn.InputError, match=cause):
        pgn.explain(example("news"), summary)


@given(
    st.lists(st.text(st.characters(), max_size=8), max_size=70).map(" ".join),
    st.sampled_from(["opening", "whole"]),
)
def test_any_string_gives_a_trace_or_an_input_error(tiny, text, read):
    (outcome,) = tiny.summarize_each([text], read=read)
    if not isinstance(outcome, pgn.InputError):
        assert outcome.tokens
        assert pgn.Trace.from_json(outcome.to_json()) == outcome


@pytest.mark.parametrize("method", ["summarize_many", "summarize_each", "summaries"])
def test_one_string_is_not_taken_for_a_list_of_articles(tiny, method):
    with pytest.raises(pgn.InputError, match="not one string"):
        list(getattr(tiny, method)("The cat sat on the mat today."))
