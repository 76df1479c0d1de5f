"""Holding the network's answer against a reference."""

from dataclasses import dataclass

from pgn.points.geometry import Cycle, corners, crosses_itself, edges, length, signed_area
from pgn.points.problem import Problem
from pgn.points.solvers import shortest_tour, true_hull

_MOST_NAMED = 6


@dataclass(frozen=True)
class Verdict:
    reference: Cycle
    is_right: bool
    ratio: float  # the answer's area or length, over the reference's
    extra_edges: list[tuple[int, int]]
    missing_edges: list[tuple[int, int]]
    message: str


def exact_answer(problem: Problem, seconds: float = 30) -> Cycle | None:
    """None for a tour that cannot be proved shortest in that time."""
    distinct = problem.distinct
    points = problem.points[distinct]
    cycle = true_hull(points) if problem.task == "hull" else shortest_tour(points, seconds)
    return cycle and [distinct[index] for index in cycle]


def judge(problem: Problem, cycle: Cycle, reference: Cycle) -> Verdict:
    points = problem.points
    if problem.task == "hull":
        # A point in the middle of an edge leaves the polygon as it is.
        cycle, reference = corners(points, cycle), corners(points, reference)
        ratio = abs(signed_area(points, cycle)) / (abs(signed_area(points, reference)) or 1)
        is_right = edges(cycle) == edges(reference)
        message = "This is the exact hull." if is_right else _hull_fault(problem, cycle, reference)
    else:
        ratio = length(points, cycle) / length(points, reference)
        is_right = ratio < 1 + 1e-9  # several tours can be equally short
        excess = f"{ratio - 1:.2%}" if ratio > 1.0001 else "under 0.01%"
        message = f"The network's tour is {'no' if is_right else excess} longer than the reference."
    ours, theirs = (set(), set()) if is_right else (edges(cycle), edges(reference))
    return Verdict(
        reference, is_right, ratio, sorted(ours - theirs), sorted(theirs - ours), message
    )


def _hull_fault(problem: Problem, cycle: Cycle, reference: Cycle) -> str:
    missed, inner = set(reference) - set(cycle), set(cycle) - set(reference)
    faults = []
    if missed:
        faults.append(f"missed {_named('corner', missed)}")
    if inner:
        faults.append(f"took in {_named('inner point', inner)}")
    if crosses_itself(problem.points, cycle):
        faults.append("crossed its own path")
    return f"The network {' and '.join(faults) or 'took the corners out of order'}."


def _named(noun: str, indices: set[int]) -> str:
    if len(indices) > _MOST_NAMED:
        return f"{len(indices)} {noun}s"
    numbers = ", ".join(str(index + 1) for index in sorted(indices))
    return f"{noun}{'s' * (len(indices) > 1)} {numbers}"
