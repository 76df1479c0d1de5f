"""`pgn points`, and what `pgn evaluate` does for a model of points."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from pgn.cli.flags import Device
from pgn.errors import InputError, unreadable
from pgn.points.config import Task
from pgn.viz.terminal import note

if TYPE_CHECKING:
    from pgn.points.lines import Line

_LINES_AT_ONCE = 256


Shortest = Annotated[
    bool | None,
    Option("--shortest/--likeliest", help="Which of the beam's tours to take.", show_default=False),
]


def points(
    task: Annotated[Task, Argument(help="The convex hull, or a travelling salesman's tour.")],
    file: Annotated[
        str, Argument(help='Lines of "x1 y1 x2 y2 ...", or - for standard input.')
    ] = "-",
    model: Annotated[str | None, Option(help="A checkpoint, in place of the bundled one.")] = None,
    output: Annotated[
        Literal["text", "json"], Option("--format", help="json adds each step's distribution.")
    ] = "text",
    beam_size: Annotated[int | None, Option(help="1 is greedy.")] = None,
    shortest: Shortest = None,
    check: Annotated[
        bool, Option("--check", help="Compare each tour with the shortest, found exactly.")
    ] = False,
    device: Device = "auto",
) -> None:
    """Point out the convex hull or a tour of each line's points, with a Pointer Network."""
    lines = _read(file, task)

    from pgn.points.judging import exact_answer, judge
    from pgn.points.pointer import Pointer

    pointer = Pointer(model or task, device)
    if pointer.task != task:
        raise InputError(f'"{model}" is a {pointer.task} model, not a {task} one.')
    decoding = pointer.config.decoding.updated(beam_size, shortest)
    most, trained = max(len(line.problem.distinct) for line in lines), pointer.config.trained_sizes
    if most > trained[1]:
        note(f"The model learned on up to {trained[1]} points, and errs more often on {most:,}.")

    for start in range(0, len(lines), _LINES_AT_ONCE):
        batch = lines[start : start + _LINES_AT_ONCE]
        cycles = pointer.cycles([line.problem for line in batch], decoding)
        for (number, problem, reference), cycle in zip(batch, cycles, strict=True):
            if check or task == "hull":  # a true hull costs next to nothing
                reference = exact_answer(problem)
                if reference is None:
                    note(f"Line {number:,}: Finding the shortest tour took too long.")
            if output == "json":
                print(pointer.record(problem, cycle, reference, decoding).model_dump_json())
            else:
                print(*problem.as_in_the_paper(cycle))
            if reference and not (verdict := judge(problem, cycle, reference)).is_right:
                note(f"Line {number:,}: {verdict.message}")


def evaluate_points(
    file: Path | None,
    model: str,
    sizes: list[int],
    limit: int | None,
    shortest: bool | None,
    as_json: bool,
    device: str,
    options: dict[str, Any],
) -> None:
    if unusable := sorted(options.keys() - {"beam_size"}):
        raise InputError(f"--{unusable[0].replace('_', '-')} does not apply to a model of points.")
    if file and sizes:
        raise InputError("--points is for generated instances: give it or a file, not both.")

    from rich.console import Console

    from pgn.points.evaluation import INSTANCES, SIZES, format_rows, score, seeded_lines
    from pgn.points.pointer import Pointer

    pointer = Pointer(model, device)
    decoding = pointer.config.decoding.updated(options.get("beam_size"), shortest)
    if file:
        lines = _read(str(file), pointer.task, limit)
    else:
        lines = seeded_lines(pointer.task, sizes or SIZES[pointer.task], limit or INSTANCES)
    with Console(stderr=True).status(f"Answering {len(lines):,} instances"):
        rows = list(score(pointer, lines, decoding))
    report = {"model": model, "weights": pointer.weights, **decoding.model_dump(), "sizes": rows}
    print(json.dumps(report, indent=2) if as_json else format_rows(rows))


def _read(file: str, task: Task, limit: int | None = None) -> "list[Line]":
    from pgn.points.lines import read_lines

    if file == "-":
        if sys.stdin.isatty():
            note("Type a line of points, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
        return read_lines(sys.stdin.buffer, "standard input", task, limit)
    try:
        with open(file, "rb") as stream:
            return read_lines(stream, Path(file).name, task, limit)
    except OSError as error:
        raise unreadable(file, error) from None
