"""Training recipes, as data."""

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from pgn.points.config import MAX_POINTS, MIN_POINTS, Decoding, ModelConfig
from pgn.training.settings import Schedule


class Recipe(Schedule):
    description: str = ""
    model: ModelConfig
    decoding: Decoding = Decoding()

    min_points: int = Field(default=MIN_POINTS, ge=MIN_POINTS)
    max_points: int = 50
    batch_points: PositiveInt = 1_024  # so a batch holds many small instances or a few large ones
    varied: float = Field(default=0.25, ge=0, le=1)  # the share of instances that are not uniform

    learning_rate: PositiveFloat = 0.004
    warmup_steps: int = Field(default=50, ge=0)
    cooldown: float = Field(default=0.7, ge=0, le=1)
    max_gradient_norm: PositiveFloat = 1.0

    validate_every: PositiveInt = 500
    seed: int = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _check(self) -> "Recipe":
        limit = MAX_POINTS[self.model.task]
        if not self.min_points <= self.max_points <= limit:
            raise ValueError(f"max_points: it must be from min_points to {limit:,}")
        return self


PRESETS = {
    "hull": Recipe(
        description="Pointer Network that points out the convex hull of points in a plane.",
        model=ModelConfig(task="hull", sort=True, bonus=True),
        steps=10_000,
    ),
    "tsp": Recipe(
        description="Pointer Network that points out a short tour of points in a plane.",
        model=ModelConfig(task="tsp", sort=True, bonus=True, bonus_size=48, context=True),
        decoding=Decoding(beam_size=8, shortest=True),
        steps=12_000,
    ),
}
