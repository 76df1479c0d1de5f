from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pgn.editing.cuts import possible_cuts
from pgn.editing.referents import Referents
from pgn.editing.rewrites import possible_rewrites
from pgn.editing.verbs import EVENTS, REGULAR_EVENTS, past_tense, third_person
from pgn.text.tokenizer import QUOTE, tokenize
from tests.support import prose, sentences


def keys(text):
    return [token.key for token in tokenize(text)]


def versions(text):
    """The sentence after each single edit."""
    [sentence] = sentences(text)
    edits = [*possible_cuts(sentence), *possible_rewrites(sentence)]
    return [[word for word, _ in sentence.edited([edit])] for edit in edits]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("However, the mill will close in May.", "The mill will close in May."),
        ("OSLO (AP) -- The mill will close in May.", "The mill will close in May."),
        ("Ann Vole, who is 40, runs the mill.", "Ann Vole runs the mill."),
        ("The mill (above) will close in May.", "The mill will close in May."),
        (
            "The old mill will close at the end of May, ending an era of weaving, police said.",
            "The old mill will close at the end of May, police said.",
        ),
        ("Vole said on Monday that it was over.", "Vole says that it was over."),
        ("Vole told reporters that it was over.", "Vole says that it was over."),
        ("The council has postponed the vote.", "The council postpones the vote."),
        ("Judges have banned the film in Oslo.", "Judges ban the film in Oslo."),
        ("The mayor opened the bridge on Saturday.", "The mayor opens the bridge."),
        ("According to police, the mill is safe.", "Police say the mill is safe."),
        ("The mill shut; it will not reopen.", "The mill shut, and it will not reopen."),
        ("More than 40 people work at the mill.", "Over 40 people work at the mill."),
    ],
)
def test_an_editors_edit_is_offered(before, after):
    assert keys(after) in versions(before)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("The old mill will close at the end of May, unless a buyer is found.", "unless"),
        ("The old mill will close at the end of May, but only for a week.", "week"),
        ("The owner of the old mill stole all of the money, a court heard.", "heard"),
        ("Ann Vole, who has died, ran the mill for years.", "died"),
        ("The mill has been shut since Monday by the floods.", "monday"),
        ("The mill has won three prizes since 1990.", "won"),
        ("Vole said last year that it was over.", "said"),
        ('Vole wrote "we have also won the cup" on the wall.', "won"),
        ("No more than 40 people work at the mill.", "more"),
        ("Three judges would have allowed the ban.", "have"),
        ("The mill may well have been closed by the floods.", "been"),
        ("The owner is thought to have said it was over.", "said"),
        ("The owner has resigned and been replaced.", "has"),
        ("The Tories said they were glad.", "said"),
        ("Ed Balls, once an adviser, said there was no plan.", "said"),
        ("Fewer people work, according to data released on Friday.", "friday"),
        ("Vole told a crowd of weavers in Oslo about the plan last year.", "told"),
        ("Earlier this month, the owner of the old mill said it was over.", "said"),
        ("He was speaking as the owner of the mill warned of cuts.", "warned"),
        ("The town will be hit this week by rain, strong storms, and very cold winds.", "winds"),
        ("Mill owner and weaver Ann Vole said it was over.", "said"),
        ("They must improve if they are to win the cup.", "are"),
    ],
)
def test_no_edit_takes_what_the_truth_hangs_on(text, kept):
    assert all(kept in version for version in versions(text))


@given(st.lists(st.sampled_from(prose(1500).split()), min_size=1, max_size=40))
def test_no_edit_of_any_words_breaks_a_quotation_or_leaves_its_sentence(words):
    for sentence in sentences(" ".join(words) + "."):
        for edit in (*possible_cuts(sentence), *possible_rewrites(sentence)):
            assert 0 <= edit.start < edit.stop <= len(sentence)
            lost = sentence.keys[edit.start : edit.stop].count(QUOTE) - edit.words.count(QUOTE)
            assert lost % 2 == 0 or not sentence.is_complete


def test_verbs_are_spelled_rightly():
    forms = {verb: (past_tense(verb), third_person(verb)) for verb in REGULAR_EVENTS}
    assert forms["ban"] == ("banned", "bans")
    assert forms["testify"] == ("testified", "testifies")
    assert forms["delay"] == ("delayed", "delays")
    assert forms["clash"] == ("clashed", "clashes")
    assert EVENTS["withdrawn"] == "withdraw"


STORY = sentences(
    "The mill will close in May. Its owner, Ann Vole, blamed the floods."
    " Ms Vole said that the looms were ruined. She has run the mill for years."
    " The move has angered the town. Weavers will march on Friday."
)


def told_after_the_lead(number, said=()):
    names = Referents(STORY).naming(number, 0, {*STORY[0].keys, *said})
    return names is not None and " ".join(word for word, _ in STORY[number].edited(names))


def test_a_person_is_named_in_full_once():
    assert told_after_the_lead(2).startswith("ann vole said")
    assert told_after_the_lead(2, ["vole"]).startswith("vole said")


def test_a_pronoun_becomes_a_name_when_its_sentence_is_left_out():
    assert told_after_the_lead(3).startswith("ann vole has run")
    assert Referents(STORY).naming(3, 2, {"vole"}) == []


def test_a_sentence_that_would_dangle_is_refused():
    assert not told_after_the_lead(4)
    assert told_after_the_lead(5)


def test_a_nameless_speaker_is_refused_wherever_it_stands():
    story = sentences(
        "The mill will close in May. Ann Vole said that she was sorry."
        " Orders fell by a third over the winter, she says, and never came back."
    )
    assert Referents(story).naming(2, 0, {*story[0].keys}) is None
    assert Referents(story).naming(2, 1, {*story[1].keys}) == []


@pytest.mark.parametrize("speaker", ["she", "the firm"])
def test_a_speaker_whom_the_summary_has_not_met_is_refused(speaker):
    story = sentences(
        f"The mill will close in May. Orders fell. Wages are also lower now, {speaker} said."
    )
    last = 1 if speaker == "she" else 0
    assert Referents(story).naming(2, last, {*story[0].keys}) is None


@pytest.mark.parametrize(
    ("subject", "form"), [("She", "says"), ("They", "say"), ("Ann Vole", "says")]
)
def test_a_present_tense_agrees_with_a_plain_subject(subject, form):
    assert versions(f"{subject} said it was over.") == [keys(f"{subject} {form} it was over.")]


def test_an_aside_is_no_tail_if_its_clause_goes_on_after_it():
    text = "The new budget is full of what the mayor of Oslo, a weaver, called foolish ideas."
    assert all("called" in version for version in versions(text))


def test_told_keeps_a_listener_whose_name_goes_on():
    assert not any("says" in v for v in versions("The road is shut, Vole told CNN affiliate KTVA."))
    assert any("says" in v for v in versions("The road is shut, Vole told CNN in Oslo."))


def test_a_title_that_tells_a_couple_apart_is_kept():
    story = sentences("Ann Vole will run the mill. Mrs Vole said it was fine. Mr Vole will retire.")
    assert Referents(story).naming(2, 1, {"vole"}) == []


def test_a_short_form_is_refused_until_it_is_explained():
    story = sentences(
        "The mill will close in May. Members of the Weavers Guild (WG) met in Oslo."
        " Lawyers for the WG will sue the owner."
    )
    assert Referents(story).naming(2, 0, {*story[0].keys}) is None
    assert Referents(story).naming(2, 1, {*story[1].keys}) == []


def test_a_pronoun_is_not_resolved_across_sentences_that_were_not_read():
    with_gap = [*STORY[:3], replace(STORY[3], number=9)]
    assert Referents(with_gap).naming(3, 2, {"vole"}) is None


def test_only_the_lead_puts_an_event_in_the_present():
    [sentence] = sentences("The council has postponed the vote, Vole said.")
    written = [{e.words for e in possible_rewrites(sentence, is_lead)} for is_lead in (True, False)]
    assert written[0] - written[1] == {("postpones",)}
    assert ("says",) in written[1]
