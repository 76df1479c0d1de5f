"""Mending what a platform hands to a process, before any library reads it."""

import io
import os
import re
import sys


def mend_environment() -> None:
    for stream in (sys.stdout, sys.stderr):
        # On Windows a redirected stream has a legacy encoding, which most articles do not fit.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Given no count, torch in a Space's container starts a thread for each of the machine's cores.
    given = os.environ.pop("OMP_NUM_THREADS", "")
    if threads := _cores(given) or _cores(os.environ.get("CPU_CORES", "")):
        os.environ["OMP_NUM_THREADS"] = str(threads)


def _cores(quantity: str) -> int | None:
    """Kubernetes writes 7.5 cores as "7500m", and OpenMP may have a list such as "4,2"."""
    if match := re.fullmatch(r"(\d+(?:\.\d+)?)(m?)(,\d+)*", quantity.strip()):
        return max(1, int(float(match[1]) / (1000 if match[2] else 1)))
    return None
