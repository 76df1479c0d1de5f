"""pretrained/transformer.py, for one article.

Keys and values are heads x places x size. Those of the summary are stored once, in the order in
which they were computed, and each beam has a list of the slots that hold its own past. Beams share
most of their past, so one product serves them all.
"""

from typing import Any

import torch
from torch import nn

from pgn.models.compiled.calibration import Peaks
from pgn.models.pretrained.transformer import FeedForward, Layer, MultiHead, Transformer
from pgn.runtime import int8
from pgn.runtime.graph import Graph, Program, Value

# transformers' activations, by their classes' names.
_ACTIVATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "ReLU": ("Relu", {}),
    "GELUActivation": ("Gelu", {}),
    "NewGELUActivation": ("Gelu", {"approximate": "tanh"}),
}


def encoder(transformer: Transformer, peaks: Peaks) -> Program:
    """From the embedded article to each decoder layer's `keys` and `values`."""
    g, stack = Graph(), transformer.encoder
    h, bias = _norm(stack.first_norm, g.input("embedded")), g.input("bias")
    for layer in stack.layers:
        assert isinstance(layer, Layer)
        own, size = layer.attention, layer.attention.heads * _size(layer.attention)
        qkv = _linear(peaks, _before(layer, 0, h), own.q, own.k, own.v).reshape(1, -1, 3 * size)
        mixed = g.MultiHeadAttention(
            *qkv.chunk(3), None, None, bias, num_heads=own.heads, scale=own.scale
        )
        h = _after(layer, 0, h + _linear(peaks, mixed.reshape(-1, size), own.o))
        h = _finish(peaks, layer, h)
    h = _norm(stack.last_norm, h) * g.input("readable")  # hidden text must not sway the rounding

    read: dict[str, Value] = {}
    for number, (_, cross) in enumerate(transformer.decoder_layers()):
        keys, values = map(int8.Rounded.of, _linear(peaks, h, cross.k, cross.v).chunk(2))
        # The keys' mean adds the same to every score, which a softmax ignores.
        read |= {
            f"keys{number}": keys.levels.permute(1, 0).reshape(cross.heads, _size(cross), -1),
            f"key_steps{number}": keys.steps * float(cross.scale),
            f"values{number}": _split(cross, values.levels),
            f"value_steps{number}": values.steps,
            f"value_mean{number}": values.mean,
        }
    return g.compile(True, **read)


def decoder_step(
    g: Graph, transformer: Transformer, peaks: Peaks
) -> tuple[Value, Value, dict[str, Value]]:
    """The next state; all heads' scores for the article; and the longer store."""
    stack = transformer.decoder
    s, unreadable = _norm(stack.first_norm, g.input("embedded")), g.input("unreadable")
    heads: list[Value] = []
    store: dict[str, Value] = {}
    for number, (layer, cross) in enumerate(transformer.decoder_layers()):
        own = layer.attention
        q, k, v = _split(own, _linear(peaks, _before(layer, 0, s), own.q, own.k, own.v), 3).chunk(
            3, 0
        )
        new = {f"written_keys{number}": k, f"written_values{number}": v}
        longer = {name: g.Concat(g.input(name), slots, axis=1) for name, slots in new.items()}
        store |= longer
        s = _after(layer, 0, s + _linear(peaks, _own_past(own, q, *longer.values()), own.o))

        q = _linear(peaks, _before(layer, 1, s), cross.q) * g.input(f"key_steps{number}")
        scores = int8.product(_split(cross, q), int8.stored(g, f"keys{number}"))
        heads.append(scores + unreadable)
        weights = g.Softmax(heads[-1])
        mixed = _join(int8.product(weights, int8.stored(g, f"values{number}"), is_positive=True))
        mixed = mixed * g.input(f"value_steps{number}") + g.input(f"value_mean{number}")
        s = _finish(peaks, layer, _after(layer, 1, s + _linear(peaks, mixed, cross.o)))
    return _norm(stack.last_norm, s), g.Concat(*heads, axis=0), store


def _own_past(attention: MultiHead, q: Value, keys: Value, values: Value) -> Value:
    """The softmax is over a beam's own slots alone, so that its rivals cannot sway the rounding."""
    g = q.graph
    past, scores = g.input("past", int), g.FusedMatMul(q, keys, transB=1, alpha=attention.scale)
    weights = g.Softmax(g.GatherElements(scores, past, axis=2) + g.input("bias"))
    return _join(g.ScatterElements(g.input("zeros"), past, weights, axis=2) @ values)


def _linear(peaks: Peaks, x: Value, *layers: Any) -> Value:
    """By one nn.Linear, or by several at once with their outputs side by side."""
    weight = torch.cat([layer.weight for layer in layers])
    bias = None if layers[0].bias is None else torch.cat([layer.bias for layer in layers])
    return int8.calibrated(x, peaks[layers[0]], weight, bias)


def _split(attention: MultiHead, x: Value, parts: int = 1) -> Value:
    return x.reshape(0, parts * attention.heads, -1).permute(1, 0, 2)


def _join(mixed: Value) -> Value:
    return mixed.permute(1, 0, 2).reshape(0, -1)


def _size(attention: Any) -> int:
    return int(attention.q.out_features // attention.heads)


def _feed_forward(peaks: Peaks, part: FeedForward, x: Value) -> Value:
    """The hidden layer is sparse and has rare, huge values, so no fixed scale would suit it."""
    if (name := type(part.activation).__name__) not in _ACTIVATIONS:
        raise NotImplementedError(name)
    operator, attributes = _ACTIVATIONS[name]
    hidden = x.graph.apply(operator, _linear(peaks, x, part.up), **attributes)
    if part.gate is None:
        return int8.linear(hidden, part.down, is_positive=operator == "Relu")
    return int8.linear(hidden * _linear(peaks, x, part.gate), part.down)


def _finish(peaks: Peaks, layer: Layer, x: Value) -> Value:
    return _after(layer, -1, x + _feed_forward(peaks, layer.feed_forward, _before(layer, -1, x)))


def _before(layer: Layer, part: int, x: Value) -> Value:
    return _norm(layer.norms[part], x) if layer.norm_first else x


def _after(layer: Layer, part: int, x: Value) -> Value:
    return x if layer.norm_first else _norm(layer.norms[part], x)


def _norm(norm: Any, x: Value) -> Value:
    if isinstance(norm, nn.Identity):
        return x
    if isinstance(norm, nn.LayerNorm):
        return x.graph.LayerNormalization(x, norm.weight, norm.bias, epsilon=norm.eps)
    # ONNX Runtime's name for RMSNorm
    return x.graph.SimplifiedLayerNormalization(x, norm.weight, epsilon=norm.variance_epsilon)
