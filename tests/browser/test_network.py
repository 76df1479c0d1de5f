"""The diagram, the search's tree and the projector view, each held to the trace."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    choose_model,
    expect_summary,
    press,
    set_option,
    step,
    trace_of,
)
from tests.support import example

FIRST = example("invented-names")

# What is printed, and each bar's height as a share of a bar of 1.
DIAGRAM = """() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const number = (node) => node && Number(node.textContent.replace("<0.001", "0"));
  const height = (node) => Number(node.style.getPropertyValue("--height"));
  const bars = (part) => all(`.part.${part} .slot:not([hidden])`).map((slot) => ({
    text: slot.querySelector(".label").title,
    value: number(slot.querySelector(".value")),
    parts: all(".copied-part, .generated-part", slot).map(height),
    isWritten: slot.matches(".written"),
  }));
  const row = (part, read) =>
    all(`.part.${part} [data-token]`).map((cell) => [Number(cell.dataset.token), read(cell)]);
  return {
    final: bars("final"),
    vocabulary: bars("vocabulary"),
    attention: row("attention", number),
    coverage: row("coverage", number),
    words: row("source", (cell) => cell.textContent),
    valves: all(".valve span b").map(number),
  };
}"""


def near(value):
    return pytest.approx(value, abs=0.0051)


def weight(token, source):
    return dict(enumerate(token.attention, token.attention_start)).get(source, 0)


def assert_diagram_shows(page, trace, index, gate=None):
    token, shown = trace.tokens[index], page.evaluate(DIAGRAM)
    held, gate = gate is not None, token.p_gen if gate is None else gate
    mixed = [(gate * w.p_vocab, (1 - gate) * w.p_copy) for w in token.contenders]
    likeliest = sorted(mixed, key=sum, reverse=True)
    for bar, parts in zip(shown["final"][:-1][:3], likeliest, strict=False):
        assert (bar["value"], bar["parts"]) == (near(sum(parts)), near(list(parts)))
    assert sum(sum(bar["parts"]) for bar in shown["final"]) == near(1)
    if not held:
        [written] = [bar for bar in shown["final"] if bar["isWritten"]]
        assert (written["text"], written["value"]) == (token.text, near(token.prob))
    if shown["vocabulary"]:
        assert shown["vocabulary"][0]["value"] == near(max(w.p_vocab for w in token.contenders))
    if shown["valves"]:
        assert shown["valves"] == near([1 - gate, gate])

    assert max(value for _, value in shown["attention"]) == near(max(token.attention))
    for source, value in shown["attention"]:
        assert value == near(weight(token, source))
    for source, value in shown["coverage"]:
        assert value == near(sum(weight(earlier, source) for earlier in trace.tokens[:index]))
    for source, word in shown["words"]:
        assert word == trace.text[trace.source[source].start : trace.source[source].end]


def test_the_diagram_has_each_kind_of_models_parts_and_its_traces_numbers(page):
    press(page, "network")
    for model, lacks in [
        ("pgn-coverage", []),
        ("seq2seq", ["No gate"]),
        ("pointer-net", ["No vocabulary", "No gate"]),
    ]:
        choose_model(page, model)
        trace = trace_of(FIRST, model)
        expect_summary(page, trace)
        expect(page.locator(".lack")).to_contain_text(lacks)
        expect(page.locator(".lack")).to_have_count(len(lacks))
        expect(page.locator(".wires .weighed")).to_have_count(1 if lacks else 2)
        least_sure = min(range(len(trace.tokens)), key=lambda index: trace.tokens[index].prob)
        for index in {1, least_sure, len(trace.tokens) - 1}:
            step(page, index).hover()
            assert_diagram_shows(page, trace, index)

        step(page, least_sure).click()
        for name in page.locator(".part-name").all():
            name.click()
            expect(page.locator(".explanation math").first).to_be_visible()
        total = page.locator(".explanation mn").last.text_content()  # the final distribution's
        assert float(total.lstrip("<")) == near(trace.tokens[least_sure].prob)


def test_dragging_the_gate_remixes_at_once_and_letting_go_decodes(page):
    trace, requests = trace_of(FIRST), []
    press(page, "network")
    step(page, 1).click()
    page.on("request", lambda request: "gradio_api" in request.url and requests.append(request))
    slider = page.locator("[name=gate-slider]")
    slider.hover()
    page.mouse.down()
    assert_diagram_shows(page, trace, 1, gate=float(slider.input_value()))
    page.mouse.move(1400, 500)
    assert_diagram_shows(page, trace, 1, gate=1)
    assert requests == []

    page.mouse.up()
    forced = trace_of(FIRST, force_p_gen=1)
    expect(page.locator(".before")).to_be_visible()
    expect_summary(page, forced)
    assert_diagram_shows(page, forced, 1)
    press(page, "Free it")
    expect_summary(page, trace)


def test_the_projector_follows_the_keys_and_flows_unless_motion_is_reduced(page):
    trace = trace_of(FIRST)
    press(page, "network")
    press(page, "Projector")
    expect(page.locator(".entry, .masthead, .step-card").locator("visible=true")).to_have_count(0)
    for card in (".summary-card", ".network-card"):
        expect(page.locator(card)).to_be_in_viewport(ratio=1)
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert_diagram_shows(page, trace, 2)

    flowing = "document.getAnimations().some((one) => one.animationName === 'flow')"
    assert not page.evaluate(flowing)
    page.keyboard.press("Space")
    assert page.evaluate(flowing)
    page.emulate_media(reduced_motion="reduce")
    assert not page.evaluate(flowing)
    expect(page.locator('.selected[data-step="2"]')).to_have_count(0)  # it plays all the same
    page.keyboard.press("Escape")
    expect(page.locator(".step-card")).to_be_visible()


def test_the_tree_has_every_hypothesis_shares_the_selection_and_goes_on_from_a_rival(page):
    options = {"beam_size": 8, "min_length": 100, "max_length": 130}
    if trace_of(FIRST).options["retell"]:  # which leaves the search few rivals
        options["retell"] = False
    for name, value in options.items():
        set_option(page, name, value)
    page.keyboard.press("Escape")
    trace = trace_of(FIRST, **options)
    expect_summary(page, trace)
    press(page, "search")
    hypotheses = page.locator(".hypothesis")
    expect(hypotheses).to_have_count(len(trace.search))
    boxes = hypotheses.evaluate_all(
        "(all) => all.map((n) => [n.offsetTop, n.offsetLeft, n.offsetLeft + n.offsetWidth])"
    )
    boxes.sort()
    for (lane, _, right), (next_lane, left, _) in pairwise(boxes):
        assert next_lane > lane or left > right

    def shown(index):
        return hypotheses.nth(index)

    ninetieth = next(i for i, node in enumerate(trace.search) if node.step == 90)
    step(page, 90).hover()
    expect(shown(ninetieth)).to_be_in_viewport(ratio=1)
    shown(ninetieth).click()
    expect(page.locator(".step-card h2")).to_contain_text("Step 91 of")

    rival = next(i for i, n in enumerate(trace.search) if n.end == "outscored" and n.parent)
    shown(rival).hover()
    expect(page.locator(".search .readout")).to_contain_text("outscored")
    shown(rival).click()
    prefix, index = [], rival
    while index is not None:
        prefix, index = [trace.search[index].id, *prefix], trace.search[index].parent
    expect(page.locator(".before")).to_be_visible()
    expect_summary(page, trace_of(FIRST, **options, prefix=prefix))
