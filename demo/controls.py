"""The page's controls, made from `Options`: a new option gets one by itself."""

from typing import Any

from pgn.options import Options

from .views import View

# Where the page starts, in place of the models' own defaults.
PAGE_OPTIONS: dict[str, Any] = {}

_WHAT_IFS = {"force_p_gen", "coverage", "block_repeats", "hide", "prefix"}


def option_controls() -> list[View]:
    """Each option's JSON schema, with its name. The what-ifs have controls of their own."""
    controls = []
    for name, schema in Options.model_json_schema()["properties"].items():
        if name not in _WHAT_IFS:
            not_null = schema.pop("anyOf", [{}])[0]
            controls.append({"name": name, **schema, **not_null})
    return controls
