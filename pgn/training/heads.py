"""Fitting a pointer head to a T5 or BART checkpoint."""

import random
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, repeat
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn, optim

from pgn.checkpoints.config import CheckpointConfig
from pgn.decoding.article import prepare_article
from pgn.errors import InputError
from pgn.io.rows import text_field
from pgn.models.config import Backbone, HeadConfig
from pgn.models.pretrained.backbone import frame
from pgn.models.pretrained.conversion import load_pretrained
from pgn.models.pretrained.download import fetch, weights_megabytes
from pgn.models.pretrained.head import PointerHead
from pgn.models.pretrained.losses import head_losses
from pgn.models.pretrained.pointer import PretrainedPointer
from pgn.models.source import Source
from pgn.runtime.devices import choose_device
from pgn.runtime.distributed import DistributedContext
from pgn.text.tokenizer import TOKENIZER_VERSION
from pgn.training.data.distillation_cache import fill_cache, load_summary
from pgn.training.data.splits import Columns, Split, find_splits
from pgn.training.loop import Task, fit, refuse_overwriting
from pgn.training.presets import HeadRecipe


def train_head(data: Path, out: Path, recipe: HeadRecipe, column: str, device: str) -> None:
    """Nearly all the time goes on the backbone, whose outputs are cached for the next run."""
    refuse_overwriting(out)
    splits = find_splits(data, Columns(column))
    started, world = time.monotonic(), DistributedContext(choose_device(device))
    folder = fetch(recipe.backbone)
    is_local = Path(recipe.backbone).is_dir()  # if not, the Hub's cache names it for its commit
    name, revision = (str(folder.resolve()), None) if is_local else (recipe.backbone, folder.name)
    pretrained = load_pretrained(folder, recipe.backbone)
    torch.manual_seed(recipe.seed)
    model = PretrainedPointer(pretrained, pretrained.task_prefix, recipe.spread_rest)
    longest = min(recipe.input_length, pretrained.longest_input)
    config = HeadConfig(
        backbone=Backbone(name=name, megabytes=weights_megabytes(folder), revision=revision),
        task_prefix=pretrained.task_prefix,
        spread_rest=recipe.spread_rest,
        max_source_length=longest - len(frame(model.vocabulary, model.task_prefix, None)[0]) - 1,
    )
    model.prepare_for_decoding(world.device)

    def sources(split: Split) -> Iterator[Source]:
        for row in split.rows():
            with suppress(InputError):
                text = text_field(row if isinstance(row, dict) else {}, column)
                if not text.islower():  # a backbone expects case, and is not itself without it
                    window = config.max_source_length
                    article = prepare_article(
                        text, model.vocabulary, window, recipe.options, model.task_prefix
                    )
                    yield article.source(article.sections[0])

    def cached(split: Split, count: int) -> list[Path]:
        if not (chosen := list(islice(sources(split), count))):
            raise InputError(f'No row of {split.name} has an article in "{column}".')
        lengths = (recipe.options.min_length, recipe.max_summary_length)
        return fill_cache(out.parent / "cache" / "lessons", model, config, chosen, lengths)

    training, validation = map(cached, splits, (recipe.articles, recipe.validation_size))
    stored = CheckpointConfig(
        architecture="pointer-head",
        tokenizer_version=TOKENIZER_VERSION,
        description=recipe.description,
        training_minutes=(time.monotonic() - started) / 60,
        relative_time=recipe.relative_time,
        options=recipe.options,
        model=config,
    )
    task = HeadTask(recipe, model.head, world, stored, None, training, validation)
    fit(task, out, [path.name for path in training])


@dataclass(frozen=True)
class HeadTask(Task):
    """Distillation. A batch is one of the backbone's own summaries, from the cache."""

    recipe: HeadRecipe
    model: PointerHead
    training: list[Path]
    validation: list[Path]

    def optimizers(self) -> list[optim.Optimizer]:
        # There are many of these, and each adds to the same score.
        wide = [self.model.omega, self.model.w_s]
        narrow = [p for p in self.model.parameters() if not any(p is other for other in wide)]
        groups: list[dict[str, Any]] = [{"params": narrow}, {"params": wide, "scale": 0.1}]
        return [optim.Adam(groups)]

    def batches(self) -> Iterator[Path]:
        return map(random.Random(self.recipe.seed).choice, repeat(self.training))

    def losses(self, path: Path) -> Tensor:
        """The weighted total, and then its three terms."""
        teacher = load_summary(path, self.world.device)
        terms = torch.stack(head_losses(self.model, teacher, self.recipe.sure)).mean(1)
        weights = terms.new_tensor([1, self.recipe.gate_weight, self.recipe.pointer_weight])
        return torch.stack([terms @ weights, *terms])

    def backward(self, model: nn.Module, batch: Path) -> float:
        total = self.losses(batch)[0]
        total.backward()
        return total.item()

    def validate(self, step: int) -> dict[str, float]:
        means = torch.stack([self.losses(path) for path in self.validation]).mean(0).tolist()
        names = ("loss", "divergence", "gate_loss", "pointer_loss")
        return {f"validation_{name}": mean for name, mean in zip(names, means, strict=True)}
