"""From a model's name to its folder."""

import json
import re
from pathlib import Path

from pgn.checkpoints.config import CONFIG_FILE, POINTS, read_config
from pgn.checkpoints.foreign import check_family, check_weights, is_foreign
from pgn.errors import InputError
from pgn.models.pretrained.download import download, fetch, local_folder
from pgn.runtime.assets import ASSETS

DEFAULT_MODEL = "pgn-coverage"

_REPO_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def bundled_models(points: bool = False) -> dict[str, Path]:
    """The summarizers that come with the package, the default first; or its models of points."""
    folders = [
        config.parent
        for config in (ASSETS / "models").glob(f"*/{CONFIG_FILE}")
        if _holds_points(config.parent) == points
    ]
    folders.sort(key=lambda folder: (folder.name != DEFAULT_MODEL, folder.name))
    return {folder.name: folder for folder in folders}


def describe(folder: Path) -> str:
    """What a model of either kind is for, and what it downloads."""
    if _holds_points(folder):
        return json.loads((folder / CONFIG_FILE).read_bytes())["description"]
    config = read_config(folder)
    if config.download_megabytes:
        return f"{config.description} Downloads {config.download_megabytes:,} MB on first use."
    return config.description


def locate(model: str | Path, points: bool = False) -> Path:
    """The folder of a bundled name, a local checkpoint or a Hugging Face repo id, in that order."""
    bundled, path = bundled_models(points), Path(model).expanduser()
    if model in bundled:
        return bundled[str(model)]
    if points and model in bundled_models():
        raise InputError(f'"{model}" is a summarizer, not a model of points.')
    if model and path.is_dir():
        return path
    # "runs/typo" is a mistyped folder, not a repo, when there is a folder called "runs".
    if isinstance(model, str) and _REPO_ID.fullmatch(model) and not path.parent.is_dir():
        return _from_hub(model)
    raise InputError(
        f'There is no model "{model}": give a checkpoint folder, a Hugging Face repo id,'
        f" or one of {', '.join(bundled)}."
    )


def _from_hub(repo_id: str) -> Path:
    """Its config.json says whether it is ours, a summarizer that we can trace, or neither."""
    failure = f'"{repo_id}" is not a folder here, and could not be fetched'
    folder = local_folder(repo_id) or download(repo_id, [CONFIG_FILE], failure)
    try:
        stored = json.loads((folder / CONFIG_FILE).read_bytes())
    except (OSError, ValueError):
        raise InputError(f"{repo_id} is not a model: it has no readable {CONFIG_FILE}.") from None
    if not is_foreign(stored):
        return download(repo_id, [CONFIG_FILE, "model.safetensors", "vocabulary.txt"], failure)
    check_family(stored, repo_id)
    folder = fetch(repo_id)
    check_weights(folder, repo_id)
    return folder


def is_model_of_points(name: str) -> bool:
    """Whether a bundled name or a folder is one of those, and not a summarizer."""
    folder = bundled_models(points=True).get(name, Path(name).expanduser())
    try:
        return _holds_points(folder)
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _holds_points(folder: Path) -> bool:
    return bool(json.loads((folder / CONFIG_FILE).read_bytes())["architecture"] == POINTS)
