"""A model of points is a folder: config.json, model.safetensors and a model card."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError

from pgn.checkpoints.catalogue import bundled_models, locate
from pgn.checkpoints.config import CONFIG_FILE, damaged
from pgn.checkpoints.store import WEIGHTS_FILE, write_atomically
from pgn.errors import InputError
from pgn.points.config import PointsConfig, read_config
from pgn.points.model import PointsModel


@dataclass(frozen=True)
class Checkpoint:
    config: PointsConfig
    model: PointsModel
    weights_hash: str


def save_checkpoint(folder: Path, config: PointsConfig, model: PointsModel) -> None:
    weights = {name: value.detach().cpu().half() for name, value in model.named_parameters()}
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / WEIGHTS_FILE, safetensors.torch.save(weights))
    write_atomically(folder / CONFIG_FILE, f"{config.model_dump_json(indent=2)}\n".encode())


def locate_checkpoint(name: str | Path) -> Path:
    """The folder of a bundled name, a local checkpoint or a Hugging Face repo id."""
    bundled = bundled_models(points=True)
    if name in bundled:
        return bundled[str(name)]
    if "/" not in str(name) and name not in bundled_models() and not Path(name).is_dir():
        raise InputError(f'There is no model "{name}": give a folder, or {" or ".join(bundled)}.')
    return locate(name)


def load_checkpoint(folder: Path) -> Checkpoint:
    config = read_config(folder)
    try:
        stored = (folder / WEIGHTS_FILE).read_bytes()
        weights = safetensors.torch.load(stored)
    except OSError:
        raise damaged(folder, f"{WEIGHTS_FILE} is missing or unreadable") from None
    except SafetensorError:
        raise damaged(folder, f"{WEIGHTS_FILE} is cut short or is not a weights file") from None
    try:
        model = PointsModel(config.model)
        model.load_state_dict(weights)
    except RuntimeError:
        raise damaged(folder, f"{WEIGHTS_FILE} does not match {CONFIG_FILE}") from None
    if not all(torch.isfinite(value).all() for value in weights.values()):
        raise damaged(folder, f"{WEIGHTS_FILE} holds values that are not numbers")
    return Checkpoint(config, model.eval(), hashlib.sha256(stored).hexdigest()[:16])
