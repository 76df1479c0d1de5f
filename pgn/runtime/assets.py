"""The bundled models, examples and page: inside the package in a wheel, beside it in a clone."""

import importlib
from pathlib import Path
from types import ModuleType

_PACKAGE = Path(__file__).parent.parent
IS_INSTALLED = (_PACKAGE / "_assets").is_dir()
ASSETS = _PACKAGE / "_assets" if IS_INSTALLED else _PACKAGE.parent / "assets"


def page_module(name: str) -> ModuleType:
    """The library's one way to the page's code, which it imports only when asked to draw."""
    # A wheel carries demo/ inside the package, so as to claim no generic top-level name.
    return importlib.import_module(f"{'pgn._demo' if IS_INSTALLED else 'demo'}.{name}")
