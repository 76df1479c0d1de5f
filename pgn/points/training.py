"""Training on instances that are generated and solved as the run goes."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn, optim

from pgn.checkpoints.catalogue import locate
from pgn.errors import InputError
from pgn.models.pointer_network import END
from pgn.points.config import PointsConfig
from pgn.points.instances import Batch, make_batch
from pgn.points.model import PointsModel, load_model
from pgn.points.presets import Recipe
from pgn.runtime.devices import choose_device
from pgn.runtime.distributed import DistributedContext
from pgn.training.loop import Task, fit, refuse_overwriting
from pgn.training.muon import muon_and_adam

_VALIDATION_BATCHES = 16
# Part of each seed, so that no instance is both trained and validated on.
_TRAINING, _VALIDATION = 1, 2


def train(out: Path, recipe: Recipe, init: str | None = None, device: str = "auto") -> None:
    """Running it again resumes."""
    folder = locate(init, points=True) if init else None
    refuse_overwriting(out, folder)
    torch.manual_seed(recipe.seed)
    start, model = load_model(folder)[:2] if folder else (None, PointsModel(recipe.model))
    if model.config.task != recipe.model.task:
        raise InputError(f'"{init}" is a {model.config.task} model, not a {recipe.model.task} one.')
    config = PointsConfig(
        description=recipe.description,
        training_minutes=start.training_minutes if start else 0.0,
        trained_sizes=(recipe.min_points, recipe.max_points),
        model=model.config,
        decoding=recipe.decoding,
    )
    world = DistributedContext(choose_device(device))
    fit(PointsTask(recipe, model, world, config, None), out, init)


@dataclass(frozen=True)
class PointsTask(Task):
    recipe: Recipe
    model: PointsModel

    def optimizers(self) -> list[optim.Optimizer]:
        def is_square_of_the_bias(name: str, value: Tensor) -> bool:
            return name.startswith("bonus") and value.ndim == 2 and value.size(0) == value.size(1)

        return muon_and_adam(self.model, is_square_of_the_bias)

    def batches(self) -> Iterator[int]:
        return itertools.count()

    def backward(self, model: nn.Module, batch: int) -> float:
        loss = self.loss(self.batch(_TRAINING, self.recipe.seed, batch))
        loss.backward()
        return loss.item()

    def batch(self, *seed: int) -> Batch:
        """Seeded by step, so that a resumed run sees the points that it would have seen."""
        recipe, random = self.recipe, np.random.default_rng(seed)
        # Small sets are drawn more often, since a step on them costs less.
        count = int(random.triangular(recipe.min_points, recipe.min_points, recipe.max_points + 1))
        size = max(1, recipe.batch_points // count)
        batch = make_batch(random, self.model.config, count, size, recipe.varied)
        return Batch(*(field.to(self.world.device) for field in batch))

    def loss(self, batch: Batch) -> Tensor:
        """The mean of -log P(y_t) over the steps up to the end token."""
        log_probabilities = self.model(batch.points, batch.choices)
        # After the end nothing else is allowed, so padding costs nothing.
        total = -log_probabilities.gather(2, batch.choices[..., None]).sum()
        return total / ((batch.choices != END).sum() + len(batch.choices))

    @cached_property
    def validation(self) -> list[Batch]:
        return [self.batch(_VALIDATION, number) for number in range(_VALIDATION_BATCHES)]

    def validate(self, step: int) -> dict[str, float]:
        return {"validation_loss": torch.stack([*map(self.loss, self.validation)]).mean().item()}
