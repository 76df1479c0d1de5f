"""The real app, started as a user starts it, and a real Chromium to look at it."""

import os

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.driving import launch_chromium, running_app, visit
from tests.judges import write_judge

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except Error:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("No Chromium: install it, or run `playwright install chromium`.")
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def uploads(tmp_path_factory):
    return tmp_path_factory.mktemp("uploads")


@pytest.fixture(scope="session")
def judge(tmp_path_factory):
    return write_judge(tmp_path_factory.mktemp("models") / "judge", "contradiction")


@pytest.fixture(scope="session")
def app_log(tmp_path_factory):
    return tmp_path_factory.mktemp("log") / "app.log"


@pytest.fixture(scope="session")
def app_url(uploads, app_log, judge):
    variables = {"GRADIO_TEMP_DIR": str(uploads), "PGN_CHECKER": str(judge)}
    with app_log.open("w") as log, running_app(log, **variables) as url:
        yield url


@pytest.fixture
def blank_page(browser, app_url):
    with visit(browser, app_url) as page:
        yield page


@pytest.fixture
def page(blank_page, app_url):
    blank_page.goto(app_url)
    expect(blank_page.locator("#result .summary")).to_be_visible()
    return blank_page
