import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pgn.text.cleaning import clean
from pgn.text.clutter import find_clutter
from tests.support import example

NEWS = example("news").split("\n\n")
HEADLINE = "Thousands leave Harlow Falls as river bursts flood wall"
STANDFIRST = "Firefighters rescued dozens of residents by boat after two days of heavy rain."
POEM = """The ferry waits
The gulls are loud above the quay
And no one comes.
The tide goes out at half past three
The engine hums."""

ABOVE = f"""Skip to main content
The Ansel Valley Post
Local
Politics
Obituaries
Log in
Search

We and our partners store cookies on your device. You can change your settings at any time.

Allow
Refuse
{HEADLINE}

{STANDFIRST}

By Imre Calloway, Staff Writer
Updated 9:14 a.m. June 3, 2031
Share
Print"""
BELOW = """Most read
Bakery that fed a town for ninety years will close its doors
Why the new bus timetable has left commuters so confused
4 hours ago
School choir heads to the national finals

The singers raised their own fares by washing cars, and will leave on Friday.

About us
Careers
Privacy notice

© 2031 Ansel Valley Media"""
COMMENTS = """14 Comments
riverdad
3 hours ago

The wall was never high enough, and the town was told so after the flood of nine years ago. My \
neighbours and I wrote to the mayor twice, and nobody answered either letter.

Reply
Tess W
2 hours ago

The firefighters were wonderful, and they carried my mother down two flights of stairs to a boat.

Reply"""


def kinds(text):
    """Each line's kind, which is None for a line that is read."""
    text = clean(text).text
    found = find_clutter(text)
    return {
        line[0]: next((kind for start, end, kind in found if start <= line.start() < end), None)
        for line in re.finditer(".+", text)
    }


def read(text):
    return [line for line, kind in kinds(text).items() if kind is None]


def page(paragraphs, below=BELOW):
    return "\n\n".join([ABOVE, *paragraphs, below])


@pytest.mark.parametrize("name", ["news", "sport", "science", "long-read", "invented-names"])
@pytest.mark.parametrize("gap", [r"\g<0>", "\n", "\n\n"])
def test_the_article_is_found_in_a_page_however_it_is_spaced(name, gap):
    article = example(name).split("\n\n")
    inside = [
        article[0],
        "ADVERTISEMENT",
        *article[1:3],
        "Get the morning briefing\nSign up for our newsletter and never miss a story.",
        *article[3:],
    ]
    assert read(re.sub("\n+", gap, page(inside))) == article


def test_the_parts_of_a_page_are_named():
    found = kinds(page(NEWS))
    named = [found[line] for line in ("Politics", HEADLINE, STANDFIRST, *ABOVE.split("\n")[-4:-2])]
    assert named == ["menu", "headline", "standfirst", "byline", "date"]


def test_readers_comments_are_not_the_article():
    found = kinds(page(NEWS, COMMENTS))
    assert {found[line] for line in COMMENTS.split("\n") if line} == {"comment"}
    assert read(page(NEWS, COMMENTS)) == NEWS


def test_a_list_that_the_article_announces_is_read_even_on_a_page():
    article = [*NEWS[:3], "These roads will stay closed until Friday:", "Mill Lane", "Quay Road"]
    assert read(page([*article, *NEWS[3:]])) == [*article, *NEWS[3:]]


def test_other_stories_sentences_below_the_article_are_not_read():
    others = [example(name).split("\n\n")[0] for name in ("sport", "science", "long-read")]
    teasers = "\n\n".join(f"A story from the valley\n\n{text}\n\nAnn Moss" for text in others)
    links = "Topics\nFloods\nWeather\nRivers\nTowns\nRescue\nMore from us"
    assert read(page(NEWS, f"{links}\n\n{teasers}\n\n{BELOW}")) == NEWS


def test_a_dated_scene_above_a_credit_is_its_caption():
    scene = (
        "Firefighters carry a resident of Harlow Falls from her flooded house to a boat as the"
        " river pours over the flood wall on June 3, 2031."
    )
    assert read(page([*NEWS[:3], scene, "Ann Moss/Getty Images", *NEWS[3:]])) == NEWS


def test_the_words_that_lead_into_a_quotation_are_read():
    article = [*NEWS[:2], "A board on the bridge read,", *NEWS[2:]]
    assert read(page(article)) == article


def test_a_poem_on_a_page_is_read():
    assert set(POEM.split("\n")) <= set(read(page([POEM])))


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("What happens next", "subheading"),
        ("Who will pay?", "subheading"),
        ("## It is not over.", "subheading"),
        ("Boats fill the high street on Tuesday. Photograph: Ada Moss/Valley Post", "caption"),
        ("Boats fill the high street. (AP Photo/Ada Moss)", "caption"),
        ("Boats fill the high street. (Ada Moss/Valley Post)", "caption"),
        ("Image caption, Boats fill the high street.", "caption"),
        ("Story continues below advertisement", "advert"),
        ("RELATED: Five floods that changed the valley", "related"),
        ("Click here to get the Valley Post app.", "notice"),
        ("Ada Moss contributed to this report.", "byline"),
        ("Road\tDays shut\nMill Lane\t4", "table"),
    ],
)
def test_clutter_within_a_plain_article(line, kind):
    text = "\n\n".join([*NEWS[:2], line, *NEWS[2:]])
    assert (kinds(text)[line.split("\n")[0]], read(text)) == (kind, NEWS)


@pytest.mark.parametrize(
    "front",
    [
        {HEADLINE: "headline"},
        {"Is Harlow Falls safe?": "headline"},
        {"Floods Reach Central U.S.": "headline"},
        {"# The river won.": "headline"},
        {
            HEADLINE: "headline",
            STANDFIRST.removesuffix("."): "standfirst",
            "Imre Calloway": "byline",
            "Tuesday 3 June 2031": "date",
        },
        {HEADLINE: "headline", STANDFIRST: "standfirst", "By Imre Calloway": "byline"},
    ],
)
def test_what_stands_above_the_first_sentence(front):
    assert kinds("\n".join([*front, *NEWS])) == front | dict.fromkeys(NEWS)


@pytest.mark.parametrize(
    "line",
    [
        "Nobody was hurt.",
        '"Where will we sleep?"',
        "By Tuesday, the water had gone.",
        "By Tuesday Night, Officials said, the wall had failed in two more places.",
        "Photos of the flood spread quickly: one showed a cow on a roof.",
        "Advertisement revenue at the local paper fell.",
        "Subscribers to the warning service got an email at 4 a.m.",
        "Watch officers saw the wall give way.",
        "It happened on June 3.",
        "On Monday:",
        "The shelters are:\nHarlow High School\nSt. Anne's Church",
        "- boil all water\n- keep off the bridge",
    ],
)
def test_prose_that_only_looks_like_clutter_is_read(line):
    assert find_clutter("\n\n".join([*NEWS[:2], line, *NEWS[2:]])) == []


@pytest.mark.parametrize(
    "text",
    [
        example("long-read"),
        " ".join(["by. ada moss. read more: photo: a boat.", *NEWS]).lower(),
        POEM,
        "Flood meeting\nSandbags ordered\nAsk about pumps\nShare the rota\nNext meeting Friday",
        "so the river came up overnight\nand we all had to leave\nnobody knew where to go",
        "河水一夜之间上涨了四米。\n两千多人离开了家园。\n没有人死亡。",
        "河水一夜之间上涨\n两千多人离开家园\n没有人死亡",
        "A headline and nothing else at all",
        "# A marked headline and nothing else",
    ],
)
def test_a_text_without_clutter_is_read_whole(text):
    assert find_clutter(text) == []


@given(st.lists(st.sampled_from([*page(NEWS[:3], COMMENTS).split("\n"), "# A", "- b", "。", "1"])))
def test_ranges_are_whole_lines_in_order_and_leave_something_to_read(lines):
    text = "\n".join(lines)
    found = find_clutter(text)
    assert all(a.end < b.start for a, b in pairwise(found))
    assert all(f"\n{text}\n"[start] == f"\n{text}\n"[end + 1] == "\n" for start, end, _ in found)
    assert not found or sum(end - start for start, end, _ in found) < len(text.strip())
