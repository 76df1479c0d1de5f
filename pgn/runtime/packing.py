"""Weight packing: quicker layers for decoding on a CPU.

A search multiplies a few rows by every weight at every step, so its time goes on reading weights.
Packed once, in float16, they are half as much to read. Sums stay in float32. This serves the
networks that models/compiled has no graph for.
"""

import platform

import torch
from torch import Tensor, nn

from pgn.runtime.turns import alone_on_mps

_SMALLEST_WORTH_PACKING = 64 * 64


class PackedLinear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.packed = torch.ops.quantized.linear_prepack_fp16(weight.detach(), bias)
        # The operator's Python wrapper inspects its arguments for longer than a product takes.
        operator = torch.ops.quantized.linear_dynamic_fp16
        self.multiply = getattr(operator, "_op", operator)

    def forward(self, x: Tensor) -> Tensor:
        return self.multiply(x, self.packed)


class PackedLSTM(nn.Module):
    """Stands in for a decoder's nn.LSTM, which would rearrange its weights at every call."""

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        w_x, w_s, b_x, b_s = lstm.parameters()
        self.gates = PackedLinear(torch.cat([w_x, w_s], 1), (b_x + b_s).detach())

    def forward(
        self, inputs: Tensor, initial: tuple[Tensor, Tensor]
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        s, cell = initial[0][0], initial[1][0]
        states = []
        for x in inputs.unbind(1):
            gates = self.gates(torch.cat([x, s], -1))
            write, keep, _, show = gates.sigmoid().chunk(4, -1)
            cell = torch.addcmul(keep * cell, write, gates.chunk(4, -1)[2].tanh())
            s = show * cell.tanh()
            states.append(s)
        return torch.stack(states, 1), (s[None], cell[None])


def can_pack() -> bool:
    is_x86 = platform.machine().lower() in {"x86_64", "amd64"}
    has_avx2 = is_x86 and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    has_kernels = hasattr(torch.ops.quantized, "linear_prepack_fp16")
    return has_avx2 and has_kernels and torch.backends.quantized.engine in {"x86", "fbgemm"}


@alone_on_mps()
def place(model: nn.Module, device: torch.device) -> None:
    """Move a model to where it will decode, packed if that device can use it."""
    if device.type == "cpu" and can_pack():
        pack(model)
    model.to(device)


def pack(model: nn.Module) -> None:
    """Swap in the packed layers. The model can no longer be trained, saved or moved."""
    if getattr(model, "tanh", None) is torch.tanh_:  # additive attention
        # tanh(x) = 2 sigmoid(2x) - 1, and a softmax ignores the constant. It takes a third as long.
        model.tanh = torch.sigmoid_  # type: ignore[assignment]
        for parameter in model.parameters():
            parameter.data *= 2
    for name, layer in model.named_children():
        if isinstance(layer, nn.Linear) and layer.weight.numel() >= _SMALLEST_WORTH_PACKING:
            setattr(model, name, PackedLinear(layer.weight, layer.bias))
        elif isinstance(layer, nn.LSTM) and name == "decoder":
            setattr(model, name, PackedLSTM(layer))
        else:
            pack(layer)
