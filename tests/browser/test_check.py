from playwright.sync_api import expect

import pgn
from demo.export import standalone_html
from tests.browser.driving import open_tab, press, trace_of
from tests.support import MARKUP, example, prose

ARTICLE = f"🌉 {prose(700)}\n\nThe Quorn lighthouse 🌊 will shut in 2031, its keeper said."
SPLICED = "The project ran two years late after storms cut Drumlithy off."


def test_verdicts_lead_and_a_claim_shows_its_evidence(page, judge):
    summary = (
        f"Here is a summary:\n- It said {MARKUP}\n- **The 🌊 Quorn** lighthouse shuts in 2045."
    )
    report = pgn.check(ARTICLE, summary, judge)
    open_tab(page, "Check")
    page.fill("#article textarea", ARTICLE)
    page.fill("#summary textarea", summary)
    page.click("#check")
    claims = page.locator(".claim")
    expect(claims.locator("button")).to_have_text([claim.text for claim in report.claims])
    expect(claims.first).to_contain_text(MARKUP)
    for row, claim in zip(claims.all(), report.claims, strict=True):
        expect(row.locator(".badge")).to_contain_text(claim.verdict.replace("_", " "))
    expect(page.locator(".verdicts")).to_contain_text("not checked: “Here is a summary:”")
    expect(page.locator(".caution")).to_contain_text("has not been measured")

    claims.last.locator("button").press("Enter")
    best = page.locator('.evidence [data-rank="0"]')
    expect(best).to_have_text(ARTICLE.splitlines()[-1])
    expect(best).to_be_in_viewport()
    expect(claims.last.locator("mark").last).to_have_text("2045")
    expect(page.locator("#checked .summary")).to_contain_text(MARKUP)

    page.fill("#summary textarea", "Der Leuchtturm wird bald geschlossen, sagte sein Wärter.")
    expect(claims).to_have_count(0)
    page.click("#check")
    expect(page.get_by_role("alert")).to_contain_text("does not look like English")


def test_one_click_checks_a_models_summary(page):
    press(page, "Check this summary")
    sentences = trace_of(example("invented-names")).summary.splitlines()
    expect(page.locator(".claim button")).to_have_text(sentences)


def test_the_inspector_marks_a_leap_and_an_export_lists_the_findings(blank_page, tmp_path):
    trace = pgn.explain(example("invented-names"), f"It cost $17. {SPLICED}")
    (tmp_path / "out.html").write_text(standalone_html(trace, with_findings=True), "utf-8")
    blank_page.goto((tmp_path / "out.html").as_uri())
    expect(blank_page.locator(".summary .leap")).to_have_text(["storms"])
    expect(blank_page.locator(".legend")).to_contain_text("leaps to another sentence")
    blank_page.locator(".findings").get_by_role("button", name="The number “17”").click()
    expect(blank_page.locator(".word")).to_have_text("17")
