"""`pgn train`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pgn.cli.flags import ArticleColumn, Device, SummaryColumn
from pgn.cli.stopping import resumable
from pgn.errors import InputError
from pgn.points.presets import PRESETS as POINTS_PRESETS
from pgn.training.presets import HEAD_PRESETS, PRESETS

_ALL_PRESETS = [*PRESETS, *HEAD_PRESETS, *POINTS_PRESETS]
_PRESET_NAMES = ", ".join(_ALL_PRESETS)


@resumable()
def train(
    data: Annotated[
        Path | None,
        Argument(help="A folder, a file or a Hub data set; docs/training.md has the forms."),
    ] = None,
    out: Annotated[Path, Option(help="The run's folder. It is also the checkpoint.")] = Path(
        "runs/model"
    ),
    preset: Annotated[str, Option(help=f"One of {_PRESET_NAMES}.")] = "pgn",
    init: Annotated[str | None, Option(help="A model to go on from.")] = None,
    steps: Annotated[int | None, Option(help="Train for this many steps.")] = None,
    minutes: Annotated[float | None, Option(help="Train for this long.")] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Change the preset, as in model.dropout=0.2."),
    ] = None,
    article_column: ArticleColumn = "article",
    summary_column: SummaryColumn = "highlights",
    device: Device = "auto",
) -> None:
    """Train a model. The same command resumes a run that was stopped."""
    if preset not in _ALL_PRESETS:
        raise InputError(f'There is no preset "{preset}": choose from {_PRESET_NAMES}.')
    changes = dict(map(_parse_setting, settings or []))
    if preset in HEAD_PRESETS:
        if init is not None or minutes is not None:
            raise InputError("A head is fitted afresh, by steps: leave out --init and --minutes.")
        changes |= {} if steps is None else {"steps": steps}
    elif steps is not None or minutes is not None:
        changes |= {"steps": steps, "minutes": minutes}
    if preset in POINTS_PRESETS:
        if data is not None:
            raise InputError(f"The {preset} preset generates its own points: leave out DATA.")
        from pgn.points import training

        return training.train(out, POINTS_PRESETS[preset].updated(changes), init, device)
    if data is None:
        raise InputError(f"The {preset} preset needs DATA, a folder of articles.")
    if preset in HEAD_PRESETS:
        head_recipe = HEAD_PRESETS[preset].updated(changes)
        from pgn.training.heads import train_head

        return train_head(data, out, head_recipe, article_column, device)
    recipe = PRESETS[preset].updated(changes)

    from pgn.training import text
    from pgn.training.data.splits import Columns

    text.train(data, out, recipe, Columns(article_column, summary_column), init, device)


def _parse_setting(setting: str) -> tuple[str, Any]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise InputError(f'--set takes NAME=VALUE, not "{setting}".')
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
