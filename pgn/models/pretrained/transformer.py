"""A frozen encoder-decoder Transformer, arranged for beam search. T5 and BART both fit it.

Tensors are laid out by article, with an article's beams side by side as its queries. So the beams
share one copy of the article's keys and values. They share the cache of what was written, too:
it only ever grows, and a mask says which of its entries are each beam's own past.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import torch
from jaxtyping import Bool, Float, Int
from torch import Tensor, nn
from torch.nn.functional import pad, scaled_dot_product_attention

from pgn.models.pointer_generator import LOG_ZERO

States = Float[Tensor, "articles _ _"]
Heads = Float[Tensor, "articles heads _ _"]

_STEPS_RESERVED = 48  # the cache is lengthened by this many steps at a time


class KeysAndValues(NamedTuple):
    keys: Heads
    values: Heads


class Cache(NamedTuple):
    read: list[KeysAndValues]  # for each layer, the article
    unreadable: Float[Tensor, "articles 1 1 source"]  # LOG_ZERO on padding and hidden text
    written: list[KeysAndValues]  # for each layer, an entry for each step of each beam
    past: Bool[Tensor, "articles beams _"]

    def of(self, articles: Tensor) -> "Cache":
        read, written = (
            [KeysAndValues(keys[articles], values[articles]) for keys, values in layers]
            for layers in (self.read, self.written)
        )
        return Cache(read, self.unreadable[articles], written, self.past[articles])


@dataclass(eq=False, repr=False)
class Part(nn.Module):
    """A module whose fields are its layers, which a pretrained model supplies.

    A field may have no default: as a class attribute, that would hide the layer.
    """

    def __new__(cls, *args: object, **kwargs: object) -> "Part":
        part = super().__new__(cls)
        nn.Module.__init__(part)
        return part


@dataclass(eq=False, repr=False)
class MultiHead(Part):
    q: nn.Module
    k: nn.Module
    v: nn.Module
    o: nn.Module
    heads: int
    scale: float

    def split(self, x: States) -> Heads:
        return x.unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def remember(self, x: States) -> KeysAndValues:
        return KeysAndValues(self.split(self.k(x)).contiguous(), self.split(self.v(x)).contiguous())

    def forward(self, x: States, memory: KeysAndValues, bias: Tensor) -> States:
        mixed = scaled_dot_product_attention(self.split(self.q(x)), *memory, bias, scale=self.scale)
        return self.o(mixed.transpose(1, 2).flatten(2))

    def with_weights(self, x: States, memory: KeysAndValues, bias: Tensor) -> tuple[States, Heads]:
        """The same, and the log of each head's attention."""
        scores = self.split(self.q(x) * self.scale) @ memory.keys.mT + bias
        mixed = scores.softmax(-1) @ memory.values
        return self.o(mixed.transpose(1, 2).flatten(2)), scores.log_softmax(-1)


@dataclass(eq=False, repr=False)
class FeedForward(Part):
    up: nn.Module
    activation: Callable[[Tensor], Tensor]
    down: nn.Module
    gate: nn.Module | None

    def forward(self, x: States) -> States:
        hidden = self.activation(self.up(x))
        return self.down(hidden if self.gate is None else hidden * self.gate(x))


@dataclass(eq=False, repr=False)
class Layer(Part):
    attention: MultiHead
    cross_attention: MultiHead | None
    feed_forward: FeedForward
    norms: nn.ModuleList  # one for each of those, in order
    norm_first: bool  # T5 normalises before each part, and BART after

    def before(self, part: int, x: States) -> States:
        return self.norms[part](x) if self.norm_first else x

    def after(self, part: int, x: States) -> States:
        return x if self.norm_first else self.norms[part](x)

    def finish(self, x: States) -> States:
        return self.after(-1, x + self.feed_forward(self.before(-1, x)))


@dataclass(eq=False, repr=False)
class Stack(Part):
    layers: nn.ModuleList
    first_norm: nn.Module
    last_norm: nn.Module
    positions: nn.Embedding | None  # BART adds a vector for each place
    distances: nn.Embedding | None  # T5 biases each head by the distance to the key

    def begin(self, words: States, places: Tensor) -> States:
        if self.positions is not None:
            words = words + self.positions(places.clamp(max=self.positions.num_embeddings - 1))
        return self.first_norm(words)

    def biased(self, bias: Tensor, queries: Tensor, keys: Tensor) -> Tensor:
        if self.distances is None:
            return bias
        reach = self.distances.num_embeddings // 2
        distances = (keys - queries[:, None]).clamp(-reach, reach) + reach
        return bias + self.distances.weight.T[:, distances]


@dataclass(eq=False, repr=False)
class Transformer(Part):
    embedding: nn.Module
    encoder: Stack
    decoder: Stack

    def encode(
        self,
        ids: Int[Tensor, "articles source"],
        readable: Bool[Tensor, "articles source"],
        beams: int,
    ) -> Cache:
        places = torch.arange(ids.size(1), device=ids.device)
        unreadable = LOG_ZERO * ~readable[:, None, None]
        bias = self.encoder.biased(unreadable, places, places)
        h = self.encoder.begin(self.embedding(ids), places)
        for layer in self.encoder.layers:
            assert isinstance(layer, Layer)
            x = layer.before(0, h)
            h = layer.after(0, h + layer.attention(x, layer.attention.remember(x), bias))
            h = layer.finish(h)
        h = self.encoder.last_norm(h)

        read = [attention.remember(h) for _, attention in self.decoder_layers()]
        written = [KeysAndValues(keys[:, :, :0], values[:, :, :0]) for keys, values in read]
        return Cache(read, unreadable, written, readable.new_zeros(len(ids), beams, 0))

    def step(
        self, cache: Cache, previous: Int[Tensor, "articles beams"]
    ) -> tuple[States, Float[Tensor, "articles all_heads beams source"], Cache]:
        """The decoder's next state, and the log of every head's attention to the article."""
        articles, beams, start = cache.past.shape
        end = start + beams
        own = torch.eye(beams, dtype=torch.bool, device=previous.device).expand(articles, -1, -1)
        cache = cache._replace(past=torch.cat([cache.past, own], -1))
        if end > cache.written[0].keys.size(2):
            room = (0, 0, 0, _STEPS_RESERVED * beams)
            longer = [KeysAndValues(pad(k, room), pad(v, room)) for k, v in cache.written]
            cache = cache._replace(written=longer)

        places = torch.arange(end, device=previous.device) // beams
        bias = self.decoder.biased(LOG_ZERO * ~cache.past[:, None], places[-1:], places)
        s = self.decoder.begin(self.embedding(previous), places[-1:])
        log_weights = []
        for (layer, cross_attention), read, (keys, values) in zip(
            self.decoder_layers(), cache.read, cache.written, strict=True
        ):
            x = layer.before(0, s)
            keys[:, :, start:end], values[:, :, start:end] = layer.attention.remember(x)
            written = KeysAndValues(keys[:, :, :end], values[:, :, :end])
            s = layer.after(0, s + layer.attention(x, written, bias))
            context, weights = cross_attention.with_weights(
                layer.before(1, s), read, cache.unreadable
            )
            s = layer.finish(layer.after(1, s + context))
            log_weights.append(weights)
        return self.decoder.last_norm(s), torch.cat(log_weights, 1), cache

    def decoder_layers(self) -> list[tuple[Layer, MultiHead]]:
        layers = (layer for layer in self.decoder.layers if isinstance(layer, Layer))
        return [(layer, layer.cross_attention) for layer in layers if layer.cross_attention]
