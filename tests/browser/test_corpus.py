"""What comes of a whole file of rows: its report, and its traces."""

import json

import pytest
from playwright.sync_api import expect

import pgn
from tests.browser.driving import expect_summary, press, visit
from tests.support import MARKUP, example, run_cli

TEXTS = [example("news"), example("sport"), f"{example('science')} {MARKUP}"]


@pytest.fixture
def rows(tmp_path):
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps({"article": text}) for text in TEXTS))
    return tmp_path / "in.jsonl"


def test_the_report_draws_its_figures_offline_and_opens_their_extremes(browser, rows, capsys):
    report = rows.with_name("report.html")
    [entry] = json.loads(run_cli(capsys, "analyze", rows, "--out", report, "--json")[1])["models"]
    figures = entry["measures"]["copy_rate"]
    with visit(browser, "file:", viewport={"width": 500, "height": 500}) as page:
        page.goto(report.as_uri(), timeout=120_000)
        expect(page.locator(".chart .barlayer")).to_have_count(len(entry["measures"]))
        drawn = page.locator(".copy_rate .chart").evaluate("node => node.data[0].y")
        assert drawn == [each["value"] for each in figures["bins"].values()]
        assert page.evaluate("document.documentElement.scrollWidth") <= 500
        page.locator(".copy_rate td:last-child button").first.click()
        expect_summary(page, pgn.summarize(TEXTS[figures["lowest"][0]["row"] - 1]))
        press(page, "Back to the plots")
        expect(page.locator(".copy_rate button:focus")).to_be_in_viewport()


def test_the_page_steps_through_a_batchs_traces_and_keeps_the_visitors_text(page, rows, capsys):
    run_cli(capsys, "batch", rows, rows.with_name("out.csv"), "--traces", rows.with_name("traces"))
    files = sorted(rows.with_name("traces").iterdir())
    traces = [pgn.Trace.from_json(file.read_bytes()) for file in files]
    page.fill("#article textarea", "My own words.")
    page.locator(".takes-files input[type=file]").set_input_files(files[::-1])
    expect_summary(page, traces[0])
    press(page, "Previous file")
    expect_summary(page, traces[2])
    expect(page.locator(".file-stepper")).to_contain_text("3 of 3")
    page.get_by_role("combobox", name="File").select_option(files[1].name)
    expect_summary(page, traces[1])
    press(page, "↩ Your text")
    expect(page.locator("#article textarea")).to_have_value("My own words.")
