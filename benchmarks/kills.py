"""Kill `pgn train` and `pgn batch` at random moments, and run the same command again.

python -m benchmarks.kills [KILLS]    on Linux

After each kill, what was there must be intact. After the second run, the result must be the same
as an unbroken run's. The model is tiny and saves at every step, so many kills land in a write.
"""

import json
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import torch._dynamo

import pgn
from pgn.cli import main as pgn_main
from pgn.training import text  # noqa: F401

_ROWS = Path(__file__).parent.parent / "tests/files/release-0.1/rows.jsonl"
_FINISHED = "finished"  # killed only on its way out, which does not count
_SIZES = [f"--set=model.{name}_size=9" for name in ("embedding", "encoder", "decoder", "attention")]
_SETTINGS = ["--steps=12", "--set=validate_every=1", "--set=batch_size=4", "--set=bfloat16=false"]


def run(command: list[str], seconds: float | None = None) -> int:
    """The exit status of a fork, which spares importing torch again. It is -9 if it was killed."""
    sys.stdout.flush()
    if not (child := os.fork()):
        sys.argv = ["pgn", *command, "--device=cpu"]
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        try:
            pgn_main()
        except SystemExit as end:
            os._exit(int(end.code or 0))
        finally:
            os._exit(1)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def contents(folder: Path) -> dict[str, object]:
    """Every file, less the times that it records."""
    found: dict[str, object] = {}
    for path in filter(Path.is_file, folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.name == "metrics.jsonl":
            found[name] = [
                json.loads(row) | {"minutes": 0} for row in path.read_text().splitlines()
            ]
        elif path.name == "config.json":
            found[name] = json.loads(path.read_bytes()) | {"training_minutes": 0}
        else:
            is_timed = path.name in ("resume.safetensors", "curves.html")
            found[name] = None if is_timed else path.read_bytes()
    return found


def trials(
    command: list[str], reset: Callable[[], None], state: Callable[[], str], kills: int
) -> None:
    work, rng = Path("work"), random.Random(0)

    def start_afresh() -> None:
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir()
        reset()

    start_afresh()
    started = time.monotonic()
    assert run(command) == 0
    seconds, expected, states = time.monotonic() - started, contents(work), Counter[str]()
    while states.total() < kills:
        start_afresh()
        was_killed = run(command, rng.uniform(0, seconds)) == -signal.SIGKILL
        if was_killed and state() != _FINISHED:
            in_write = any(work.rglob(".*.new"))
            states[state() + ", in a write" * in_write] += 1
            assert run(command) == 0
            assert contents(work) == expected
    print(f"{command[0]}: {kills} kills, each resumed to the same files. They left: {dict(states)}")


def main(kills: int) -> None:
    def checkpoint_state() -> str:
        if not Path("work/run/config.json").exists():
            return "no checkpoint yet"
        pgn.load("work/run", "cpu")
        return "a checkpoint that loads"

    train = ["train", str(_ROWS), "--out=work/run", *_SIZES, *_SETTINGS]
    trials(train, lambda: None, checkpoint_state, kills)

    shutil.copytree("work/run", "model")
    rows = _ROWS.read_text("utf-8").splitlines()
    Path("in.jsonl").write_text("\n".join(rows[n % len(rows)] for n in range(100)), "utf-8")
    output = Path("work/out.csv")

    def write_earlier_output() -> None:
        output.write_bytes(b"earlier")

    def output_state() -> str:
        if output.read_bytes() != b"earlier":
            assert output.read_bytes().count(b".json") == 100
            return "the whole new output" if Path("work/out.csv.partial").exists() else _FINISHED
        with suppress(FileNotFoundError):
            if Path("work/out.csv.partial").read_bytes().count(b"\n") > 1:
                return "the earlier output, and rows done"
        return "the earlier output"

    batch = ["batch", "in.jsonl", str(output), "--model=model", "--traces=work/traces"]
    trials([*batch, "--max-length=12"], write_earlier_output, output_state, kills)


if __name__ == "__main__":
    torch.set_num_threads(1)  # a fork cannot use its parent's threads
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(int(sys.argv[1]) if sys.argv[1:] else 20)
