"""The lesson, walked as a student would. Which example shows an effect is up to the weights."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import press, visit
from tests.support import example

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PLAIN = "The old man went to the park on a warm day. He sat down and read a book about the sea."


def by_keys(control):
    """Tab must reach it."""
    for _ in range(60):
        if control.evaluate("node => node === document.activeElement"):
            return control.page.keyboard.press("Enter")
        control.page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {control}")


def selected(page):
    return page.locator(".summary .selected")


@pytest.mark.parametrize(
    ("use", "settings"),
    [(lambda control: control.click(), {}), (by_keys, {}), (lambda control: control.tap(), PHONE)],
    ids=["mouse", "keyboard", "touch"],
)
def test_each_stop_shows_its_effect(browser, app_url, use, settings):
    with visit(browser, app_url, **settings) as page:
        page.goto(f"{app_url}/#learn-1")
        finding, act = page.locator(".finding"), page.locator("[name=act]")

        def reach(stop, model):
            if stop > 1:
                use(page.locator("[name=next]"))
            expect(page.locator(".stops [aria-current]")).to_have_text(str(stop))
            expect(page.locator(".stage h2")).to_have_text(f"Summary by {model}")
            if "does not show" in finding.inner_text():
                use(act)
                expect(
                    finding.locator(".quote").or_(page.get_by_text("not on that"))
                ).not_to_have_count(0)

        def do_it():
            use(act)
            expect(act).to_have_text("Undo")
            expect(page.locator(".tab")).to_have_attribute("aria-busy", "false")
            expect(selected(page)).to_be_in_viewport()

        reach(1, "seq2seq")
        do_it()
        expect(selected(page)).to_have_text("[UNK]")
        expect(page.locator(".source .peak .oov")).to_be_visible()

        reach(2, "pointer-net")
        expect(selected(page)).to_contain_class("oov")
        do_it()
        expect(selected(page)).to_contain_class("unreachable")

        reach(3, "pgn-coverage")
        expect(selected(page)).to_contain_class("copied")
        use(finding.locator(".quote").last)
        expect(selected(page)).not_to_contain_class("copied")
        do_it()
        expect(finding).to_contain_text("it copies 0 of its")
        expect(page.locator(".summary .copied")).to_have_count(0)

        reach(4, "pgn")
        repeats = page.locator(".summary .mark-repeat")
        before = repeats.count()
        expect(selected(page)).to_contain_class("mark-repeat")
        do_it()
        assert repeats.count() < before
        expect(finding).to_contain_text(f"from {before} to {repeats.count()}")

        reach(5, "pgn-coverage")
        right = selected(page).inner_text()
        do_it()
        expect(selected(page)).not_to_have_text(right)
        expect(selected(page)).to_contain_class("copied")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        use(page.locator("[name=next]"))
        expect(page.locator("#result")).to_be_visible()


def test_an_article_without_the_effect_is_told_so_and_is_not_lost(page, app_url):
    page.fill("#article textarea", PLAIN)
    page.goto(f"{app_url}/#learn-2")
    expect(page.locator(".finding")).to_contain_text("does not show it")
    label = page.locator("[name=act]").inner_text().split("“")[1].split("”")[0]
    page.click("[name=act]")
    expect(page.locator(".finding")).to_contain_text("and copies it")
    expect(page.locator("#article textarea")).to_have_value(example(label.replace(" ", "-")))

    press(page, "Projector")
    for key, title in [
        ("PageDown", "A pointer"),
        ("PageDown", "The gate"),
        ("PageUp", "A pointer"),
    ]:
        page.keyboard.press(key)
        expect(page.locator(".words h2")).to_contain_text(title)
        expect(page.locator(".stage")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")

    press(page, "↩ Your text")
    press(page, "Skip the lesson")
    expect(page.locator("#result .article")).to_have_text(PLAIN)
