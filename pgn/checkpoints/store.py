"""A checkpoint is a folder: config.json, model.safetensors, perhaps vocabulary.txt, and a card."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import nn

from pgn.checkpoints.config import CONFIG_FILE, CheckpointConfig, StoredConfig, damaged, read_config
from pgn.errors import InputError
from pgn.io.outputs import replacing, writing
from pgn.models.network import Network
from pgn.models.pretrained.download import fetch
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
    # The weights name their vocabulary, since another of the same size would fit them.
    metadata = None if vocabulary is None else {"vocabulary": _hash_of(vocabulary)}
    files = {
        CONFIG_FILE: f"{config.model_dump_json(indent=2)}\n".encode(),
        WEIGHTS_FILE: safetensors.torch.save(_stored_weights(model), metadata),
    }
    if vocabulary is not None:
        words = vocabulary.spellings[len(SPECIALS) :]
        files[VOCABULARY_FILE] = "".join(f"{word}\n" for word in words).encode()
    # All are written before any takes its place. The config, which makes a checkpoint, goes last.
    with writing(folder), ExitStack() as written:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            file = written.enter_context(replacing(folder / name))
            file.write(content)
            file.flush()


def holds_weights(folder: Path, model: nn.Module) -> bool:
    """Whether the folder is already a checkpoint of this model."""
    try:
        stored = Weights(folder).tensors
    except InputError:
        return False
    own = _stored_weights(model)
    is_same = own.keys() == stored.keys() and all(own[name].equal(stored[name]) for name in own)
    return is_same and (folder / CONFIG_FILE).exists()


def has_other_vocabulary(folder: Path, vocabulary: Vocabulary | None) -> bool:
    if vocabulary is None or not (folder / VOCABULARY_FILE).exists():
        return False
    return _hash_of(_read_vocabulary(folder)) != _hash_of(vocabulary)


def _stored_weights(model: nn.Module) -> dict[str, torch.Tensor]:
    # named_parameters lists a tied matrix once.
    return {name: value.detach().cpu().half() for name, value in model.named_parameters()}


def _hash_of(vocabulary: Vocabulary) -> str:
    """Of the words and their order, so that line endings and capitals may change."""
    return hashlib.sha256("\n".join(vocabulary.keys).encode()).hexdigest()[:16]


def load_checkpoint(folder: Path) -> Checkpoint:
    """A summarizer of any architecture in the registry."""
    config = read_config(folder)
    if config.tokenizer_version != TOKENIZER_VERSION:
        raise InputError(f"The checkpoint in {folder} needs a newer pgn, for its tokenizer.")
    architecture = ARCHITECTURES[config.architecture]
    network = architecture.network
    if not architecture.is_trained:
        model, vocabulary = network.build(config.model, lambda: _read_vocabulary(folder))
        return Checkpoint(config, model.eval(), vocabulary, _backbone_hash(config))
    weights = Weights(folder)  # first, since building may download a backbone
    with refusing_huge_sizes(folder):
        model, vocabulary = network.build(config.model, lambda: _vocabulary(weights, config))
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
        # safetensors reads metadata only from a path, where the file may have changed by now.
        header = json.loads(stored[8 : 8 + int.from_bytes(stored[:8], "little")])
        self.vocabulary_hash: str | None = (header.get("__metadata__") or {}).get("vocabulary")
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


def _backbone_hash(config: CheckpointConfig) -> str:
    assert config.model.backbone
    digest = hashlib.sha256()
    for path in sorted(fetch(**dict(config.model.backbone)).glob("*.safetensors")):
        with path.open("rb") as file:
            while block := file.read(2**20):
                digest.update(block)
    return digest.hexdigest()[:16]


def _vocabulary(weights: Weights, config: CheckpointConfig) -> Vocabulary:
    vocabulary = _read_vocabulary(weights.folder)
    if len(vocabulary) != dict(config.model)["vocabulary_size"]:
        raise damaged(weights.folder, f"{VOCABULARY_FILE} does not match {CONFIG_FILE}")
    if weights.vocabulary_hash not in (None, _hash_of(vocabulary)):  # version 0.1 stored none
        raise damaged(weights.folder, f"{WEIGHTS_FILE} was trained with another {VOCABULARY_FILE}")
    return vocabulary


def _read_vocabulary(folder: Path) -> Vocabulary:
    try:
        return Vocabulary(_read(folder, VOCABULARY_FILE).decode("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise damaged(folder, f"{VOCABULARY_FILE} is not UTF-8") from None


def _read(folder: Path, name: str) -> bytes:
    try:
        return (folder / name).read_bytes()
    except OSError:
        raise damaged(folder, f"{name} is missing or unreadable") from None
