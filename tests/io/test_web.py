import plistlib
import textwrap
from email.message import EmailMessage

import pytest

from tests.io.reading import paragraphs
from tests.support import example

ARTICLE = example("news").split("\n\n")
HEADLINE = "Is Harlow Falls safe?"


def tagged(parts, tag="p"):
    wrapped = (textwrap.fill(part, break_on_hyphens=False) for part in parts)
    return "".join(f"<{tag}>{part}</{tag}>" for part in wrapped)


def page(body):
    return (
        "<!DOCTYPE html><html><head><script>track('visit')</script></head><body>"
        "<nav><a href='/'>Home</a><a href='/sport'>Sport</a></nav>"
        f"<main><h1>{HEADLINE}</h1>{body}</main>"
        "<aside><p>Our other story is about a cat that climbed the town hall clock.</p></aside>"
        "<footer>All rights reserved</footer></body></html>"
    )


def body(parts):
    return f'<div class="article-body">{tagged(parts)}</div>'


BODIES = {
    "plain": f"<article>{tagged(ARTICLE)}</article>",
    "in divs": tagged(ARTICLE, "div"),
    "lead apart": f'<div class="intro">{ARTICLE[0]}</div>{body(ARTICLE[1:])}',
    "cut by an advert": f'{body(ARTICLE[:4])}<div class="ad">Buy boots</div>{body(ARTICLE[4:])}',
    "with unseen text": body(ARTICLE).replace("<p>", "<p><span hidden>Draft: </span><!-- x -->"),
    "with footnotes": body(ARTICLE).replace("</p>", '<sup><a href="#n">2</a></sup></p>'),
    "with a figure": body(ARTICLE).replace(
        "</p>", "</p><figure><figcaption>Boats in the high street.</figcaption></figure>", 1
    ),
}


@pytest.mark.parametrize("layout", BODIES)
def test_a_page_gives_its_headline_and_article_only(layout):
    assert paragraphs(page(BODIES[layout]).encode(), "a.HTML") == [f"# {HEADLINE}", *ARTICLE]


def test_a_line_with_decomposed_accents_is_kept():
    parts = [*ARTICLE[:2], "Among those who were rescued was Zoe\u0308 Mu\u0308ller", *ARTICLE[2:]]
    assert len(paragraphs(page(body(parts)).encode(), "a.html")) == len(parts) + 1


def test_subheadings_powers_and_tables_keep_their_form():
    table = "<table><tr><th>Day</th><th>Feet</th></tr><tr><td>Monday</td><td>9</td></tr></table>"
    middle = f"<h2>What next?</h2><p>Some 10<sup>6</sup> tons of mud must be moved.</p>{table}"
    html = page(f"<article>{tagged(ARTICLE[:2])}{middle}{tagged(ARTICLE[2:])}</article>")
    assert paragraphs(html.encode(), "a.html")[3:7] == [
        "## What next?",
        "Some 10⁶ tons of mud must be moved.",
        "Day\tFeet",
        "Monday\t9",
    ]


@pytest.mark.parametrize("coding", ["quoted-printable", "base64"])
def test_a_single_file_page(coding):
    archive = EmailMessage()
    archive["Subject"] = HEADLINE
    archive.set_content(page(BODIES["plain"]), "html", cte=coding)
    archive.add_related("p { color: red }", "css")
    assert paragraphs(archive.as_bytes(), "a.mht") == [f"# {HEADLINE}", *ARTICLE]


def test_a_safari_archive():
    resources = {"WebMainResource": {"WebResourceData": page(BODIES["plain"]).encode()}}
    content = plistlib.dumps(resources, fmt=plistlib.FMT_BINARY)
    assert paragraphs(content, "a.webarchive") == [f"# {HEADLINE}", *ARTICLE]
