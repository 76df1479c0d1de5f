"""The timings in docs/results.md. Run `make bench` on an idle machine."""

import json
import statistics
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pgn
from benchmarks.page import hover_timings, search_cost
from benchmarks.points import points_timings
from demo.controls import PAGE_OPTIONS
from demo.files import script_json
from demo.views import what_if_view
from pgn.checkpoints.catalogue import DEFAULT_MODEL, locate
from pgn.checkpoints.config import read_config
from pgn.cli.batch import summarize_file
from pgn.runtime.distributed import DistributedContext
from pgn.text.limits import MAX_CHARACTERS
from tests.support import CPU, example, prose


def seconds(work, repeats=5):
    """The median of several runs, after one to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        with suppress(pgn.InputError):
            work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def model_timings():
    model, text = pgn.load(device="cpu"), example("long-read")
    view = what_if_view(model.summarize(text, **PAGE_OPTIONS), read_config(locate(DEFAULT_MODEL)))
    print(f"sent to the page for {len(text.split())} words: {len(script_json(view)) / 1e3:.0f} KB")

    for words in (800, 8000):
        text = prose(words)
        size = len(model.summarize(text, read="whole").to_json()) / 1000
        taken = seconds(lambda text=text: model.summarize(text, read="whole"), 3)
        print(f"{words} words, read whole: {taken:.2f} s, {size:.0f} KB")

    fillings = {
        "prose": prose(40_000),
        "one word": "a" * MAX_CHARACTERS,
        "punctuation": "?!." * MAX_CHARACTERS,
    }
    for name, filling in fillings.items():
        text = f"{example('news')} {filling}"[:MAX_CHARACTERS]
        taken = seconds(lambda text=text: model.summarize(text), 3)
        print(f"200,000 characters, {name}: {taken:.2f} s")
    too_long = "a" * (MAX_CHARACTERS + 1)
    print(f"one character more, refused: {seconds(lambda: model.summarize(too_long)):.4f} s")


def batch_timings(rows=256, alone=64):
    """Articles of 600 words, each starting at another place in the examples."""
    model, words = pgn.load(device="cpu"), prose(10_000).split(" ")
    texts = [" ".join(words[start : start + 600]) for start in range(0, 31 * rows, 31)]
    model.summarize(texts[0])
    start = time.perf_counter()
    expected = [model.summarize(text).summary for text in texts[:: rows // alone]]
    single_rate = alone / (time.perf_counter() - start)
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        source.write_text("\n".join(json.dumps({"article": text}) for text in texts))
        start = time.perf_counter()
        summarize_file(source, target, "article", DEFAULT_MODEL, DistributedContext(CPU), {})
        rate = rows / (time.perf_counter() - start)
        found = [json.loads(line)["summary"] for line in target.read_text("utf-8").splitlines()]
    same = sum(map(str.__eq__, expected, found[:: rows // alone]))
    print(
        f"articles a second: {single_rate:.1f} one at a time, {rate:.1f} in pgn batch"
        f" ({rate / single_rate:.2f} times); {same} of {alone} summaries are the same"
    )


if __name__ == "__main__":
    model_timings()
    batch_timings()
    points_timings()
    search_cost()
    hover_timings()
