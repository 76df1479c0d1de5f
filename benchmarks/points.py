"""How long the models of points take. Run it on an idle machine."""

import time

import numpy as np

from pgn.points.pointer import Pointer
from pgn.points.problem import Problem


def points_timings():
    """From coordinates to the answer, with the default search: the median of 20 sets."""
    for task in ("hull", "tsp"):
        pointer, times = Pointer(task, "cpu"), []
        decoding = pointer.config.decoding
        for points in np.random.default_rng(0).random((21, 50, 2)):
            start = time.perf_counter()
            problem = Problem.of(task, points)
            (cycle,) = pointer.cycles([problem], decoding)
            answered = time.perf_counter()
            pointer.record(problem, cycle, None, decoding)
            times.append([answered - start, time.perf_counter() - start])
        answer, record = 1000 * np.median(times[1:], 0)  # the first warms up
        print(
            f"{task}, 50 points, beam of {decoding.beam_size}: {answer:.0f} ms,"
            f" or {record:.0f} ms with each step's distribution"
        )


if __name__ == "__main__":
    points_timings()
