"""Beam search over point sets of one size. The model's mask keeps it to valid answers."""

import torch
from jaxtyping import Float, Int
from torch import Tensor

from pgn.models.pointer_generator import LOG_ZERO
from pgn.models.pointer_network import END
from pgn.models.shapes import StepIds
from pgn.points.config import Decoding
from pgn.points.geometric_bias import Coordinates
from pgn.points.model import PointsModel
from pgn.points.partial_tour import PartialTour
from pgn.runtime.turns import pause

_ROUNDING = 1e-6  # of a tour's length, summed in float32


@torch.inference_mode()
def search(model: PointsModel, points: Coordinates, decoding: Decoding) -> StepIds:
    """The choices for each set: indices from 1, then END, which also pads."""
    sets, count, width, device = len(points), points.size(1), decoding.beam_size, points.device
    state = model.encode(points).reordered(torch.arange(sets * width, device=device) // width)
    tour = PartialTour.empty(sets * width, count, device)
    paths = torch.empty(sets * width, 0, dtype=torch.long, device=device)
    first_rows = torch.arange(sets, device=device)[:, None] * width
    # The beams start alike, so only one of them is live.
    scores = torch.full((sets, width), LOG_ZERO, device=device)
    scores[:, 0] = 0

    # A score can only fall, so nothing overtakes a leader that has ended.
    while not tour.visited[::width, 0, END].all():
        pause()
        log_probabilities, state = model.decode(points, state, tour)
        extended = scores[..., None] + log_probabilities.view(sets, width, -1)
        scores, best = extended.flatten(1).topk(width)
        parents, choices = (first_rows + best // (count + 1)).flatten(), best % (count + 1)
        state = state.reordered(parents)
        tour = PartialTour(*(field[parents] for field in tour)).after(choices.flatten())
        paths = torch.cat([paths[parents], tour.last], 1)

    if not (decoding.shortest and model.config.task == "tsp"):
        return paths[::width]
    lengths = _tour_lengths(points.repeat_interleave(width, 0), paths).view(sets, width)
    # A few points have fewer tours than the beam has room for.
    lengths = lengths.masked_fill(scores < LOG_ZERO / 2, torch.inf)
    # A beam holds one tour from several starts and both ways round, and only rounding tells their
    # lengths apart. The first of those is the likeliest.
    is_shortest = lengths <= lengths.amin(1, keepdim=True) * (1 + _ROUNDING)
    shortest = is_shortest.int().argmax(1)
    return paths[first_rows[:, 0] + shortest]


def _tour_lengths(points: Coordinates, paths: Int[Tensor, "batch _"]) -> Float[Tensor, " batch"]:
    stops = points[torch.arange(len(points), device=points.device)[:, None], paths[:, :-1] - 1]
    return (stops - stops.roll(1, 1)).norm(dim=-1).sum(1)
