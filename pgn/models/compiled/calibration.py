"""Running a backbone once on a sample, to see how large each layer's inputs get."""

import torch
from torch import Tensor, nn

from pgn.models.pretrained.backbone import BackboneNetwork
from pgn.runtime.assets import ASSETS

Peaks = dict[nn.Module, Tensor]

_SAMPLE_CHARACTERS = 1700
_ROWS, _STEPS = 16, 32


@torch.no_grad()
def input_peaks(network: BackboneNetwork) -> Peaks:
    """For each nn.Linear, the largest size of each of its input's features."""
    peaks: Peaks = {}

    def record(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        seen = inputs[0].abs().flatten(0, -2).amax(0)
        peaks[layer] = seen.maximum(peaks.get(layer, seen))

    layers = (part for part in network.modules() if isinstance(part, nn.Linear))
    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    _read_and_copy(network)
    for hook in hooks:
        hook.remove()
    return peaks


def _read_and_copy(network: BackboneNetwork) -> None:
    """The encoder reads the sample, and each row of the decoder is given a stretch of it."""
    sample = (ASSETS / "examples" / "news.txt").read_text("utf-8")[:_SAMPLE_CHARACTERS]
    ids = network.backbone_ids[network.vocabulary.encode_whole(network.task_prefix + sample)]
    cache = network.transformer.encode(ids[None], torch.ones(1, len(ids), dtype=torch.bool), _ROWS)
    starts = torch.linspace(1, len(ids) - 1 - _STEPS, _ROWS).long()
    opening = [torch.full_like(starts, word) for word in network.opening]
    for previous in [*opening, *(ids[starts + step] for step in range(_STEPS))]:
        s, _, cache = network.transformer.step(cache, previous[None])
        network.output(s)
