"""The result of a check. docs/check.md describes the fields."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from pgn.trace import Notice, Probability

Verdict = Literal["supported", "contradicted", "not_found"]
ReasonKind = Literal["name", "number", "splice", "negation", "difference", "addition", "model"]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Range(NamedTuple):
    start: int
    end: int


class Reason(_Record):
    kind: ReasonKind
    message: str
    words: Range | None = None  # of the claim's text


class Claim(_Record):
    text: str
    start: int  # in the summary as it was given, markup and all
    end: int
    verdict: Verdict | None  # None without the entailment model, and so is `support`
    support: Probability | None
    overlap: Probability
    evidence: tuple[Range, ...]  # of the report's text, the best first
    reasons: tuple[Reason, ...]


class Report(_Record):
    model: str | None
    text: str = Field(repr=False)
    claims: tuple[Claim, ...]
    notices: tuple[Notice, ...]

    def to_json(self) -> str:
        return self.model_dump_json()
