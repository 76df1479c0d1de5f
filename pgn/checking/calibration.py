"""From the entailment model's raw confidence to a probability that a claim is true.

The model is far too sure of a claim that is made of its premise's words (McCoy et al., 2019). So a
copied claim and a reworded one each have their own terms in a logistic regression, which
benchmarks/check_accuracy.py fits. calibration.json holds its weights and its error rates.
"""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

FILE = Path(__file__).with_name("calibration.json")

_SURE = 3.0  # log-odds: it is above this that true and false copied claims part


class Inference(NamedTuple):
    """The model's probabilities for one premise and one claim."""

    entailment: float
    neutral: float
    contradiction: float

    @property
    def log_odds(self) -> float:
        return math.log(self.entailment) - math.log(self.neutral + self.contradiction)


class Reading(NamedTuple):
    """All that a claim's score depends on."""

    inferences: list[Inference]
    is_copied: bool
    longest_run: float  # the share of the claim that stands unbroken in the article
    has_new_number: bool

    @property
    def features(self) -> dict[str, float]:
        odds = [inference.log_odds for inference in self.inferences]
        shared = {"new_number": float(self.has_new_number)}
        if not self.is_copied:  # one premise that holds all that it needs is enough
            return {**shared, "reworded": 1, "reworded_odds": max(odds)}
        mean = sum(odds) / len(odds)
        return {
            **shared,
            "copied": 1,
            "copied_odds": mean,
            "copied_odds_when_sure": max(mean - _SURE, 0),
            "copied_longest_run": self.longest_run,
        }


@cache
def stored() -> dict[str, Any]:
    return json.loads(FILE.read_text("utf-8"))


def support(reading: Reading) -> float:
    weights = stored()["weights"]
    logit = sum(weights[name] * value for name, value in reading.features.items())
    return 1 / (1 + math.exp(-logit))


def error_rates() -> dict[str, float]:
    """Against people's judgements, on claims that set no weight."""
    sets = [stored()["measured"][name] for name in ("cnndm", "xsum")]
    true, passed, false, caught = (
        sum(counts[name] for counts in sets) for name in ("true", "passed", "false", "caught")
    )
    return {"claims": true + false, "missed": 1 - caught / false, "flagged": 1 - passed / true}
