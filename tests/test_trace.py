import json
import pickle

import pytest

from pgn import InputError, Trace
from pgn.io.attn_vis import open_trace, to_attn_vis
from pgn.text.limits import MAX_TRACE_BYTES
from pgn.trace import round_attention
from tests.support import FILES, MARKUP, example


@pytest.fixture(scope="module")
def trace(tiny):
    return tiny.explain(f"Zorvik met a cat 😀 in {MARKUP}.", "Zorvik met x<y.")


def test_a_trace_survives_json_and_a_process_boundary(trace):
    assert Trace.from_json(trace.to_json()) == trace
    assert Trace.from_json(trace.to_json().encode("utf-16")) == trace
    assert pickle.loads(pickle.dumps(trace)) == trace


def test_a_stored_trace_of_format_1_opens_whole():
    stored = (FILES / "trace-format-1.json").read_text("utf-8")
    trace = Trace.from_json(stored)
    added = {"tokens": {"__all__": {"kind"}}}
    assert trace.model_dump(mode="json", exclude_unset=True, exclude=added) == json.loads(stored)


def test_a_wide_faint_row_keeps_its_weight():
    assert sum(round_attention([0.96, *[0.00004] * 1000])) == pytest.approx(1, abs=0.002)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda t: t.update(format_version=2), "newer pgn"),
        (lambda t: t.pop("tokens"), "tokens"),
        (lambda t: t.update(text="short"), "out of bounds"),
        (lambda t: t.update(model="\ud800"), "Unicode|unicode"),
        (lambda t: t["source"].reverse(), "out of order"),
        (lambda t: t["tokens"][0].update(p_gen=float("nan")), "p_gen"),
        (lambda t: t["tokens"][0].update(source_index=999), "past the end"),
        (lambda t: t["tokens"][0].update(attention_start=999), "past the end"),
        (lambda t: t["tokens"][0].update(origin="<b>"), "origin"),
    ],
)
def test_a_trace_that_does_not_hold_together_is_refused(trace, damage, cause):
    stored = json.loads(trace.to_json())
    damage(stored)
    with pytest.raises(InputError, match=cause):
        Trace.from_json(json.dumps(stored))


@pytest.mark.parametrize(
    "content", ["", "[1]", "[" * 10**5, " " * (MAX_TRACE_BYTES + 1)], ids=range(4)
)
def test_other_content_is_refused(content):
    with pytest.raises(InputError, match="trace"):
        open_trace(content)


def test_attn_vis_export_escapes_markup_and_comes_back(trace):
    exported = to_attn_vis(trace)
    assert "<" not in exported
    assert json.loads(exported)["article_lst"][:2] == ["__Zorvik__", "met"]
    imported = open_trace(exported)
    assert [t.oov for t in imported.source] == [t.oov for t in trace.source]
    for before, after in zip(trace.tokens, imported.tokens, strict=True):
        assert (after.text, after.p_gen, after.attention) == (
            before.text,
            before.p_gen,
            before.attention,
        )
        assert (after.origin, after.copy_share, after.prob) == ("unknown", None, None)
        assert imported.summary[after.start : after.end] == after.text


ATTN_VIS = {
    "article_lst": ["__zorvik__", "won", ".", "unread"],
    "decoded_lst": ["zorvik", "."],
    "abstract_str": "",
    "attn_dists": [[0.9, 0.1, 0], [0, 0.5, 0.5], [0, 0, 1]],  # the last row is the stop token's
}


def test_attn_vis_import_without_gates():
    imported = open_trace(json.dumps(ATTN_VIS))
    assert [token.read for token in imported.source] == [True, True, True, False]
    assert [(t.p_gen, t.p_copy, t.source_index) for t in imported.tokens] == [
        (None, 0.9, 0),
        (None, 0.5, 2),
    ]


@pytest.mark.parametrize(
    "change", [{"attn_dists": []}, {"p_gens": [[2], [0]]}, {"article_lst": [1]}]
)
def test_a_broken_attn_vis_file_is_refused(change):
    with pytest.raises(InputError, match="attn_vis"):
        open_trace(json.dumps(ATTN_VIS | change))


def test_a_generated_word_is_new_unless_the_article_has_it_at_that_place(bundled):
    text = "The mayor opened the bridge, and people said that it was a fine day for a walk."
    trace = bundled.explain(text, "The mayor opens the bridge", force_p_gen=1)
    assert {token.origin for token in trace.tokens} == {"generated"}
    assert [token.kind for token in trace.tokens] == ["echoed", "echoed", "new", "echoed", "echoed"]
    assert bundled.explain(text, "The mayor was", force_p_gen=1).tokens[2].kind == "new"
    assert bundled.explain(text, "The mayor", force_p_gen=0).tokens[1].kind == "copied"


def test_a_trace_that_was_stored_without_kinds_gets_them(bundled):
    trace = bundled.summarize(example("news"))
    stored = json.loads(trace.to_json())
    for token in stored["tokens"]:
        del token["kind"]
    assert Trace.from_json(json.dumps(stored)) == trace
