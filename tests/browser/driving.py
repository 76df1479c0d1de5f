"""Starting the app and the browser, and reading the page."""

import json
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from playwright.sync_api import expect

import pgn
from demo.controls import PAGE_OPTIONS
from tests.support import ROOT, free_port, subprocess_environment


def launch_chromium(playwright):
    """The system's if it has one, and otherwise Playwright's own."""
    installed = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return playwright.chromium.launch(executable_path=next(installed, None), args=[only_here])


@contextmanager
def visit(browser, app_url, **settings):
    """A fresh browser's page, which must see no script error and ask no other host."""
    context = browser.new_context(**{"viewport": {"width": 1440, "height": 900}, **settings})
    problems = []

    def on_request(request):
        if not request.url.startswith((app_url, "file:", "blob:", "data:")):
            problems.append(request.url)

    def on_console(message):
        if message.type == "error" and "net::ERR_" not in message.text:  # tests cut connections
            problems.append(message.text)

    context.on("request", on_request)
    context.on("console", on_console)
    context.on("weberror", lambda problem: problems.append(problem.error.stack))
    yield context.new_page()
    context.close()
    assert problems == []


class App(NamedTuple):
    url: str
    pid: int


@contextmanager
def running_app(log=None, **variables):
    with started_app(log, **variables) as app:
        yield app.url


@contextmanager
def started_app(log=None, **variables):
    port = free_port()
    address = {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port)}
    environment = subprocess_environment(**{"PGN_CHECKER": "off", **address, **variables})
    server = subprocess.Popen([sys.executable, "app.py"], cwd=ROOT, env=environment, stderr=log)
    try:
        deadline = time.monotonic() + 180
        while not _is_listening(port):
            assert server.poll() is None, "app.py exited"
            assert time.monotonic() < deadline, "app.py did not start"
            time.sleep(0.2)
        yield App(f"http://127.0.0.1:{port}", server.pid)
    finally:
        server.terminate()
        server.wait()
    assert server.returncode == 0 or sys.platform == "win32", "SIGTERM did not stop it cleanly"


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def trace_of(text, model="pgn-coverage", **options):
    """What the page should show, from the library."""
    return _summarize(text, model, json.dumps({**PAGE_OPTIONS, **options}, sort_keys=True))


@cache
def _summarize(text, model, options):
    return pgn.summarize(text, model, **json.loads(options))


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def choose_model(page, name):
    page.click("#model")
    page.click(f'.models [value="{name}"]')


def set_option(page, name, value):
    control = page.locator(f'.entry [name="{name}"]')
    if not control.is_visible():
        page.get_by_role("button", name="Options").click()
    if isinstance(value, bool):
        control.set_checked(value)
    elif control.evaluate("node => node.tagName") == "SELECT":
        control.select_option(value)
    else:
        control.fill(str(value))
        control.blur()


def show_heatmap(page):
    page.locator(".plot-frame").scroll_into_view_if_needed()
    expect(page.locator(".heatmaplayer image")).to_be_attached()


class Network:
    """Stands between the page and the server, to hold replies back or cut them off."""

    def __init__(self, page):
        self.mode, self.held = "pass", []
        page.route("**/gradio_api/call/*/*", self._on_reply)

    def _on_reply(self, route):
        if self.mode == "hold":
            self.held.append(route)
        elif self.mode == "fail":
            route.abort()
        else:
            route.continue_()

    def release(self):
        """The latest first, so that an earlier answer comes after a later one."""
        self.mode = "pass"
        while self.held:
            self.held.pop().continue_()


def step(page, index):
    return page.locator(f'[data-step="{index}"]:visible')


def background(locator):
    return locator.evaluate("node => getComputedStyle(node).backgroundColor")


def expect_summary(scope, trace):
    expect(scope.locator(".summary:not(.before):visible p")).to_have_text(
        trace.summary.splitlines()
    )


def summarize(page, text):
    page.fill("#article textarea", text)
    page.click("#summarize")


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator(".takes-files input[type=file]").set_input_files(file)


def saved(page, name):
    press(page, "Export")
    with page.expect_download() as download:
        press(page, f"Save {name}")
    assert download.value.suggested_filename == name
    return download.value.path().read_bytes()
