"""A checkpoint is a folder: config.json, model.safetensors, perhaps vocabulary.txt, and a card."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import nn

from pgn.checkpoints.config import CONFIG_FILE, CheckpointConfig, StoredConfig, damaged, read_config
from pgn.errors import InputError
from pgn.models.network import Network
from pgn.models.registry import ARCHITECTURES
from pgn.text.tokenizer import TOKENIZER_VERSION
from pgn.text.vocabulary import SPECIALS, Vocabulary

WEIGHTS_FILE = "model.safetensors"
VOCABULARY_FILE = "vocabulary.txt"


@dataclass(frozen=True)
class Checkpoint:
    config: CheckpointConfig
    model: Network
    vocabulary: Vocabulary
    weights_hash: str


def save_checkpoint(
    folder: Path, config: StoredConfig, model: nn.Module, vocabulary: Vocabulary | None = None
) -> None:
    """A pointer head has its backbone's vocabulary, and a model of points has none."""
    folder.mkdir(parents=True, exist_ok=True)
    if vocabulary is not None:
        words = "".join(f"{word}\n" for word in vocabulary.spellings[len(SPECIALS) :])
        write_atomically(folder / VOCABULARY_FILE, words.encode())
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
    """A summarizer of any architecture in the registry."""
    config = read_config(folder)
    if config.tokenizer_version != TOKENIZER_VERSION:
        raise InputError(f"The checkpoint in {folder} needs a newer pgn, for its tokenizer.")
    weights = Weights(folder)  # first, since building may download a backbone
    network = ARCHITECTURES[config.architecture].network
    with refusing_huge_sizes(folder):
        model, vocabulary = network.build(config.model, lambda: _read_vocabulary(folder, config))
    weights.load_into(model.trained_part())
    return Checkpoint(config, model.eval(), vocabulary, weights.hash)


class Weights:
    """A checkpoint's model.safetensors."""

    def __init__(self, folder: Path) -> None:
        stored = _read(folder, WEIGHTS_FILE)
        self.folder, self.hash = folder, hashlib.sha256(stored).hexdigest()[:16]
        try:
            self.tensors = safetensors.torch.load(stored)
        except SafetensorError:
            raise damaged(folder, f"{WEIGHTS_FILE} is cut short or is not a weights file") from None
        if not all(torch.isfinite(value).all() for value in self.tensors.values()):
            raise damaged(folder, f"{WEIGHTS_FILE} holds values that are not numbers")

    def load_into(self, model: nn.Module) -> None:
        shapes = {name: value.shape for name, value in model.named_parameters()}
        if shapes != {name: value.shape for name, value in self.tensors.items()}:
            raise damaged(self.folder, f"{WEIGHTS_FILE} does not match {CONFIG_FILE}")
        model.load_state_dict(self.tensors, strict=False)  # a tied matrix has one stored name


@contextmanager
def refusing_huge_sizes(folder: Path) -> Iterator[None]:
    try:
        yield
    except RuntimeError:
        raise damaged(folder, f"the sizes in {CONFIG_FILE} do not fit in memory") from None


def _read_vocabulary(folder: Path, config: CheckpointConfig) -> Vocabulary:
    try:
        vocabulary = Vocabulary(_read(folder, VOCABULARY_FILE).decode("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise damaged(folder, f"{VOCABULARY_FILE} is not UTF-8") from None
    if len(vocabulary) != dict(config.model)["vocabulary_size"]:
        raise damaged(folder, f"{VOCABULARY_FILE} does not match {CONFIG_FILE}")
    return vocabulary


def _read(folder: Path, name: str) -> bytes:
    try:
        return (folder / name).read_bytes()
    except OSError:
        raise damaged(folder, f"{name} is missing or unreadable") from None
