"""pretrained/backbone.py: the inputs of the Transformer's graphs. Subclasses add the gate."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pgn.models.compiled.calibration import input_peaks
from pgn.models.compiled.stepping import (
    ArticleState,
    Compiled,
    Ids,
    log_mask,
    match_lengths,
    visible_in,
)
from pgn.models.compiled.transformer import decoder_step, encoder
from pgn.models.pretrained.backbone import BackboneNetwork, frame
from pgn.models.pretrained.transformer import Stack
from pgn.models.protocol import Step
from pgn.models.source import Source
from pgn.runtime import int8
from pgn.runtime.graph import Arrays, Graph, Value
from pgn.text.vocabulary import UNK

Floats = NDArray[np.float32]

_STEPS_BETWEEN_SWEEPS = 8  # a sweep copies the store without the slots of dropped hypotheses


class Seen(NamedTuple):
    """What a gate is shown. All but `log_heads` have a row for each beam."""

    p: Value  # the backbone's own distribution
    log_heads: Value  # heads x beams x all that the encoder read
    s: Value
    continued: Value  # m_t,i-1


def in_article(by_place: Value) -> Value:
    """Without the task prefix and the special tokens."""
    g = by_place.graph
    return g.Slice(by_place, g.input("offset", int), [-1], [-1])


class Places(NamedTuple):
    """What a stack knows of word order: a vector for each place, or a bias for each distance."""

    positions: Floats | None
    distances: Floats | None

    @classmethod
    def of(cls, stack: Stack) -> "Places":
        positions, distances = (
            None if table is None else table.weight.numpy()
            for table in (stack.positions, stack.distances)
        )
        return cls(positions, distances)

    def added_to(self, words: Floats, places: Any) -> Floats:
        if self.positions is None:
            return words
        return words + self.positions.take(places, 0, mode="clip")

    def bias(self, distances: Ids) -> Floats:
        """Heads x distances."""
        if self.distances is None:
            return np.zeros((1, len(distances)), np.float32)
        return self.distances.T.take(distances + len(self.distances) // 2, 1, mode="clip")


class CompiledBackbone(Compiled):
    """It keeps none of the network's large weights but the embeddings, so the rest can be freed."""

    device = torch.device("cpu")

    def __init__(self, network: BackboneNetwork) -> None:
        self.heads_by_layer, self.opening = network.heads_by_layer, network.opening
        self._vocabulary, self._task_prefix = network.vocabulary, network.task_prefix
        self._backbone_ids = network.backbone_ids.numpy()
        transformer = network.transformer
        embedding: Any = transformer.embedding
        self._embeddings = embedding.weight.numpy() * getattr(embedding, "embed_scale", 1)
        self._reading, self._writing = (
            Places.of(stack) for stack in (transformer.encoder, transformer.decoder)
        )
        peaks, output = input_peaks(network), network.output
        self._encode = encoder(transformer, peaks)

        g = Graph()
        s, scores, store = decoder_step(g, transformer, peaks)
        log_heads, self._store = g.LogSoftmax(scores), list(store)
        _, continued = match_lengths(g.input("previous", int))
        distinct = output.weight - output.weight.mean(0)  # a softmax ignores what all words share
        p = g.Softmax(int8.calibrated(s, peaks[output], distinct, output.bias))
        step = self.decide(network, Seen(p, log_heads, s, continued))
        self._step = g.compile(True, log_heads=log_heads, continued=continued, **store, **step)

    def decide(self, network: Any, seen: Seen) -> dict[str, Value]:
        """`p_gen`, `p_vocab` and `attention`, from these and the inputs that `start` names."""
        raise NotImplementedError

    def start(self, sources: Sequence[Source], beams: int, coverage: bool) -> ArticleState:
        [source] = sources
        before, after = frame(self._vocabulary, self._task_prefix, source.instruction)
        ids, visible = np.array(source.ids), visible_in(source)
        unreadable = log_mask(np.concatenate([np.ones(len(before), bool), visible, [True]]))
        read = self._read(np.array([*before, *source.ids, after]), unreadable)
        heads, _, size = read["values0"].shape
        empty = np.zeros((heads, 0, size), np.float32)
        _, first, places = np.unique(ids, return_index=True, return_inverse=True)
        shared = {
            **read,
            **dict.fromkeys(self._store, empty),
            "unreadable": unreadable,
            "offset": np.array([len(before)]),
            "words": np.where(visible, ids, -1),
            "known": self._known(ids),
            "first": first[places],  # for each position, the first one that holds the same word
        }
        rows = max(beams, 2)  # a lone row takes other kernels, whose sums round differently
        by_beam = {"past": np.zeros((rows, 0), int), "continued": np.zeros((rows, len(ids)), int)}
        state = ArticleState(shared, by_beam)
        for word in self.opening[:-1]:
            state = self._write(state, np.full(rows, word), np.zeros(rows, int))[1]
        return state

    def step(self, state: ArticleState, previous: torch.Tensor) -> tuple[Step, ArticleState]:
        results, state = self.advance(state, previous.numpy())
        size = len(self._vocabulary)  # T5's last rows stand for no piece
        fields = (results["p_gen"][:, 0], results["p_vocab"][:, :size], results["attention"])
        return Step(*map(torch.from_numpy, fields)), state

    def advance(self, state: ArticleState, previous: Ids) -> tuple[Arrays, ArticleState]:
        if len(previous) > 1:
            return self._write(state, self._backbone_ids[self._known(previous)], previous)
        results, state = self.advance(state.reordered(np.zeros(2, int)), previous.repeat(2))
        return {
            name: a[:, :1] if name == "log_heads" else a[:1] for name, a in results.items()
        }, state

    def cross_attention(
        self, state: ArticleState, previous: torch.Tensor
    ) -> tuple[torch.Tensor, ArticleState]:
        results, after = self.advance(state, previous.numpy())
        log_heads = results["log_heads"][..., after.shared["offset"].item() : -1]
        return torch.from_numpy(np.exp(log_heads)).transpose(0, 1), after

    def _known(self, ids: Ids) -> Ids:
        return np.where(ids < len(self._vocabulary), ids, UNK)

    def _read(self, ids: Ids, unreadable: Floats) -> Arrays:
        length = len(ids)
        words = self._embeddings[self._backbone_ids[self._known(ids)]]
        by_distance = self._reading.bias(np.arange(1 - length, length))
        bias = sliding_window_view(by_distance, length, 1)[:, ::-1] + unreadable
        readable = (unreadable[:, None] == 0).astype(np.float32)
        embedded = self._reading.added_to(words, np.arange(length))
        return self._encode(embedded=embedded, bias=bias[None], readable=readable)

    def _write(self, state: ArticleState, pieces: Ids, words: Ids) -> tuple[Arrays, ArticleState]:
        """`pieces` are the previous `words` in the backbone's own ids."""
        store, past = {name: state.shared[name] for name in self._store}, state.by_beam["past"]
        (heads, slots, _), (rows, length) = store[self._store[0]].shape, past.shape
        if length % _STEPS_BETWEEN_SWEEPS == 0:
            used, renumbered = np.unique(past, return_inverse=True)
            store = {name: stored.take(used, 1) for name, stored in store.items()}
            past, slots = renumbered.reshape(past.shape), len(used)
        past = np.concatenate([past, slots + np.arange(rows)[:, None]], 1)

        results = self._step(
            **state.shared | store,
            embedded=self._writing.added_to(self._embeddings[pieces], length),
            bias=self._writing.bias(np.arange(-length, 1))[:, None],
            past=past[None].repeat(heads, 0),
            zeros=np.zeros((heads, rows, slots + rows), np.float32),
            previous=words,
            continued=state.by_beam["continued"],
        )
        shared = state.shared | {name: results.pop(name) for name in self._store}
        return results, ArticleState(shared, {"past": past, "continued": results["continued"]})
