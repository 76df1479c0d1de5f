"""From a model's name to its folder."""

import json
import re
from pathlib import Path

from pgn.checkpoints.config import CONFIG_FILE, read_config
from pgn.errors import InputError
from pgn.runtime.assets import ASSETS

DEFAULT_MODEL = "pgn-coverage"

_REPO_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def bundled_models(points: bool = False) -> dict[str, Path]:
    """The summarizers that come with the package, the default first; or its models of points."""
    folders = [
        config.parent
        for config in (ASSETS / "models").glob(f"*/{CONFIG_FILE}")
        if (json.loads(config.read_bytes())["architecture"] == "points") == points
    ]
    folders.sort(key=lambda folder: (folder.name != DEFAULT_MODEL, folder.name))
    return {folder.name: folder for folder in folders}


def describe(folder: Path) -> str:
    """What a model of either kind is for, and what it downloads."""
    if folder in bundled_models(points=True).values():
        return json.loads((folder / CONFIG_FILE).read_bytes())["description"]
    config = read_config(folder)
    if backbone := config.backbone:
        return f"{config.description} Downloads {backbone.megabytes:,} MB on first use."
    return config.description


def locate(model: str | Path) -> Path:
    """The folder of a bundled name, a local checkpoint or a Hugging Face repo id, in that order."""
    bundled, path = bundled_models(), Path(model).expanduser()
    if model in bundled:
        return bundled[str(model)]
    if model and path.is_dir():
        return path
    # "runs/typo" is a mistyped folder, not a repo, when there is a folder called "runs".
    if isinstance(model, str) and _REPO_ID.fullmatch(model) and not path.parent.is_dir():
        return _download(model)
    raise InputError(
        f'There is no model "{model}": give a checkpoint folder, a Hugging Face repo id,'
        f" or one of {', '.join(bundled)}."
    )


def _download(repo_id: str) -> Path:
    from huggingface_hub import snapshot_download

    files = [CONFIG_FILE, "model.safetensors", "vocabulary.txt"]
    try:
        return Path(snapshot_download(repo_id, allow_patterns=files))
    except Exception as error:  # the client's errors share no base class
        raise InputError(
            f'"{repo_id}" is not a folder here, and could not be fetched from Hugging Face'
            f" ({type(error).__name__})."
        ) from error
