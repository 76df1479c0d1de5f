"""pretrained/transformer.py, for one article.

Keys and values are heads x places x size. Those of the summary are stored once, in the order in
which they were computed, and each beam has a list of the slots that hold its own past.
"""

from typing import Any

from torch import nn

from pgn.models.pretrained.transformer import FeedForward, Layer, MultiHead, Transformer
from pgn.runtime import int8
from pgn.runtime.graph import Graph, Program, Value

# transformers' activations, by their classes' names.
_ACTIVATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "ReLU": ("Relu", {}),
    "GELUActivation": ("Gelu", {}),
    "NewGELUActivation": ("Gelu", {"approximate": "tanh"}),
}


def encoder(transformer: Transformer) -> Program:
    """From the embedded article to each decoder layer's `keys` and `values`."""
    g, stack = Graph(), transformer.encoder
    h, bias = _norm(stack.first_norm, g.input("embedded")), g.input("bias")
    for layer in stack.layers:
        assert isinstance(layer, Layer)
        own, size = layer.attention, layer.attention.heads * _size(layer.attention)
        qkv = int8.linear(_before(layer, 0, h), own.q, own.k, own.v).reshape(1, -1, 3 * size)
        mixed = g.MultiHeadAttention(
            *qkv.chunk(3), None, None, bias, num_heads=own.heads, scale=own.scale
        )
        h = _after(layer, 0, h + int8.linear(mixed.reshape(-1, size), own.o))
        h = _finish(layer, h)
    h = _norm(stack.last_norm, h) * g.input("readable")  # hidden text must not sway the rounding

    read: dict[str, Value] = {}
    for number, (_, cross) in enumerate(transformer.decoder_layers()):
        keys, values = map(int8.Rounded.of, int8.linear(h, cross.k, cross.v).chunk(2))
        # The keys' mean adds the same to every score, which a softmax ignores.
        read |= {
            f"keys{number}": keys.levels.permute(1, 0).reshape(cross.heads, _size(cross), -1),
            f"key_steps{number}": keys.steps * float(cross.scale),
            f"values{number}": _split(cross, values.levels),
            f"value_steps{number}": values.steps,
            f"value_mean{number}": values.mean,
        }
    return g.compile(True, **read)


def decoder_step(g: Graph, transformer: Transformer) -> tuple[Value, Value, Value]:
    """The next state; all heads' attention to the article; and the keys and values to be stored."""
    stack = transformer.decoder
    s, unreadable = _norm(stack.first_norm, g.input("embedded")), g.input("unreadable")
    bias, past = g.input("bias"), g.input("past", int)
    heads, to_store = [], []
    for number, (layer, cross) in enumerate(transformer.decoder_layers()):
        own = layer.attention
        q, k, v = _split(own, int8.linear(_before(layer, 0, s), own.q, own.k, own.v), 3).chunk(3, 0)
        to_store += [k, v]
        keys, values = (
            g.Concat(g.Gather(g.input(f"written{index}"), past, axis=1), _each(new), axis=2)
            for index, new in enumerate([k, v], 2 * number)
        )
        weights = g.Softmax(g.FusedMatMul(_each(q), keys, transB=1, alpha=own.scale) + bias)
        s = _after(layer, 0, s + int8.linear(_join(weights @ values, 4), own.o))

        q = int8.linear(_before(layer, 1, s), cross.q) * g.input(f"key_steps{number}")
        scores = int8.product(_split(cross, q), int8.stored(g, f"keys{number}"))
        heads.append(g.Softmax(scores + unreadable))
        mixed = _join(int8.product(heads[-1], int8.stored(g, f"values{number}"), is_positive=True))
        mixed = mixed * g.input(f"value_steps{number}") + g.input(f"value_mean{number}")
        s = _finish(layer, _after(layer, 1, s + int8.linear(mixed, cross.o)))
    return _norm(stack.last_norm, s), g.Concat(*heads, axis=0), g.Concat(*to_store, axis=0)


def _split(attention: MultiHead, x: Value, parts: int = 1) -> Value:
    return x.reshape(0, parts * attention.heads, -1).permute(1, 0, 2)


def _each(x: Value) -> Value:
    """Heads x beams x 1 x size, since each beam attends to a past of its own."""
    return x.reshape(0, 0, 1, -1)


def _join(mixed: Value, rank: int = 3) -> Value:
    return mixed.permute(1, 0, *range(2, rank)).reshape(0, -1)


def _size(attention: Any) -> int:
    return int(attention.q.out_features // attention.heads)


def _feed_forward(part: FeedForward, x: Value) -> Value:
    if (name := type(part.activation).__name__) not in _ACTIVATIONS:
        raise NotImplementedError(name)
    operator, attributes = _ACTIVATIONS[name]
    hidden = x.graph.apply(operator, int8.linear(x, part.up), **attributes)
    if part.gate is None:
        return int8.linear(hidden, part.down, is_positive=operator == "Relu")
    return int8.linear(hidden * int8.linear(x, part.gate), part.down)


def _finish(layer: Layer, x: Value) -> Value:
    return _after(layer, -1, x + _feed_forward(layer.feed_forward, _before(layer, -1, x)))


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
