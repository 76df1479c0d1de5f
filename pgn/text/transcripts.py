"""Speech as running text, from subtitles and from the transcripts that video sites show."""

import re
from itertools import pairwise
from statistics import median

_TIME = r"(?:\d{1,2}:)?\d{1,2}:\d\d(?:[.,]\d{1,3})?"
# SubRip and WebVTT cues, or a time at the start of a line: bare, in brackets, or also in words.
_STAMP = re.compile(
    rf"^(?:(?:\d+\n)?(?P<cue>{_TIME}) --> .*"
    rf"|[\[(]?(?P<time>{_TIME})[\])]?(?:\n?\d+ (?:minute|second)s?(?:, \d+ seconds?)?|(?=\s|$)))",
    re.MULTILINE,
)
_HEADER = re.compile(r"\AWEBVTT.*(?:\n.+)*")
_CUE_MARKUP = re.compile(
    r"</?(?:[biucv]\b|font|\d\d:)[^<>\n]{0,80}>|\[(?:music|applause|laughter)\]", re.IGNORECASE
)
_NEW_SPEAKER = re.compile(r"(?:>>|-) |[A-Z][\w.]*(?: [A-Z0-9][\w.]*){0,2}: ")


def strip_times(text: str) -> str:
    stamps = list(_STAMP.finditer(text))
    if not stamps or not _is_transcript(text, stamps):
        return text
    pieces = [_HEADER.sub("", text[: stamps[0].start()]).strip(), "\n\n"]
    for stamp, following in zip(stamps, [*stamps[1:], None], strict=True):
        cue = text[stamp.end() : following.start() if following else None]
        for line in filter(str.strip, _CUE_MARKUP.sub("", cue).split("\n")):
            speech = line.strip()
            pieces += ["\n" if _NEW_SPEAKER.match(speech) else " ", speech.removeprefix(">> ")]
    return "".join(pieces)


def _is_transcript(text: str, stamps: list[re.Match[str]]) -> bool:
    """A timetable's times rise too, but neither from zero nor so close together."""
    if stamps[0]["cue"]:
        return True
    times = [stamp["cue"] or stamp["time"] for stamp in stamps]
    seconds = [_seconds(time) for time in times]
    steps = [later - earlier for earlier, later in pairwise(seconds)]
    lines = sum(map(bool, text.split("\n")))
    if len(stamps) < max(3, lines / 5) or min(steps) < 0:
        return False
    return seconds[0] < 60 or times[0].count(":") == 2 or 0 < median(steps) < 10


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))
