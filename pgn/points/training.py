"""Training on instances that are generated and solved as the run goes."""

import hashlib
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from rich.console import Console
from torch import Tensor, nn, optim

from pgn.errors import InputError
from pgn.models.pointer_network import END
from pgn.points.checkpoint import load_checkpoint, locate_checkpoint, save_checkpoint
from pgn.points.config import PointsConfig
from pgn.points.instances import Batch, make_batch
from pgn.points.model import PointsModel
from pgn.points.presets import Recipe
from pgn.runtime.devices import choose_device
from pgn.training.loop import METRICS_FILE, Report, plot_metrics
from pgn.training.muon import Muon
from pgn.training.resume import Position, restore_position, save_position
from pgn.training.run import refuse_overwriting, show_progress

_SECONDS_BETWEEN_SAVES = 60
_VALIDATION_BATCHES = 16
# Part of each seed, so that no instance is both trained and validated on.
_TRAINING, _VALIDATION = 1, 2


def train(out: Path, recipe: Recipe, init: str | None = None, device: str = "auto") -> None:
    """Running it again resumes."""
    refuse_overwriting(out, locate_checkpoint(init) if init else None)
    torch.manual_seed(recipe.seed)
    start = load_checkpoint(locate_checkpoint(init)) if init else None
    model = start.model if start else PointsModel(recipe.model)
    if model.config.task != recipe.model.task:
        raise InputError(f'"{init}" is a {model.config.task} model, not a {recipe.model.task} one.')
    where = choose_device(device)
    out.mkdir(parents=True, exist_ok=True)

    console = Console(stderr=True, markup=False, highlight=False)
    console.print(f"{sum(p.numel() for p in model.parameters()):,} parameters on {where}.")
    minutes = start.config.training_minutes if start else 0.0
    trainer = Trainer(recipe, model.to(where), where, out, minutes)
    identity = repr((recipe.model_dump_json(), init))
    show_progress(trainer.run(hashlib.sha256(identity.encode()).hexdigest()), console)
    plot_metrics(out)
    console.print(f"The model is in {out}.")


@dataclass(frozen=True)
class Trainer:
    recipe: Recipe
    model: PointsModel
    device: torch.device
    folder: Path
    earlier_minutes: float = 0.0  # spent on the checkpoint that this run started from

    def run(self, identity: str) -> Iterator[Report]:
        """Train from wherever the folder's last run stopped, reporting after each step."""
        recipe, optimizers = self.recipe, self.make_optimizers()
        position = restore_position(self.folder, identity, self.model, optimizers)
        validation = [self.batch(_VALIDATION, number) for number in range(_VALIDATION_BATCHES)]
        started, last_saved = time.monotonic() - position.seconds, position.seconds

        while self.progress(position) < 1:
            loss = self.loss(self.batch(_TRAINING, recipe.seed, position.step))
            loss.backward()
            nn.utils.clip_grad_norm_(self.model.parameters(), recipe.max_gradient_norm)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = recipe.rate(
                    position.step, self.progress(position)
                )
                optimizer.step()
                optimizer.zero_grad()

            position.step += 1
            position.seconds = time.monotonic() - started
            report = Report(position.step, self.progress(position), loss.item(), None)
            validates = position.step % recipe.validate_every == 0 or report.progress >= 1
            if validates:
                report = report._replace(validation_loss=self.validate(position, validation))
            if validates or position.seconds > last_saved + _SECONDS_BETWEEN_SAVES:
                self.save(position, optimizers)
                last_saved = position.seconds
            yield report
        self.save(position, optimizers)  # again, in case the last run was killed between its files

    def make_optimizers(self) -> list[optim.Optimizer]:
        """Muon for the bonus's square matrices, and Adam for the rest."""
        squares: list[Tensor] = []
        others: list[Tensor] = []
        for name, value in self.model.named_parameters():
            is_square = value.ndim == 2 and value.size(0) == value.size(1)
            (squares if is_square and name.startswith("bonus") else others).append(value)
        adam = optim.Adam(others, betas=(0.9, 0.99), fused=True)
        if not squares:
            return [adam]
        return [adam, Muon(squares, self.recipe.learning_rate)]

    def progress(self, position: Position) -> float:
        return self.recipe.progress(position.step, position.seconds)

    def batch(self, *seed: int) -> Batch:
        """Seeded by step, so that a resumed run sees the points that it would have seen."""
        recipe, random = self.recipe, np.random.default_rng(seed)
        # Small sets are drawn more often, since a step on them costs less.
        count = int(random.triangular(recipe.min_points, recipe.min_points, recipe.max_points + 1))
        size = max(1, recipe.batch_points // count)
        batch = make_batch(random, self.model.config, count, size, recipe.varied)
        return Batch(*(field.to(self.device) for field in batch))

    def loss(self, batch: Batch) -> Tensor:
        """The mean of -log P(y_t) over the steps up to the end token."""
        log_probabilities = self.model(batch.points, batch.choices)
        # After the end nothing else is allowed, so padding costs nothing.
        total = -log_probabilities.gather(2, batch.choices[..., None]).sum()
        return total / ((batch.choices != END).sum() + len(batch.choices))

    @torch.no_grad()
    def validate(self, position: Position, batches: list[Batch]) -> float:
        loss = torch.stack([self.loss(batch) for batch in batches]).mean().item()
        metrics = {
            "step": position.step,
            "minutes": round(position.seconds / 60, 2),
            "validation_loss": round(loss, 5),
        }
        with (self.folder / METRICS_FILE).open("a") as file:
            print(json.dumps(metrics), file=file)
        return loss

    def save(self, position: Position, optimizers: list[optim.Optimizer]) -> None:
        config = PointsConfig(
            description=self.recipe.description,
            training_minutes=round(self.earlier_minutes + position.seconds / 60, 1),
            trained_sizes=(self.recipe.min_points, self.recipe.max_points),
            model=self.model.config,
            decoding=self.recipe.decoding,
        )
        save_position(self.folder, position, self.model, optimizers)
        save_checkpoint(self.folder, config, self.model)
