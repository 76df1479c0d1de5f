"""The page's scripts, styles and markup."""

from importlib.resources import files
from pathlib import Path

STATIC = Path(__file__).with_name("static")
PLOTLY_JS = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
INSPECTOR_STYLES = ("shared/theme.css", "inspector/inspector.css", "inspector/panels.css")


def static_text(name: str) -> str:
    return (STATIC / name).read_text("utf-8")


def style_element(*names: str) -> str:
    return f"<style>\n{''.join(map(static_text, names))}</style>"
