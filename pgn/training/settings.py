"""What the training recipes have in common."""

from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import Field, PositiveFloat, PositiveInt, ValidationError, model_validator

from pgn.errors import InputError, first_problem
from pgn.models.config import Frozen

Same = TypeVar("Same", bound="Settings")


class Settings(Frozen):
    def updated(self: Same, changes: dict[str, Any]) -> Same:
        """These settings with changes by name; a dotted name, as "model.coverage", goes deeper."""
        values = self.model_dump()
        for name, value in changes.items():
            section, dot, field = name.partition(".")
            if dot and isinstance(values.get(section, ""), dict | None):
                values[section] = (values[section] or {}) | {field: value}
            else:
                values[name] = value
        try:
            return self.model_validate(values)
        except ValidationError as error:
            raise InputError(f"Bad setting {first_problem(error)}.") from None


class Schedule(Settings):
    steps: PositiveInt | None
    minutes: PositiveFloat | None = None  # the run ends at whichever limit comes first
    learning_rate: PositiveFloat
    warmup_steps: int = Field(default=0, ge=0)
    cooldown: float = Field(default=0.0, ge=0, le=1)  # the last share of the run, falling to zero

    # Each recipe declares these itself, since the order of its fields is part of a run's identity.
    if TYPE_CHECKING:
        max_gradient_norm: float = 1.0
        validate_every: int = 1
        seed: int = 0

    @model_validator(mode="after")
    def _check_end(self) -> "Schedule":
        if self.steps is None and self.minutes is None:
            raise ValueError("steps: a run needs an end, in steps or minutes")
        return self

    def progress(self, step: int, seconds: float) -> float:
        by_time = seconds / (60 * self.minutes) if self.minutes else 0
        return min(1, max(step / self.steps if self.steps else 0, by_time))

    def rate(self, step: int, progress: float) -> float:
        """A linear rise, a plateau, and a linear fall to zero as `progress` reaches 1."""
        rise = (step + 1) / (self.warmup_steps + 1)
        fall = (1 - progress) / self.cooldown if self.cooldown else 1
        return self.learning_rate * max(0, min(rise, fall, 1))
