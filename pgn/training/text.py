"""Training a summarizer on articles and their summaries, by teacher forcing."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import torch
from torch import Tensor, nn, optim

from pgn.checkpoints.catalogue import locate
from pgn.checkpoints.config import CheckpointConfig, read_config
from pgn.checkpoints.store import Checkpoint, load_checkpoint
from pgn.errors import InputError
from pgn.io.outputs import writing
from pgn.models.extensions import ExtendedPointerGenerator
from pgn.models.network import LossWeights, Network
from pgn.models.pointer_generator import mean_over_steps
from pgn.models.registry import ARCHITECTURES
from pgn.runtime.devices import choose_device, has_bfloat16
from pgn.runtime.distributed import distributed_context
from pgn.text.tokenizer import TOKENIZER_VERSION
from pgn.text.vocabulary import PAD, Vocabulary
from pgn.training.data.batches import batch_order, copyable_only, make_batch
from pgn.training.data.corpus import Corpus, Example, prepare
from pgn.training.data.front_matter import with_front_matter
from pgn.training.data.splits import Columns, find_splits
from pgn.training.data.verb_swaps import with_other_verb
from pgn.training.loop import Task, fit, make_console, refuse_overwriting
from pgn.training.muon import muon_and_adam
from pgn.training.new_words import admit_words
from pgn.training.presets import Recipe
from pgn.training.rl.policy_gradient import policy_loss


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
    if init and read_config(locate(init)).is_pretrained:
        raise InputError(f"{init} is a head over a backbone, so an LSTM cannot start from it.")
    start = load_checkpoint(locate(init)) if init else None
    length = (start.config.model if start else recipe.model).max_source_length

    with distributed_context(choose_device(device)) as world:
        console = make_console(world)
        with world.leader_first(), console.status("Tokenizing (once; the result is cached)"):
            with writing(out):
                out.mkdir(parents=True, exist_ok=True)
            training, validation = (
                prepare(split, columns, length, out.parent / "cache") for split in splits
            )
        if start:
            model, vocabulary = _continued_model(start, recipe), start.vocabulary
            if recipe.new_words:
                vocabulary = admit_words(model, vocabulary, training, recipe.new_words)
        else:
            model, vocabulary = _new_model(recipe, training)
        console.print(
            f"{len(training):,} training and {len(validation):,} validation articles;"
            f" {training.skipped + validation.skipped:,} unusable rows skipped."
        )
        config = CheckpointConfig(
            architecture=recipe.architecture,
            tokenizer_version=TOKENIZER_VERSION,
            description=recipe.description,
            training_minutes=start.config.training_minutes if start else 0.0,
            model=model.config,
            options=recipe.options,
        )
        task = TextTask(recipe, model, world, config, vocabulary, training, validation)
        fit(task, out, init, len(training), world.size, data=training.hash())


@dataclass(frozen=True)
class TextTask(Task):
    recipe: Recipe
    model: Network
    vocabulary: Vocabulary
    training: Corpus
    validation: Corpus

    def optimizers(self) -> list[optim.Optimizer]:
        decay = self.recipe.weight_decay
        if self.recipe.optimizer == "muon":
            return muon_and_adam(self.model, _is_hidden_matrix, decay)
        weights = self.model.parameters()
        return [optim.Adagrad(weights, weight_decay=decay, initial_accumulator_value=0.1)]

    def batches(self) -> Iterator[list[int]]:
        recipe, world = self.recipe, self.world
        size = recipe.batch_size * world.size
        for rows in batch_order(self.training, size, recipe.repeats, recipe.seed, recipe.lead_only):
            yield rows[world.rank :: world.size]

    def backward(self, model: nn.Module, batch: list[int]) -> float:
        rng, length = random.Random(torch.initial_seed()), self.model.config.max_source_length
        examples = [
            with_front_matter(example, length, rng)
            if rng.random() < self.recipe.front_matter
            else example
            for example in self.training.read(batch)
        ]
        if share := self.recipe.verb_swaps:
            examples = [
                with_other_verb(example, self.vocabulary, rng) if rng.random() < share else example
                for example in examples
            ]
        if reward := self.recipe.reward:
            # On the bare model: the processes average this gradient together with the next.
            bare = cast(ExtendedPointerGenerator, self.model)  # the recipe has checked
            (reward.weight * policy_loss(bare, examples, self.vocabulary, reward)).backward()
        (total, likelihood, _), _ = self.means(model, examples)
        total.backward()
        return likelihood.item()

    def means(self, model: nn.Module, examples: list[Example]) -> tuple[Tensor, Tensor]:
        """The mean of each of the `Losses` over the target tokens, and the number of those."""
        recipe, device = self.recipe, self.world.device
        if not ARCHITECTURES[recipe.architecture].can_generate:
            examples = [copyable_only(example) for example in examples]
        batch = make_batch(examples, self.vocabulary, recipe.max_summary_length, device)
        use_bfloat16 = recipe.bfloat16 and has_bfloat16(device)
        with torch.autocast(device.type, torch.bfloat16, enabled=use_bfloat16):
            output = model(batch.source, batch.previous)
        weights = LossWeights(recipe.coverage_weight, recipe.vocabulary_weight)
        losses = self.model.losses(output, batch.source.ids, batch.target, weights)
        means = [mean_over_steps(loss, batch.target) for loss in losses]
        return torch.stack(means), (batch.target != PAD).sum()

    def validate(self, step: int) -> dict[str, float]:
        """The losses per token on the first validation rows."""
        world, size = self.world, self.recipe.batch_size
        rows = range(world.rank, min(len(self.validation), self.recipe.validation_size), world.size)
        sums = torch.zeros(4, device=world.device)
        for start in range(0, len(rows), size):
            means, count = self.means(self.model, self.validation.read(rows[start : start + size]))
            sums += torch.stack([*means * count, count])
        _, likelihood, coverage, tokens = world.total(*sums.tolist())
        return {
            "articles": step * size * world.size,
            "validation_loss": likelihood / tokens,
            "validation_coverage_loss": coverage / tokens,
        }


def _is_hidden_matrix(name: str, value: Tensor) -> bool:
    """Tables, biases and the narrow heads are not."""
    is_table = name.startswith(("embedding", "V_prime", "encoder.features", "features"))
    return value.ndim == 2 and min(value.shape) > 8 and not is_table


def _new_model(recipe: Recipe, corpus: Corpus) -> tuple[Network, Vocabulary]:
    vocabulary, counts = corpus.vocabulary(recipe.model.vocabulary_size)
    config = recipe.model.model_copy(update={"vocabulary_size": len(vocabulary)})
    model = ARCHITECTURES[recipe.architecture].network(config)
    # [UNK] and [STOP] come about once in a summary, and the other two never.
    frequencies = torch.tensor([0, len(corpus), 0, len(corpus), *counts]) + 1
    model.start_from_frequencies(frequencies / frequencies.sum())
    return model, vocabulary


def _continued_model(checkpoint: Checkpoint, recipe: Recipe) -> Network:
    """The recipe's kind of network at a checkpoint's sizes, with each layer that the two share."""
    changes = recipe.model.model_dump(include={"pointer", "coverage", "dropout"})
    config = checkpoint.config.model.model_copy(update=changes)
    architecture, theirs = ARCHITECTURES[recipe.architecture], checkpoint.config.architecture
    misfit = InputError(
        f"A {recipe.architecture} cannot start from a {theirs}: add --set architecture={theirs}."
    )
    if type(config) is not architecture.config:
        raise misfit
    model = architecture.network(config)

    def layer(name: str) -> str:
        return name.removeprefix("network.").removeprefix("encoder.")

    stored = {layer(name): value for name, value in checkpoint.model.state_dict().items()}
    shared = {name: stored.get(layer(name), value) for name, value in model.state_dict().items()}
    try:
        model.load_state_dict(shared)
    except RuntimeError:  # a layer of the same name has another shape
        raise misfit from None
    return model
