"""The check: find each claim's evidence, and ask an entailment model what follows from it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from pgn.checking import calibration
from pgn.checking.calibration import Inference, Reading
from pgn.checking.claims import Statement
from pgn.checking.differences import additions, differences
from pgn.checking.download import DEFAULT_CHECKER, DownloadError
from pgn.checking.evidence import Passage, cover, overlap, rank_sentences
from pgn.checking.inputs import Inputs, prepare_inputs
from pgn.checking.report import Claim, Range, Reason, Report, Verdict
from pgn.checking.strings import missing_numbers, shared_runs, string_reasons
from pgn.trace import Notice

_EVIDENCE = 3  # sentences
_RUNNERS_UP = 4
_COPIED = 0.6  # of a claim's tokens, in runs that the article has
_ON_TOPIC = 0.5  # overlap: below it, the model calls a mere change of subject a contradiction

_MODEL_REASONS = {
    "supported": "The evidence says this.",
    "contradicted": "The evidence says something that conflicts with this.",
    "not_found": "The closest sentences do not clearly say this.",
}
_NO_EVIDENCE = "No sentence of the article shares a word that matters with this."


class Judge(Protocol):
    name: str

    def infer(self, premise: str, claim: str) -> Inference: ...


class _Judgement(NamedTuple):
    verdict: Verdict
    support: float


def check_summary(text: str, summary: str, model: str | Path | None, device: str) -> Report:
    inputs = prepare_inputs(text, summary)  # before the seconds that loading takes
    judge, why_not = None, ""
    if model is not None:
        from pgn.checking.entailment import load_entailment  # here, since it imports torch

        try:
            judge = load_entailment(model, device)
        except DownloadError as error:
            why_not = str(error)
    return make_report(inputs, check_claims(inputs, judge), judge.name if judge else None, why_not)


def check_claims(inputs: Inputs, judge: Judge | None) -> Iterator[Claim]:
    return (check_claim(inputs.article, statement, judge) for statement in inputs.claims)


def make_report(
    inputs: Inputs, claims: Iterable[Claim], model: str | None, why_not: str = ""
) -> Report:
    """`why_not` says why there is no model, where that was not by choice."""
    notices = list(inputs.notices)
    if model is None:
        message = (
            f"This is not the full check. {why_not or 'The entailment model is off.'} Only strings"
            " were compared, which misses most errors, so no claim has a verdict."
        )
        notices.insert(0, Notice(code="strings_only", message=message))
    elif model != DEFAULT_CHECKER:
        message = "Scores are calibrated for the default entailment model, and not for this one."
        notices.append(Notice(code="uncalibrated", message=message))
    return Report(
        model=model, text=inputs.article.text, claims=tuple(claims), notices=tuple(notices)
    )


def check_claim(article: Passage, statement: Statement, judge: Judge | None) -> Claim:
    claim = Passage(statement.text)
    evidence = cover(article, claim.terms, _EVIDENCE)
    shared = overlap(article, claim.terms, evidence)
    reasons = string_reasons(claim, article)
    verdict = support = None
    if judge:
        verdict, support = decide(read_claim(article, claim, judge), shared)
        if verdict != "supported":
            reasons = _with_faults(reasons, claim, article, evidence, verdict)
        message = _MODEL_REASONS[verdict] if evidence or verdict == "supported" else _NO_EVIDENCE
        reasons = [Reason(kind="model", message=message), *reasons]
    spans = (article.span(article.sentences[index]) for index in evidence)
    return Claim(
        **statement._asdict(),
        verdict=verdict,
        support=support,
        overlap=round(shared, 4),
        evidence=tuple(Range(start, end) for start, end in spans),
        reasons=tuple(reasons),
    )


def read_claim(article: Passage, claim: Passage, judge: Judge) -> Reading:
    """Two premises of a few sentences each, so that the cost does not depend on the article."""
    evidence = cover(article, claim.terms, _EVIDENCE) or [0]
    before = [max(index - 1, 0) for index in evidence]  # these say who "she" is
    runs = [len(run.claim) / len(claim.tokens) for run in shared_runs(claim, article)]
    is_copied = sum(runs) >= _COPIED
    # A reworded claim may rest on sentences that share few of its words, such as the opening.
    wide = [*evidence, *rank_sentences(article, claim.terms)[:_RUNNERS_UP], before[0], 0]
    premises = [article.join(evidence + before), article.join(evidence if is_copied else wide)]
    inferences = [judge.infer(premise, claim.text) for premise in dict.fromkeys(premises)]
    return Reading(
        inferences, is_copied, max(runs, default=0), any(missing_numbers(claim, article))
    )


def decide(reading: Reading, shared: float) -> _Judgement:
    support = round(calibration.support(reading), 4)
    if support >= 0.5:
        return _Judgement("supported", support)
    conflict = sum(one.contradiction for one in reading.inferences) / len(reading.inferences)
    is_contradicted = conflict > 0.5 and shared >= _ON_TOPIC
    return _Judgement("contradicted" if is_contradicted else "not_found", support)


def _with_faults(
    reasons: list[Reason], claim: Passage, article: Passage, evidence: list[int], verdict: Verdict
) -> list[Reason]:
    """One reason for each stretch of words: the one that says most."""
    swaps = list(differences(claim, article, evidence))
    added = list(additions(claim, article)) if verdict == "not_found" else []
    splices = [reason for reason in reasons if reason.kind == "splice"]
    kept = [reason for reason in reasons if reason.kind != "splice"] + swaps
    for reason in added:
        if not any(_overlaps(reason.words, other.words) for other in kept):
            kept.append(reason)
    return kept + splices


def _overlaps(one: Range | None, other: Range | None) -> bool:
    return bool(one and other and one.start < other.end and other.start < one.end)
