"""How much of each system's summary Check finds supported by the article."""

from pgn.checking.checker import Judge, check_claim
from pgn.checking.claims import split_claims
from pgn.checking.evidence import Passage
from pgn.evaluation.statistics import Counts


def faithfulness(text: str, summaries: dict[str, str], judge: Judge) -> dict[str, Counts]:
    article = Passage(text)
    counts: dict[str, Counts] = {}
    for system, summary in summaries.items():
        claims = [check_claim(article, claim, judge) for claim in split_claims(summary).claims]
        supported = [claim.verdict == "supported" for claim in claims]
        counts[system] = {
            "supported_sentences": (sum(supported), len(supported)),
            "supported_summaries": (bool(supported) and all(supported), 1),
        }
    return counts
