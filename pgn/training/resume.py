"""The file from which a stopped run goes on: full-precision weights, optimisers and position."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn, optim

from pgn.errors import InputError
from pgn.io.outputs import write_atomically

RESUME_FILE = "resume.safetensors"


@dataclass
class Position:
    run: str  # a hash of the recipe and the data's size, so that one run cannot continue another
    step: int = 0
    seconds: float = 0.0
    data: str = ""  # a hash of the examples; version 0.1 stored none


def other_run(folder: Path) -> InputError:
    return InputError(
        f"{folder} holds a run with other settings or data:"
        " choose another --out, with --init to go on from this one."
    )


def save_position(
    folder: Path, position: Position, model: nn.Module, optimizers: list[optim.Optimizer]
) -> None:
    tensors = {f"model/{name}": value.detach() for name, value in model.named_parameters()}
    for number, optimizer in enumerate(optimizers):
        for parameter, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{number}/{parameter}/{name}": value for name, value in state.items()}
    metadata = {"position": json.dumps(asdict(position))}
    write_atomically(folder / RESUME_FILE, safetensors.torch.save(tensors, metadata))


def restore_position(
    folder: Path, start: Position, model: nn.Module, optimizers: list[optim.Optimizer]
) -> Position:
    """Load the saved state into the model and optimisers, if there is one."""
    path = folder / RESUME_FILE
    if not path.exists():
        return start
    try:
        with safe_open(path, "pt") as file:
            position = Position(**json.loads(file.metadata()["position"]))
        tensors = safetensors.torch.load(path.read_bytes())
    except (SafetensorError, KeyError, TypeError, ValueError):
        raise InputError(
            f"{path} is damaged, so this run cannot go on: choose another --out to start again."
        ) from None
    if position.run != start.run or position.data not in ("", start.data):
        raise other_run(folder)
    position.data = start.data

    def under(prefix: str) -> dict[str, Tensor]:
        return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}

    model.load_state_dict(under("model/"), strict=False)
    for number, optimizer in enumerate(optimizers):
        saved = optimizer.state_dict()
        indices = (index for group in saved["param_groups"] for index in group["params"])
        states = {index: under(f"{number}/{index}/") for index in indices}
        optimizer.load_state_dict({**saved, "state": {i: s for i, s in states.items() if s}})
    return position
