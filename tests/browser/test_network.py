"""The diagram, the search's tree and the projector view, each held to the trace."""

from itertools import pairwise

from playwright.sync_api import expect

from demo.controls import UNAIDED
from tests.browser.diagram import assert_diagram_shows, near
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
    forced = trace_of(FIRST, force_p_gen=1, **UNAIDED)
    expect(page.locator(".before")).to_be_visible()
    expect_summary(page, forced)
    assert_diagram_shows(page, forced, 1)
    expect(page.locator(".versions")).to_contain_text("no retell or repeat blocking")
    expect(page.locator("[name=block_repeats]")).not_to_be_checked()
    press(page, "Free it")
    expect(page.locator("[name=block_repeats]")).to_be_checked()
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
