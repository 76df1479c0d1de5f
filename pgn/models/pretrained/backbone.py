"""A pretrained summarizer, stepped as the search steps any model. Subclasses add the gate."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from jaxtyping import Float
from torch import Tensor, nn

from pgn.models.extensions import match_lengths
from pgn.models.network import Network
from pgn.models.pointer_generator import LOG_ZERO, known
from pgn.models.pretrained.conversion import Pretrained
from pgn.models.pretrained.transformer import Cache, Layer
from pgn.models.shapes import RowIds, RowStates, SourceIds, SourceMask
from pgn.models.source import Source, batch_sources, pad
from pgn.runtime.fp16 import halve
from pgn.text.subwords import Subwords
from pgn.text.vocabulary import PAD, SPECIALS, START, STOP, UNK


class BackboneState(NamedTuple):
    cache: Cache
    offset: int  # of the article, in what the encoder read
    ids: SourceIds
    first: SourceIds  # for each position, the first one that holds the same word
    visible: SourceMask
    matches: SourceIds


class BackboneStep(NamedTuple):
    logits: Float[Tensor, "batch rows"]
    log_heads: Float[Tensor, "batch heads source"]  # cross-attention, layer after layer
    s: RowStates


def frame(vocabulary: Subwords, prefix: str, instruction: str | None) -> tuple[list[int], int]:
    """What the encoder reads before and after the article. No pointer can reach either."""
    *before, after = vocabulary.encode_whole(prefix if instruction is None else instruction)
    return before, after


class BackboneNetwork(Network):
    """It speaks in our ids: the four special tokens, and then the backbone's own pieces."""

    backbone_ids: Tensor

    def __init__(self, backbone: Pretrained, task_prefix: str) -> None:
        super().__init__()
        tokenizer, rows = backbone.tokenizer, len(backbone.output_weight)
        self.transformer = backbone.transformer
        self.opening = backbone.opening
        self.task_prefix = task_prefix
        self.vocabulary = Subwords(tokenizer.backend_tokenizer, rows)

        specials = {
            PAD: tokenizer.pad_token_id,
            UNK: tokenizer.unk_token_id,
            START: backbone.opening[-1],
            STOP: tokenizer.eos_token_id,
        }
        ids = torch.tensor([*(specials[word] for word in sorted(specials)), *range(rows)])
        self.register_buffer("backbone_ids", ids, persistent=False)

        # Each of the backbone's rows must count once in a softmax.
        bias = backbone.output_bias[ids]
        bias[[PAD, START, *(specials[word] + len(SPECIALS) for word in (UNK, STOP))]] = LOG_ZERO
        self.output = nn.Linear(backbone.output_weight.size(1), len(ids), device="meta")
        self.output.weight = nn.Parameter(backbone.output_weight[ids], requires_grad=False)
        self.output.bias = nn.Parameter(bias, requires_grad=False)

    @property
    def heads_by_layer(self) -> list[int]:
        return [attention.heads for _, attention in self.transformer.decoder_layers()]

    def prepare_for_decoding(self, device: torch.device) -> None:
        if device.type != "cpu":
            # T5's unnormalised states outgrow float16 as they leave a feed-forward part.
            layers = (part for part in self.modules() if isinstance(part, Layer))
            overflowing = {layer.feed_forward.down for layer in layers if layer.norm_first}
            halve(self, keep={*overflowing, *self.trained_part().modules()})
        super().prepare_for_decoding(device)

    def known(self, ids: Tensor) -> Tensor:
        """A character that the backbone has no piece for is read as [UNK], as in the paper."""
        return known(ids, len(self.vocabulary))

    def start(self, sources: Sequence[Source], beams: int, coverage: bool) -> BackboneState:
        device = self.backbone_ids.device
        source = batch_sources(sources, device)
        instruction = sources[0].instruction  # a batch has one set of options
        before, after = frame(self.vocabulary, self.task_prefix, instruction)
        inputs = pad([[*before, *one.ids, after] for one in sources], device)
        readable = inputs != PAD
        readable[:, len(before) : -1] &= source.visible | (source.ids == PAD)
        cache = self.transformer.encode(self.backbone_ids[self.known(inputs)], readable, beams)
        for word in self.opening[:-1]:
            cache = self.transformer.step(cache, inputs.new_full((len(sources), beams), word))[2]

        first = (source.ids[:, :, None] == source.ids[:, None]).byte().argmax(-1)
        by_article = (source.ids, first, source.visible)
        ids, first, visible = (part.repeat_interleave(beams, 0) for part in by_article)
        return BackboneState(cache, len(before), ids, first, visible, torch.zeros_like(ids))

    def advance(self, state: BackboneState, previous: RowIds) -> tuple[BackboneStep, BackboneState]:
        """One step of the backbone alone."""
        words = self.backbone_ids[self.known(previous)].view(state.cache.past.shape[:2])
        s, log_heads, cache = self.transformer.step(state.cache, words)
        s = s.flatten(0, 1)
        article = log_heads.narrow(-1, state.offset, state.ids.size(1))
        matches = match_lengths(state.ids, state.visible, previous[:, None], state.matches)[:, 0]
        step = BackboneStep(self.output(s), article.transpose(1, 2).flatten(0, 1), s)
        return step, state._replace(cache=cache, matches=matches)

    def cross_attention(
        self, state: BackboneState, previous: RowIds
    ) -> tuple[Float[Tensor, "batch heads source"], BackboneState]:
        step, state = self.advance(state, previous)
        return step.log_heads.exp(), state

    def reorder(self, state: BackboneState, rows: Tensor) -> BackboneState:
        past = state.cache.past
        cache = state.cache._replace(past=past.flatten(0, 1)[rows].view(past.shape))
        return state._replace(cache=cache, matches=state.matches[rows])

    def keep(self, state: BackboneState, articles: Tensor, rows: Tensor) -> BackboneState:
        past = state.cache.past
        past = past.flatten(0, 1)[rows].view(len(articles), *past.shape[1:])
        cache = state.cache.of(articles)._replace(past=past)
        return BackboneState(cache, state.offset, *(by_row[rows] for by_row in state[2:]))
