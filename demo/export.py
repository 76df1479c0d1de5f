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

from .files import INSPECTOR_STYLES, PLOTLY_JS, STATIC, static_text, style_element
from .views import inspector_view

_RELATIVE_IMPORT = re.compile(r'(?<=from ")\.[^"]+')


def standalone_html(trace: Trace, with_findings: bool = False) -> str:
    folder = bundled_models().get(trace.model)
    view = inspector_view(trace, read_config(folder) if folder else None, with_findings)
    # Without "<", no text can close the script element that holds it.
    return template().replace("<!--VIEW-->", json.dumps(view).replace("<", "\\u003c"), 1)


def notebook_html(trace: Trace) -> str:
    """In a frame, so that neither the notebook's styles nor its own Plotly can interfere."""
    return (
        f'<iframe title="Summary inspector" srcdoc="{html.escape(standalone_html(trace))}"'
        ' style="width: 100%; height: 760px; border: 0"></iframe>'
    )


@cache
def template() -> str:
    """The file with a gap for the view. An import map stands in for the folder of modules."""
    modules = sorted(file.relative_to(STATIC).as_posix() for file in STATIC.rglob("*.js"))
    imports = {f"pgn/{module}": _data_url(module) for module in modules}
    scripts = (
        f"<script>{PLOTLY_JS.read_text('utf-8')}</script>\n"
        f'<script type="importmap">{json.dumps({"imports": imports})}</script>\n'
        '<script type="module">import "pgn/export/standalone.js";</script>'
    )
    page = static_text("export/export.html")
    page = page.replace("<!--STYLE-->", style_element(*INSPECTOR_STYLES))
    return page.replace("<!--SCRIPTS-->", scripts)


def _data_url(module: str) -> str:
    source = _RELATIVE_IMPORT.sub(
        lambda path: posixpath.normpath(f"pgn/{module}/../{path[0]}"), static_text(module)
    )
    return f"data:text/javascript;charset=utf-8;base64,{b64encode(source.encode()).decode()}"
