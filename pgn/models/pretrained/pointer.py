"""A pretrained summarizer as the P_vocab of a pointer-generator."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from pgn.models.config import HeadConfig
from pgn.models.extensions import match_lengths
from pgn.models.network import Network
from pgn.models.pointer_generator import LOG_ZERO, known
from pgn.models.pretrained.conversion import Pretrained, load_pretrained
from pgn.models.pretrained.download import fetch
from pgn.models.pretrained.head import BackboneOutputs, PointerHead
from pgn.models.pretrained.transformer import Cache, Layer
from pgn.models.protocol import Step
from pgn.models.shapes import RowIds, SourceIds, SourceMask
from pgn.models.source import Source, batch_sources, pad
from pgn.runtime.fp16 import halve
from pgn.text.subwords import Subwords
from pgn.text.vocabulary import PAD, SPECIALS, START, STOP, UNK, Vocabulary


class PretrainedState(NamedTuple):
    cache: Cache
    ids: SourceIds
    first: SourceIds
    visible: SourceMask
    matches: SourceIds


class PretrainedPointer(Network):
    """It speaks in our ids: the four special tokens, and then the backbone's own pieces."""

    backbone_ids: Tensor
    unspeakable: Tensor

    def __init__(self, backbone: Pretrained, task_prefix: str, spread_rest: bool) -> None:
        super().__init__()
        tokenizer = backbone.tokenizer
        self.transformer = backbone.transformer
        self.opening = backbone.opening
        # What the encoder reads around the article. The pointer cannot reach either part.
        *self.before, self.after = tokenizer(task_prefix.strip()).input_ids
        self.vocabulary = Subwords(tokenizer.backend_tokenizer, len(backbone.output_weight))

        specials = {
            PAD: tokenizer.pad_token_id,
            UNK: tokenizer.unk_token_id,
            START: backbone.opening[-1],
            STOP: tokenizer.eos_token_id,
        }
        pieces = range(len(self.vocabulary) - len(SPECIALS))
        ids = torch.tensor([*(specials[word] for word in sorted(specials)), *pieces])
        self.register_buffer("backbone_ids", ids, persistent=False)
        unspeakable = torch.zeros(len(ids))
        unspeakable[[PAD, START, *self.vocabulary.controls]] = LOG_ZERO
        self.register_buffer("unspeakable", unspeakable, persistent=False)

        size = backbone.output_weight.size(1)
        self.output = nn.Linear(size, len(ids), device="meta")
        self.output.weight = nn.Parameter(backbone.output_weight[ids], requires_grad=False)
        self.output.bias = nn.Parameter(backbone.output_bias[ids], requires_grad=False)
        heads = sum(attention.heads for _, attention in self.transformer.decoder_layers())
        self.head = PointerHead(heads, size, spread_rest)

    @classmethod
    def build(
        cls, config: HeadConfig, read_vocabulary: Callable[[], Vocabulary]
    ) -> tuple[Network, Vocabulary]:
        backbone = load_pretrained(fetch(**dict(config.backbone)), config.backbone.name)
        model = cls(backbone, config.task_prefix, config.spread_rest)
        return model, model.vocabulary

    def trained_part(self) -> nn.Module:
        return self.head

    def prepare_for_decoding(self, device: torch.device) -> None:
        if device.type != "cpu":
            # T5's unnormalised states outgrow float16 as they leave a feed-forward part.
            layers = (part for part in self.modules() if isinstance(part, Layer))
            overflowing = {layer.feed_forward.down for layer in layers if layer.norm_first}
            halve(self, keep={*overflowing, *self.head.modules()})
        super().prepare_for_decoding(device)

    def known(self, ids: Tensor) -> Tensor:
        """A character that the backbone has no piece for is read as [UNK], as in the paper."""
        return known(ids, len(self.backbone_ids))

    def start(self, sources: Sequence[Source], beams: int, coverage: bool) -> PretrainedState:
        device = self.backbone_ids.device
        source = batch_sources(sources, device)
        before = [word + len(SPECIALS) for word in self.before]
        inputs = pad([[*before, *ids, self.after + len(SPECIALS)] for ids, *_ in sources], device)
        readable = inputs != PAD
        readable[:, len(before) : -1] &= source.visible | (source.ids == PAD)
        cache = self.transformer.encode(self.backbone_ids[self.known(inputs)], readable, beams)
        for word in self.opening[:-1]:
            cache = self.transformer.step(cache, inputs.new_full((len(sources), beams), word))[2]

        first = (source.ids[:, :, None] == source.ids[:, None]).byte().argmax(-1)
        by_article = (source.ids, first, source.visible)
        ids, first, visible = (part.repeat_interleave(beams, 0) for part in by_article)
        return PretrainedState(cache, ids, first, visible, torch.zeros_like(ids))

    def observe(
        self, state: PretrainedState, previous: RowIds
    ) -> tuple[Tensor, BackboneOutputs, PretrainedState]:
        """One step of the backbone alone: P_vocab, and what the head is shown."""
        words = self.backbone_ids[self.known(previous)].view(state.cache.past.shape[:2])
        s, log_heads, cache = self.transformer.step(state.cache, words)
        s = s.flatten(0, 1)
        p_vocab = (self.output(s) + self.unspeakable).softmax(-1)
        matches = match_lengths(state.ids, state.visible, previous[:, None], state.matches)[:, 0]
        article = log_heads.narrow(-1, len(self.before), state.ids.size(1))
        outputs = BackboneOutputs(
            log_heads=article.transpose(1, 2).flatten(0, 1),
            p_source=p_vocab.gather(1, self.known(state.ids)),
            p_stop=p_vocab[:, STOP],
            p_best=p_vocab.amax(-1),
            s=s,
            matches=matches,
            first=state.first,
            visible=state.visible,
        )
        return p_vocab, outputs, state._replace(cache=cache, matches=matches)

    def step(self, state: PretrainedState, previous: RowIds) -> tuple[Step, PretrainedState]:
        p_vocab, outputs, state = self.observe(state, previous)
        log_attention, gate_logit = self.head(outputs)
        return Step(gate_logit.sigmoid(), p_vocab, log_attention.exp()), state

    def reorder(self, state: PretrainedState, rows: Tensor) -> PretrainedState:
        past = state.cache.past
        cache = state.cache._replace(past=past.flatten(0, 1)[rows].view(past.shape))
        return state._replace(cache=cache, matches=state.matches[rows])

    def keep(self, state: PretrainedState, articles: Tensor, rows: Tensor) -> PretrainedState:
        past = state.cache.past
        past = past.flatten(0, 1)[rows].view(len(articles), *past.shape[1:])
        cache = state.cache.of(articles)._replace(past=past)
        return PretrainedState(cache, *(by_row[rows] for by_row in state[1:]))
