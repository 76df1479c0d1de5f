"""The page and a crowd, for docs/results.md. The machine must be idle.

python -m benchmarks.hosting [PART...]    page, class, crowd, hog or batch; by default, all
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
from playwright.sync_api import sync_playwright

import pgn
from demo.controls import PAGE_OPTIONS
from pgn.checkpoints.catalogue import DEFAULT_MODEL, bundled_models
from pgn.checkpoints.config import read_config
from pgn.text.limits import MAX_CHARACTERS
from tests.browser.driving import launch_chromium, started_app
from tests.support import example, prose, subprocess_environment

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


def crowd(app, clients=16, requests=2_000, requests_alone=60, articles=45):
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


def dearest_requests():
    """Each is about as dear as the limits allow, in its own way."""
    longest = prose(60_000)[:MAX_CHARACTERS]
    words = " ".join([word for word in prose(2_000).split() if word.isalpha()][:900])
    wide = {"beam_size": 16}
    return {
        "a long prefix": {
            "text": longest[:20_000],
            "options": {**wide, "prefix": words, "max_length": 1_000, "read": "best"},
        },
        "the longest article": {"text": longest, "options": {"read": "best"}},
        "the longest article, whole": {"text": longest, "options": {**wide, "read": "whole"}},
        "BART": {
            "text": longest[:20_000],
            "model": "bart-pointer",
            "options": {**wide, "read": "whole"},
        },
    }


def beside_a_hog(app, requests=60, at_once=4):
    """The hog has the visitors' own address, and a new session for each of its requests."""
    http, route = httpx.Client(base_url=app.url, timeout=600), "/gradio_api/call/v2/summarize"

    def ordinary():
        seconds, pauses = [], random.Random(0)
        for number in range(requests):
            start = time.perf_counter()
            assert ask(http, {"text": EXAMPLES[number % len(EXAMPLES)]})["summary"]
            seconds.append(time.perf_counter() - start)
            time.sleep(pauses.uniform(0, 0.6))  # in which the hog's work goes on
        return statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]

    def hog(request, stop):
        while not stop.is_set():
            event = http.post(route, json=request).json()["event_id"]
            with http.stream("GET", f"{route}/{event}") as reply:
                for chunk in reply.iter_bytes():  # a heartbeat comes every 15 seconds
                    assert not chunk.startswith(b"event: error"), chunk
                    if stop.is_set():
                        break

    median, idle = ordinary()
    print(f"{requests} ordinary requests, idle: median {median:.2f} s, 95th centile {idle:.2f} s")
    for name, request in dearest_requests().items():
        if model := request.get("model"):
            if read_config(bundled_models()[model]).needs_download():
                continue
            ask(http, {"text": EXAMPLES[0], "model": model, "options": {"max_length": 2}})
        with ThreadPoolExecutor(at_once) as pool:
            stop = threading.Event()
            hogs = [pool.submit(hog, request, stop) for _ in range(at_once)]
            try:
                median, slow = ordinary()
            finally:
                stop.set()
            for each in hogs:
                each.result()
        print(f"  beside {name}: {median:.2f} s and {slow:.2f} s, {slow / idle:.1f} times")
        start = time.perf_counter()
        while http.get("/health").json()["requests"]:
            time.sleep(0.02)
        print(f"    its work stopped {time.perf_counter() - start:.2f} s after it had left")


def a_class(app, visitors=40):
    """By the page's own route, from one address."""
    route, together = "/gradio_api/call/page_summarize", threading.Barrier(visitors)

    def press(number):
        text = f"Zorvik{number} reports that {EXAMPLES[number % len(EXAMPLES)]}"
        request = {"text": text, "model": DEFAULT_MODEL, "options": PAGE_OPTIONS}
        together.wait()
        start = time.perf_counter()
        joined = http.post(route, json={"data": [json.dumps(request)]})
        reply = http.get(f"{route}/{joined.json()['event_id']}").text
        return f"Zorvik{number} reports" in reply, time.perf_counter() - start

    with httpx.Client(base_url=app.url, timeout=120) as http, ThreadPoolExecutor(visitors) as pool:
        answered, seconds = zip(*pool.map(press, range(visitors)), strict=True)
    print(
        f"{visitors} visitors at once: {sum(answered)} answered, in"
        f" {statistics.median(seconds):.1f} s (median) and {max(seconds):.1f} s at worst"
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


def one_visitor(app):
    resident_memory(app)
    click_to_paint(app)


SERVED = {"page": one_visitor, "class": a_class, "crowd": crowd, "hog": beside_a_hog}


def main(parts):
    if served := [SERVED[part] for part in parts if part != "batch"]:
        start = time.perf_counter()
        with started_app(subprocess.DEVNULL) as app:
            httpx.get(app.url, timeout=60).raise_for_status()
            print(f"python app.py to serving: {time.perf_counter() - start:.1f} s")
            for measure in served:
                measure(app)
    if "batch" in parts:
        batch_memory()


if __name__ == "__main__":
    main(sys.argv[1:] or [*SERVED, "batch"])
