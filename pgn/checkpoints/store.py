"""A checkpoint is a folder: config.json, model.safetensors, vocabulary.txt and a model card."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import nn

from pgn.checkpoints.config import (
    CONFIG_FILE,
    AnyConfig,
    Architecture,
    CheckpointConfig,
    HeadCheckpointConfig,
    damaged,
    read_config,
)
from pgn.errors import InputError
from pgn.models.pointer_generator import PointerGenerator
from pgn.models.pretrained.conversion import load_pretrained
from pgn.models.pretrained.download import fetch
from pgn.models.pretrained.pointer import PretrainedPointer
from pgn.models.word_pointer import WordPointer
from pgn.runtime.fp16 import halve
from pgn.runtime.packing import can_pack, pack
from pgn.text.tokenizer import TOKENIZER_VERSION
from pgn.text.vocabulary import SPECIALS, Vocabulary

WEIGHTS_FILE = "model.safetensors"
VOCABULARY_FILE = "vocabulary.txt"


Network = PointerGenerator | WordPointer
NETWORKS: dict[Architecture, type[Network]] = {
    "pointer-generator": PointerGenerator,
    "pointer-network": WordPointer,
}


@dataclass(frozen=True)
class Checkpoint:
    config: AnyConfig
    model: Network | PretrainedPointer
    vocabulary: Vocabulary
    weights_hash: str


def save_checkpoint(
    folder: Path, config: CheckpointConfig, model: Network, vocabulary: Vocabulary
) -> None:
    words = "".join(f"{word}\n" for word in vocabulary.spellings[len(SPECIALS) :])
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / VOCABULARY_FILE, words.encode())
    save_weights(folder, config, model)


def save_weights(folder: Path, config: AnyConfig, model: nn.Module) -> None:
    """All of a pointer head's checkpoint, since the vocabulary is its backbone's."""
    # named_parameters lists a tied matrix once.
    weights = {name: value.detach().cpu().half() for name, value in model.named_parameters()}
    write_atomically(folder / WEIGHTS_FILE, safetensors.torch.save(weights))
    write_atomically(folder / CONFIG_FILE, f"{config.model_dump_json(indent=2)}\n".encode())


def write_atomically(path: Path, content: bytes) -> None:
    """A process killed at any moment leaves the old file or the new one, never half of one."""
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def load_checkpoint(folder: Path) -> Checkpoint:
    config = read_config(folder)
    if config.tokenizer_version != TOKENIZER_VERSION:
        raise InputError(f"The checkpoint in {folder} needs a newer pgn, for its tokenizer.")
    stored = _read(folder, WEIGHTS_FILE)
    try:
        weights = safetensors.torch.load(stored)
    except SafetensorError:
        raise damaged(folder, f"{WEIGHTS_FILE} is cut short or is not a weights file") from None

    model: Network | PretrainedPointer
    trained: nn.Module
    vocabulary: Vocabulary
    if isinstance(config, HeadCheckpointConfig):
        name, megabytes = config.backbone.name, config.backbone.megabytes
        backbone = load_pretrained(fetch(name, megabytes), name)
        model = PretrainedPointer(backbone, config.model.task_prefix, config.model.spread_rest)
        trained, vocabulary = model.head, model.vocabulary
    else:
        model, vocabulary = _untrained(folder, config)
        trained = model

    shapes = {name: value.shape for name, value in trained.named_parameters()}
    if shapes != {name: value.shape for name, value in weights.items()}:
        raise damaged(folder, f"{WEIGHTS_FILE} does not match {CONFIG_FILE}")
    if not all(torch.isfinite(value).all() for value in weights.values()):
        raise damaged(folder, f"{WEIGHTS_FILE} holds values that are not numbers")
    trained.load_state_dict(weights, strict=False)  # a tied matrix is stored under one name only
    return Checkpoint(config, model.eval(), vocabulary, hashlib.sha256(stored).hexdigest()[:16])


def prepare_for_decoding(model: Network | PretrainedPointer, device: torch.device) -> None:
    """Move a model to a device, in the form that runs soonest there."""
    if device.type == "cpu" and can_pack():
        pack(model)
    elif device.type != "cpu" and isinstance(model, PretrainedPointer):
        halve(model)
    model.to(device)


def _untrained(folder: Path, config: CheckpointConfig) -> tuple[Network, Vocabulary]:
    try:
        vocabulary = Vocabulary(_read(folder, VOCABULARY_FILE).decode("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise damaged(folder, f"{VOCABULARY_FILE} is not UTF-8") from None
    if len(vocabulary) != config.model.vocabulary_size:
        raise damaged(folder, f"{VOCABULARY_FILE} does not match {CONFIG_FILE}")
    try:
        return NETWORKS[config.architecture](config.model), vocabulary
    except RuntimeError:
        raise damaged(folder, f"the sizes in {CONFIG_FILE} do not fit in memory") from None


def _read(folder: Path, name: str) -> bytes:
    try:
        return (folder / name).read_bytes()
    except OSError:
        raise damaged(folder, f"{name} is missing or unreadable") from None
