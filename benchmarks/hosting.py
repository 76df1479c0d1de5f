"""The page and a crowd, for docs/results.md: `python -m benchmarks.hosting`, when idle."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
from playwright.sync_api import sync_playwright

import pgn
from pgn.checkpoints.catalogue import bundled_models
from pgn.checkpoints.config import read_config
from tests.browser.driving import launch_chromium, started_app
from tests.support import example, subprocess_environment

EXAMPLES = [example(name) for name in ("news", "sport", "science", "long-read", "invented-names")]
BAD_REQUESTS = [
    {"text": ""},
    {"text": "Oslo"},
    {"text": "a" * 200_001},
    {"text": EXAMPLES[0], "model": "../pgn"},
    {"text": EXAMPLES[0], "options": {"beam_size": 0}},
]

# From the click to the first task after a frame that has a new summary.
CLICK_TO_PAINT = """async () => {
  const isInNextFrame = (isThere) =>
    new Promise((done) => requestAnimationFrame(() => setTimeout(done, 0, isThere())));
  const old = document.querySelector("#result .summary");
  const start = performance.now();
  document.getElementById("summarize").click();
  const summary = () => document.querySelector("#result .summary");
  while (!(await isInNextFrame(() => summary() && summary() !== old)));
  return (performance.now() - start) / 1000;
}"""


def megabytes(pid):
    """Resident, with whatever its forked workers do not share with it."""
    process = psutil.Process(pid)
    total = process.memory_info().rss
    for worker in process.children():
        with suppress(psutil.Error):  # it has just ended
            total += worker.memory_full_info().uss
    return total / 1e6


def ask(http, request):
    """A trace or an error, by the two requests that curl makes."""
    route = "/gradio_api/call/v2/summarize"
    event = http.post(route, json=request).raise_for_status().json()["event_id"]
    reply = json.loads(http.get(f"{route}/{event}").text.rpartition("\ndata: ")[2])
    return reply[0] if isinstance(reply, list) else reply


def resident_memory(app):
    names = [name for name, path in bundled_models().items() if not read_config(path).is_pretrained]
    with httpx.Client(base_url=app.url, timeout=120) as http:
        for name in names:
            assert ask(http, {"text": example("long-read"), "model": name})["summary"]
    print(f"resident, having run {', '.join(names)}: {megabytes(app.pid):.0f} MB")


def click_to_paint(app, clicks=10):
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1440, "height": 900})
        page.goto(app.url)
        times = []
        for click in range(clicks):
            page.wait_for_selector("#result .summary")
            page.fill("#article textarea", f"{EXAMPLES[click % len(EXAMPLES)]} ({click})")
            page.wait_for_timeout(500)
            times.append(page.evaluate(CLICK_TO_PAINT))
    median, worst = statistics.median(times), max(times)
    print(f"click to painted summary: {median:.2f} s (median of {clicks}; worst {worst:.2f} s)")


def crowd(app, clients=16, requests=500, requests_alone=60, articles=45):
    """Each article opens with its own name, so that no summary can pass for another's."""
    texts = [f"Zorvik{n} reports that {EXAMPLES[n % len(EXAMPLES)]}" for n in range(articles)]
    expected = [(trace.text, trace.summary) for trace in pgn.load().summarize_many(texts)]

    def is_answered_rightly(http, number):
        if number % 10 == 9:
            return bool(ask(http, BAD_REQUESTS[number // 10 % len(BAD_REQUESTS)]).get("error"))
        reply = ask(http, {"text": texts[number % articles]})
        return (reply.get("text"), reply.get("summary")) == expected[number % articles]

    for at_once, count in [(1, requests_alone), (clients, requests)]:
        with (
            httpx.Client(base_url=app.url, timeout=120) as http,
            ThreadPoolExecutor(at_once) as pool,
        ):
            start, right, memory = time.perf_counter(), 0, []
            for done, is_right in enumerate(
                pool.map(is_answered_rightly, [http] * count, range(count)), 1
            ):
                right += is_right
                if done % max(1, count // 5) == 0:
                    memory.append(f"{megabytes(app.pid):.0f}")
            rate = count / (time.perf_counter() - start)
        print(
            f"{at_once} at once, {count} requests, one in ten bad: {right} answered rightly,"
            f" {rate:.1f} a second; MB after each fifth: {', '.join(memory)}"
        )


def batch_memory(sizes=(500, 5000)):
    """With articles of one sentence, since it is the number of rows that is in question."""
    sentences = [line for text in EXAMPLES for line in text.splitlines() if len(line) > 60]
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            rows = ({"article": f"{n}: {sentences[n % len(sentences)][:70]}"} for n in range(size))
            Path(folder, "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
            command = [sys.executable, "-m", "pgn", "batch", "in.jsonl", "out.jsonl"]
            process, peak = subprocess.Popen(command, cwd=folder, env=subprocess_environment()), 0
            while process.poll() is None:
                peak = max(peak, megabytes(process.pid))
                time.sleep(0.5)
            assert process.returncode == 0
        print(f"pgn batch, {size:,} rows: {peak:.0f} MB at most")


def page_and_crowd(clicks=10, **crowd_size):
    start = time.perf_counter()
    with started_app() as app:
        httpx.get(app.url, timeout=60).raise_for_status()
        print(f"python app.py to serving: {time.perf_counter() - start:.1f} s")
        resident_memory(app)
        click_to_paint(app, clicks)
        crowd(app, **crowd_size)


if __name__ == "__main__":
    page_and_crowd()
    batch_memory()
