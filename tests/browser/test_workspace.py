"""Work is never lost, and what is on screen belongs together."""

from playwright.sync_api import expect

from tests.browser.driving import (
    Network,
    choose_model,
    expect_summary,
    open_tab,
    press,
    set_option,
    step,
    summarize,
    trace_of,
)
from tests.support import example

MINE = "Baker Odalys Thrunk won the county prize on Friday with a loaf made of seaweed and rye."
OTHER = "The ferry to Pellwick stopped running on Monday after a storm broke its ramp in two."


def box(page):
    return page.locator("#article textarea")


def test_a_reload_brings_everything_back_without_the_server_until_it_is_cleared(page):
    summarize(page, MINE)
    page.uncheck("[name=block_repeats]")
    expect(page.locator(".before")).to_be_visible()
    step(page, 2).click()
    Network(page).mode = "fail"
    page.reload()
    expect(box(page)).to_have_value(MINE)
    expect_summary(page, trace_of(MINE, block_repeats=False))
    expect(step(page, 2)).to_contain_class("selected")

    press(page, "Saved")
    press(page, "Clear everything")
    expect(box(page)).to_have_value(example("invented-names"))
    page.reload()
    expect(box(page)).to_have_value(example("invented-names"))
    box(page).fill(MINE)
    expect(page.locator(".placeholder")).to_be_visible()  # its result has gone too


def test_one_article_serves_each_tab_and_there_is_a_way_back_from_what_replaces_it(page, app_url):
    box(page).fill(MINE)
    for tab in ("Check", "Compare", "Summarize"):
        open_tab(page, tab)
        expect(box(page)).to_have_value(MINE)
    press(page, "sport")
    expect_summary(page, trace_of(example("sport")))
    press(page, "↩ Your text")
    expect_summary(page, trace_of(MINE))

    second = page.context.new_page()
    second.goto(app_url)
    expect(box(second)).to_have_value(MINE)
    box(second).fill(OTHER)
    page.reload()
    expect(box(page)).to_have_value(MINE)
    second.close()
    box(page).press("x")  # this is stored over the other tab's text
    press(page, "Saved")
    press(page.locator(".saved li", has_text=OTHER), "Bring back")
    expect(box(page)).to_have_value(OTHER)


def test_a_failed_request_says_so_and_can_be_tried_again(page):
    network = Network(page)
    network.mode = "fail"
    summarize(page, MINE)
    expect(page.locator(".error")).to_contain_text("could not be reached")
    expect(page.locator(".summary")).to_have_count(0)
    network.mode = "pass"
    press(page, "Try again")
    expect_summary(page, trace_of(MINE))
    expect(page.locator(".error")).to_have_count(0)


def test_a_double_click_asks_once_and_a_late_or_cancelled_answer_is_not_shown(page):
    network = Network(page)
    network.mode = "hold"
    box(page).fill(MINE)
    with page.expect_request("**/page_summarize/*"):
        page.dblclick("#summarize")
    expect(page.locator(".working")).to_be_visible()
    assert len(network.held) == 1

    network.mode = "pass"
    summarize(page, OTHER)
    expect_summary(page, trace_of(OTHER))
    with page.expect_response("**/page_summarize/*"):
        network.release()
    expect_summary(page, trace_of(OTHER))

    network.mode = "hold"
    page.uncheck("[name=coverage]")
    press(page, "Cancel")
    expect(page.locator("[name=coverage]")).to_be_checked()
    network.release()
    expect(page.locator(".working, .before")).to_have_count(0)


def test_options_are_sent_as_set_kept_across_models_and_explained_in_place(page):
    default = trace_of(MINE).options["max_length"]
    box(page).fill(MINE)
    set_option(page, "read", "whole")
    with page.expect_request(lambda request: "max_length" in (request.post_data or "")):
        set_option(page, "max_length", default)
    set_option(page, "max_length", 6)
    expect_summary(page, trace_of(MINE, read="whole", max_length=6))

    set_option(page, "min_length", 9)
    control = page.locator(".option", has=page.locator("[name=min_length]"))
    expect(control).to_contain_text("above the max length, 6")
    expect(page.locator(".summary")).to_have_count(0)
    set_option(page, "min_length", "")
    page.keyboard.press("Escape")
    choose_model(page, "pgn")
    expect_summary(page, trace_of(MINE, "pgn", read="whole", max_length=6))
