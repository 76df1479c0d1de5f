"""What the environment says about this server. docs/hosting.md lists the variables."""

import os
from dataclasses import dataclass

from pgn import InputError
from pgn.checking.download import DEFAULT_CHECKER

_SWITCH = {"": False, "0": False, "false": False, "1": True, "true": True}


@dataclass(frozen=True)
class Settings:
    device: str = "auto"
    models: tuple[str, ...] = ()  # none means every bundled one
    small_models_on_cpu: bool = False
    max_cost: int = 1_000  # see costs.py
    is_space: bool = False
    is_zero_gpu: bool = False
    checker: str | None = None  # the entailment model


def read_settings(device: str) -> Settings:
    models = map(str.strip, os.environ.get("PGN_MODELS", "").split(","))
    on_cpu = os.environ.get("PGN_SMALL_MODELS_ON_CPU", "").strip().lower()
    if on_cpu not in _SWITCH:
        raise InputError("PGN_SMALL_MODELS_ON_CPU must be 1 or 0.")
    max_cost = os.environ.get("PGN_MAX_COST", "").strip() or str(Settings.max_cost)
    if not (max_cost.isdecimal() and int(max_cost)):
        raise InputError("PGN_MAX_COST must be a whole number above 0.")
    is_zero_gpu = os.environ.get("SPACES_ZERO_GPU") == "true"
    checker = os.environ.get("PGN_CHECKER", "").strip() or DEFAULT_CHECKER
    return Settings(
        device,
        tuple(filter(None, models)),
        # ZeroGPU counts a visitor's calls, and attaching a GPU takes longer than these do.
        _SWITCH[on_cpu] if on_cpu else is_zero_gpu,
        int(max_cost),
        is_space="SPACE_ID" in os.environ,
        is_zero_gpu=is_zero_gpu,
        checker=None if checker.lower() == "off" else checker,
    )
