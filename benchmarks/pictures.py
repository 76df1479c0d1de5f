"""Retakes the README's pictures, from the running page: `python -m benchmarks.pictures`."""

import io

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from demo.examples import load_examples
from tests.browser.driving import (
    expect_summary,
    launch_chromium,
    press,
    running_app,
    step,
    trace_of,
)
from tests.support import ROOT

WORDS_PLAYED = 6
FRAMES_A_WORD = 9
FRAME_MILLISECONDS = 150
# One turn of each looping animation takes three frames, and the others are let finish.
POSE = """(frame) => {
  for (const animation of document.getAnimations()) {
    if (animation.animationName !== "flow") animation.finish();
    else {
      animation.pause();
      animation.currentTime = ((frame % 3) / 3) * animation.effect.getTiming().duration;
    }
  }
}"""


def picture(page):
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def telling_step(page):
    """A new word if the summary has one, and otherwise a copied name."""
    for kind in ("new", "oov", "token"):
        if (word := page.locator(f".summary .{kind}")).count():
            return int(word.first.get_attribute("data-step"))


def open_example(page):
    """The first whose summary has a new word."""
    for label, text in load_examples().items():
        trace = trace_of(text)
        if any(token.kind == "new" for token in trace.tokens):
            press(page, label)
            return expect_summary(page, trace)


def workspace(page):
    step(page, telling_step(page)).hover()
    page.mouse.move(0, 0)
    picture(page).save(ROOT / "assets" / "screenshot.png", optimize=True)


def diagram(page):
    count = page.locator(".summary [data-step]").count()
    first = max(min(telling_step(page) - WORDS_PLAYED + 3, count - WORDS_PLAYED), 0)
    press(page, "network")
    press(page, "Projector")
    page.add_style_tag(content=".explanation, .stage .actions { display: none !important }")
    page.add_style_tag(content="body { background: white }")  # a small palette would tint its grey
    frames = []
    for index in range(first, first + WORDS_PLAYED):
        step(page, index).click()
        page.evaluate("document.querySelector('.stage').classList.add('playing')")
        for frame in range(3):
            page.evaluate(POSE, frame)
            frames.append(picture(page))
        frames += frames[-3:] * (FRAMES_A_WORD // 3 - 1)
    # One palette and no dithering, so that a frame stores only what moved.
    width, height = frames[0].size
    sheet = Image.new("RGB", (width, height * WORDS_PLAYED))
    for row, frame in enumerate(frames[::FRAMES_A_WORD]):
        sheet.paste(frame, (0, row * height))
    palette = sheet.quantize(96, Image.Quantize.FASTOCTREE)
    start, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    target = ROOT / "assets" / "diagram.gif"
    start.save(target, save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0)


if __name__ == "__main__":
    with running_app() as url, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for take, width, height in [(workspace, 1440, 900), (diagram, 1000, 600)]:
            page = browser.new_page(viewport={"width": width, "height": height})
            page.goto(url)
            expect(step(page, 0)).to_be_visible(timeout=30_000)
            open_example(page)
            take(page)
