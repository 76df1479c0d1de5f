"""The training loop."""

import itertools
import json
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from pgn.checkpoints.config import CheckpointConfig
from pgn.checkpoints.store import Network, save_checkpoint
from pgn.models.losses import coverage_loss, negative_log_likelihood, pointer_loss, vocabulary_loss
from pgn.models.pointer_generator import PointerGenerator
from pgn.models.word_pointer import WordPointer
from pgn.runtime.devices import has_bfloat16
from pgn.runtime.distributed import DistributedContext
from pgn.text.tokenizer import TOKENIZER_VERSION
from pgn.text.vocabulary import PAD, Vocabulary
from pgn.training.data.batches import batch_order, copyable_only, make_batch
from pgn.training.data.corpus import Corpus, Example
from pgn.training.data.front_matter import with_front_matter
from pgn.training.optimizers import make_optimizers
from pgn.training.presets import Recipe
from pgn.training.resume import Position, restore_position, save_position
from pgn.training.rl.policy_gradient import policy_loss
from pgn.viz.page import write_curves

METRICS_FILE = "metrics.jsonl"
_SECONDS_BETWEEN_SAVES = 60


def plot_metrics(folder: Path) -> None:
    if (folder / METRICS_FILE).exists():
        write_curves(folder / METRICS_FILE, folder / "curves.html")


class Losses(NamedTuple):
    """Sums over a batch's target tokens."""

    total: Tensor  # of all the losses, as the recipe weighs them
    likelihood: Tensor
    coverage: Tensor
    tokens: Tensor


class Report(NamedTuple):
    step: int
    progress: float  # from 0 to 1
    loss: float
    validation_loss: float | None  # on the steps that validate


@dataclass(frozen=True)
class Trainer:
    recipe: Recipe
    model: Network
    vocabulary: Vocabulary
    training: Corpus
    validation: Corpus
    folder: Path
    world: DistributedContext
    earlier_minutes: float = 0.0  # spent on the checkpoint that this run started from

    def run(self, identity: str) -> Iterator[Report]:
        """Train from wherever the folder's last run stopped, reporting after each step."""
        recipe, world = self.recipe, self.world
        optimizers = make_optimizers(self.model.to(world.device), recipe)
        position = restore_position(self.folder, identity, self.model, optimizers)
        shared = world.share(self.model)
        order = batch_order(
            self.training,
            recipe.batch_size * world.size,
            recipe.repeats,
            recipe.seed,
            recipe.lead_only,
        )
        started, last_saved = time.monotonic() - position.seconds, position.seconds
        recent: list[float] = []

        for rows in itertools.islice(order, position.step, None):
            if self.progress(position) >= 1:
                break
            # Seeded by step, so that dropout is the same in a run that was stopped and resumed.
            torch.manual_seed(hash((recipe.seed, position.step, world.rank)))
            examples = self.examples(rows[world.rank :: world.size])
            rate = recipe.rate(position.step, self.progress(position))
            recent.append(self.update(shared, optimizers, examples, rate))

            position.step += 1
            # One clock for the world, so that all its processes stop at the same step.
            position.seconds = world.total(time.monotonic() - started)[0] / world.size
            report = Report(position.step, self.progress(position), recent[-1], None)
            validates = position.step % recipe.validate_every == 0 or report.progress >= 1
            if validates:
                report = report._replace(validation_loss=self.validate(position, recent))
                recent = []
            if world.leads and (
                validates or position.seconds > last_saved + _SECONDS_BETWEEN_SAVES
            ):
                self.save(position, optimizers)
                last_saved = position.seconds
            yield report
        if world.leads:
            # Again, in case the last run was killed between its two files.
            self.save(position, optimizers)

    def progress(self, position: Position) -> float:
        return self.recipe.progress(position.step, position.seconds)

    def examples(self, rows: list[int]) -> list[Example]:
        chance, length = random.Random(torch.initial_seed()), self.model.config.max_source_length
        return [
            with_front_matter(example, length, chance)
            if chance.random() < self.recipe.front_matter
            else example
            for example in self.training.read(rows)
        ]

    def losses(self, model: nn.Module, examples: list[Example]) -> Losses:
        device = self.world.device
        only_copies = isinstance(self.model, WordPointer)
        if only_copies:
            examples = [copyable_only(example) for example in examples]
        batch = make_batch(examples, self.vocabulary, self.recipe.max_summary_length, device)
        use_bfloat16 = self.recipe.bfloat16 and has_bfloat16(device)
        with torch.autocast(device.type, torch.bfloat16, enabled=use_bfloat16):
            decoded = model(batch.source, batch.previous)
        real = batch.target != PAD
        loss = pointer_loss if only_copies else negative_log_likelihood
        likelihood = loss(decoded, batch.source.ids, batch.target)
        coverage = coverage_loss((decoded if only_copies else decoded.log_attention).exp())
        total = likelihood
        if self.recipe.model.coverage:
            total = total + self.recipe.coverage_weight * coverage
        if self.recipe.vocabulary_weight and not only_copies:
            total = total + self.recipe.vocabulary_weight * vocabulary_loss(decoded, batch.target)
        return Losses._make((part * real).sum() for part in (total, likelihood, coverage, real))

    def update(
        self,
        model: nn.Module,
        optimizers: list[torch.optim.Optimizer],
        examples: list[Example],
        rate: float,
    ) -> float:
        if reward := self.recipe.reward:
            assert isinstance(self.model, PointerGenerator)
            # On the bare model: the world averages this gradient together with the next.
            drafts_loss = policy_loss(self.model.train(), examples, self.vocabulary, reward)
            (reward.weight * drafts_loss).backward()
        losses = self.losses(model.train(), examples)
        (losses.total / losses.tokens).backward()
        nn.utils.clip_grad_norm_(model.parameters(), self.recipe.max_gradient_norm)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
        return (losses.likelihood / losses.tokens).item()

    @torch.no_grad()
    def validate(self, position: Position, training_losses: list[float]) -> float:
        """The loss per token on the first validation rows, which is also logged."""
        world, size = self.world, self.recipe.batch_size
        rows = range(min(len(self.validation), self.recipe.validation_size))[
            world.rank :: world.size
        ]
        sums = torch.zeros(len(Losses._fields), device=world.device)
        for start in range(0, len(rows), size):
            examples = self.validation.read(rows[start : start + size])
            sums += torch.stack(self.losses(self.model.eval(), examples))
        _, likelihood, coverage, tokens = world.total(*sums.tolist())
        metrics = {
            "step": position.step,
            "articles": position.step * size * world.size,
            "minutes": round(position.seconds / 60, 2),
            "training_loss": round(sum(training_losses) / len(training_losses), 4),
            "validation_loss": round(likelihood / tokens, 4),
            "validation_coverage_loss": round(coverage / tokens, 4),
        }
        if world.leads:
            with (self.folder / METRICS_FILE).open("a") as file:
                print(json.dumps(metrics), file=file)
        return likelihood / tokens

    def save(self, position: Position, optimizers: list[torch.optim.Optimizer]) -> None:
        config = CheckpointConfig(
            architecture=self.recipe.architecture,
            tokenizer_version=TOKENIZER_VERSION,
            description=self.recipe.description,
            training_minutes=round(self.earlier_minutes + position.seconds / 60, 1),
            model=self.model.config,
            options=self.recipe.options,
        )
        save_position(self.folder, position, self.model, optimizers)
        save_checkpoint(self.folder, config, self.model, self.vocabulary)
