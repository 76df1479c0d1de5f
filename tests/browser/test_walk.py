"""A seeded random walk over the page. PGN_WALK_ACTIONS and PGN_WALK_SEED give another."""

import os
import random

from playwright.sync_api import expect

from demo.controls import UNAIDED
from tests.browser.driving import Network, choose_model, open_tab, press, set_option, trace_of
from tests.support import example

ACTIONS = int(os.environ.get("PGN_WALK_ACTIONS", 40))
SEED = int(os.environ.get("PGN_WALK_SEED", 0))

NAMES = ["Odalys", "Thrunk", "Pellwick", "Ysolde", "Marrow", "Vintry"]
DEEDS = ["opened a bakery", "lost the final", "found a comet", "closed the mill", "sold the ferry"]

# In one call, so that inputs and results are those of one moment.
SCREEN = """() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const one = (selector) => document.querySelector(selector);
  const words = (root) => all(".summary:not(.before) p", root).map((line) => line.textContent);
  return {
    article: one("#article textarea").value,
    model: one("#model .name")?.textContent,
    max_length: one("[name=max_length]")?.value,
    summary: one("#result .summary") && words(one("#result")),
    rows: all(".model-row").map((row) => [row.querySelector("h2").textContent, words(row)]),
    shownArticles: all(".article").map((node) => node.textContent),
    setAside: all(".saved li span").map((node) => node.textContent),
  };
}"""


class Walker:
    """Does what a visitor might, and remembers what they would expect to find."""

    def __init__(self, page, rng):
        self.page, self.rng, self.network = page, rng, Network(page)
        self.tab, self.article = "Summarize", example("invented-names")
        self.model, self.max_length = "pgn-coverage", ""
        self.typed, self.results_seen = set(), 0

    def sentence(self):
        name, deed = self.rng.choice(NAMES), self.rng.choice(DEEDS)
        return f"Mayor {name} {deed} on day {self.rng.randrange(10**6)}."

    def go_to(self, *tabs):
        if self.tab not in tabs:
            self.tab = self.rng.choice(tabs)
            open_tab(self.page, self.tab)

    def paste(self):
        self.go_to("Summarize", "Compare", "Check")
        self.article = self.sentence()
        self.typed.add(self.article)
        self.page.fill("#article textarea", self.article)

    def type_more(self):
        self.go_to("Summarize", "Compare", "Check")
        word = f"{self.rng.choice(NAMES)[:2]} "
        self.page.press("#article textarea", "Control+Home")
        self.page.keyboard.type(word)
        self.typed.discard(self.article)
        self.article = word + self.article
        self.typed.add(self.article)

    def chip(self):
        self.go_to("Summarize", "Compare", "Check")
        name = self.rng.choice(["sport", "science"])
        self.article = example(name)
        press(self.page, name)

    def switch_tab(self):
        self.go_to(self.rng.choice(["Summarize", "Compare", "Check", "Pointer Network", "About"]))

    def switch_model(self):
        self.go_to("Summarize")
        self.model = self.rng.choice(["pgn-coverage", "pgn", "seq2seq"])
        choose_model(self.page, self.model)

    def change_option(self):
        self.go_to("Summarize")
        self.max_length = self.rng.choice(["", "4", "7"])
        set_option(self.page, "max_length", self.max_length)
        self.page.keyboard.press("Escape")

    def double_click(self):
        self.go_to("Summarize", "Compare")
        self.page.dblclick(f"#{self.tab.lower()}")

    def reload(self):
        self.network.held.clear()
        self.page.reload()
        expect(self.page.get_by_role("tab", name=self.tab, selected=True)).to_be_visible()

    def spoil_replies(self):
        self.network.mode = self.rng.choice(["hold", "fail"])

    def wait_for_replies(self):
        self.network.release()
        expect(self.page.locator(".working")).to_have_count(0)

    def check_screen(self):
        screen = self.page.evaluate(SCREEN)
        assert screen["article"] == self.article
        for text in self.typed - {self.article}:
            assert text[:120] in screen["setAside"]
        for shown in screen["shownArticles"]:
            assert "".join(shown.split()).endswith("".join(self.article.split())[-40:])
        if self.tab == "Summarize":
            assert (screen["model"], screen["max_length"]) == (self.model, self.max_length)
        results = [(model, UNAIDED, lines) for model, lines in screen["rows"]]
        if screen["summary"]:
            options = {"max_length": int(self.max_length)} if self.max_length else {}
            results.append((self.model, options, screen["summary"]))
        for model, options, lines in results:
            assert lines == trace_of(self.article, model, **options).summary.splitlines()
        self.results_seen += bool(results)


def test_no_typed_text_is_lost_and_no_result_stands_under_other_inputs(page):
    walker = Walker(page, random.Random(SEED))
    actions = [
        *(walker.paste, walker.type_more, walker.chip, walker.switch_tab, walker.switch_model),
        *(walker.change_option, walker.double_click, walker.reload, walker.spoil_replies),
        *[walker.wait_for_replies] * 2,
    ]
    for _ in range(ACTIONS):
        walker.rng.choice(actions)()
        walker.check_screen()
    print(f"{walker.results_seen} of {ACTIONS} screens had a result; {len(walker.typed)} texts")
    assert walker.results_seen > 0

    walker.network.mode = "fail"
    walker.go_to("Summarize")
    for text in walker.typed - {walker.article}:
        press(page, "Saved")
        row = page.locator(".saved li", has=page.get_by_text(text[:120], exact=True))
        press(row, "Bring back")
        expect(page.locator("#article textarea")).to_have_value(text)
