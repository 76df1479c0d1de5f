"""Vinyals et al.'s files: a line is "x1 y1 x2 y2 ...", then perhaps "output" and the answer."""

import re
from typing import BinaryIO, NamedTuple

import numpy as np

from pgn.errors import InputError
from pgn.io.encodings import decode
from pgn.points.config import MIN_POINTS, Task
from pgn.points.geometry import Cycle
from pgn.points.problem import NOUNS, Problem, check_count
from pgn.text.limits import MAX_FILE_BYTES

_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_INDEX = re.compile(r"\d{1,9}", re.ASCII)


class Line(NamedTuple):
    number: int
    problem: Problem
    output: Cycle | None


def read_lines(stream: BinaryIO, name: str, task: Task, limit: int | None = None) -> list[Line]:
    """All are checked before any is answered, so that a bad file gives no partial result."""
    content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_FILE_BYTES // 2**20} MB: split it.")
    lines: list[Line] = []
    for number, text in enumerate(decode(content, name).splitlines(), 1):
        if len(lines) == limit:
            break
        # Joining files that each open with a byte order mark leaves marks in the middle.
        if text := text.strip().lstrip("\ufeff"):
            try:
                lines.append(Line(number, *parse_line(text, task)))
            except InputError as error:
                raise InputError(f"{name}, line {number:,}: {error}") from None
    if not lines:
        raise InputError(f'{name} has no points: give a line such as "0 0 1 0 1 1 0 1".')
    return lines


def parse_line(text: str, task: Task) -> tuple[Problem, Cycle | None]:
    coordinates, _, output = text.partition("output")
    words = coordinates.split()
    if len(words) > 2 * MIN_POINTS:
        check_count(task, len(words) // 2)  # before the time that a huge line takes to read
    for word in words:
        if not _NUMBER.fullmatch(word):
            raise InputError(f'"{word[:20]}" is not a number: write them as in "0.5 -2 1e3".')
    if len(words) % 2:
        raise InputError(f"Each point needs an x and a y, and there are {len(words)} numbers.")
    if len(words) == 2:
        raise InputError("There is one point here, and all of a set's points go on one line.")
    problem = Problem.of(task, np.array(words, dtype=float).reshape(-1, 2))
    return problem, _parse_output(output.split(), problem) if output.strip() else None


def _parse_output(words: list[str], problem: Problem) -> Cycle:
    count = len(problem.points)
    if not all(_INDEX.fullmatch(word) and 1 <= int(word) <= count for word in words):
        raise InputError(f'What follows "output" must be indices from 1 to {count:,}.')
    cycle = problem.without_repeats([int(word) - 1 for word in words])
    if len(cycle) < (MIN_POINTS if problem.task == "hull" else len(problem.distinct)):
        raise InputError(f'What follows "output" has too few points for a {NOUNS[problem.task]}.')
    return cycle
