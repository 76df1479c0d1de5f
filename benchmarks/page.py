"""What the page's own features cost: `python -m benchmarks.page`, on an idle machine."""

import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

import pgn
from demo.examples import load_examples
from tests.browser.driving import launch_chromium, press, running_app, show_heatmap, step, upload
from tests.support import large_trace

HOVERS = 100
# From the pointer's event to the first task after the frame that shows its effect.
RECORD_HOVERS = """() => {
  window.delays = [];
  addEventListener("mouseover", ({ target, timeStamp }) => {
    if (!target.dataset.step) return;
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp)));
  });
}"""


def search_cost(rounds=9):
    """Off and on by turns, so that a drift in the machine's speed falls on both."""
    model, articles = pgn.load(device="cpu"), load_examples().values()

    def seconds(keep):
        start = time.process_time()
        for article in articles:
            model.summarize(article, keep_search=keep)
        return time.process_time() - start

    seconds(True)
    ratios = [seconds(True) / seconds(False) for _ in range(rounds)]
    print(f"keep_search: {statistics.median(ratios) - 1:.0%} more CPU time")


def report_hovers(page, name):
    steps = page.locator("[data-step]").count()
    show_heatmap(page)
    page.locator(".masthead").scroll_into_view_if_needed()
    page.wait_for_timeout(1000)
    page.evaluate(RECORD_HOVERS)
    for index in range(HOVERS):
        step(page, index * 37 % steps).hover()
        page.wait_for_timeout(60)
    delays = page.evaluate("delays")
    usual, slow = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
    print(f"hover to paint, {name}: median {usual:.0f} ms, 95th percentile {slow:.0f} ms")


def hover_timings():
    expect.set_options(timeout=60_000)
    with (
        running_app() as url,
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as folder,
    ):
        browser = launch_chromium(playwright)

        def fresh_page():
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(url)
            expect(step(page, 0)).to_be_visible()
            return page

        for panel in ("article", "network", "search"):
            with fresh_page() as page:
                press(page, panel)
                report_hovers(page, f"the first example's {panel}")
        for source_length, steps in [(400, 100), (1000, 140)]:
            trace = large_trace(Path(folder) / str(steps), source_length, steps)
            with fresh_page() as page:
                upload(page, "trace.json", trace.to_json().encode())
                expect(step(page, steps - 1)).to_be_visible()
                report_hovers(page, f"{source_length} by {steps}")


if __name__ == "__main__":
    search_cost()
    hover_timings()
