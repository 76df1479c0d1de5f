"""The page's scripts, styles and markup."""

import json
from importlib.resources import files
from pathlib import Path
from typing import Any

STATIC = Path(__file__).with_name("static")
PLOTLY_JS = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
PAPERS_CODE = {
    name: files("pgn") / "models" / name for name in ("pointer_generator.py", "pointer_network.py")
}


def static_text(name: str) -> str:
    return (STATIC / name).read_text("utf-8")


def script_json(value: Any) -> str:
    """Without "<", no text can close the script element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
