"""Choosing where a model runs."""

import torch

from pgn.errors import InputError


def choose_device(name: str = "auto") -> torch.device:
    """The named device; for "auto", CUDA if there is one, then Apple's MPS, then the CPU."""
    counts = {
        "cuda": torch.cuda.device_count() if torch.cuda.is_available() else 0,
        "mps": int(torch.backends.mps.is_available()),
        "cpu": 1,
    }
    if name == "auto":
        return torch.device(next(kind for kind, count in counts.items() if count))
    kind, colon, index = name.partition(":")
    if kind not in counts or (colon and not index.isdecimal()):
        raise InputError(f'Unknown device "{name}": choose auto, cpu, mps, cuda or cuda:N.')
    if int(index or 0) >= counts[kind]:
        raise InputError(f'This machine has no "{name}" device that torch can use.')
    return torch.device(kind, int(index)) if colon else torch.device(kind)


def has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
