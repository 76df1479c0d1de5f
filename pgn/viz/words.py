"""A summary's words as every export needs them: by sentence, and by kind."""

from typing import NamedTuple

from pgn.trace import SummaryToken, Trace

# The page's legend, in demo/static/shared/colors.js, says the same.
KINDS = {
    "copied": "pointed at in the article",
    "echoed": "generated, but the article has it there",
    "new": "generated, and the model’s own",
}
# The page's colours, on white.
FILLS = {"copied": "D5E5FD", "echoed": "F2EFE8", "new": "FBC795"}


class Word(NamedTuple):
    gap: str  # the text between this token and the one before
    token: SummaryToken


def sentences(trace: Trace) -> list[list[Word]]:
    lines: list[list[Word]] = []
    end = 0
    for token in trace.tokens:
        gap, end = trace.summary[end : token.start], token.end
        if "\n" in gap or not lines:
            lines.append([Word("", token)])
        else:
            lines[-1].append(Word(gap, token))
    return lines
