"""The figures of Vinyals et al.'s two tables, for a file or for seeded instances."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

import numpy as np

from pgn.points.config import Decoding, Task
from pgn.points.geometry import Cycle, crosses_itself, length
from pgn.points.instances import uniform_points
from pgn.points.judging import judge
from pgn.points.lines import Line
from pgn.points.pointer import Pointer
from pgn.points.problem import Problem, check_count
from pgn.points.solvers import searched_tour, true_hull

SIZES: dict[Task, list[int]] = {"hull": [5, 10, 50, 100, 500], "tsp": [5, 10, 20, 50]}
INSTANCES = 1_000

Row = dict[str, float | None]

_EVALUATION = 3  # in each seed, where training has 1 and validation 2
_FORMATS = {
    "points": "d",
    "instances": ",d",
    "exact": ".1%",
    "area": ".3%",
    "self_crossing": ".1%",
    "length": ".3f",
    "reference_length": ".3f",
    "gap": ".2%",
}


def seeded_lines(task: Task, sizes: list[int], instances: int) -> list[Line]:
    """Uniform in the unit square, as the paper's are."""
    lines = []
    for size in dict.fromkeys(sizes):
        check_count(task, size)
        random = np.random.default_rng([_EVALUATION, size])
        for number in range(1, instances + 1):
            lines.append(Line(number, Problem.of(task, uniform_points(random, size)), None))
    return lines


def score(pointer: Pointer, lines: list[Line], decoding: Decoding) -> Iterator[Row]:
    """A row for each number of points."""
    by_size = defaultdict(list)
    for line in lines:
        by_size[len(line.problem.points)].append(line)
    figures = _hull_figures if pointer.task == "hull" else _tour_figures
    for size, group in sorted(by_size.items()):
        problems = [line.problem for line in group]
        references = [line.output or _solve(line.problem) for line in group]
        answers = list(zip(problems, pointer.cycles(problems, decoding), references, strict=True))
        yield {"points": size, "instances": len(group), **figures(answers)}


def format_rows(rows: list[Row]) -> str:
    table = [[name.replace("_", " ") for name in rows[0]]]
    for row in rows:
        table.append(["-" if v is None else format(v, _FORMATS[name]) for name, v in row.items()])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.rjust, cells, widths)) for cells in table)


def _solve(problem: Problem) -> Cycle:
    distinct = problem.distinct
    points = problem.points[distinct]
    seconds = 4e-6 * len(points) ** 2
    cycle = true_hull(points) if problem.task == "hull" else searched_tour(points, seconds)
    return [distinct[index] for index in cycle]


def _hull_figures(answers: list[tuple[Problem, Cycle, Cycle]]) -> Row:
    """As in the paper, the area is that of the polygons which do not cross themselves."""
    verdicts = [judge(*answer) for answer in answers]
    areas = [
        verdict.ratio
        for verdict, (problem, cycle, _) in zip(verdicts, answers, strict=True)
        if verdict.is_right or not crosses_itself(problem.points, cycle)
    ]
    return {
        "exact": fmean(verdict.is_right for verdict in verdicts),
        "area": fmean(areas) if areas else None,
        "self_crossing": 1 - len(areas) / len(answers),
    }


def _tour_figures(answers: list[tuple[Problem, Cycle, Cycle]]) -> Row:
    ours = fmean(length(problem.given, cycle) for problem, cycle, _ in answers)
    theirs = fmean(length(problem.given, reference) for problem, _, reference in answers)
    return {
        "exact": fmean(judge(*answer).is_right for answer in answers),
        "length": ours,
        "reference_length": theirs,
        "gap": ours / theirs - 1,
    }
