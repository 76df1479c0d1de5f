"""What a checkpoint's config.json says. Reading it needs no torch."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    SerializeAsAny,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from pgn.checkpoints.foreign import describe_foreign, is_foreign
from pgn.errors import InputError, first_problem
from pgn.models.config import NetworkConfig
from pgn.models.pretrained.download import is_downloaded
from pgn.models.registry import ARCHITECTURES, check_name
from pgn.options import Options
from pgn.trace import Notice

CONFIG_FILE = "config.json"
POINTS = "points"  # the one architecture that is not a summarizer's

ArchitectureName = Annotated[str, AfterValidator(check_name)]


class StoredConfig(BaseModel):
    """What models of text and of points have in common."""

    model_config = ConfigDict(frozen=True)

    format_version: Literal[1] = 1
    description: str = ""
    training_minutes: float = 0.0  # with those of the checkpoint that it started from


class CheckpointConfig(StoredConfig):
    """A summarizer's. Its properties are all that the rest of the code asks of a kind of model."""

    tokenizer_version: int
    relative_time: float = Field(default=1.0, gt=0)  # of a summary, against pgn-coverage's
    options: Options  # the decoding defaults that the published scores were measured with
    architecture: ArchitectureName = "pointer-generator"
    model: SerializeAsAny[NetworkConfig]

    @field_validator("model", mode="before")
    @classmethod
    def _read_model(cls, value: Any, info: ValidationInfo) -> Any:
        architecture = ARCHITECTURES.get(info.data.get("architecture", ""))
        return architecture.config.model_validate(value) if architecture else value

    @property
    def can_copy(self) -> bool:
        return self.model.pointer

    @property
    def can_generate(self) -> bool:
        return ARCHITECTURES[self.architecture].can_generate

    @property
    def has_gate(self) -> bool:
        return self.can_copy and self.can_generate

    @property
    def has_derived_gate(self) -> bool:
        return not ARCHITECTURES[self.architecture].is_trained

    @property
    def takes_instruction(self) -> bool:
        return bool(self.model.task_prefix)

    @property
    def notices(self) -> list[Notice]:
        """What each of its traces must say."""
        left_out = self.model.generation and ", ".join(self.model.generation.not_applied)
        messages = {
            "derived_gate": self.has_derived_gate
            and "This model has no gate of its own: p_gen is derived from its attention, not"
            " learned, and changes none of its words.",
            "generation_config": left_out
            and f"These settings of the model's generation config are not applied: {left_out}.",
        }
        return [Notice(code=code, message=text) for code, text in messages.items() if text]

    @property
    def has_coverage(self) -> bool:
        return self.model.coverage

    @property
    def is_pretrained(self) -> bool:
        """Whether its P_vocab is someone else's, so that it is large and was trained in part."""
        return self.model.backbone is not None

    @property
    def can_retell(self) -> bool:
        """The constraint works on whole words, and needs a pointer to reach the rare ones."""
        return self.can_copy and not self.is_pretrained

    @property
    def longest_source(self) -> int:
        """The most tokens in one pass. An LSTM has no positions to run out of."""
        return self.model.max_source_length * (1 if self.is_pretrained else 10)

    @property
    def download_megabytes(self) -> int:
        """What it needs beyond its own folder."""
        return self.model.backbone.megabytes if self.model.backbone else 0

    def needs_download(self) -> bool:
        return self.model.backbone is not None and not is_downloaded(self.model.backbone)


Config = TypeVar("Config", bound=StoredConfig)


def damaged(folder: Path, reason: str) -> InputError:
    return InputError(f"The checkpoint in {folder} is damaged: {reason}.")


def read_config(folder: Path) -> CheckpointConfig:
    return read_config_as(CheckpointConfig, folder)


def read_config_as(kind: type[Config], folder: Path) -> Config:
    try:
        stored = json.loads((folder / CONFIG_FILE).read_bytes())
    except OSError:
        raise InputError(f"{folder} is not a checkpoint: it has no {CONFIG_FILE}.") from None
    except (ValueError, RecursionError):
        raise damaged(folder, f"{CONFIG_FILE} is not valid JSON") from None
    if is_foreign(stored):
        stored = {"format_version": 1, **_described(folder, stored)}
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{folder} is not a pgn checkpoint: {CONFIG_FILE} has no format_version.")
    if version > 1:
        raise InputError(f"The checkpoint in {folder} has format {version}, and needs a newer pgn.")
    if stored.get("architecture") == POINTS and kind is CheckpointConfig:
        raise InputError(f"{folder} is a model of points, not a summarizer: use `pgn points`.")
    if stored.get("architecture") != POINTS and kind is not CheckpointConfig:
        raise InputError(f"The checkpoint in {folder} is not a model of points.")
    try:
        return kind.model_validate(stored)
    except ValidationError as error:
        raise damaged(folder, f"in {CONFIG_FILE}, {first_problem(error)}") from None


def _described(folder: Path, stored: dict[str, Any]) -> dict[str, Any]:
    try:
        return describe_foreign(folder, stored)
    except InputError:
        raise
    except (OSError, ValueError, TypeError, AttributeError):
        raise damaged(folder, "its generation settings cannot be read") from None
