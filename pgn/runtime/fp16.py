"""Half precision for a backbone on a GPU."""

from torch import Tensor, nn

from pgn.models.pretrained.pointer import PretrainedPointer
from pgn.models.pretrained.transformer import Layer


class HalfLinear(nn.Module):
    """Multiplies in float16 and answers in float32, in which sums, norms and softmaxes are safe."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = nn.Parameter(layer.weight.half(), requires_grad=False)
        self.bias = layer.bias

    def forward(self, x: Tensor) -> Tensor:
        y = (x.half() @ self.weight.T).float()
        return y if self.bias is None else y + self.bias


def halve(model: PretrainedPointer) -> None:
    # T5's unnormalised states outgrow float16 as they leave a feed-forward part.
    kept = {
        part.feed_forward.down
        for part in model.modules()
        if isinstance(part, Layer) and part.norm_first
    }
    kept |= set(model.head.modules())
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear) and layer not in kept:
                setattr(parent, name, HalfLinear(layer))
