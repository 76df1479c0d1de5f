"""A loaded model of points, which answers problems."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from pgn.checkpoints.catalogue import locate
from pgn.models.pointer_network import END
from pgn.points.config import Decoding
from pgn.points.geometry import Cycle, left_to_right
from pgn.points.judging import judge
from pgn.points.model import load_model
from pgn.points.problem import Problem
from pgn.points.record import Check, Record, Step
from pgn.points.search import search
from pgn.runtime.devices import choose_device
from pgn.runtime.packing import place
from pgn.runtime.turns import alone_on_mps

_POINTS_AT_ONCE = 8_192  # over all the beams of a batch


class Pointer:
    def __init__(self, name: str | Path, device: str = "auto") -> None:
        self.config, self.model, self.weights = load_model(locate(name, points=True))
        self.name, self.task, self.device = str(name), self.config.model.task, choose_device(device)
        place(self.model, self.device)

    @alone_on_mps()
    def cycles(self, problems: list[Problem], decoding: Decoding) -> list[Cycle]:
        """The points that the network chose for each problem, in the order that it chose them."""
        by_size = defaultdict(list)
        for problem in problems:
            by_size[len(problem.distinct)].append(problem)
        found = {}
        for size, group in by_size.items():
            at_once = max(1, _POINTS_AT_ONCE // (size * decoding.beam_size))
            for start in range(0, len(group), at_once):
                batch = group[start : start + at_once]
                orders, points = self._read(batch)
                paths = search(self.model, points, decoding).tolist()
                for problem, order, path in zip(batch, orders, paths, strict=True):
                    found[problem] = [order[choice - 1] for choice in path if choice != END]
        return [found[problem] for problem in problems]

    def record(
        self, problem: Problem, cycle: Cycle, reference: Cycle | None, decoding: Decoding
    ) -> Record:
        return Record(
            task=self.task,
            model=self.name,
            weights=self.weights,
            decoding=decoding,
            points=problem.given.tolist(),
            indices=problem.as_in_the_paper(cycle),
            steps=self._replay(problem, cycle),
            check=None if reference is None else _check(problem, cycle, reference),
        )

    def _read(self, problems: list[Problem]) -> tuple[list[list[int]], Tensor]:
        """The order in which the network reads each problem's points, and those points."""
        orders = []
        for problem in problems:
            order = np.array(problem.distinct)
            if self.config.model.sort:
                order = order[left_to_right(problem.points[order])]
            orders.append(order.tolist())
        points = np.stack([p.points[order] for p, order in zip(problems, orders, strict=True)])
        return orders, torch.tensor(points, dtype=torch.float32, device=self.device)

    @alone_on_mps()
    @torch.inference_mode()
    def _replay(self, problem: Problem, cycle: Cycle) -> list[Step]:
        """The distribution at each step of a cycle. The search keeps none, to stay small."""
        (order,), points = self._read([problem])
        choices = [*(order.index(index) + 1 for index in cycle), END]
        read = self.model(points, torch.tensor([choices], device=self.device))[0].exp()
        rows = np.zeros((len(choices), len(problem.points) + 1))
        rows[:, [END, *(index + 1 for index in order)]] = read.cpu().numpy()
        return [
            Step(choice=index + 1, probabilities=row)
            for index, row in zip([*cycle, END - 1], rows.round(6).tolist(), strict=True)
        ]


def _check(problem: Problem, cycle: Cycle, reference: Cycle) -> Check:
    verdict = judge(problem, cycle, reference)
    return Check(
        reference=problem.as_in_the_paper(verdict.reference),
        is_right=verdict.is_right,
        ratio=round(verdict.ratio, 6),
        extra_edges=[(a + 1, b + 1) for a, b in verdict.extra_edges],
        missing_edges=[(a + 1, b + 1) for a, b in verdict.missing_edges],
        message=verdict.message,
    )
