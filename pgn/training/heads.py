"""Fitting a pointer head to a T5 or BART checkpoint."""

import hashlib
import json
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import track

from pgn.checkpoints.config import CONFIG_FILE, HeadCheckpointConfig
from pgn.checkpoints.store import prepare_for_decoding, save_weights
from pgn.decoding.article import prepare_article
from pgn.errors import InputError
from pgn.io.rows import text_field
from pgn.models.config import Backbone, HeadConfig
from pgn.models.pretrained.conversion import load_pretrained
from pgn.models.pretrained.download import fetch, weights_megabytes
from pgn.models.pretrained.head import PointerHead
from pgn.models.pretrained.pointer import PretrainedPointer
from pgn.models.source import Source
from pgn.runtime.devices import choose_device
from pgn.text.tokenizer import TOKENIZER_VERSION
from pgn.training.data.distillation_cache import load_lesson, make_lessons, save_lesson
from pgn.training.data.splits import Columns, Split, find_splits
from pgn.training.head_losses import head_losses
from pgn.training.loop import METRICS_FILE, plot_metrics
from pgn.training.presets import HeadRecipe

_BATCH = 16
_REPORTS = 10


def train_head(data: Path, out: Path, recipe: HeadRecipe, column: str, device_name: str) -> None:
    """Nearly all the time goes on the backbone, so a stopped run resumes from its cache."""
    if (out / CONFIG_FILE).exists():
        raise InputError(
            f"{out} holds a model that training would overwrite: choose another --out."
        )
    splits = find_splits(data, Columns(column))
    started, device = time.monotonic(), choose_device(device_name)
    console = Console(stderr=True, markup=False, highlight=False)
    folder = fetch(recipe.backbone)
    pretrained = load_pretrained(folder, recipe.backbone)
    torch.manual_seed(recipe.seed)
    model = PretrainedPointer(pretrained, pretrained.task_prefix, recipe.spread_rest)
    is_local = Path(recipe.backbone).is_dir()
    config = HeadConfig(
        backbone=Backbone(
            name=str(folder.resolve()) if is_local else recipe.backbone,
            megabytes=weights_megabytes(folder),
        ),
        task_prefix=pretrained.task_prefix,
        spread_rest=recipe.spread_rest,
        max_source_length=min(recipe.input_length, pretrained.longest_input)
        - len(model.before)
        - 1,
    )
    prepare_for_decoding(model, device)

    def lessons(split: Split, count: int) -> list[Path]:
        sources = list(islice(_sources(split, column, model, config, recipe), count))
        if not sources:
            raise InputError(f'No row of {split.name} has an article in "{column}".')
        return _cached(model, config, sources, recipe, out.parent / "cache", console)

    training = lessons(splits[0], recipe.articles)
    validation = lessons(splits[1], recipe.validation_size)
    out.mkdir(parents=True, exist_ok=True)
    with (out / METRICS_FILE).open("w") as file:
        for metrics in _fit(model.head, training, validation, recipe, device, console):
            print(json.dumps(metrics), file=file)
            console.print(", ".join(f"{name} {value:g}" for name, value in metrics.items()))
    stored = HeadCheckpointConfig(
        tokenizer_version=TOKENIZER_VERSION,
        description=recipe.description,
        training_minutes=round((time.monotonic() - started) / 60, 1),
        relative_time=recipe.relative_time,
        options=recipe.options,
        model=config,
    )
    save_weights(out, stored, model.head)
    plot_metrics(out)
    console.print(f"The model is in {out}.")


def _sources(
    split: Split,
    column: str,
    model: PretrainedPointer,
    config: HeadConfig,
    recipe: HeadRecipe,
) -> Iterator[Source]:
    for row in split.rows():
        with suppress(InputError):
            text = text_field(row if isinstance(row, dict) else {}, column)
            # A backbone expects case, and is not itself without it.
            if not text.islower():
                window = config.max_source_length
                article = prepare_article(text, model.vocabulary, window, recipe.options)
                yield article.source(article.sections[0])


def _cached(
    model: PretrainedPointer,
    config: HeadConfig,
    sources: Sequence[Source],
    recipe: HeadRecipe,
    cache: Path,
    console: Console,
) -> list[Path]:
    lengths = (recipe.options.min_length, recipe.max_summary_length)
    identity = (config.backbone, config.task_prefix, lengths)
    names = (hashlib.sha256(repr((identity, s.ids)).encode()).hexdigest() for s in sources)
    paths = [cache / "lessons" / f"{name[:16]}.safetensors" for name in names]
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    missing = [pair for pair in zip(paths, sources, strict=True) if not pair[0].exists()]
    starts = range(0, len(missing), _BATCH)
    for start in track(starts, "Running the backbone", console=console, disable=not missing):
        targets, batch = zip(*missing[start : start + _BATCH], strict=True)
        for path, lesson in zip(targets, make_lessons(model, batch, *lengths), strict=True):
            save_lesson(path, lesson)
    return paths


def _fit(
    head: PointerHead,
    training: list[Path],
    validation: list[Path],
    recipe: HeadRecipe,
    device: torch.device,
    console: Console,
) -> Iterator[dict[str, float]]:
    """A step is one summary."""

    def losses(path: Path) -> torch.Tensor:
        return torch.stack(head_losses(head, load_lesson(path, device), recipe.sure)).mean(1)

    # There are many of these, and each adds to the same score.
    wide = [head.omega, head.w_s]
    narrow = [p for p in head.parameters() if not any(p is other for other in wide)]
    rate = recipe.learning_rate
    optimizer = torch.optim.Adam(narrow, rate)
    optimizer.add_param_group({"params": wide, "lr": rate / 10})
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, recipe.steps)
    weights = torch.tensor([1, recipe.gate_weight, recipe.pointer_weight], device=device)
    order = random.Random(recipe.seed)
    for step in track(range(1, recipe.steps + 1), "Fitting the head", console=console):
        (losses(order.choice(training)) @ weights).backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % -(-recipe.steps // _REPORTS) == 0 or step == recipe.steps:
            with torch.no_grad():
                means = torch.stack([losses(path) for path in validation]).mean(0).tolist()
            names = ("validation_divergence", "validation_gate_loss", "validation_pointer_loss")
            yield {"step": step} | {n: round(mean, 4) for n, mean in zip(names, means, strict=True)}
