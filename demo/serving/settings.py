"""What the environment says about this server. docs/hosting.md lists the variables."""

import os
from dataclasses import dataclass

from pgn import InputError

_SWITCH = {"": False, "0": False, "false": False, "1": True, "true": True}


@dataclass(frozen=True)
class Settings:
    device: str = "auto"
    models: tuple[str, ...] = ()  # none means every bundled one
    small_models_on_cpu: bool = False
    is_space: bool = False
    is_zero_gpu: bool = False


def read_settings(device: str) -> Settings:
    models = map(str.strip, os.environ.get("PGN_MODELS", "").split(","))
    on_cpu = os.environ.get("PGN_SMALL_MODELS_ON_CPU", "").strip().lower()
    if on_cpu not in _SWITCH:
        raise InputError("PGN_SMALL_MODELS_ON_CPU must be 1 or 0.")
    return Settings(
        device,
        tuple(filter(None, models)),
        _SWITCH[on_cpu],
        is_space="SPACE_ID" in os.environ,
        is_zero_gpu=os.environ.get("SPACES_ZERO_GPU") == "true",
    )
