import io
import os
import runpy
import sys

import pytest

from pgn.runtime.environment import mend_environment
from tests.support import ROOT


@pytest.mark.parametrize(
    ("given", "cores", "expected"),
    [
        ("3", "8", "3"),
        ("7500m", "", "7"),
        ("500m", "", "1"),
        ("4,2", "", "4"),
        ("", "2", "2"),
        ("many", "2.5", "2"),
        ("many", "", None),
    ],
)
def test_the_thread_count_becomes_a_whole_number(monkeypatch, given, cores, expected):
    monkeypatch.setenv("OMP_NUM_THREADS", given)
    monkeypatch.setenv("CPU_CORES", cores)
    mend_environment()
    assert os.environ.get("OMP_NUM_THREADS") == expected


def test_app_py_can_print_anything_to_a_stream_with_a_legacy_encoding(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", stream)
    monkeypatch.setattr(sys, "argv", ["app.py"])
    monkeypatch.setattr("demo.server.serve", lambda *_: print("🔨 MCP", end=""))
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(ROOT / "app.py"), run_name="__main__")
    assert stream.buffer.getvalue().decode() == "🔨 MCP"
