import html
import re
import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pgn.text.addresses import is_address
from pgn.text.cleaning import clean
from pgn.text.lexicon import looks_english
from pgn.text.tokenizer import tokenize
from tests.support import MARKUP, example

ARTICLE = example("news") + "\n\nThe café’s owner, Zoë Müller, said “we’ll reopen” — in 2–3 weeks."


def wrapped(text, width=60, between="\n\n"):
    return between.join(textwrap.fill(paragraph, width) for paragraph in text.split("\n\n"))


def cues(text, form):
    lines = textwrap.wrap(text, 40, break_on_hyphens=False)
    return "".join(
        form.format(n=n + 1, m=n * 3 // 60, s=n * 3 % 60, speech=line)
        for n, line in enumerate(lines)
    )


def seen_by_model(text):
    return [(token.key, token.sentence) for token in tokenize(clean(text).text)]


FORMS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "wrapped at 40": lambda text: wrapped(text, 40),
    "wrapped at 60, CRLF": lambda text: wrapped(text).replace("\n", "\r\n"),
    "wrapped at 100": lambda text: wrapped(text, 100),
    "wrapped without blank lines": lambda text: wrapped(text, 72, "\n"),
    "wrapped capitals": lambda text: wrapped(text).upper(),
    "quoted mail": lambda text: textwrap.indent(wrapped(text), "> > ", lambda _: True),
    "indented": lambda text: textwrap.indent(wrapped(text), "\t"),
    "mojibake": lambda text: text.encode().decode("latin-1"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "ligatures": lambda text: text.replace("fl", "ﬂ").replace("fi", "ﬁ"),
    "soft hyphens": lambda text: text.replace("resid", "res\u00adid"),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "zero-width spaces": lambda text: "\ufeff" + text.replace("e", "e\u200b"),
    "entities": lambda text: html.escape(text).encode("ascii", "xmlcharrefreplace").decode(),
    "entities twice": lambda text: html.escape(html.escape(text)),
    "curly apostrophes": lambda text: text.replace("'", "’"),
    "capitals": str.upper,
    "citation marks": lambda text: text.replace(".\n", ".[1][citation needed]\n").replace(
        ", ", ",[2, 3] "
    ),
    "footnote digits": lambda text: re.sub(r"(?<=[a-z]{4}\.)(?=\s)", "12", text),
    "raised footnotes": lambda text: re.sub(r"(?<=[a-z]{4})(?=[.,]\s)", "¹²", text),
    "no space after a stop": lambda text: re.sub(r"(?<=[a-z]{4}\.) (?=[A-Z][a-z])", "", text),
    "HTML": lambda text: "".join(
        f'<p class="x">{textwrap.fill(part)}</p><script>go()</script>'
        for part in text.replace("river", '<a href="/r">river</a>').split("\n\n")
    ),
    "HTML links only": lambda text: text.replace("river", '<a href="/r">river</a>'),
    "Markdown": lambda text: (
        text.replace("river", "[river](https://a.invalid/x_(y))")
        .replace("people", "**people**")
        .replace("\n\n", " ![a map](/m.png)\n")
    ),
    "video transcript": lambda text: cues(text, "{m}:{s:02}\n{speech}\n"),
    "times in brackets": lambda text: cues(text, "[00:{m:02}:{s:02}] {speech}\n"),
    "SubRip": lambda text: cues(
        text, "{n}\n00:{m:02}:{s:02},000 --> 00:{m:02}:{s:02},900\n<i>{speech}</i>\n\n"
    ),
    "WebVTT": lambda text: (
        "WEBVTT\nKind: captions\n\n"
        + cues(text, "{m:02}:{s:02}.000 --> {m:02}:{s:02}.900 align:start\n{speech}\n\n")
    ),
    "terminal colours": lambda text: f"\x1b[31m{text}\x1b[0m",
}


@pytest.mark.parametrize("form", FORMS)
def test_the_model_sees_the_same_article_in_every_form(form):
    assert seen_by_model(FORMS[form](ARTICLE)) == seen_by_model(ARTICLE)


@pytest.mark.parametrize("name", ["invented-names", "sport", "science", "long-read"])
@pytest.mark.parametrize("width", [45, 60, 72, 80, 120])
def test_wrapping_is_undone_at_any_width(name, width):
    assert seen_by_model(wrapped(example(name), width)) == seen_by_model(example(name))


@pytest.mark.parametrize(
    "text",
    [
        ARTICLE,
        ARTICLE.replace("\n\n", "\n"),
        MARKUP,
        "Flood hits town\nThe river rose overnight.\n- roads closed\n- schools shut",
        "The results were close.\n> 40% voted against.\nThe rest stayed at home.",
        "Buy these:\neggs\nmilk\nbread",
        "👨‍👩‍👧 می‌خواهم 你好，世界！",
        "AT&T and R&D.  Two spaces stay.",
        'He said "they [the owners] were wrong [sic]", and "[t]he x[0] case" stands.',
        "[1] Dunn, A History of Tolby.\n[2] The same.",
        "See No.1 Court on Jan.5 Monday, Fig.2 Left, v2.1 Beta and 3.5 Million.",
        "It has 10⁶ cells in 40 m², 2³² states, 5² ways, ¹⁴C and 3 mol⁻¹.",
        "Use System.Console or Amazon.Com or a.invalid/news.Today or ASP.NET today.",
        "A page needs a <p> tag, a </p> tag and often a <div> as well.",
        "He wrote f**k and s**t, and 2 * 3 * 4 in snake_case_words.",
        "09:30 Doors open\n10:00 First talk\n10:45 Coffee\n11:15 Second talk",
    ],
)
def test_clean_text_is_unchanged(text):
    assert clean(text) == (text, [])


@pytest.mark.parametrize(
    ("broken", "joined"),
    [
        ("govern-\nment", "government"),
        ("GOVERN-\nMENT", "GOVERNMENT"),
        ("govern\u00ad\nment", "government"),
        ("well-\nknown", "well-known"),
        ("40-\nyear", "40-year"),
        ("anti-\nAmerican", "anti-American"),
        ("Drum-\nlithy", "Drumlithy"),
        ("Sun-\nwell and Sunwell", "Sunwell and Sunwell"),
        ("co-\noperate and co-operate", "co-operate and co-operate"),
    ],
)
def test_a_hyphen_at_a_line_end_stays_only_in_a_compound(broken, joined):
    assert clean(f"The {broken} spoke.").text == f"The {joined} spoke."


def test_a_headline_and_a_list_stay_apart_from_wrapped_text():
    headline = "Thousands Leave Their Homes as River Bursts Through Wall"
    items = "- shelters are open at the high school and at two churches\n- boil all water"
    lines = clean(f"{headline}\n{wrapped(ARTICLE)}\n{items}").text.splitlines()
    assert [lines[0], *lines[-2:]] == [headline, *items.splitlines()]


@pytest.mark.parametrize(
    ("written", "cleaned"),
    [
        ('He said "go."She went.', 'He said "go." She went.'),
        ('He left."Go home," she said.', 'He left. "Go home," she said.'),
        (
            "It rose 5%.The rest fell in Tolby.But not all.",
            "It rose 5%. The rest fell in Tolby. But not all.",
        ),
        (
            "It shut in 2014¹, hired 120¹ people and grew.²,³",
            "It shut in 2014, hired 120 people and grew.",
        ),
        ("It fell [4] and rose.[a] Then[5]: 12 It sank.", "It fell and rose. Then It sank."),
        (
            "0:00\nANN: we begin\n0:04\nright now\n0:09\nBOB: good",
            "ANN: we begin right now\nBOB: good",
        ),
        ("One\ttab is a space.", "One tab is a space."),
    ],
)
def test_repairs(written, cleaned):
    assert clean(written).text == cleaned


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("https://a.invalid/x?y=1", True),
        ("news.a.invalid/2031/flood", True),
        ("<www.a.invalid>", True),
        ("a.invalid\nb.invalid/x", True),
        ("See a.invalid for the whole story.", False),
        ("Oslo.", False),
    ],
)
def test_a_lone_address_is_known(text, expected):
    assert is_address(text) == expected


def test_a_pile_of_accents_is_cut_short():
    assert clean("x" + "\u0316" * 1000).text == "x" + "\u0316" * 30


def test_changes_that_a_reader_would_notice_are_named():
    assert clean(FORMS["quoted mail"](ARTICLE)).changes == [
        'removed the ">" marks of quoted mail',
        "joined wrapped lines",
    ]
    assert clean(FORMS["CRLF"](ARTICLE)).changes == []


fragments = [
    "&amp;",
    "&gt;",
    "&#10;",
    "<p>",
    "**",
    "[1]",
    "²",
    "\t",
    "0:01",
    "Next",
    "> ",
    "\n",
    "\r",
    "-",
    "\u00ad",
    "\u200d",
    "Ã©",
    "e\u0301",
    ".",
    " ",
]


@given(
    st.text(st.characters())
    | st.lists(st.sampled_from([*fragments, "some ordinary words here"])).map("".join)
)
def test_cleaning_twice_equals_cleaning_once(text):
    once = clean(text).text
    assert clean(once) == (once, [])


@pytest.mark.parametrize(
    ("text", "is_english"),
    [
        (ARTICLE, True),
        ("Mayor Quillaby Zrenthos opened the Vexmoor bridge.", True),
        (
            "Phosphorylation of the kinase is upregulated in murine hepatocytes with steatosis.",
            True,
        ),
        ("Le maire a ouvert le pont samedi, après quarante ans d'attente pour une route.", False),
        ("Der Bürgermeister hat die Brücke am Samstag eröffnet, was viele Menschen freute.", False),
        ("El alcalde inauguró el puente el sábado, después de cuarenta años de espera.", False),
        (
            "De burgemeester heeft de brug zaterdag geopend, en dat was goed nieuws.",
            False,
        ),
        ("市长星期六为大桥揭幕，结束了四十年的等待。", False),
        ("افتتح رئيس البلدية الجسر يوم السبت بعد انتظار طويل", False),
    ],
)
def test_english_is_told_from_other_languages(text, is_english):
    assert looks_english([token.key for token in tokenize(text)]) == is_english
