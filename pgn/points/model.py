"""The Pointer Network, given points to point at."""

from pathlib import Path

import torch
from torch import nn

from pgn.checkpoints.config import read_config_as
from pgn.checkpoints.store import Weights, refusing_huge_sizes
from pgn.models.pointer_network import Choices, PointerNetwork, PointerState
from pgn.models.shapes import StepIds
from pgn.points.config import ModelConfig, PointsConfig
from pgn.points.geometric_bias import Coordinates, GeometricBias
from pgn.points.partial_tour import PartialTour


class PointsModel(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        size = config.embedding_size
        self.embedding = nn.Sequential(nn.Linear(2, size), nn.GELU(), nn.Linear(size, size))
        self.pointer = PointerNetwork(
            size, config.encoder_size, config.decoder_size, config.attention_size
        )
        self.selective_read = nn.Linear(2 * config.encoder_size, size)
        self.bonus = GeometricBias(config.bonus_size, config.context) if config.bonus else None

    def forward(self, points: Coordinates, choices: StepIds) -> Choices:
        """The log-probabilities at each step of the given choices."""
        tour = PartialTour.along(choices, points.size(1))
        return self.decode(points, self.encode(points), tour)[0]

    def encode(self, points: Coordinates) -> PointerState:
        lengths = torch.full((len(points),), points.size(1), device=points.device)
        return self.pointer.encode(self.embedding(points), lengths)

    def decode(
        self, points: Coordinates, state: PointerState, tour: PartialTour
    ) -> tuple[Choices, PointerState]:
        """The log-probabilities for each step of the tour, and the state after the last.

        In a search the tour has a row for each beam, and several rows share a set of points.
        """
        by_set = tour.regrouped(len(points))
        sets = torch.arange(len(points), device=points.device)[:, None]
        # The paper feeds back the last point's coordinates. Its encoder state holds those and more.
        previous = self.selective_read(state.h[sets, by_set.last]).view(*tour.last.shape, -1)
        s, state = self.pointer.advance(state, previous)
        allowed, bonus = by_set.allowed(self.config.task), None
        if self.bonus is not None:
            bonus = self.bonus(points, by_set, allowed).view(tour.visited.shape)
        return self.pointer.point(state, s, allowed.view(tour.visited.shape), bonus), state


def load_model(folder: Path) -> tuple[PointsConfig, PointsModel, str]:
    """With the hash of its weights."""
    config, weights = read_config_as(PointsConfig, folder), Weights(folder)
    with refusing_huge_sizes(folder):
        model = PointsModel(config.model)
    weights.load_into(model)
    return config, model.eval(), weights.hash
