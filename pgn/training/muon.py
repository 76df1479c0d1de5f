"""Muon (Jordan et al., 2024): momentum, with every singular value of the update brought near 1.

torch has one too, but it works in bfloat16, which is thirty times slower on a CPU that lacks it.
"""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn, optim

from pgn.runtime.devices import has_bfloat16

_MOMENTUM = 0.95


class Muon(optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float = 0.0) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                if matrix.grad is None:
                    continue
                average = self.state[matrix].setdefault("momentum_buffer", torch.zeros_like(matrix))
                average.lerp_(matrix.grad, 1 - _MOMENTUM)
                update = _orthogonalized(matrix.grad.lerp(average, _MOMENTUM))
                matrix *= 1 - group["lr"] * group["weight_decay"]
                # As large as Adam's updates (Liu et al., 2025), so that one rate serves both.
                matrix.add_(update, alpha=-group["lr"] * 0.2 * max(matrix.shape) ** 0.5)


def muon_and_adam(
    model: nn.Module, is_hidden: Callable[[str, Tensor], bool], weight_decay: float = 0.0
) -> list[optim.Optimizer]:
    """Muon for the hidden matrices, and Adam for the rest. The loop sets their learning rate."""
    named = list(model.named_parameters())
    hidden = [value for name, value in named if is_hidden(name, value)]
    others = [value for name, value in named if not is_hidden(name, value)]
    adam = optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.0, fused=True)
    return [adam, Muon(hidden, 0.0, weight_decay)] if hidden else [adam]


def _orthogonalized(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, each of which maps a singular value x to ax + bx^3 + cx^5."""
    if matrix.size(0) > matrix.size(1):
        return _orthogonalized(matrix.T).T
    a, b, c = 3.4445, -4.775, 2.0315
    x = matrix / matrix.norm().clamp(min=1e-7)
    x = x.bfloat16() if has_bfloat16(x.device) else x
    for _ in range(5):
        square = x @ x.T
        x = a * x + (b * square + c * square @ square) @ x
    return x
