"""Half precision for a backbone on a GPU."""

from torch import Tensor, nn


class HalfLinear(nn.Module):
    """Multiplies in float16 and answers in float32, in which sums, norms and softmaxes are safe."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = nn.Parameter(layer.weight.half(), requires_grad=False)
        self.bias = layer.bias

    def forward(self, x: Tensor) -> Tensor:
        y = (x.half() @ self.weight.T).float()
        return y if self.bias is None else y + self.bias


def halve(model: nn.Module, keep: set[nn.Module]) -> None:
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear) and layer not in keep:
                setattr(parent, name, HalfLinear(layer))
