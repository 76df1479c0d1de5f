"""The encoder of pointer_generator.py, with the source features of extensions.py."""

import numpy as np
import torch
from torch import Tensor, nn

from pgn.models.extensions import ExtendedPointerGenerator
from pgn.runtime import int8
from pgn.runtime.graph import Graph, Value
from pgn.text.vocabulary import UNK


def embedded(network: ExtendedPointerGenerator, words: Value) -> Value:
    g = words.graph
    is_known = g.Less(words, network.config.vocabulary_size)
    return g.Gather(network.embedding.weight, g.Where(is_known, words, UNK))


def encoded(g: Graph, network: ExtendedPointerGenerator) -> tuple[Value, Value, Value]:
    """From one row of a SourceBatch: the states h_i, and the decoder's first s and cell."""
    encoder, x = network.encoder, embedded(network, g.input("ids", int))
    for name in ("sentences", "counts", "earlier"):
        values = g.input(name, int)
        if network.config.source_features:
            table = encoder.get_parameter(f"features.{name}.weight")
            x = x + g.Gather(table, g.Clip(values, None, len(table) - 1))
    h, final = _bidirectional(x, encoder.rightward, encoder.leftward)
    s, cell = g.Tanh(final.through(network.bridge)).chunk(2)
    return h, s, cell


def _bidirectional(x: Value, rightward: nn.LSTM, leftward: nn.LSTM) -> tuple[Value, Value]:
    pairs = zip(rightward.parameters(), leftward.parameters(), strict=True)
    w_x, w_h, b_x, b_h = (torch.stack([*map(_in_onnx_order, pair)]) for pair in pairs)
    rows, bias = x.reshape(0, 1, -1), torch.cat([b_x, b_h], 1)
    if int8.is_worthwhile(w_h):
        (x_levels, *x_scale), (h_levels, *h_scale) = _rounded(w_x), _rounded(w_h)
        operator = "DynamicQuantizeLSTM"
        inputs = [rows, x_levels, h_levels, bias, *[None] * 4, *x_scale, *h_scale]
    else:
        operator, inputs = "LSTM", [rows, w_x, w_h, bias]
    size = rightward.hidden_size
    h, final = x.graph.node(operator, inputs, 2, direction="bidirectional", hidden_size=size)
    return h.reshape(0, -1), final.reshape(1, -1)


def _in_onnx_order(gates: Tensor) -> Tensor:
    write, keep, news, show = gates.detach().chunk(4)
    return torch.cat([write, show, keep, news])


def _rounded(weights: Tensor) -> tuple[object, object, object]:
    """Both directions' levels, steps and zeros."""
    levels, steps = map(np.stack, zip(*map(int8.rounded_weight, weights), strict=True))
    return levels, steps, np.zeros_like(steps, np.int8)
