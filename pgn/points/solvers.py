"""The answers that the network learns from and is judged by. They never alter its own."""

import sys
import time

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, depth_first_order
from scipy.spatial import ConvexHull

from pgn.errors import InputError
from pgn.points.geometry import Cycle, Points, distances, length

_GRID = 20_000  # fast-tsp takes distances as 16-bit integers
_LARGEST_SOLVED_EXACTLY = 20  # by fast-tsp, in a time that doubles with each point
_QUICKLY_SOLVED_EXACTLY = 11


def true_hull(points: Points) -> Cycle:
    """The corners, counter-clockwise."""
    return ConvexHull(points).vertices.tolist()


def shortest_tour(points: Points, seconds: float) -> Cycle | None:
    """Exact, by integer programming; None if that takes too long.

    Choose two edges at each point. While they form several loops, forbid those and solve again.
    """
    count, deadline = len(points), time.monotonic() + seconds
    one, other = np.triu_indices(count, 1)
    costs, indices = distances(points)[one, other], np.arange(count)[:, None]
    rules = [LinearConstraint((one == indices) | (other == indices), 2, 2)]
    while (left := deadline - time.monotonic()) > 0:
        options = {"time_limit": left, "mip_rel_gap": 0, "presolve": False}
        found = milp(costs, integrality=1, bounds=Bounds(0, 1), constraints=rules, options=options)
        if not found.success:
            break
        used = found.x > 0.5
        graph = coo_array((found.x[used], (one[used], other[used])), shape=(count, count)).tocsr()
        loops, loop_of = connected_components(graph, directed=False)
        if loops == 1:
            return depth_first_order(graph, 0, directed=False)[0].tolist()
        members = loop_of == np.arange(loops)[:, None]
        rules.append(LinearConstraint(members[:, one] & members[:, other], ub=members.sum(1) - 1))
    return None


def searched_tour(points: Points, seconds: float) -> Cycle:
    """The shortest tour of normalised points that fast-tsp finds in this much processor time.

    It is nearly always the optimum, and quick enough to label a batch at every training step.
    """
    try:
        from fast_tsp import find_tour
    except ImportError:
        raise InputError('Solving tours needs the "train" extra: pip install ".[train]".') from None

    count, rows = len(points), np.arange(len(points))
    if count <= _QUICKLY_SOLVED_EXACTLY:
        return find_tour(np.ceil(_GRID * distances(points)).astype(int))
    # Copies of a point cost a tour nothing, and bring it to a size that gets the local search.
    rows = np.pad(rows, (0, max(0, _LARGEST_SOLVED_EXACTLY + 1 - count)))
    costs = np.ceil(_GRID * distances(points[rows])).astype(int)
    # Its budget is wall-clock time, of which a busy machine gives it only a part.
    # Windows counts processor time in ticks of 15.6 ms, and most budgets are under one.
    clock = time.perf_counter if sys.platform == "win32" else time.thread_time
    deadline = clock() + 0.8 * seconds
    tours: list[Cycle] = []
    while not tours or clock() < deadline:
        tours.append(list(dict.fromkeys(rows[find_tour(costs, seconds)].tolist())))
    return min(tours, key=lambda tour: length(points, tour))
