"""Results leave the page: as links, files and code."""

import io
import json
import random
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from PIL import Image
from playwright.sync_api import expect

from pgn.viz.latex import to_latex
from pgn.viz.svg import summary_svg
from pgn.viz.table import to_csv
from tests.browser.driving import (
    choose_model,
    expect_summary,
    press,
    saved,
    set_option,
    step,
    summarize,
    trace_of,
    visit,
)
from tests.support import MARKUP, example

AWKWARD = (
    f'Zoë\'s "ferry" cost $5 `id` $(id) at C:\\new 😀 {MARKUP} in Vexmoor!\n'
    "JSON\nIt sailed on Friday."
)


def test_a_link_shows_the_same_view_in_a_fresh_browser(page, browser, app_url):
    summarize(page, AWKWARD)
    choose_model(page, "pgn")
    set_option(page, "beam_size", 2)
    page.keyboard.press("Escape")
    expect_summary(page, trace_of(AWKWARD, "pgn", beam_size=2))
    page.uncheck("[name=block_repeats]")
    expect(page.locator(".before")).to_be_visible()
    step(page, 3).click()
    press(page, "coverage")
    press(page, "Copy link")
    link = page.get_by_role("textbox", name="Link").input_value()
    assert link.startswith(f"{app_url}/#")

    with visit(browser, app_url) as fresh:
        fresh.goto(link)
        expect(fresh.locator(".before")).to_be_visible()
        expect_summary(fresh, trace_of(AWKWARD, "pgn", beam_size=2, block_repeats=False))
        expect(fresh.locator("#article textarea")).to_have_value(AWKWARD)
        assert fresh.inner_text(".columns") == page.inner_text(".columns")
        expect(step(fresh, 3)).to_contain_class("selected")

        fresh.fill("#article textarea", "My own words")
        for bad, cause in [(link[:-9], "damaged"), (link + "A" * 20_000, "more than this page")]:
            fresh.goto(bad)
            expect(fresh.locator(".error", has_text=cause)).to_be_visible()
            expect(fresh.locator("#article textarea")).to_have_value("My own words")
        fresh.goto(link)
        expect(fresh.locator(".saved li span")).to_contain_text(["My own words"])

    page.keyboard.press("Escape")
    page.fill("#article textarea", random.Random(0).randbytes(15_000).hex(" "))
    press(page, "Copy link")
    expect(page.locator(".link")).to_contain_text("too long for a link. Send a file")


def test_files_are_saved_with_no_connection(page):
    trace = trace_of(example("invented-names"))
    page.context.set_offline(True)
    assert saved(page, "summary.svg").decode() == summary_svg(trace)
    assert saved(page, "summary.tex").decode() == to_latex(trace)
    assert saved(page, "tokens.csv").decode("utf-8-sig") == to_csv(trace)
    picture = Image.open(io.BytesIO(saved(page, "summary.png"))).convert("RGB")
    assert picture.width == 1600
    assert (0xD5, 0xE5, 0xFD) in {color for _, color in picture.getcolors(10**6)}


def test_the_snippets_run_as_printed(page, capsys):
    summarize(page, AWKWARD)
    page.uncheck("[name=block_repeats]")
    expect(page.locator(".before")).to_be_visible()
    trace = trace_of(AWKWARD, block_repeats=False)
    press(page, "Code")

    def printed(language):
        press(page, language)
        return page.locator(".snippets pre").text_content()

    for language in ("Python", "MCP"):
        with ThreadPoolExecutor() as apart:  # from Playwright's event loop
            apart.submit(exec, printed(language), {}).result()
        assert capsys.readouterr().out.endswith(f"{trace.summary}\n")
    output = subprocess.run(["sh", "-ec", printed("cURL")], capture_output=True, text=True).stdout
    [answer] = json.loads(re.search("event: complete\ndata: (.*)", output)[1])
    assert (answer["text"], answer["options"]) == (trace.text, trace.options)
