import pytest

from pgn.editing.focus import find_focus
from tests.support import example, sentences

TOWN = (
    "The mill will close in May. The river has flooded it twice. Weavers plan a march."
    " Mayor Jack Law wants a new dam. He has asked the state for money. The law forbids dams."
    " Fishermen fear two more floods. Law will speak on Friday. Schools stay open."
)


def read_sentences(trace):
    return sorted({token.sentence for token in trace.source if token.read})


def codes(trace):
    return {notice.code for notice in trace.notices}


@pytest.mark.parametrize(
    ("focus", "about"),
    [
        ("Jack Law", {3, 7}),
        ("mr jack law", {3, 7}),
        ("flooding", {1, 6}),
        ("the new dam", {3}),
        ("penguins", set()),
        ("?!", set()),
    ],
)
def test_a_focus_is_found_in_any_form_and_a_name_by_its_surname(focus, about):
    assert find_focus(focus, sentences(TOWN)).sentences == about


def test_focus_chooses_what_is_read_and_attention_stays_there(tiny):
    trace = tiny.summarize(TOWN, focus="Jack Law")
    assert read_sentences(trace) == [3, 4, 7]
    assert "focus" in codes(trace)
    for token in trace.tokens:
        weights = zip(trace.source[token.attention_start :], token.attention, strict=False)
        assert sum(weight for source, weight in weights if source.read) == pytest.approx(1, 0.01)


def test_a_mention_comes_with_the_sentence_that_it_leans_on(tiny):
    assert read_sentences(tiny.summarize(TOWN, focus="money")) == [3, 4]


def test_a_surname_that_is_another_persons_first_name_is_no_mention():
    story = sentences("The mill hired Lee Vole in May. It is run by Ann Lee. Workers like Lee.")
    assert find_focus("Ann Lee", story).sentences == {1, 2}
    assert find_focus("Lee", story).sentences == {0, 1, 2}


@pytest.mark.parametrize(
    ("options", "has_lead"),
    [
        ({"min_length": 0}, True),
        ({"sentences": 2}, True),
        ({"sentences": 1}, False),
        ({"max_length": 9}, False),
    ],
)
def test_a_retelling_gives_the_lead_before_the_focus_if_there_is_room(bundled, options, has_lead):
    lines = bundled.summarize(TOWN, focus="fishermen", **options).summary.splitlines()
    assert lines == ["The mill will close in May."] * has_lead + ["Fishermen fear two more floods."]


@pytest.mark.parametrize(
    ("paragraph", "told"),
    [
        ('We will all miss it," said Tom Vole.', '"We will all miss it," said Tom Vole.'),
        (
            '"It is sad. We will all miss it," said Tom Vole.',
            '"We will all miss it," said Tom Vole.',
        ),
        (
            'Tom Vole said, "We will all miss it. It is sad."',
            'Tom Vole said, "We will all miss it."',
        ),
    ],
)
def test_a_focus_in_a_longer_quotation_gets_the_mark_that_it_lacks(bundled, paragraph, told):
    summary = bundled.summarize(f"{TOWN}\n\n{paragraph}", focus="Tom Vole").summary
    assert summary.splitlines() == ["The mill will close in May.", told]


def test_a_pronoun_never_comes_straight_after_the_lead(bundled):
    text = 'Jack Law will close the mill. "We are sad," said Tom Vole. He has asked for money.'
    assert "Jack Law" not in bundled.summarize(text, focus="money").summary


def test_a_retelling_never_cuts_the_focus(bundled):
    text = TOWN + " The harbour board meets each week in the town hall, which Ann Vole built."
    assert "Ann Vole" in bundled.summarize(text, focus="Vole", sentences=1, retell=True).summary


def test_a_focus_that_the_article_lacks_gets_a_notice_and_the_usual_summary(tiny):
    trace = tiny.summarize(TOWN, focus="penguins")
    assert "focus_missing" in codes(trace)
    assert trace.summary == tiny.summarize(TOWN).summary


def test_a_focus_that_is_partly_there_names_the_rest(tiny):
    messages = [n.message for n in tiny.summarize(TOWN, focus="angry weavers").notices]
    assert any('"angry"' in message for message in messages)


def test_best_reads_everything_for_a_short_summary_that_opens_with_the_lead(bundled):
    trace = bundled.summarize(example("long-read"), read="best", retell=True)
    assert all(token.read for token in trace.source)
    assert "truncated" not in codes(trace)
    assert len(trace.tokens) <= 100


def test_past_a_models_reach_best_chooses_sentences_from_all_over(tiny):
    trace = tiny.summarize(example("long-read"), read="best")
    read = read_sentences(trace)
    assert "selected" in codes(trace)
    assert sum(token.read for token in trace.source) <= 400
    assert read[0] == 0
    assert read[-1] > trace.source[-1].sentence * 2 / 3
