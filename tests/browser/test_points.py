"""The Pointer Network tab."""

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from demo.tabs.points import respond
from pgn.points.geometry import length
from pgn.points.pointer import Pointer
from tests.browser.driving import press

TRACE = """([card, name]) => document.querySelector(`${card} .board-plot`).data
  ?.find((trace) => trace.name === name)"""


@pytest.fixture
def tab(blank_page, app_url):
    blank_page.goto(app_url)
    blank_page.get_by_role("tab", name="Pointer Network").click()
    expect(blank_page.locator(".exact-card .scatterlayer .point").first).to_be_attached()
    return blank_page


def drawn(tab, name, card=".network-card"):
    """A trace, once the answer is there and has been painted."""
    expect(tab.locator(".points-tab")).to_have_attribute("aria-busy", "false")
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    return tab.evaluate(TRACE, [card, name])


def record_of_the_board(tab, task, **settings):
    dots = drawn(tab, "points")
    request = {"task": task, "points": list(zip(dots["x"], dots["y"], strict=True)), **settings}
    return respond({task: Pointer(task, "cpu")}, request)["record"]


def expect_choices(tab, record):
    labels = [str(step["choice"] or "end") for step in record["steps"]]
    expect(tab.locator(".sequence button")).to_have_text(labels)


def spot(tab, x, y):
    box = tab.locator(".handles").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def drag(tab, point, x, y):
    tab.locator(".handle").nth(point - 1).hover()
    tab.mouse.down()
    tab.mouse.move(*spot(tab, x, y), steps=3)
    tab.mouse.up()


def test_it_opens_on_the_networks_steps_and_shows_where_they_go_wrong(tab):
    record = record_of_the_board(tab, "tsp")
    expect_choices(tab, record)
    press(tab, "First step")
    press(tab, "Next step")
    tab.locator(".sequence [aria-current]").press("ArrowRight")
    expect(tab.locator(".walkthrough h2")).to_have_text("Step 3 of 21")
    step, halos = record["steps"][2], drawn(tab, "probability")
    largest = halos["marker"]["size"].index(max(halos["marker"]["size"]))
    likeliest = step["probabilities"].index(max(step["probabilities"]))
    assert (halos["x"][largest], halos["y"][largest]) == record["points"][likeliest - 1]
    tab.locator(".sequence button").nth(19).click()
    for end in ("Step 21 of 21", "Step 2 of 21"):  # it goes on to the end, and then starts again
        press(tab, "Play")
        expect(tab.locator(".walkthrough h2")).to_have_text(end)

    press(tab, "greedy")
    record = record_of_the_board(tab, "tsp", greedy=True)
    expect_choices(tab, record)
    expect(tab.locator(".network-card .badge")).to_contain_text("% longer")
    ours, best = (
        length(np.array(record["points"]), [index - 1 for index in cycle[:-1]])
        for cycle in (record["indices"], record["check"]["reference"])
    )
    expect(tab.locator(".network-card header")).to_contain_text(f"length {ours:.3f}")
    expect(tab.locator(".exact-card header")).to_contain_text(f"length {best:.3f}")
    wrong = len(record["check"]["extra_edges"])
    assert drawn(tab, "wrong")["x"].count(None) == wrong > 0
    assert drawn(tab, "missed", ".exact-card")["x"].count(None) == wrong


def test_points_are_added_moved_and_removed_with_the_mouse_and_the_keys(tab):
    press(tab, "convex hull")
    press(tab, "Clear")
    expect(tab.locator(".points-tab .error")).to_contain_text("3 points")
    for x, y in [(0.2, 0.8), (0.8, 0.8), (0.5, 0.2), (0.5, 0.6)]:
        tab.mouse.click(*spot(tab, x, y))
    choices = tab.locator(".sequence button")
    expect(choices).to_have_text(["1", "2", "3", "end"])
    drag(tab, 4, 0.85, 0.3)
    expect(choices).to_have_text(["1", "2", "4", "3", "end"])
    expect(tab.locator(".network-card .badge")).to_have_text("exact")

    before = drawn(tab, "points")["y"][0]
    tab.locator(".handle").first.press("ArrowUp")
    assert drawn(tab, "points")["y"][0] == pytest.approx(before + 0.02)
    tab.keyboard.press("Enter")
    tab.keyboard.press("Delete")
    expect(choices).to_have_text(["1", "3", "2", "end"])
    drag(tab, 1, 1.2, 0.5)
    expect(tab.locator(".handle")).to_have_count(2)

    press(tab, "200 random points")
    record = record_of_the_board(tab, "hull")
    expect_choices(tab, record)
    press(tab, "shortest tour")
    expect(tab.locator(".points-tab .error")).to_contain_text("60 points at most")
    tab.reload()
    press(tab, "convex hull")
    expect_choices(tab, record)
    press(tab, "↩ Your points")
    expect(tab.locator(".handle")).to_have_count(2)


def test_it_is_accessible_and_fits_the_screen(tab):
    tab.add_style_tag(content="* { transition: none !important }")
    for is_dark, width in [(False, 1440), (True, 390)]:
        tab.evaluate("(dark) => document.body.classList.toggle('dark', dark)", is_dark)
        tab.set_viewport_size({"width": width, "height": 900})
        tab.wait_for_function(f"document.documentElement.scrollWidth <= {width}")
        violations = Axe().run(tab, context=".points-tab").response["violations"]
        serious = [v for v in violations if v["impact"] in {"serious", "critical"}]
        assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []
