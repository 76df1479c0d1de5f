"""Clutter stays in the trace's text, and the model works as though it were not there."""

import pytest

import pgn
from pgn import InputError, Trace
from tests.support import example

FIRST, *REST = example("long-read").split("\n\n")
ARTICLE = "\n\n".join([FIRST, *REST])
CAPTION = "The old bank on a market day. Photo: Ada Moss"
CLUTTERED = "\n\n".join(
    ["The Town That Bought Its Own Bank", FIRST, CAPTION, *REST, "Advertisement"]
)


def attended(trace):
    """Each step's attention on the tokens that were read, and its source as written."""
    for token in trace.tokens:
        row = enumerate(token.attention, token.attention_start)
        source = token.source_index is not None and trace.source[token.source_index]
        weights = [weight for index, weight in row if trace.source[index].read]
        assert sum(weights) == pytest.approx(1, abs=0.01)
        yield weights, source and trace.text[source.start : source.end], token.p_gen


@pytest.mark.parametrize("read", ["opening", "whole"])
def test_the_trace_is_the_bare_articles_with_gaps(read):
    options = {"read": read, "beam_size": 1}
    bare, cluttered = (pgn.summarize(text, **options) for text in (ARTICLE, CLUTTERED))
    assert cluttered.summary == bare.summary
    assert list(attended(cluttered)) == list(attended(bare))
    assert [t.id for t in cluttered.source if t.read] == [t.id for t in bare.source if t.read]
    assert Trace.from_json(cluttered.to_json()) == cluttered


def test_what_is_skipped_is_shown_and_can_be_kept():
    trace = pgn.summarize(CLUTTERED, max_length=5)
    assert trace.text == CLUTTERED
    assert [part.kind for part in trace.skipped] == ["headline", "caption", "advert"]
    assert trace.text[trace.skipped[1].start : trace.skipped[1].end] == CAPTION
    inside = [t for t in trace.source if any(p.start <= t.start < p.end for p in trace.skipped)]
    assert inside
    assert not any(token.read for token in inside)
    (notice,) = (notice.message for notice in trace.notices if notice.code == "skipped")
    assert all(part in notice for part in ("18 words", "caption", '"keep"'))

    kept = pgn.summarize(CLUTTERED, max_length=5, clutter="keep")
    assert kept.source[0].read
    assert not kept.skipped
    assert "skipped" not in [notice.code for notice in kept.notices]


def test_an_address_without_its_scheme_is_not_summarized():
    with pytest.raises(InputError, match="never fetches"):
        pgn.summarize("news.a.invalid/2031/town-buys-its-own-bank")
