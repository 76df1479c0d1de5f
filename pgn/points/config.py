"""What the config.json of a model of points says. Reading it needs no torch."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from pgn.checkpoints.catalogue import bundled_models
from pgn.checkpoints.config import CONFIG_FILE, damaged
from pgn.errors import InputError, first_problem

Task = Literal["hull", "tsp"]

MIN_POINTS = 3
MAX_POINTS: dict[Task, int] = {"hull": 1_000, "tsp": 200}
MAX_BEAM_SIZE = 64


class ModelConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    task: Task
    embedding_size: PositiveInt = 32
    encoder_size: PositiveInt = 48  # in each direction
    decoder_size: PositiveInt = 96
    attention_size: PositiveInt = 32

    # Our additions. docs/pointer-network.md describes each.
    sort: bool = False  # the network reads the points from left to right
    bonus: bool = False  # a point's score depends on where it lies from the last ones chosen
    bonus_size: PositiveInt = 32
    context: bool = False  # the bonus also sees the other points that are still to be visited


class Decoding(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    beam_size: int = Field(default=1, ge=1, le=MAX_BEAM_SIZE)
    shortest: bool = False  # answer with the beam's shortest tour, not its likeliest

    def updated(self, beam_size: int | None = None, shortest: bool | None = None) -> "Decoding":
        """None keeps a setting as it is."""
        try:
            return Decoding(
                beam_size=self.beam_size if beam_size is None else beam_size,
                shortest=self.shortest if shortest is None else shortest,
            )
        except ValidationError as error:
            raise InputError(f"Bad option {first_problem(error)}.") from None


class PointsConfig(BaseModel):
    model_config = ConfigDict(frozen=True)

    format_version: Literal[1] = 1
    architecture: Literal["points"] = "points"
    description: str = ""
    training_minutes: float = 0.0  # with those of the checkpoint that it started from
    trained_sizes: tuple[PositiveInt, PositiveInt]  # the fewest and the most points
    model: ModelConfig
    decoding: Decoding


def is_model_of_points(name: str) -> bool:
    """Whether a bundled name or a folder is one of these, and not a summarizer."""
    if name in bundled_models(points=True):
        return True
    try:
        stored = json.loads((Path(name).expanduser() / CONFIG_FILE).read_bytes())
        return bool(stored["architecture"] == "points")
    except (OSError, ValueError, KeyError, TypeError):
        return False


def read_config(folder: Path) -> PointsConfig:
    try:
        stored = json.loads((folder / CONFIG_FILE).read_bytes())
    except OSError:
        raise InputError(f"{folder} is not a checkpoint: it has no {CONFIG_FILE}.") from None
    except ValueError:
        raise damaged(folder, f"{CONFIG_FILE} is not valid JSON") from None
    if not isinstance(stored, dict) or stored.get("architecture") != "points":
        raise InputError(f"The checkpoint in {folder} is not a model of points.")
    if isinstance(version := stored.get("format_version"), int) and version > 1:
        raise InputError(f"The checkpoint in {folder} has format {version}, and needs a newer pgn.")
    try:
        return PointsConfig.model_validate(stored)
    except ValidationError as error:
        raise damaged(folder, f"in {CONFIG_FILE}, {first_problem(error)}") from None
