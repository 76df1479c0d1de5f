"""Our addition to the paper's score: a small network that sees each point from the last one chosen.

The paper's LSTMs must learn from coordinates alone what a distance or a turn is, and that takes
millions of examples. Here those are inputs. What to make of them is still learned.
"""

import torch
from jaxtyping import Bool, Float
from torch import Tensor, nn

from pgn.models.pointer_network import END, Choices
from pgn.points.partial_tour import PartialTour

Coordinates = Float[Tensor, "batch points 2"]

_FEATURES = 12


class GeometricBias(nn.Module):
    def __init__(self, size: int, context: bool) -> None:
        super().__init__()
        self.read = nn.Linear(_FEATURES, size)
        self.context = Context(size) if context else None
        self.hidden = nn.Linear(size, size)
        self.score = nn.Linear(size, 1, bias=False)
        # Two corners can be a thousandth of a radian apart, so the scores must grow very steep.
        self.log_gain = nn.Parameter(torch.zeros(()))

    def forward(
        self, points: Coordinates, tour: PartialTour, allowed: Bool[Tensor, "batch steps choices"]
    ) -> Choices:
        seen = self.read(features(points, tour)).relu_()
        if self.context is not None:
            seen = seen + self.context(seen, points, allowed)
        bonus = self.score(self.hidden(seen).relu_()).squeeze(-1) * self.log_gain.exp()
        return bonus * (tour.last != END)[..., None]  # the first choice has nothing to go by


class Context(nn.Module):
    """What the unvisited points look like, near each candidate and as a whole."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.log_radius = nn.Parameter(torch.tensor(-1.0))
        self.own = nn.Linear(size, size)
        self.nearby = nn.Linear(size, size, bias=False)
        self.overall = nn.Linear(size, size, bias=False)

    def forward(self, seen: Tensor, points: Coordinates, allowed: Tensor) -> Tensor:
        # The radius shrinks as points crowd, so that it holds about as many of them at any size.
        radius = self.log_radius.exp() * (16 / points.size(1)) ** 0.5
        # Clamped, since arithmetic on numbers that are nearly zero is many times slower.
        closeness = (-(torch.cdist(points, points) / radius).square().clamp(max=30)).exp()
        closeness = nn.functional.pad(closeness, (1, 0, 1, 0))  # the end token is near nothing
        unvisited = seen * allowed[..., None]
        nearby = closeness[:, None] @ unvisited
        overall = unvisited.amax(2, keepdim=True)
        return self.own(seen).add_(self.nearby(nearby)).add_(self.overall(overall)).relu_()


def features(points: Coordinates, tour: PartialTour) -> Float[Tensor, "batch steps choices _"]:
    """Where each choice lies from the last point chosen, and from the first."""
    rows = torch.arange(len(points), device=points.device)[:, None]
    # x and y come first from here on, so that the arithmetic runs along whole rows of choices.
    plane = points.movedim(-1, 0)
    first, before_last, last = plane[:, rows, torch.stack(tour[:3]) - 1, None].unbind(1)
    # Pointing at the end token closes the cycle, so it stands where the first point does.
    places = torch.cat([first, plane[:, :, None].expand(-1, -1, first.size(2), -1)], -1)
    offset, from_first = places - last, places - first
    distance = _length(offset)
    direction = offset / distance

    # A counter-clockwise cycle passes its leftmost point going down.
    down = points.new_tensor([0, -1]).view(2, 1, 1, 1)
    heading = torch.where(tour.before_last[..., None] == END, down, last - before_last)
    (ahead_x, ahead_y), (x, y) = heading / _length(heading), direction
    turn = torch.stack([ahead_x * x + ahead_y * y, ahead_x * y - ahead_y * x])  # cosine and sine

    is_end = torch.zeros_like(distance)
    is_end[..., END] = 1
    from_last = [offset, distance, (distance + 0.02).log(), direction, turn]
    return torch.cat([*from_last, from_first, _length(from_first), is_end]).movedim(0, -1)


def _length(vectors: Tensor) -> Tensor:
    return (vectors * vectors).sum(0, keepdim=True).sqrt().clamp_min(1e-12)
