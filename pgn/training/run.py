"""A whole training run: from files and a recipe to a checkpoint, with a progress bar."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from pgn.checkpoints.catalogue import locate
from pgn.checkpoints.config import CONFIG_FILE, read_config
from pgn.checkpoints.store import NETWORKS, Checkpoint, Network, load_checkpoint
from pgn.errors import InputError
from pgn.models.config import ModelConfig
from pgn.models.pointer_generator import PointerGenerator
from pgn.runtime.devices import choose_device
from pgn.runtime.distributed import distributed_context
from pgn.text.vocabulary import Vocabulary
from pgn.training.data.corpus import Corpus, prepare
from pgn.training.data.splits import Columns, find_splits
from pgn.training.loop import Report, Trainer, plot_metrics
from pgn.training.presets import Recipe
from pgn.training.resume import RESUME_FILE


def train(
    data: Path,
    out: Path,
    recipe: Recipe,
    columns: Columns,
    init: str | None = None,
    device: str = "auto",
) -> None:
    """Train on any `data` that `find_splits` takes. Running it again resumes."""
    refuse_overwriting(out, locate(init) if init else None)
    splits = find_splits(data, columns)
    torch.manual_seed(recipe.seed)
    if init and read_config(locate(init)).backbone:
        raise InputError(f"{init} is a head over a backbone, so an LSTM cannot start from it.")
    start = load_checkpoint(locate(init)) if init else None
    length = (start.config.model if start else recipe.model).max_source_length

    with distributed_context(choose_device(device)) as world:
        console = Console(stderr=True, quiet=not world.leads, markup=False, highlight=False)
        with world.leader_first(), console.status("Tokenizing (once; the result is cached)"):
            out.mkdir(parents=True, exist_ok=True)
            training, validation = (
                prepare(split, columns, length, out.parent / "cache") for split in splits
            )
        if start:
            model, vocabulary = _continued_model(start, recipe), start.vocabulary
        else:
            model, vocabulary = _new_model(recipe, training)
        console.print(
            f"{len(training):,} training and {len(validation):,} validation articles;"
            f" {training.skipped + validation.skipped:,} unusable rows skipped."
            f" {sum(p.numel() for p in model.parameters()):,} parameters on {world.device}."
        )
        identity = repr((recipe.model_dump_json(), init, len(training), world.size))
        minutes = start.config.training_minutes if start else 0.0
        trainer = Trainer(recipe, model, vocabulary, training, validation, out, world, minutes)
        show_progress(trainer.run(hashlib.sha256(identity.encode()).hexdigest()), console)
        if world.leads:
            plot_metrics(out)
        console.print(f"The model is in {out}.")


def refuse_overwriting(out: Path, init: Path | None = None) -> None:
    if (out / CONFIG_FILE).exists() and not (out / RESUME_FILE).exists():
        raise InputError(
            f"{out} holds a model that training would overwrite: choose another --out."
        )
    if init and init.resolve() == out.resolve():
        raise InputError(
            "Training would overwrite the model that it starts from: choose another --out."
        )


def _new_model(recipe: Recipe, corpus: Corpus) -> tuple[Network, Vocabulary]:
    vocabulary, counts = corpus.vocabulary(recipe.model.vocabulary_size)
    config = recipe.model.model_copy(update={"vocabulary_size": len(vocabulary)})
    model = NETWORKS[recipe.architecture](config)
    if isinstance(model, PointerGenerator):
        # Starting P_vocab at the words' frequencies saves the steps that would learn them.
        # [UNK] and [STOP] come about once in a summary, and the other two never.
        frequencies = torch.tensor([0, len(corpus), 0, len(corpus), *counts]) + 1
        model.V_prime.bias.data = (frequencies / frequencies.sum()).log()
    return model, vocabulary


def _continued_model(checkpoint: Checkpoint, recipe: Recipe) -> Network:
    """The recipe's kind of network at a checkpoint's sizes, with each layer that the two share."""
    assert isinstance(checkpoint.config.model, ModelConfig)
    changes = recipe.model.model_dump(include={"pointer", "coverage", "dropout"})
    model = NETWORKS[recipe.architecture](checkpoint.config.model.model_copy(update=changes))

    def layer(name: str) -> str:
        return name.removeprefix("network.").removeprefix("encoder.")

    stored = {layer(name): value for name, value in checkpoint.model.state_dict().items()}
    model.load_state_dict(
        {name: stored.get(layer(name), value) for name, value in model.state_dict().items()}
    )
    return model


def show_progress(reports: Iterable[Report], console: Console) -> None:
    with Progress(*Progress.get_default_columns(), TimeElapsedColumn(), console=console) as bar:
        task = bar.add_task("Training", total=1)
        for report in reports:
            label = f"Step {report.step:,}, loss {report.loss:.3f}"
            bar.update(task, completed=report.progress, description=label)
            if report.validation_loss is not None:
                console.print(f"Step {report.step:,}: validation loss {report.validation_loss:.4f}")
