"""What a checkpoint's config.json says. Reading it needs no torch."""

import json
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pgn.errors import InputError, first_problem
from pgn.models.config import Backbone, HeadConfig, ModelConfig
from pgn.options import Options

CONFIG_FILE = "config.json"

Architecture = Literal["pointer-generator", "pointer-network"]


class _StoredConfig(BaseModel):
    model_config = ConfigDict(frozen=True)

    format_version: Literal[1] = 1
    tokenizer_version: int
    description: str = ""
    training_minutes: float = 0.0  # with those of the checkpoint that it started from
    relative_time: float = Field(default=1.0, gt=0)  # of a summary, against pgn-coverage's
    options: Options  # the decoding defaults that the published scores were measured with


class CheckpointConfig(_StoredConfig):
    architecture: Architecture = "pointer-generator"
    model: ModelConfig

    @property
    def can_copy(self) -> bool:
        return self.model.pointer

    @property
    def has_gate(self) -> bool:
        return self.model.pointer and self.architecture == "pointer-generator"

    @property
    def has_coverage(self) -> bool:
        return self.model.coverage

    @property
    def backbone(self) -> None:
        return None


class HeadCheckpointConfig(_StoredConfig):
    architecture: Literal["pointer-head"] = "pointer-head"
    model: HeadConfig

    can_copy: ClassVar[bool] = True
    has_gate: ClassVar[bool] = True
    has_coverage: ClassVar[bool] = False

    @property
    def backbone(self) -> Backbone:
        return self.model.backbone


AnyConfig = CheckpointConfig | HeadCheckpointConfig


def damaged(folder: Path, reason: str) -> InputError:
    return InputError(f"The checkpoint in {folder} is damaged: {reason}.")


def read_config(folder: Path) -> AnyConfig:
    try:
        stored = json.loads((folder / CONFIG_FILE).read_bytes())
    except OSError:
        raise InputError(f"{folder} is not a checkpoint: it has no {CONFIG_FILE}.") from None
    except ValueError:
        raise damaged(folder, f"{CONFIG_FILE} is not valid JSON") from None
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{folder} is not a pgn checkpoint: {CONFIG_FILE} has no format_version.")
    if version > 1:
        raise InputError(f"The checkpoint in {folder} has format {version}, and needs a newer pgn.")
    if stored.get("architecture") == "points":
        raise InputError(f"{folder} is a model of points, not a summarizer: use `pgn points`.")
    kind = (
        HeadCheckpointConfig if stored.get("architecture") == "pointer-head" else CheckpointConfig
    )
    try:
        return kind.model_validate(stored)
    except ValidationError as error:
        raise damaged(folder, f"in {CONFIG_FILE}, {first_problem(error)}") from None
