import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pgn.checking.claims import split_claims
from tests.support import MARKUP

A, B = "The bridge opened on Monday, two years late.", "Dr. Vey said that it cost $3.5m."


def texts(summary):
    return [claim.text for claim in split_claims(summary).claims]


@pytest.mark.parametrize(
    "summary",
    [
        f"{A} {B}",
        f"\ufeff{A}\r\n{B}\r\n",
        f"Here is a summary:\n\n- {A}\n- {B}",
        f"Sure! Here's a short summary of the article: {A} {B}",
        f"Certainly. Here are the key points.\n1. {A}\n2) {B}\n\nLet me know if you want more!",
        f"## Summary\n\n• {A}\n  * {B}\n\n---\nWould you like a shorter version?",
        f"**Key Takeaways**\n\n✅ **{A}** {B}",
        f"Summary\n{A}\n{B}",
        f"TL;DR: {A} In summary, {B}",
        f"1. **Opening:** {A}\n2. **Total cost**: {B}",
        f"1. **Opening**\n   - {A}\n2. **Cost**\n   - {B}",
        f"**1. Opening**\n{A}\n\n**2. Cost** – {B}",
        f"```markdown\n> {A}\n> {B}\n```",
        f"{A} The article says that {B}",
        "The **bridge** opened on *Monday*, __two years__ late [1]. "
        "[Dr. Vey](https://example.org/a.b) said that it cost **$3.5m**.",
        textwrap.fill(f"{A} {B}", 52),
    ],
)
def test_however_a_chatbot_lays_it_out(summary):
    assert texts(summary) == [A, B]


@pytest.mark.parametrize(
    "claims",
    [
        ["Bridge opens two years late after storms halt the work", "Mayor blames the builder"],
        ["Marlo Fenwhistle: Designed the bridge for the city."],
        ["Cost: $212 million"],
        ["1999 was the year that it opened."],
        ["It used 2 * 3 * 4 beams in file_name_two."],
        ["The mayor gave a summary of the costs.", "Here is where the bridge fell."],
        ["The judge's summary was blunt: the mayor had lied."],
        [f"It said {MARKUP} twice."],
    ],
)
def test_a_claim_loses_nothing(claims):
    assert texts("\n".join(claims)) == claims


def test_a_lone_bold_line_is_a_claim_and_a_heading_is_accounted_for():
    assert texts("**Mayor opens the bridge**") == ["Mayor opens the bridge"]
    assert [h.text for h in split_claims(f"# Mayor quits\n{A}").headings] == ["Mayor quits"]


def test_offsets_are_in_the_summary_as_given():
    summary = f"🌉 Summary:\r\n\r\n- {A}\r\n- It was **very** dear."
    assert [summary[c.start : c.end] for c in split_claims(summary).claims] == [
        A,
        "It was **very** dear.",
    ]


@given(st.lists(st.sampled_from([*"*_`#-:.\n\r \0•[]()1", "**", "Word", "word ", "Summary"])))
def test_any_text_splits_in_order(pieces):
    summary = "".join(pieces)
    split = split_claims(summary)
    edges = [
        edge for s in sorted(split.claims + split.headings, key=lambda s: s.start) for edge in s[1:]
    ]
    assert edges == sorted(edges)
    kept = "".join(s.text for s in split.claims + split.headings)
    assert kept.count("Word") == summary.count("Word") or "](" in summary
