"""What the config.json of a model of points says. Reading it needs no torch."""

from typing import Literal

from pydantic import Field, PositiveInt, ValidationError

from pgn.checkpoints.config import StoredConfig
from pgn.errors import InputError, first_problem
from pgn.models.config import Frozen

Task = Literal["hull", "tsp"]

MIN_POINTS = 3
MAX_POINTS: dict[Task, int] = {"hull": 1_000, "tsp": 200}
MAX_BEAM_SIZE = 64


class ModelConfig(Frozen):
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


class Decoding(Frozen):
    beam_size: int = Field(default=1, ge=1, le=MAX_BEAM_SIZE)
    shortest: bool = False  # answer with the beam's shortest tour, not its likeliest

    def updated(self, beam_size: int | None = None, shortest: bool | None = None) -> "Decoding":
        """None keeps a setting as it is."""
        given = {"beam_size": beam_size, "shortest": shortest}
        changes = {name: value for name, value in given.items() if value is not None}
        try:
            return self.model_validate(dict(self) | changes)
        except ValidationError as error:
            raise InputError(f"Bad option {first_problem(error)}.") from None


class PointsConfig(StoredConfig):
    architecture: Literal["points"] = "points"
    trained_sizes: tuple[PositiveInt, PositiveInt]  # the fewest and the most points
    model: ModelConfig
    decoding: Decoding
