"""Flags that several commands share. The decoding flags are made from `Options`."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

from pgn.errors import InputError
from pgn.options import Options

Model = Annotated[
    str, Option(help="A bundled model's name, or the folder or Hub id of a checkpoint, T5 or BART.")
]
Device = Annotated[str, Option(help="auto, cpu, mps, cuda or cuda:N.")]
ArticleColumn = Annotated[str, Option(help="The field that holds the article.")]
SummaryColumn = Annotated[str, Option(help="The field that holds the reference summary.")]

# How a shell spells the options whose Python types it lacks.
_SHELL_TYPES = {
    "prefix": (str, "TEXT"),
    "hide": (list[str], "START:END"),
    "read": (str, "opening|best|whole"),
    "instruction": (str, "TEXT"),
    "clutter": (str, "skip|keep"),
}


def with_decoding_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a flag for each option, and pass it the ones that were used as `options`."""

    @functools.wraps(command)
    def wrapped(**arguments: Any) -> None:
        flags = {name: arguments.pop(name) for name in Options.model_fields}
        options = {name: value for name, value in flags.items() if value is not None}
        if "hide" in options:
            options["hide"] = [_parse_range(text) for text in options["hide"]]
        command(**arguments, options=options)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    wrapped.__signature__ = inspect.Signature([*own, *map(_flag, Options.model_fields)])  # type: ignore[attr-defined]
    return wrapped


def _flag(name: str) -> inspect.Parameter:
    field = Options.model_fields[name]
    kind: Any
    kind, metavar = _SHELL_TYPES.get(name, (field.annotation, None))
    option = Option(help=field.description, metavar=metavar, show_default=False)
    # None leaves the choice to the checkpoint.
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind | None, option],
    )


def _parse_range(text: str) -> tuple[int, int]:
    start, _, end = text.partition(":")
    if not all(part.isdecimal() and len(part) < 10 for part in (start, end)):
        raise InputError(f'--hide takes START:END, as in 120:180, not "{text:.40}".')
    return int(start), int(end)
