"""pointer_generator.py with extensions.py, as three graphs: `start`, `sketch` and `finish`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from pgn.models.compiled.lstm_encoder import embedded, encoded
from pgn.models.compiled.stepping import ArticleState, Compiled, Ids, log_mask, match_lengths
from pgn.models.extensions import ExtendedPointerGenerator
from pgn.models.protocol import Sketch, Step
from pgn.models.source import Source, batch_sources
from pgn.runtime import int8
from pgn.runtime.graph import Graph, Program, Value
from pgn.text.vocabulary import UNK

_ALWAYS = 100.0  # the logit of the baseline's p_gen


class CompiledLSTM(Compiled):
    def __init__(self, network: ExtendedPointerGenerator) -> None:
        self._config = network.config
        w_h, w_rest, bias = _features_and_gate(network)
        self._start, self._sketch = _start(network, w_h), _sketch(network)
        self._finish = _finish(w_rest, bias, network.V_prime)

    def start(self, sources: Sequence[Source], beams: int, coverage: bool) -> ArticleState:
        batch = batch_sources(sources, torch.device("cpu"))
        article = {name: table[0].numpy() for name, table in batch._asdict().items()}
        visible = article.pop("visible")
        shared = self._start(**article)
        zeros = np.zeros((1, len(visible)), np.float32)
        first = {"s": shared.pop("s"), "cell": shared.pop("cell")}
        first |= {"c": zeros, "continued": zeros.astype(int)}
        shared |= {"words": np.where(visible, self._as_read(article["ids"]), -1)}
        shared |= {"mask": log_mask(visible), "covers": np.array(coverage, np.float32)}
        return ArticleState(shared, first).reordered(np.zeros(beams, int))

    def step(self, state: ArticleState, previous: Tensor) -> tuple[Step, ArticleState]:
        sketch, state = self.sketch(state, range(len(previous)), previous.tolist())
        return self.finish(state, [sketch]), state

    def sketch(
        self, state: ArticleState, rows: Sequence[int], previous: Sequence[int]
    ) -> tuple[Sketch, ArticleState]:
        if list(rows) != list(range(len(state.by_beam["s"]))):
            state = state.reordered(np.array(rows))
        words = self._as_read(np.array(previous))
        results = self._sketch(previous=words, **state.shared, **state.by_beam)
        sketch = Sketch._make(map(results.pop, Sketch._fields))
        return sketch, ArticleState(state.shared, results)

    def finish(self, state: ArticleState, sketches: Sequence[Sketch]) -> Step:
        decoded, attention = map(np.concatenate, zip(*sketches, strict=True))
        values = state.shared["values"]
        p_gen, p_vocab = self._finish(decoded=decoded, a=attention, values=values).values()
        return Step(*map(torch.from_numpy, (p_gen[:, 0], p_vocab, attention)))

    def _as_read(self, ids: Ids) -> Ids:
        """The baseline writes [UNK], so it cannot know which word that was."""
        config = self._config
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


def _start(network: ExtendedPointerGenerator, w_h: Tensor) -> Program:
    g = Graph()
    h, s, cell = encoded(g, network)
    # Layers that take a weighted mean of h are linear, so they can come before the mean.
    shared = {"keys": h.through(network.attention.W_h).permute(1, 0), "values": h @ w_h}
    if network.selective_read is not None:
        shared["reads"] = h.through(network.selective_read)
    return g.compile(False, s=s, cell=cell, **shared)


def _sketch(network: ExtendedPointerGenerator) -> Program:
    g = Graph()
    previous = g.input("previous", int)
    matches, continued = match_lengths(previous)
    x = embedded(network, previous)
    if network.selective_read is not None:
        longest = g.Equal(matches, g.Clip(matches.amax(), 1)).float()
        x = x + longest @ g.input("reads") / longest.sum().clamp(min=1.0)
    s, cell = _lstm(network.decoder, x, g.input("s"), g.input("cell"))

    c = g.input("c")
    e = _scores(network.attention, s, c) + g.input("mask")
    if network.continuation is not None:
        e = e + g.GatherElements(s.through(network.continuation), continued, axis=1)
    a = g.Softmax(e)
    g.input("values")  # only `_finish` reads it
    state = {"s": s, "cell": cell, "c": c + a * g.input("covers"), "continued": continued}
    return g.compile(False, decoded=g.Concat(s, x, axis=1), attention=a, **state)


def _finish(weight: Tensor, bias: Tensor, output: torch.nn.Linear) -> Program:
    g = Graph()
    both = g.Gemm(g.input("decoded"), weight, bias) + g.input("a") @ g.input("values")
    features, gate_logit = g.node("Split", [both, [len(bias) - 1, 1]], 2, axis=1)
    is_rounded = int8.is_worthwhile(output.weight)
    scores = int8.logits(features, output) if is_rounded else features.through(output)
    return g.compile(False, p_gen=gate_logit.sigmoid(), p_vocab=g.Softmax(scores))


def _lstm(lstm: torch.nn.LSTM, x: Value, s: Value, cell: Value) -> tuple[Value, Value]:
    g = x.graph
    w_x, w_s, b_x, b_s = lstm.parameters()
    gates = g.Gemm(g.Concat(x, s, axis=1), torch.cat([w_x, w_s], 1).T, b_x + b_s)
    write, keep, news, show = gates.chunk(4)
    cell = g.Sigmoid(keep) * cell + g.Sigmoid(write) * g.Tanh(news)
    return g.Sigmoid(show) * g.Tanh(cell), cell


def _scores(attention: Any, s: Value, c: Value) -> Value:
    """Equation (11), as beams x features x source: broadcasting is quickest along long rows."""
    g = s.graph
    W_s, w_c = attention.W_s, attention.w_c
    if w_c is None:
        added = s.through(W_s).reshape(0, -1, 1)
    else:  # [W_s s_t, w_c] [1, c_t], to write the large tensor once less
        weight = pad(W_s.weight.T[..., None], (0, 1)).flatten(1)
        pairs = g.Gemm(s, weight, torch.stack([W_s.bias, w_c], 1).flatten()).reshape(0, -1, 2)
        added = pairs @ g.Pad(c.reshape(0, 1, -1), [0, 1, 0, 0, 0, 0], 1.0)
    return g.MatMul(attention.v.weight, g.Tanh(g.input("keys") + added)).reshape(0, -1)
