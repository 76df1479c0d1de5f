import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import pgn
from demo.controls import UNAIDED
from demo.export import notebook_html, standalone_html
from pgn.checking.findings import mark_words
from pgn.checkpoints.catalogue import bundled_models
from pgn.checkpoints.config import read_config
from pgn.io.attn_vis import to_attn_vis
from tests.browser.driving import (
    background,
    choose_model,
    expect_summary,
    open_tab,
    press,
    saved,
    set_option,
    show_heatmap,
    step,
    summarize,
    trace_of,
    upload,
    visit,
)
from tests.support import FILES, MARKUP, example, large_trace

FIRST = example("invented-names")
CLEAR = "rgba(0, 0, 0, 0)"


def peak(token):
    return token.attention.index(max(token.attention))


def test_the_first_load_shows_the_real_models_result(page):
    trace = trace_of(FIRST)
    expect_summary(page, trace)
    for card in (".summary-card", ".article-card", ".step-card"):
        expect(page.locator(card)).to_be_in_viewport(ratio=1)
    show_heatmap(page)
    heatmap, gate = page.evaluate("document.querySelector('.plot').data.slice(0, 2)")
    assert gate["x"] == [token.p_gen for token in trace.tokens]
    assert [value**2 for value in heatmap["z"][5]] == pytest.approx(
        trace.tokens[5].attention, abs=2e-4
    )


def test_a_pasted_article_is_summarized_and_an_error_keeps_the_input(page):
    summarize(page, example("sport"))
    expect_summary(page, trace_of(example("sport")))
    for text, message in [("Oslo", "at least 5 words"), ("", "is empty")]:
        summarize(page, text)
        expect(page.locator(".error")).to_contain_text(message)
        expect(page.locator("#article textarea")).to_have_value(text)
    page.get_by_role("button", name="science").click()
    expect_summary(page, trace_of(example("science")))
    expect(page.locator(".error")).to_have_count(0)


def test_hover_pin_and_keys_move_every_view_without_a_request(page):
    tokens, requests = trace_of(FIRST).tokens, []
    show_heatmap(page)
    page.on(
        "request", lambda request: request.url.startswith("http") and requests.append(request.url)
    )

    def expect_selected(index):
        token = tokens[index]
        expect(page.locator(".step-card h2")).to_have_text(f"Step {index + 1} of {len(tokens)}")
        expect(page.locator(".step .word")).to_have_text(token.text)
        expect(page.locator(".pointed")).to_have_attribute("data-source", str(peak(token)))
        assert background(page.locator(".pointed")).startswith("rgba(139, 92, 246")
        assert float(page.locator(".total").inner_text()) == pytest.approx(token.prob, abs=0.006)
        row = page.locator(".guide").first.bounding_box()
        label = page.locator(".ytick text").nth(index).bounding_box()
        assert row["y"] < label["y"] + label["height"] / 2 < row["y"] + row["height"]

    step(page, 7).hover()
    expect_selected(7)
    step(page, 12).click()
    step(page, 3).hover()
    expect_selected(12)
    for key, index in [
        ("ArrowRight", 13),
        ("ArrowLeft", 12),
        ("End", len(tokens) - 1),
        ("Home", 0),
    ]:
        page.keyboard.press(key)
        expect_selected(index)
    page.keyboard.press("Escape")
    expect(page.locator(".pointed")).to_have_count(0)

    page.locator(f'[data-source="{peak(tokens[7])}"]').hover()
    expect(step(page, 7)).to_contain_class("linked")
    page.locator(".nsewdrag").first.hover(position={"x": 300, "y": 12 * 4.5}, force=True)
    expect(page.locator(".heatmap-card .readout")).to_contain_text(
        f"Step 5 wrote “{tokens[4].text}”"
    )
    expect(step(page, 4)).to_contain_class("selected")
    assert requests == []


def test_on_a_phone_the_readout_follows_the_finger(browser, app_url):
    tokens = trace_of(FIRST).tokens
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    with visit(browser, app_url, **phone) as page:
        page.goto(app_url)
        bubble, screen = page.locator(".bubble"), page.context.new_cdp_session(page)

        def expect_beside(index):
            expect(bubble.locator("b")).to_have_text(tokens[index].text)
            expect(bubble).to_be_in_viewport(ratio=1)
            box, word = bubble.bounding_box(), step(page, index).bounding_box()
            assert 0 < word["y"] - box["y"] - box["height"] < 40

        step(page, len(tokens) - 2).tap()
        expect_beside(len(tokens) - 2)
        for kind, index in [("touchStart", 0), ("touchMove", 1), ("touchMove", 2)]:
            word = step(page, index).bounding_box()
            finger = {"x": word["x"] + word["width"] / 2, "y": word["y"] + word["height"] / 2}
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        expect_beside(2)


def test_coverage_is_empty_at_the_first_step_and_then_grows(page):
    page.get_by_role("button", name="coverage", exact=True).click()
    shaded = []
    for index in (0, 5, 40):
        step(page, index).hover()
        shaded.append(page.locator('[data-source][style*="rgba"]').count())
    assert 0 == shaded[0] < shaded[1] < shaded[2]


def test_each_what_if_is_a_real_decode_and_one_click_goes_back(page):
    original = trace_of(FIRST)
    other = next(
        c for c in original.tokens[1].candidates if c.id > 3 and c.id != original.tokens[1].id
    )
    span = original.source[1].start, original.source[2].end

    def continue_with_another_word():
        step(page, 1).click()
        page.get_by_role("button", name=f"Continue with “{other.text}”").click()

    def hide_the_name():
        page.evaluate(
            """() => {
              const [from, to] = [1, 2].map((i) => document.querySelector(`[data-source="${i}"]`));
              getSelection().setBaseAndExtent(from.firstChild, 0, to.firstChild, 3);
            }"""
        )
        page.get_by_role("button", name="Hide selected text").click()

    for act, options in [
        (lambda: page.fill("[name=p_gen]", "0"), {"force_p_gen": 0, **UNAIDED}),
        (lambda: page.fill("[name=p_gen]", "1"), {"force_p_gen": 1, **UNAIDED}),
        (lambda: page.uncheck("[name=coverage]"), {"coverage": False}),
        (lambda: page.uncheck("[name=block_repeats]"), {"block_repeats": False}),
        (continue_with_another_word, {"prefix": [original.tokens[0].id, other.id]}),
        (hide_the_name, {"hide": [span]}),
    ]:
        act()
        expect(page.locator(".before p")).to_have_text(original.summary.splitlines())
        expected = trace_of(FIRST, **options)
        expect_summary(page, expected)
        assert pgn.Trace.from_json(saved(page, "trace.json")).options == expected.options
        assert (page.locator(".changed, del").count() > 0) == (expected.summary != original.summary)
        page.get_by_role("button", name="Go back").click()
        expect_summary(page, original)


def test_the_picker_describes_each_model_and_what_one_lacks_is_disabled(page):
    page.click("#model")
    for name, folder in bundled_models().items():
        config, choice = read_config(folder), page.locator(f'.models [value="{name}"]')
        megabytes = config.download_megabytes
        size = f"{megabytes:,} MB" if megabytes else "nothing to download"
        expect(choice).to_contain_text(config.description)
        expect(choice).to_contain_text(re.compile(rf"(About [\d.]+ s|Runs) on \w+.*{size}"))
    expect(page.locator(".models .badge")).to_have_text(["fast, reads best", "best ROUGE"])
    teaching = page.locator(".models > div", has_text="For teaching").locator("b")
    expect(teaching).to_have_text(["pgn", "pointer-net", "seq2seq"])
    page.keyboard.press("Escape")
    choose_model(page, "pgn")
    expect(page.locator("[name=coverage]")).to_be_disabled()
    expect(page.locator(".what-if")).to_contain_text("pgn was trained without it")


def test_the_unread_part_is_shown_and_one_click_reads_it(page):
    set_option(page, "read", "opening")
    press(page, "long read")
    trace = trace_of(example("long-read"), read="opening")
    cut = max(index for index, token in enumerate(trace.source) if token.read) + 1
    expect(page.locator(".cut + p .unread").first).to_have_attribute("data-source", str(cut))
    unread = sum(not token.read for token in trace.source)
    expect(page.locator(".extent")).to_contain_text(f"of the article’s {len(trace.source):,}")
    expect(page.locator(".extent")).to_contain_text(f"{unread:,} not read")

    page.locator(".article").hover()
    for _ in range(2):  # the second time it is at its end, and the page must not take over
        page.mouse.wheel(0, 9000)
        expect(page.locator("[data-source]").last).to_be_in_viewport()
    for card in (".summary-card", ".article-card", ".step-card"):
        expect(page.locator(card)).to_be_in_viewport(ratio=1)

    press(page, "Read it all")
    expect_summary(page, trace_of(example("long-read")))
    expect(page.locator(".cut")).to_have_count(0)


def test_clutter_is_folded_and_sentences_and_focus_choose_what_is_read(page):
    menu = "Home\nNews\nSport\nWeather\nSign in\nSubscribe"
    text = f"{menu}\n\n{FIRST}\n\nShare this article\nPrivacy policy\nTerms of use"

    def expect_read(**options):
        trace = trace_of(text, **options)
        expect_summary(page, trace)
        unread = sum(not token.read for token in trace.source)
        expect(page.locator(".article .unread")).to_have_count(unread)
        return trace, unread

    summarize(page, text)
    _, skipped = expect_read()
    expect(page.get_by_text("Subscribe", exact=True)).to_be_hidden()
    page.locator(".skipped summary").first.click()
    expect(page.get_by_text("Subscribe", exact=True)).to_be_visible()
    press(page, "Read them too")
    assert expect_read(clutter="keep")[1] < skipped
    press(page, "Skip clutter")

    set_option(page, "sentences", 1)
    set_option(page, "focus", "Thollander")
    trace, unread = expect_read(sentences=1, focus="Thollander")
    assert (len(trace.summary.splitlines()), unread > skipped) == (1, True)
    expect(page.locator(".remarks")).to_contain_text('about "Thollander"')


def test_the_three_kinds_of_word_differ_by_more_than_colour(page):
    trace = trace_of(FIRST)
    kinds = ["copied", "echoed", "new"]
    plain = [i for i, t in enumerate(trace.tokens) if t.p_vocab][:3]  # with no dotted line
    tokens = list(trace.tokens)
    for index, kind in zip(plain, kinds, strict=True):
        tokens[index] = tokens[index].model_copy(update={"kind": kind})
    relabelled = trace.model_copy(update={"tokens": tuple(tokens)})
    upload(page, "trace.json", relabelled.to_json().encode())
    expect(page.locator("#model")).to_contain_text("From a file")
    shape = "(n) => [getComputedStyle(n).fontWeight, getComputedStyle(n).textDecorationLine].join()"
    words = [step(page, index) for index in plain]
    assert len({word.evaluate(shape) for word in words}) == 3
    assert [background(word).startswith("rgba(245, 130, 20") for word in words] == [0, 0, 1]


def test_markup_stays_text_and_highlights_hold_after_an_emoji(page, tmp_path):
    gaps = "<!--VIEW--> <!--PLOTLY--> $&"
    text = f"😀👨‍👩‍👧 Zorvik wrote {MARKUP} {gaps} and 𝒳 met Quillaby in Vexmoor."
    summarize(page, text)
    expect(page.locator(".article")).to_have_text(text)

    trace = pgn.explain(text, text)
    upload(page, "trace.json", trace.to_json().encode())
    expect_summary(page, trace)
    show_heatmap(page)
    page.context.set_offline(True)
    (tmp_path / "saved.html").write_bytes(saved(page, "summary.html"))
    (tmp_path / "written.html").write_text(standalone_html(trace), "utf-8")
    for url in (None, (tmp_path / "saved.html").as_uri(), (tmp_path / "written.html").as_uri()):
        if url:
            page.goto(url)
        expect_summary(page, trace)
        words = [text[token.start : token.end] for token in trace.source]
        assert page.locator("[data-source]").all_text_contents() == words
        show_heatmap(page)
        expect(page.locator(".ytick text")).to_have_text([token.text for token in trace.tokens])
        step(page, words.index("Quillaby")).hover()
        expect(page.locator(".step .word")).to_have_text("Quillaby")
        expect(page.locator(".inspector b:text-is('z'), .inspector script")).to_have_count(0)


def test_a_trace_shows_itself_in_a_notebook(blank_page):
    trace = trace_of(FIRST)
    assert trace._repr_html_() == notebook_html(trace)
    blank_page.set_content(trace._repr_html_())
    expect_summary(blank_page.frame_locator("iframe"), trace)


def test_files_open_and_are_not_kept(page, uploads):
    at_first = list(uploads.rglob("*"))
    upload(page, "NEWS.PDF", (FILES / "news.libreoffice.pdf").read_bytes())
    expect_summary(page, trace_of(example("news")))

    upload(page, "attn_vis_data.json", to_attn_vis(trace_of(FIRST)).encode())
    expect(page.locator(".notice")).to_contain_text("coloured by p_gen")
    expect(page.locator(".what-if")).to_contain_text("cannot be rerun")
    assert background(step(page, 0)) != CLEAR

    upload(page, "broken.json", b'{"format_version": 1}')
    expect(page.locator(".error")).to_contain_text("not a valid trace")
    assert list(uploads.rglob("*")) == at_first


def test_a_trace_of_1000_by_140_can_be_explored(page, tmp_path):
    trace = large_trace(tmp_path, 1000, 140)
    upload(page, "trace.json", trace.to_json().encode())
    step(page, 139).hover()
    expect(page.locator(".pointed")).to_have_attribute("data-source", str(peak(trace.tokens[139])))
    show_heatmap(page)
    page.wait_for_function("document.querySelector('.plot').data?.[0].z[139]?.length === 1000")


def test_a_dropped_file_is_summarized(page):
    files = page.evaluate_handle(
        """(text) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([text], "sport.txt"));
          return transfer;
        }""",
        example("sport"),
    )
    page.dispatch_event("#article textarea", "drop", {"dataTransfer": files})
    expect_summary(page, trace_of(example("sport")))


def test_the_heatmap_downloads_and_labels_words_when_zoomed(page):
    assert saved(page, "attention.svg").startswith(b"<svg")
    assert saved(page, "attention.png").startswith(b"\x89PNG")
    show_heatmap(page)
    page.get_by_role("button", name="all that was read").click()
    expect(page.locator(".xtick text").first).to_contain_text("Mayor Quillaby")
    page.evaluate(
        "(range) => { Plotly.relayout(document.querySelector('.plot'), range) }",
        {"xaxis.range[0]": 0, "xaxis.range[1]": 30},
    )
    expect(page.locator(".xtick text").nth(1)).to_have_text("Quillaby")


def test_compare(page):
    page.get_by_role("tab", name="Compare").click()
    rows = page.locator(".model-row")
    ladder = ["seq2seq", "pointer-net", "pgn", "pgn-coverage"]
    names = [name for name in ladder if name in bundled_models()]
    expect(rows.locator("h2")).to_have_text(names)
    for row, name in zip(rows.all(), names, strict=True):
        trace = trace_of(FIRST, name, **UNAIDED)
        expect_summary(row, trace)
        expect(row).to_contain_text("Trained for")
        for mark in ("unknown", "repeat", "absent"):
            expect(row.locator(f".mark-{mark}")).to_have_count(mark_words(trace).count(mark))
        step(row, 2).hover()
        readout = f"{name} wrote “{trace.tokens[2].text}”"
        expect(page.locator("#comparison .readout")).to_contain_text(readout)
    expect(page.locator(".legend .mark-repeat")).to_have_css("text-decoration-line", "line-through")

    page.fill("#reference textarea", trace.summary)
    page.click("#compare")
    expect(rows.last).to_contain_text("ROUGE-1/2/Lsum 100.0 / 100.0 / 100.0")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 390)])
def test_every_tab_is_accessible_and_fits_the_screen(blank_page, app_url, scheme, width):
    page = blank_page
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})
    page.goto(app_url)
    for tab, content in [
        ("Summarize", ".summary"),
        ("Learn", ".stage"),
        ("Compare", ".model-row"),
        ("Check", "#checked .summary"),
        ("About", ".about"),
    ]:
        open_tab(page, tab)
        expect(page.locator(f"{content}:visible").first).to_be_visible()
        page.add_style_tag(content="* { transition: none !important }")  # contrast, at rest
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        violations = Axe().run(page).response["violations"]
        serious = [v for v in violations if v["impact"] in {"serious", "critical"}]
        assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []
