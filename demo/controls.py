"""The page's controls, made from `Options`: a new option gets one by itself."""

from typing import Any

from pgn.options import Options

# Where the page starts, in place of the models' own defaults.
PAGE_OPTIONS: dict[str, Any] = {"read": "best", "keep_search": True}
# What a model does by itself, with no rule of the search to tidy it.
UNAIDED = {"block_repeats": False, "retell": False}

# The what-ifs have controls of their own, and the page always keeps the search.
_NOT_IN_THE_MENU = {"force_p_gen", "coverage", "block_repeats", "hide", "prefix", "keep_search"}


def option_controls() -> list[dict[str, Any]]:
    """Each option's JSON schema, with its name."""
    controls = []
    for name, schema in Options.model_json_schema()["properties"].items():
        if name not in _NOT_IN_THE_MENU:
            not_null = schema.pop("anyOf", [{}])[0]
            controls.append({"name": name, **schema, **not_null})
    return controls
