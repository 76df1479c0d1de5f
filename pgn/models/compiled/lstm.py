"""A step of pointer_generator.py with extensions.py. The encoder is quick as it is, in torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from pgn.models.compiled.stepping import ArticleState, Compiled, Ids, log_mask, match_lengths
from pgn.models.extensions import ExtendedPointerGenerator
from pgn.models.protocol import Sketch, Step
from pgn.models.source import Source, batch_sources
from pgn.runtime.graph import Graph, Program, Value
from pgn.runtime.int8 import logits
from pgn.text.vocabulary import UNK

_ALWAYS = 100.0  # the logit of the baseline's p_gen
_SMALLEST_ROUNDED = 250_000  # weights in V'; fewer stay in the CPU's cache as they are


class CompiledLSTM(Compiled):
    def __init__(self, network: ExtendedPointerGenerator) -> None:
        self._network = network
        w_h, w_rest, bias = _features_and_gate(network)
        self._w_h, self._step = w_h, _step(network, w_rest, bias)
        self._vocabulary = _vocabulary(network.V_prime)

    @torch.no_grad()
    def start(self, sources: Sequence[Source], beams: int, coverage: bool) -> ArticleState:
        network = self._network
        memory, s, cell, _, _ = network.encode(batch_sources(sources, network.device))
        h, visible = memory.h[0], memory.visible[0].numpy()
        shared = {"keys": memory.keys[0].T.contiguous().numpy()}
        shared |= {"words": np.where(visible, self._as_read(memory.ids[0].numpy()), -1)}
        shared |= {"mask": log_mask(visible), "covers": np.array(coverage, np.float32)}
        # Layers that take a weighted mean of h are linear, so they can come before the mean.
        shared["values"] = (h @ self._w_h).numpy()
        if network.selective_read is not None:
            shared["reads"] = network.selective_read(h).numpy()
        zeros = np.zeros((1, len(h)), np.float32)
        first = {"s": s.numpy(), "cell": cell.numpy(), "c": zeros, "continued": zeros.astype(int)}
        return ArticleState(shared, first).reordered(np.zeros(beams, int))

    def step(self, state: ArticleState, previous: Tensor) -> tuple[Step, ArticleState]:
        sketch, state = self.sketch(state, range(len(previous)), previous.tolist())
        return self.finish([sketch]), state

    def sketch(
        self, state: ArticleState, rows: Sequence[int], previous: Sequence[int]
    ) -> tuple[Sketch, ArticleState]:
        state, words = state.reordered(np.array(rows)), self._as_read(np.array(previous))
        results = self._step(previous=words, **state.shared, **state.by_beam)
        sketch = Sketch._make(map(results.pop, Sketch._fields))
        return sketch, ArticleState(state.shared, results)

    def finish(self, sketches: Sequence[Sketch]) -> Step:
        p_gen, features, attention = map(np.concatenate, zip(*sketches, strict=True))
        p_vocab = self._vocabulary(features=features)["p_vocab"]
        return Step(*map(torch.from_numpy, (p_gen[:, 0], p_vocab, attention)))

    def _as_read(self, ids: Ids) -> Ids:
        """The baseline writes [UNK], so it cannot know which word that was."""
        config = self._network.config
        return ids if config.pointer else np.where(ids < config.vocabulary_size, ids, UNK)


@torch.no_grad()
def _features_and_gate(network: ExtendedPointerGenerator) -> tuple[Tensor, Tensor, Tensor]:
    """V and the gate as one layer: its weights for h*_t, those for s_t and x_t, and its bias."""
    config, V = network.config, network.V
    x_size, h_size, s_size = config.embedding_size, 2 * config.encoder_size, config.decoder_size
    v_s, v_h = V.weight.split([s_size, h_size], 1)
    weight = torch.cat([v_h, v_s, v_s.new_zeros(len(v_s), x_size)], 1)
    if network.gate is None:
        gate, gate_bias = torch.zeros_like(weight[:1]), V.bias.new_tensor([_ALWAYS])
    else:
        gate, gate_bias = network.gate.weight, network.gate.bias
    weight = torch.cat([weight, gate]).T
    return weight[:h_size], weight[h_size:], torch.cat([V.bias, gate_bias])


def _step(network: ExtendedPointerGenerator, weight: Tensor, bias: Tensor) -> Program:
    g = Graph()
    previous = g.input("previous", int)
    matches, continued = match_lengths(previous)
    is_known = g.Less(previous, network.config.vocabulary_size)
    x = g.Gather(network.embedding.weight, g.Where(is_known, previous, UNK))
    if network.selective_read is not None:
        longest = g.Equal(matches, g.Clip(matches.amax(), 1)).float()
        x = x + longest @ g.input("reads") / longest.sum().clamp(min=1.0)
    s, cell = _lstm(network.decoder, x, g.input("s"), g.input("cell"))

    c = g.input("c")
    e = _scores(network.attention, s, c) + g.input("mask")
    if network.continuation is not None:
        e = e + g.GatherElements(s.through(network.continuation), continued, axis=1)
    a = g.Softmax(e)

    both = a @ g.input("values") + g.Concat(s, x, axis=1) @ weight + bias
    features, gate_logit = g.node("Split", [both, [len(bias) - 1, 1]], 2, axis=1)
    state = {"s": s, "cell": cell, "c": c + a * g.input("covers"), "continued": continued}
    return g.compile(False, p_gen=gate_logit.sigmoid(), features=features, attention=a, **state)


def _vocabulary(output: torch.nn.Linear) -> Program:
    g = Graph()
    features, is_large = g.input("features"), output.weight.numel() >= _SMALLEST_ROUNDED
    scores = logits(features, output) if is_large else features.through(output)
    return g.compile(False, p_vocab=g.Softmax(scores))


def _lstm(lstm: torch.nn.LSTM, x: Value, s: Value, cell: Value) -> tuple[Value, Value]:
    g = x.graph
    w_x, w_s, b_x, b_s = lstm.parameters()
    gates = g.Concat(x, s, axis=1) @ torch.cat([w_x, w_s], 1).T + (b_x + b_s)
    write, keep, news, show = gates.chunk(4)
    cell = g.Sigmoid(keep) * cell + g.Sigmoid(write) * g.Tanh(news)
    return g.Sigmoid(show) * g.Tanh(cell), cell


def _scores(attention: Any, s: Value, c: Value) -> Value:
    """Equation (11), as beams x features x source: broadcasting is quickest along long rows."""
    g = s.graph
    added = s.through(attention.W_s).reshape(0, -1, 1)
    if attention.w_c is not None:  # [W_s s_t, w_c] [1, c_t], to write the large tensor once less
        weights = g.Pad(added, [0, 0, 0, 0, 0, 1]) + pad(attention.w_c[:, None], (1, 0))
        added = weights @ g.Pad(c.reshape(0, 1, -1), [0, 1, 0, 0, 0, 0], 1.0)
    return g.MatMul(attention.v.weight, g.Tanh(g.input("keys") + added)).reshape(0, -1)
