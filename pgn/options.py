"""The decoding options, declared once for the API, the command line and the page."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from pgn.errors import InputError, first_problem
from pgn.text.limits import MAX_SUMMARY_TOKENS

# About 300 words: the default total when a long article is read whole.
_WHOLE_MAX_LENGTH = 350
_TOKENS_A_SENTENCE = 50  # ample on average; a single one gets twice that


class Options(BaseModel):
    """These defaults are the paper's. A checkpoint brings its own, which take their place."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    beam_size: int = Field(
        default=4, ge=1, le=16, description="Partial summaries that the search keeps."
    )
    min_length: int = Field(
        default=35,
        ge=0,
        le=MAX_SUMMARY_TOKENS,
        description="The fewest tokens; less for a short article.",
    )
    max_length: int = Field(
        default=120, ge=1, le=MAX_SUMMARY_TOKENS, description="The most tokens to write."
    )
    block_repeats: bool = Field(
        default=False, description="Forbid any three tokens in a row from coming twice."
    )
    retell: bool = Field(
        default=False,
        description="Hold each sentence to one of the article's, with safe cuts and rewrites only.",
    )
    coverage: bool = Field(
        default=True, description="Let attention see where it has been, if the model has coverage."
    )
    force_p_gen: float | None = Field(
        default=None, ge=0, le=1, description="Fix the gate: 0 only copies, 1 only generates."
    )
    prefix: (
        Annotated[str, Field(max_length=20 * MAX_SUMMARY_TOKENS)]
        | Annotated[tuple[NonNegativeInt, ...], Field(max_length=MAX_SUMMARY_TOKENS)]
    ) = Field(default="", description="The summary's first words, as text or token ids.")
    hide: tuple[tuple[NonNegativeInt, NonNegativeInt], ...] = Field(
        default=(),
        max_length=100,
        description="Ranges of characters in the trace's text that attention may not reach.",
    )
    read: Literal["opening", "best", "whole"] = Field(
        default="opening",
        description="Read only the opening; all of the text for one short summary (best);"
        " or the whole text in sections, for a longer one.",
    )
    sentences: int | None = Field(
        default=None, ge=1, le=10, description="Write exactly this many sentences."
    )
    focus: str = Field(
        default="", max_length=200, description="A name or a few words that the summary is about."
    )
    clutter: Literal["skip", "keep"] = Field(
        default="skip", description="Skip menus, headings, captions and the like, or read them too."
    )
    instruction: Annotated[str, Field(max_length=500)] | None = Field(
        default=None,
        description="What a T5 is told before the article, in place of its own prefix.",
    )
    keep_search: bool = Field(
        default=False, description="Keep the search's rivals in the trace. The summary is the same."
    )

    def updated(self, changes: dict[str, Any]) -> "Options":
        """These options with a user's changes, checked."""
        for name in changes.keys() - Options.model_fields.keys():
            raise InputError(
                f'Unknown option "{name}": choose from {", ".join(Options.model_fields)}.'
            )
        implied = {"max_length": _WHOLE_MAX_LENGTH} if changes.get("read") == "whole" else {}
        try:
            options = Options(**{**dict(self), **implied, **changes})
        except ValidationError as error:
            raise InputError(f"Bad option {first_problem(error)}.") from None
        if options.sentences and "sentences" in changes and "max_length" not in changes:
            room = _TOKENS_A_SENTENCE * (options.sentences + 1)
            options = options.model_copy(update={"max_length": room})
        if any(start >= end for start, end in options.hide):
            raise InputError("Bad option hide: each range must start before it ends.")
        if options.min_length <= options.max_length:
            return options
        # A limit that the user set wins over one that they left alone.
        if "min_length" not in changes:
            return options.model_copy(update={"min_length": options.max_length // 2})
        if "max_length" not in changes:
            room = min(options.min_length + 50, MAX_SUMMARY_TOKENS)
            return options.model_copy(update={"max_length": room})
        raise InputError("Bad option min_length: it is above max_length.")
