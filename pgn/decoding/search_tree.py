"""The option `keep_search`: a finished beam as a tree, with the reason that each branch ended.

It is worked out after the search has ended, so it cannot change a summary.
"""

from collections.abc import Iterator

from pgn.decoding.beam import Beam, Hypothesis
from pgn.decoding.branches import Branch, Words
from pgn.decoding.constraints import Constraints
from pgn.decoding.stepper import Stepper
from pgn.text.vocabulary import PAD, START, STOP, UNK
from pgn.trace import Ending


def search_tree(beam: Beam, stepper: Stepper, winner: Hypothesis) -> list[Branch]:
    """Each hypothesis, and each likeliest word that a rule refused. Parents come first."""
    kept = {h.words: h for h in [*(h for h, _ in beam.visited), *beam.finished, winner]}
    parents = {words[:-1] for words in kept}
    last = len(beam.visited[-1][0].words)

    def end(words: Words) -> Ending | None:
        if words == winner.words:
            return "chosen"
        if words in parents:
            return None
        if words[-1] == STOP:
            return "finished"
        if beam.constraints.is_full(words):
            return "too_long"
        is_cut_off = len(words) == last and len(beam.finished) >= beam.width
        return "unfinished" if is_cut_off else "outscored"

    branches = [Branch(words, h.log_prob, end(words)) for words, h in kept.items() if words]
    branches += _refused(beam, stepper, kept)
    return sorted(branches, key=lambda branch: (len(branch.words), -branch.log_prob))


def _refused(beam: Beam, stepper: Stepper, kept: dict[Words, Hypothesis]) -> Iterator[Branch]:
    weighed = stepper.look_up([(len(hypothesis.words), row) for hypothesis, row in beam.visited])
    for (hypothesis, row), own in zip(beam.visited, weighed, strict=True):
        word, prob = own.likeliest()[0]
        if (*hypothesis.words, word) in kept or word in (PAD, START):
            continue
        if reason := _refusal(beam.constraints, hypothesis.words, word):
            wanted = hypothesis.extended(word, prob, row)
            yield Branch(wanted.words, wanted.log_prob, reason)


def _refusal(constraints: Constraints, words: Words, word: int) -> Ending | None:
    """The rule that kept `word` from following `words`, if one did."""
    choices = constraints.choices(words)
    if word in choices.named or (choices.banned is not None and word not in choices.banned):
        return None
    if len(words) < len(constraints.prefix):
        return "prefix"
    if word == STOP:
        return "too_short" if choices.closing_word == STOP else "mid_sentence"
    if constraints.is_full(words):
        return "too_long"
    if word in constraints.banned(words):
        return "unknown" if word == UNK and not constraints.allow_unknown else "repeat"
    return "not_retold"
