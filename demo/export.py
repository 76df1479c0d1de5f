"""The inspector as one HTML file that needs no server and no network."""

import html
import json
import posixpath
import re
from base64 import b64encode
from functools import cache

from pgn import Trace
from pgn.checkpoints.catalogue import bundled_models
from pgn.checkpoints.config import read_config

from .files import PLOTLY_JS, script_json, static_text
from .views import View, inspector_view

_STYLES = (
    "shared/theme.css",
    "shared/texts.css",
    "inspector/inspector.css",
    "network/network.css",
    "search/search.css",
)
_START = "export/standalone.js"
_TITLE = "A summary, and where its words came from"  # as in export.html
_RELATIVE_IMPORT = re.compile(r'(?<=from ")\.[^"]+')


def standalone_html(trace: Trace, with_findings: bool = False) -> str:
    return filled(template(), offline_view(trace, with_findings))


def offline_view(trace: Trace, with_findings: bool) -> View:
    folder = bundled_models().get(trace.model)
    return inspector_view(trace, read_config(folder) if folder else None, with_findings)


def filled(page: str, view: View) -> str:
    page = page.replace("<!--VIEW-->", script_json(view), 1)
    return page.replace("<!--PLOTLY-->", PLOTLY_JS.read_text("utf-8"), 1)


def notebook_html(trace: Trace) -> str:
    """In a frame, so that neither the notebook's styles nor its own Plotly can interfere."""
    return (
        f'<iframe title="Summary inspector" srcdoc="{html.escape(standalone_html(trace))}"'
        ' style="width: 100%; height: 760px; border: 0"></iframe>'
    )


@cache
def template(start: str = _START, title: str = _TITLE, *styles: str) -> str:
    """The file with gaps for the view and Plotly. An import map stands in for the folders."""
    imports: dict[str, str] = {}
    scripts = f'<script type="module">import "{_add_module(start, imports)}";</script>'
    import_map = f'<script type="importmap">{json.dumps({"imports": imports})}</script>'
    style = f"<style>\n{''.join(map(static_text, _STYLES + styles))}</style>"
    page = static_text("export/export.html").replace("<!--STYLE-->", style)
    return page.replace(_TITLE, title).replace("<!--SCRIPTS-->", import_map + scripts)


def _add_module(path: str, imports: dict[str, str]) -> str:
    """Put a module, and all that it imports, into the map. Returns its name there."""
    name = f"pgn/{path}"
    if name not in imports:
        source = _RELATIVE_IMPORT.sub(
            lambda other: _add_module(posixpath.normpath(f"{path}/../{other[0]}"), imports),
            static_text(path),
        )
        imports[name] = (
            f"data:text/javascript;charset=utf-8;base64,{b64encode(source.encode()).decode()}"
        )
    return name
