"""Feed damaged files to the parsers. Each must give a usable result or a one-line refusal.

python -m benchmarks.fuzz SECONDS [PARSER...]    CPU seconds for each; on Linux

An input may take 5 s of CPU time, and the process 2 GB more memory than it starts with.
"""

import gzip
import io
import json
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from demo.views import inspector_view
from pgn import InputError, Trace
from pgn.io.attn_vis import open_trace, to_attn_vis
from pgn.io.rows import read_rows, with_texts, write_rows
from pgn.points.lines import read_lines

_TRACE = (Path(__file__).parent.parent / "tests/files/trace-format-1.json").read_bytes()
_ATTN_VIS = to_attn_vis(Trace.from_json(_TRACE)).encode()
_ROWS = {
    "a.csv": 'id,article\r\n1,"A cat, “Zoë”,\nsaid ""hi""."\r\n2,"[\'It ran.\', \'Far.\']"\r\n',
    "b.csv": "sep=;\nid;article;\n1;A cat, too.;\n;;\n",
    "a.tsv": 'article\tid\n"Hi," she said.\t1\nA dog.\t2\n',
    "a.jsonl": '{"article": "A cat.", "n": [1, {"a": null}]}\n{"article": ["One.", "Two."]}\n',
}
_POINTS = b"0 0 1 0 1 1 0.5 .5 0 1 output 1 2 3 5 4 1\n-2 1e3 4 4 5 -6\n"
_PIECES = [
    *(bytes([byte]) for byte in b"\"',;\t\n\r\0[]{}\\-=. \xff\x1b"),
    *b"\xef\xbb\xbf \xff\xfe \xe2\x80\xa8 \\ud800 NaN 1e999 1e308 1e-320 output article".split(),
    b"9" * 30,
]
_VALUES: list[Any] = [
    *(None, True, -1, 0, 1, 2, 7, 0.5, 10**9, 10**30, 1e308, float("nan")),
    *("", " ", "\n", "\ud800", "😀", "<b>", "copied", "unknown", "[UNK]", "__a__"),
    *([], [[]], [0, 0], {}),
]


def damaged_bytes(content: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.choice([1, 1, 2, 6])):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice([0, 0, 1, 3, 20, len(content)])
        piece = rng.choice([b"", rng.randbytes(2), content[start:end], *rng.sample(_PIECES, 4)])
        repeated = piece * rng.choice([1, 1, 1, 1, 2, 3000])
        content = content[:start] + repeated[:50_000] + content[end:]
    return content


def damaged_json(content: bytes, rng: random.Random) -> bytes:
    """Mostly valid JSON still, so as to get past its parser."""
    if rng.random() < 0.1:
        return damaged_bytes(content, rng)

    def changed(value: Any) -> Any:
        if not value or not isinstance(value, dict | list) or rng.random() < 0.1:
            return rng.choice(_VALUES)
        copy = value.copy()
        key = rng.choice(list(copy)) if isinstance(copy, dict) else rng.randrange(len(copy))
        copy[key] = changed(copy[key])
        if rng.random() < 0.1:
            del copy[key]
        return copy

    stored = json.loads(content)
    for _ in range(rng.choice([1, 1, 2, 3])):
        stored = changed(stored)
    return json.dumps(stored).encode()


def rows(rng: random.Random, folder: Path) -> None:
    name, text = rng.choice(list(_ROWS.items()))
    content = damaged_bytes(text.encode(rng.choice(["utf-8", "utf-8", "utf-16", "cp1252"])), rng)
    if rng.random() < 0.1:
        content = gzip.compress(content, mtime=0)
        content = rng.choice([content, damaged_bytes(content, rng)])
    (folder / name).write_bytes(content)
    read = [with_texts(row, ["article"]) for row in read_rows(folder / name, "article")]
    usable = [row for row in read if isinstance(row, dict)]
    columns = list({"article": None} | {key: None for row in usable for key in row})
    write_rows(usable, columns, folder / rng.choice(["out.csv", "out.jsonl"]))


def _shown(content: bytes) -> None:
    """What opens must also be drawn and saved."""
    trace = open_trace(content)
    json.dumps(inspector_view(trace, None, with_findings=True), allow_nan=False)
    to_attn_vis(trace)
    assert Trace.from_json(trace.to_json()).summary == trace.summary


def points(rng: random.Random, _: Path) -> None:
    stream = io.BytesIO(damaged_bytes(_POINTS, rng))
    read_lines(stream, "points.txt", "hull" if rng.random() < 0.5 else "tsp")


PARSERS: dict[str, Callable[[random.Random, Path], None]] = {
    "rows": rows,
    "traces": lambda rng, _: _shown(damaged_json(_TRACE, rng)),
    "attn_vis": lambda rng, _: _shown(damaged_json(_ATTN_VIS, rng)),
    "points": points,
}


def outcome(parser: str, seed: int, folder: Path) -> str:
    """Anything but "read" or "refused" is raised."""
    try:
        PARSERS[parser](random.Random(seed), folder)
    except InputError as error:
        if "\n" in str(error) or len(str(error)) > 500:
            raise
        return "refused"
    return "read"


def _cap_time_and_memory() -> None:
    import resource

    def too_slow(*_: object) -> None:
        raise RuntimeError("too slow")

    signal.signal(signal.SIGPROF, too_slow)
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 2**31,) * 2)


def main(seconds: float, parsers: list[str]) -> None:
    _cap_time_and_memory()
    for parser in parsers:
        outcomes, end = Counter[str](), time.process_time() + seconds
        with tempfile.TemporaryDirectory() as folder:
            for seed in count():
                signal.setitimer(signal.ITIMER_PROF, 5)
                try:
                    outcomes[outcome(parser, seed, Path(folder))] += 1
                except Exception as error:
                    outcomes["faults"] += 1
                    print(f"{parser}, seed {seed}: {error!r:.200}")
                if time.process_time() > end:
                    break
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(f"{parser}:", *(f"{outcomes[n]:,} {n}" for n in ("read", "refused", "faults")))


if __name__ == "__main__":
    main(float(sys.argv[1]), sys.argv[2:] or list(PARSERS))
