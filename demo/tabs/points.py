"""The Pointer Network on the visitor's own points, beside the exact answer."""

import random
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from pgn import InputError
from pgn.errors import first_problem
from pgn.points.config import MIN_POINTS, Task
from pgn.points.judging import exact_answer
from pgn.points.problem import NOUNS, Problem

from ..service import Service
from ..site import Site
from ..views import View

if TYPE_CHECKING:
    from pgn.points.pointer import Pointer

# Fewer than `pgn points` takes: the board must stay legible, and the exact tour quick to find.
LIMITS: dict[Task, int] = {"hull": 300, "tsp": 60}
_SECONDS_FOR_A_TOUR = 4
_POINTS_FOR_A_COST = 10

_Coordinate = Annotated[float, Field(ge=0, le=1)]


class Request(BaseModel):
    task: Task
    points: list[tuple[_Coordinate, _Coordinate]]
    greedy: bool = False


def build(site: Site, service: Service) -> None:
    from pgn.points.pointer import Pointer  # here, so that importing the page does not import torch

    pointers = {task: Pointer(task, service.local_device) for task in LIMITS}

    def point(task: Any, points: Any, greedy: Any) -> View:
        count = len(points) if isinstance(points, list) else 0
        with service.turn(1 + count / _POINTS_FOR_A_COST):
            reply = respond(pointers, {"task": task, "points": points, "greedy": greedy})
        if "error" in reply:
            raise InputError(reply["error"])
        return reply

    site.route(point)
    opening: dict[str, Any] = {"task": "tsp", "points": _opening_points(), "greedy": False}
    site.ready("point", opening, point(**opening))
    site.facts["points"] = opening["points"]
    site.facts["tasks"] = {
        task: {
            "limit": LIMITS[task],
            "trained": pointer.config.trained_sizes[1],
            "beam": pointer.config.decoding.beam_size,
        }
        for task, pointer in pointers.items()
    }


def respond(pointers: "dict[Task, Pointer]", request: object) -> View:
    """The record of an answer, or an error. Any request can arrive here."""
    try:
        asked = Request.model_validate(request)
        if len(asked.points) < MIN_POINTS:
            raise InputError(
                f"Click on the board: a {NOUNS[asked.task]} needs {MIN_POINTS} points."
            )
        if len(asked.points) > LIMITS[asked.task]:
            raise InputError(
                f"On this page a {NOUNS[asked.task]} takes {LIMITS[asked.task]} points at most."
            )
        problem = Problem.of(asked.task, [list(point) for point in asked.points])
    except ValidationError as error:
        return {"error": f"Bad request: {first_problem(error)}."}
    except InputError as error:
        return {"error": str(error)}
    pointer = pointers[asked.task]
    decoding = pointer.config.decoding.updated(beam_size=1 if asked.greedy else None)
    (cycle,) = pointer.cycles([problem], decoding)
    reference = exact_answer(problem, _SECONDS_FOR_A_TOUR)
    return {"record": pointer.record(problem, cycle, reference, decoding).model_dump()}


def _opening_points() -> list[list[float]]:
    draw = random.Random(176)
    return [[round(draw.random(), 4), round(draw.random(), 4)] for _ in range(20)]
