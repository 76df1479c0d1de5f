"""The library's one way to the page's code, which it imports only when asked to draw."""

from pathlib import Path

from pgn.runtime.assets import page_module
from pgn.trace import Trace


def serve_page(host: str | None, port: int | None, device: str, open_browser: bool) -> None:
    page_module("server").serve(host, port, device, open_browser)


def standalone_html(trace: Trace, with_findings: bool = False) -> str:
    return page_module("export").standalone_html(trace, with_findings)


def write_curves(metrics: Path, target: Path) -> None:
    page_module("curves").write_curves(metrics, target)
