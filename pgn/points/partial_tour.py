"""What has been pointed at so far."""

from typing import NamedTuple

import torch
from jaxtyping import Bool
from torch import Tensor

from pgn.models.pointer_network import END
from pgn.models.shapes import RowIds, StepIds
from pgn.points.config import MIN_POINTS, Task


class PartialTour(NamedTuple):
    """As it stands before each step. A choice that has not been made yet is END."""

    first: StepIds
    before_last: StepIds
    last: StepIds
    visited: Bool[Tensor, "batch steps choices"]

    @staticmethod
    def empty(rows: int, points: int, device: torch.device) -> "PartialTour":
        none = torch.full((rows, 1), END, device=device)
        visited = torch.zeros(rows, 1, points + 1, dtype=torch.bool, device=device)
        return PartialTour(none, none, none, visited)

    @staticmethod
    def along(choices: StepIds, points: int) -> "PartialTour":
        """Before each of the given choices, for teacher forcing."""
        tours = [PartialTour.empty(len(choices), points, choices.device)]
        for choice in choices[:, :-1].unbind(1):
            tours.append(tours[-1].after(choice))
        return PartialTour(*(torch.cat(field, 1) for field in zip(*tours, strict=True)))

    def after(self, choice: RowIds) -> "PartialTour":
        last = choice[:, None]
        first = torch.where(self.first == END, last, self.first)
        return PartialTour(first, self.last, last, self.visited.scatter(2, last[..., None], True))

    def regrouped(self, rows: int) -> "PartialTour":
        """The same steps in fewer rows, so that a set's beams lie side by side."""
        return PartialTour(*(field.view(rows, -1, *field.shape[2:]) for field in self))

    def allowed(self, task: Task) -> Bool[Tensor, "batch steps choices"]:
        """No point twice; the end after a triangle or a whole tour; after the end, only the end."""
        ended, visited = self.visited[..., :1], self.visited[..., 1:]
        needed = MIN_POINTS if task == "hull" else visited.size(-1)
        return torch.cat([visited.sum(-1, keepdim=True) >= needed, ~(visited | ended)], -1)
