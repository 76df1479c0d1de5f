"""The sizes and switches of each network. Reading them needs no torch."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ModelConfig(Frozen):
    """The defaults are See et al.'s pointer-generator: the paper's equations and nothing else."""

    pointer: bool = True  # without it, the attention baseline
    coverage: bool = False

    vocabulary_size: PositiveInt = 50_000
    embedding_size: PositiveInt = 128
    encoder_size: PositiveInt = 256  # in each direction
    decoder_size: PositiveInt = 256
    attention_size: PositiveInt = 512
    max_source_length: PositiveInt = 400

    # Our additions, in extensions.py. docs/how-it-works.md gives the equation of each.
    continuation: bool = False  # attention favours the word after the span being copied
    selective_read: bool = False  # the decoder is told where in the article its last word stands
    source_features: bool = False  # the encoder is told each word's sentence number and frequency
    tied_embeddings: bool = False  # V' is the embedding table
    dropout: float = Field(default=0.0, ge=0.0, lt=1.0)

    backbone: ClassVar[None] = None
    task_prefix: ClassVar[str] = ""
    generation: ClassVar[None] = None

    @property
    def output_size(self) -> int:
        """Between V and V'."""
        return self.embedding_size if self.tied_embeddings else self.decoder_size


class Backbone(Frozen):
    """A pretrained summarizer that a checkpoint needs and does not hold."""

    name: str  # a Hugging Face repo id or a folder
    megabytes: PositiveInt
    revision: str | None = None  # the commit that the head was fitted to, since a branch can move


class BackboneConfig(Frozen):
    pointer: ClassVar[bool] = True
    coverage: ClassVar[bool] = False

    backbone: Backbone
    task_prefix: str = ""
    max_source_length: PositiveInt  # without the prefix and the special tokens


class HeadConfig(BackboneConfig):
    """A pointer and gate over a frozen backbone."""

    spread_rest: bool = False  # P_vocab's share outside the article is spread evenly over it

    generation: ClassVar[None] = None


class Generation(Frozen):
    """What a transformers generation config asks for, beyond our options."""

    length_penalty: float = Field(default=1.0, ge=-10, le=10)
    opening: tuple[NonNegativeInt, ...] = ()  # the start token and BART's <s>, in its own ids
    repeat_size: PositiveInt = 3  # of the n-grams that block_repeats forbids
    not_applied: tuple[str, ...] = ()


class DerivedConfig(BackboneConfig):
    """A backbone alone, whose gate is derived from its attention."""

    generation: Generation = Generation()


NetworkConfig = ModelConfig | HeadConfig | DerivedConfig  # the "model" part of a config.json
