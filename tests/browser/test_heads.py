import pytest
from playwright.sync_api import expect

from demo.service import Service
from demo.serving.settings import Settings
from tests.backbones import write_backbone, write_head
from tests.browser.diagram import assert_diagram_shows
from tests.browser.driving import press, show_heatmap

TEXT = "The river rose on Monday, and the town was flooded by noon."
# The page's own inspector, on a model that the shared app does not offer.
SHOW = """async ([view, heads]) => {
  const { Inspector } = await import("./pgn/static/inspector/inspector.js");
  const { plotly } = await import("./pgn/static/page/site.js");
  const inspector = new Inspector(view, { plotly, heads: async () => heads });
  document.querySelector("#result").replaceChildren(inspector.node);
}"""


@pytest.mark.parametrize(("write", "is_derived"), [(write_head, False), (write_backbone, True)])
def test_a_backbones_diagram_has_its_traces_numbers_and_a_derived_gate_cannot_be_moved(
    page, tmp_path, write, is_derived
):
    service = Service(Settings("cpu", (str(write(tmp_path / "t5", "t5")),)))
    trace = service.summarize(TEXT, service.default_model, {"keep_search": True, "max_length": 6})
    page.evaluate(SHOW, [service.inspect(trace), None])
    press(page, "network")
    page.focus("#result .summary")
    for index in range(3):
        page.keyboard.press("ArrowRight" if index else "Home")
        assert_diagram_shows(page, trace, index)
    expect(page.locator("[name=gate-slider]")).to_be_enabled(enabled=not is_derived)
    press(page, "Gate")
    assert ("has no gate" in page.inner_text(".explanation")) == is_derived


def test_a_click_puts_a_head_in_the_heatmap(page, tmp_path):
    expect(page.locator(".heads")).to_have_count(0)  # the LSTM has one attention
    service = Service(Settings("cpu", (str(write_backbone(tmp_path / "t5", "t5")),)))
    trace = service.explain(TEXT, "The town was flooded.", "t5", {})
    ids = [token.id for token in trace.tokens]
    heads = service.heads(TEXT, "t5", trace.options, ids, [0] * len(ids))
    page.evaluate(SHOW, [service.inspect(trace), dict(heads)])
    expect(page.locator(".summary-card")).to_contain_text("derived from its attention")
    show_heatmap(page)
    drawn = "JSON.stringify(document.querySelector('.heatmap-card .plot').data[0].z)"
    pointer = page.evaluate(drawn)

    press(page, "Show each layer and head")
    expect(page.locator("button.head")).to_have_count(6)
    page.get_by_title("layer 2, head 3").click()
    expect(page.locator(".heatmap-card h2")).to_have_text("Attention of layer 2, head 3")
    page.wait_for_function(f"before => {drawn} !== before", arg=pointer)
    press(page, "Back to the pointer")
    page.wait_for_function(f"before => {drawn} === before", arg=pointer)
