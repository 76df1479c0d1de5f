"""The one training loop. What it trains, a summarizer, a head or a model of points, is a `Task`."""

import hashlib
import itertools
import json
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn
from torch import nn, optim

from pgn.checkpoints.config import CONFIG_FILE, StoredConfig
from pgn.checkpoints.store import (
    VOCABULARY_FILE,
    WEIGHTS_FILE,
    has_other_vocabulary,
    holds_weights,
    save_checkpoint,
)
from pgn.errors import InputError
from pgn.io.outputs import locked, write_atomically, writing
from pgn.runtime.assets import page_module
from pgn.runtime.distributed import DistributedContext
from pgn.text.vocabulary import Vocabulary
from pgn.training.resume import RESUME_FILE, Position, other_run, restore_position, save_position
from pgn.training.settings import Schedule

METRICS_FILE = "metrics.jsonl"
_SECONDS_BETWEEN_SAVES = 60


@dataclass(frozen=True)
class Task(ABC):
    recipe: Schedule
    model: nn.Module
    world: DistributedContext
    config: StoredConfig  # for the checkpoint, with the minutes that were spent before this run
    vocabulary: Vocabulary | None  # if the checkpoint holds one

    @abstractmethod
    def optimizers(self) -> list[optim.Optimizer]:
        """A group of weights may have a "scale", its share of the learning rate."""

    @abstractmethod
    def batches(self) -> Iterable[Any]:
        """What names each step's batch: endless, the same in every run, and cheap to skip."""

    @abstractmethod
    def backward(self, model: nn.Module, batch: Any) -> float:
        """Leave a batch's gradient on the weights, and return the loss to show."""

    @abstractmethod
    def validate(self, step: int) -> dict[str, float]:
        """Figures for the log, among them a "validation_loss"."""


class Report(NamedTuple):
    step: int
    progress: float  # from 0 to 1
    loss: float
    validation_loss: float | None  # on the steps that validate


def refuse_overwriting(out: Path, init: Path | None = None) -> None:
    has_model = any((out / name).exists() for name in (CONFIG_FILE, WEIGHTS_FILE, VOCABULARY_FILE))
    if has_model and not (out / RESUME_FILE).exists():
        raise InputError(
            f"{out} holds a model that training would overwrite: choose another --out."
        )
    if init and init.resolve() == out.resolve():
        raise InputError(
            "Training would overwrite the model that it starts from: choose another --out."
        )


def fit(task: Task, folder: Path, *identity: object, data: str = "") -> None:
    """Train to the end. A stopped run goes on, if its recipe, `identity` and `data` hash match."""
    console = make_console(task.world)
    size = sum(weights.numel() for weights in task.model.parameters())
    console.print(f"{size:,} parameters on {task.world.device}.")
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    run = hashlib.sha256(repr((task.recipe.model_dump_json(), *identity)).encode()).hexdigest()
    with locked(folder) if task.world.leads else nullcontext():
        show_progress(train_steps(task, folder, run, data), console)
        if task.world.leads and (folder / METRICS_FILE).exists():
            with writing(folder / "curves.html"):
                page_module("curves").write_curves(folder / METRICS_FILE, folder / "curves.html")
    console.print(f"The model is in {folder}.")


def train_steps(task: Task, folder: Path, run: str, data: str = "") -> Iterator[Report]:
    """From wherever the folder's last run stopped, with a report after each step."""
    recipe, world, model = task.recipe, task.world, task.model.to(task.world.device)
    optimizers = task.optimizers()
    position = restore_position(folder, Position(run, data=data), model, optimizers)
    if has_other_vocabulary(folder, task.vocabulary):
        raise other_run(folder)
    if world.leads:
        _rewind_metrics(folder / METRICS_FILE, position.step)
    shared = world.share(model)
    started, last_saved = time.monotonic() - position.seconds, position.seconds
    progress = recipe.progress(position.step, position.seconds)
    recent: list[float] = []

    def save() -> None:
        if world.leads:
            save_position(folder, position, model, optimizers)
            minutes = round(task.config.training_minutes + position.seconds / 60, 1)
            config = task.config.model_copy(update={"training_minutes": minutes})
            save_checkpoint(folder, config, model, task.vocabulary)

    for batch in itertools.islice(task.batches(), position.step, None):
        if progress >= 1:
            break
        # Seeded by step, so that dropout is the same in a run that was stopped and resumed.
        torch.manual_seed(hash((recipe.seed, position.step, world.rank)))
        recent.append(task.backward(shared.train(), batch))
        nn.utils.clip_grad_norm_(model.parameters(), recipe.max_gradient_norm)
        _update(optimizers, recipe.rate(position.step, progress))

        position.step += 1
        # One clock for all the processes, so that they stop at the same step.
        position.seconds = world.total(time.monotonic() - started)[0] / world.size
        progress = recipe.progress(position.step, position.seconds)
        validates = position.step % recipe.validate_every == 0 or progress >= 1
        validation_loss = _validate(task, folder, position, recent) if validates else None
        if validates or position.seconds > last_saved + _SECONDS_BETWEEN_SAVES:
            save()
            last_saved = position.seconds
        yield Report(position.step, progress, recent[-1], validation_loss)
        recent = [] if validates else recent
    if world.leads and not holds_weights(folder, model):  # a run was killed between its two saves
        save()


def _rewind_metrics(path: Path, step: int) -> None:
    """A killed run may have logged steps that it had not saved, or half a line."""
    lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
    kept = []
    for line in lines:
        with suppress(ValueError, KeyError, TypeError):
            if line.endswith(b"\n") and json.loads(line)["step"] <= step:
                kept.append(line)
    if kept and kept != lines:
        write_atomically(path, b"".join(kept))
    elif not kept:
        path.unlink(missing_ok=True)


def _update(optimizers: list[optim.Optimizer], rate: float) -> None:
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = rate * group.get("scale", 1)
        optimizer.step()
        optimizer.zero_grad()


@torch.no_grad()
def _validate(task: Task, folder: Path, position: Position, recent: list[float]) -> float:
    task.model.eval()
    figures = {"training_loss": sum(recent) / len(recent), **task.validate(position.step)}
    row = {"step": position.step, "minutes": round(position.seconds / 60, 2)}
    row |= {name: round(value, 5) for name, value in figures.items()}
    if task.world.leads:
        with writing(folder / METRICS_FILE), (folder / METRICS_FILE).open("a") as file:
            print(json.dumps(row), file=file)
    return figures["validation_loss"]


def make_console(world: DistributedContext) -> Console:
    return Console(stderr=True, quiet=not world.leads, markup=False, highlight=False)


def show_progress(reports: Iterable[Report], console: Console) -> None:
    with Progress(*Progress.get_default_columns(), TimeElapsedColumn(), console=console) as bar:
        task = bar.add_task("Training", total=1)
        for report in reports:
            label = f"Step {report.step:,}, loss {report.loss:.3f}"
            bar.update(task, completed=report.progress, description=label)
            if report.validation_loss is not None:
                console.print(f"Step {report.step:,}: validation loss {report.validation_loss:.4f}")
