"""Training recipes, as data."""

from typing import Annotated, Any, Literal

from pydantic import (
    Field,
    PositiveFloat,
    PositiveInt,
    SerializeAsAny,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from pgn.checkpoints.config import ArchitectureName
from pgn.models.config import ModelConfig
from pgn.models.registry import ARCHITECTURES
from pgn.options import Options
from pgn.training.settings import Schedule, Settings

# A run resumes only if its recipe dumps as it did, so a setting that is off stays out of the dump.
OffAtZero = Annotated[float, Field(ge=0, exclude_if=lambda value: not value)]
_FIRST_OPTIONS = set(
    "beam_size min_length max_length block_repeats coverage force_p_gen prefix hide read".split()
)


class Reward(Settings):
    """For learning from the model's own rollouts, beside the references: see `rl/`."""

    weight: PositiveFloat = 5.0  # against the references' loss
    drafts: int = Field(default=4, ge=2)  # rollouts of each article
    temperature: PositiveFloat = 0.5
    min_length: int = Field(default=30, ge=0)
    max_length: PositiveInt = 80
    discount: float = Field(default=0.95, ge=0, le=1)  # of a reward, for each step that it is off
    word_cost: float = Field(default=0.3, ge=0)
    rewording_bonus: float = Field(default=3.0, ge=0)  # for a right word or pair, if it is new
    splice_cost: float = Field(default=0.4, ge=0)  # for a wrong pair that the article lacks
    leap_cost: OffAtZero = 0.0  # for a word from outside the sentence being told
    repeat_cost: OffAtZero = 0.0  # for a word that ends a repeated trigram


class Recipe(Schedule):
    """The defaults are See et al.'s."""

    description: str = ""
    architecture: ArchitectureName = "pointer-generator"
    model: SerializeAsAny[ModelConfig] = ModelConfig()
    options: Options = Options()

    steps: PositiveInt | None = 230_000
    batch_size: PositiveInt = 16  # for each process
    max_summary_length: PositiveInt = 100
    # How often an epoch draws each row of a publisher.
    repeats: dict[str, PositiveInt] = Field(default_factory=dict)
    lead_only: bool = False  # draw only rows whose summary opens with the article's lead
    front_matter: OffAtZero = Field(default=0.0, le=1)  # the share of articles that get some
    verb_swaps: OffAtZero = Field(default=0.0, le=1)  # of the present tenses, the share swapped
    # With --init: how many of the vocabulary's words may make way for ones that summaries need.
    new_words: int = Field(default=0, ge=0, exclude_if=lambda value: not value)

    optimizer: Literal["adagrad", "muon"] = "adagrad"
    learning_rate: PositiveFloat = 0.15
    weight_decay: float = Field(default=0.0, ge=0)
    max_gradient_norm: PositiveFloat = 2.0
    coverage_weight: float = Field(default=1.0, ge=0)  # the paper's lambda
    vocabulary_weight: OffAtZero = 0.0  # of a loss on P_vocab alone
    reward: Reward | None = None
    bfloat16: bool = False  # used only where the hardware has it

    validate_every: PositiveInt = 500
    validation_size: PositiveInt = 600
    seed: int = Field(default=0, ge=0)

    @field_validator("model", mode="before")
    @classmethod
    def _read_model(cls, value: Any, info: ValidationInfo) -> Any:
        """An architecture may add settings of its own to `ModelConfig`'s."""
        name = info.data.get("architecture", "pointer-generator")
        if not issubclass(config := ARCHITECTURES[name].config, ModelConfig):
            raise ValueError(f"{name} has presets of its own")
        return config.model_validate(value)

    @field_serializer("options")
    def _dump_options(self, options: Options) -> dict[str, Any]:
        """Those that came later stay out while they have their defaults."""
        changed = options.model_dump(exclude_defaults=True)
        return options.model_dump(include=_FIRST_OPTIONS | changed.keys())

    @model_validator(mode="after")
    def _check(self) -> "Recipe":
        architecture = ARCHITECTURES[self.architecture]
        if not architecture.can_generate and (self.model.coverage or not self.model.pointer):
            raise ValueError("model: a Pointer Network needs its pointer, and has no coverage")
        if self.reward and not (self.architecture == "pointer-generator" and self.model.pointer):
            raise ValueError("reward: only a pointer-generator can learn from its drafts")
        return self


class HeadRecipe(Schedule):
    """For a pointer head over a frozen T5 or BART."""

    description: str = ""
    backbone: str  # a Hugging Face repo id or a folder
    input_length: int = Field(default=512, ge=32)  # with the task's prefix and the special tokens
    spread_rest: bool = False  # see HeadConfig
    relative_time: PositiveFloat
    options: Options

    articles: PositiveInt  # that the backbone summarizes, for the head to learn from
    max_summary_length: PositiveInt = 80
    steps: PositiveInt = 1_000
    learning_rate: PositiveFloat = 0.01
    cooldown: float = Field(default=1.0, ge=0, le=1)
    max_gradient_norm: PositiveFloat = 1.0
    gate_weight: float = Field(default=0.03, ge=0)  # against the divergence from the backbone
    sure: float = Field(default=0.0, ge=0, le=1)  # the least P_vocab at which copying is taught
    pointer_weight: float = Field(default=0.3, ge=0)
    validate_every: PositiveInt = 100
    validation_size: PositiveInt = 16
    seed: int = Field(default=0, ge=0)


_PGN = Recipe(
    description="Pointer-generator: copies or generates each word.",
    model=ModelConfig(
        vocabulary_size=16_000,
        encoder_size=192,
        attention_size=64,
        continuation=True,
        selective_read=True,
        source_features=True,
        tied_embeddings=True,
        dropout=0.1,
    ),
    options=Options(min_length=50, max_length=100, block_repeats=True),
    steps=6_000,
    batch_size=24,
    repeats={"dailymail": 2},
    optimizer="muon",
    learning_rate=0.006,
    weight_decay=0.05,
    warmup_steps=50,
    cooldown=0.6,
    bfloat16=True,
)

# The paper adds coverage to a trained model, for a short last phase.
_COVERAGE = _PGN.updated(
    {
        "description": "Pointer-generator with coverage, which keeps it from repeating itself.",
        "model.coverage": True,
        "steps": 1_500,
        "learning_rate": 0.002,
        "cooldown": 0.8,
        "repeats": {"dailymail": 3},
        "seed": 1,
    }
)

_REWARDED = _COVERAGE.updated(
    {
        "steps": 6_000,
        "model.dropout": 0,
        "reward": {},
        "batch_size": 12,
        "lead_only": True,
        "learning_rate": 0.0007,
        "warmup_steps": 10,
        "repeats": {"dailymail": 2},
        "validation_size": 120,
        "seed": 4,
    }
)

# From a trained model, on the output of `pgn targets`.
_RETELLING = _PGN.updated(
    {
        "options.retell": True,
        "options.min_length": 58,
        "steps": 2_000,
        "max_summary_length": 110,
        "repeats": {},
        "front_matter": 0.2,
        "verb_swaps": 0.6,
        "new_words": 150,
        "learning_rate": 0.004,
        "warmup_steps": 30,
        "cooldown": 0.5,
    }
)

PRESETS = {
    "pgn": _PGN,
    "pgn-coverage": _COVERAGE,
    "pgn-rewarded": _REWARDED,
    "pgn-faithful": _REWARDED.updated(
        {
            "reward.weight": 3.0,
            "reward.word_cost": 0.3,
            "reward.rewording_bonus": 6.0,
            "reward.splice_cost": 0.0,
            "reward.leap_cost": 0.4,
            "reward.repeat_cost": 1.0,
            "vocabulary_weight": 2.0,
            "coverage_weight": 1.5,
            "front_matter": 0.2,
            "learning_rate": 0.001,
            "repeats": {"dailymail": 4},
            "seed": 7,
        }
    ),
    "pgn-retelling": _RETELLING,
    "seq2seq": _PGN.updated(
        {
            "description": "Attention baseline: it can only generate, so unknown words are [UNK].",
            "model.pointer": False,
        }
    ),
    "pointer-net": _PGN.updated(
        {
            "description": "Pointer Network: it can only copy, so every word is the article's.",
            "architecture": "pointer-network",
            "steps": 1_500,
            "learning_rate": 0.002,
            "cooldown": 0.8,
            "repeats": {"dailymail": 3},
            "seed": 3,
        }
    ),
    "paper": Recipe(description="See et al.'s pointer-generator, at the published size."),
}

HEAD_PRESETS = {
    "t5-pointer": HeadRecipe(
        description="A pointer over T5-small: it rewords and shortens more than the LSTMs do.",
        backbone="google-t5/t5-small",
        relative_time=5,
        options=Options(min_length=30, max_length=120, block_repeats=True),
        articles=192,
    ),
    "bart-pointer": HeadRecipe(
        description="A pointer over BART-large: the highest ROUGE here, and the slowest.",
        backbone="facebook/bart-large-cnn",
        relative_time=20,
        options=Options(min_length=40, max_length=140, block_repeats=True),
        articles=64,
        # Even when it is sure, BART keeps some of P_vocab for words that the article lacks.
        spread_rest=True,
        gate_weight=0.25,
        sure=0.65,
    ),
}
