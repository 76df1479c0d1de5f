"""Products of 8-bit numbers, for a graph.

A search multiplies a few rows by every weight at every step, so its time goes on reading weights,
and these are a quarter as much to read. An input is rounded on a fixed scale or row by row, and the
sums are whole numbers, so no row's result depends on another row.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from pgn.runtime.graph import Graph, Value

_TOP = 127
_ZERO = np.uint8(128)
_TINY = 1e-20
_HEADROOM = 1.2  # for texts that reach further than the sample did
_ORDINARY = 0.9  # this share of the features get one scale, and the outliers each their own
_SMALLEST_ROUNDED = 250_000  # weights


def is_worthwhile(weight: Tensor) -> bool:
    """A small matrix stays in the CPU's cache as it is."""
    return weight.numel() >= _SMALLEST_ROUNDED


def linear(x: Value, layer: Any, is_positive: bool = False) -> Value:
    """An nn.Linear, with each row on its own scale."""
    y = product(x, *rounded_weight(layer.weight.detach()), is_positive)
    return y if layer.bias is None else y + layer.bias


def calibrated(x: Value, peaks: Tensor, weight: Tensor, bias: Tensor | None) -> Value:
    """x @ weight.T + bias, where x's features stay near their `peaks`, as normalised ones do.

    A fixed scale takes half the operations. A few features dwarf the others, so their size is moved
    into the weights, as in SmoothQuant (Xiao et al., 2023).
    """
    reach = peaks.clamp(min=peaks.quantile(_ORDINARY) + _TINY) * _HEADROOM
    # On a coarse grid, so that the last digits of the calibration change nothing.
    steps = 2 ** (reach.log2() * 4).ceil().div(4) / _TOP
    g, (levels, weight_steps) = x.graph, rounded_weight(weight.detach() * steps)
    rows = g.QuantizeLinear(x * steps.reciprocal(), 1.0, _ZERO)
    return g.MatMulIntegerToFloat(rows, levels, 1.0, weight_steps, _ZERO, None, bias)


def logits(x: Value, layer: nn.Linear) -> Value:
    """A layer before a softmax, which ignores what all words share.

    Words' vectors have a large common part, and a few features that dwarf the others. Both are
    taken out before rounding.
    """
    weight = layer.weight.detach() - layer.weight.detach().mean(0)
    sizes = weight.norm(dim=0) + _TINY
    return product(x * sizes, *rounded_weight(weight.div_(sizes))) + layer.bias


def product(x: Value, levels: Any, steps: Any = 1.0, is_positive: bool = False) -> Value:
    """x @ (levels * steps). Rows with no negative number get twice as fine a scale."""
    g = x.graph
    top, zero = (2 * _TOP + 1, np.uint8(0)) if is_positive else (_TOP, _ZERO)
    peaks = (x if is_positive else g.Abs(x)).amax()  # if it is 0, so is the result in the end
    rows = g.QuantizeLinear(x / peaks, 1 / top, zero)
    levels_zero = _stored_zero() if isinstance(levels, Value) else None
    return g.MatMulIntegerToFloat(rows, levels, 1 / top, steps, zero, levels_zero) * peaks


class Rounded(NamedTuple):
    """Rows that the graph itself computes, as `mean + levels * steps`, feature by feature."""

    levels: Value
    steps: Value
    mean: Value

    @classmethod
    def of(cls, rows: Value) -> "Rounded":
        g = rows.graph
        mean = g.ReduceMean(rows, [0])
        rest = rows - mean
        steps = g.ReduceMax(g.Abs(rest), [0]) / float(_TOP) + _TINY
        return cls(g.QuantizeLinear(rest / steps, 1.0, _stored_zero()), steps, mean)


def stored(g: Graph, name: str) -> Value:
    """An input for the `levels` that another graph computed."""
    return g.input(name, _stored_zero().dtype)


def rounded_weight(weight: Tensor) -> tuple[Any, Tensor]:
    """Signed levels, as features x outputs, and each output's step.

    x86 without VNNI adds two neighbours' products in 16 bits, so their sum must be a level too.
    """
    pairs = weight[:, :-1:2] + weight[:, 1::2]
    steps = torch.cat([weight, pairs], 1).abs_().amax(1) / _TOP + _TINY
    return (weight / steps[:, None]).round_().to(torch.int8).numpy().T, steps


@cache
def _stored_zero() -> Any:
    """Signed levels are the quicker, but `Rounded` ones can overflow on x86 without VNNI."""
    g, size = Graph(), 64
    rows, weights = np.full((4, size), 255, np.uint8), np.full((size, size), _TOP, np.int8)
    sums = g.compile(sums=g.MatMulInteger(g.input("rows", np.uint8), weights))(rows=rows)["sums"]
    return np.int8(0) if (sums == size * 255 * _TOP).all() else _ZERO
