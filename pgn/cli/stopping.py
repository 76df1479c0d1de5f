"""What a long run says when it is stopped."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pgn.viz.terminal import note


@contextmanager
def resumable() -> Iterator[None]:
    """On Ctrl-C, or a scheduler's SIGTERM, print the command that goes on from here."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        if os.environ.get("RANK", "0") == "0":
            note(f"Stopped. To resume, run {_command()}")
        raise
    finally:
        signal.signal(signal.SIGTERM, before)


def _command() -> str:
    program, *arguments = sys.argv
    # A launcher's own flags are not known here, and a line cannot show a line break.
    if int(os.environ.get("WORLD_SIZE", "1")) > 1 or not "".join(sys.argv).isprintable():
        return "the same command."
    if Path(program).suffix == ".py":
        start = [sys.executable, "-m", "pgn"]
    else:
        start = ["pgn" if shutil.which("pgn") == program else program]
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return f"this in the same folder: {join([*start, *arguments])}"
