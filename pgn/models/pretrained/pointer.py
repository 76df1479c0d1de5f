"""A pretrained summarizer as the P_vocab of a pointer-generator, under a fitted head."""

from collections.abc import Callable

from torch import Tensor, nn

from pgn.models.config import HeadConfig
from pgn.models.network import Network
from pgn.models.pointer_generator import LOG_ZERO
from pgn.models.pretrained.backbone import BackboneNetwork, BackboneState
from pgn.models.pretrained.conversion import Pretrained, load_pretrained
from pgn.models.pretrained.download import fetch
from pgn.models.pretrained.head import BackboneOutputs, PointerHead
from pgn.models.protocol import Step
from pgn.models.shapes import RowIds
from pgn.text.vocabulary import STOP, Vocabulary


class PretrainedPointer(BackboneNetwork):
    def __init__(self, backbone: Pretrained, task_prefix: str, spread_rest: bool) -> None:
        super().__init__(backbone, task_prefix)
        self.output.bias[[*self.vocabulary.controls]] = LOG_ZERO
        self.output.bias[len(self.vocabulary) :] = LOG_ZERO  # T5's last rows stand for no piece
        self.head = PointerHead(sum(self.heads_by_layer), self.output.in_features, spread_rest)

    @classmethod
    def build(
        cls, config: HeadConfig, read_vocabulary: Callable[[], Vocabulary]
    ) -> tuple[Network, Vocabulary]:
        backbone = load_pretrained(fetch(**dict(config.backbone)), config.backbone.name)
        model = cls(backbone, config.task_prefix, config.spread_rest)
        return model, model.vocabulary

    def trained_part(self) -> nn.Module:
        return self.head

    def observe(
        self, state: BackboneState, previous: RowIds
    ) -> tuple[Tensor, BackboneOutputs, BackboneState]:
        """P_vocab, and what the head is shown."""
        (logits, log_heads, s), state = self.advance(state, previous)
        p_vocab = logits.softmax(-1)[:, : len(self.vocabulary)]
        outputs = BackboneOutputs(
            log_heads=log_heads,
            p_source=p_vocab.gather(1, self.known(state.ids)),
            p_stop=p_vocab[:, STOP],
            p_best=p_vocab.amax(-1),
            s=s,
            matches=state.matches,
            first=state.first,
            visible=state.visible,
        )
        return p_vocab, outputs, state

    def step(self, state: BackboneState, previous: RowIds) -> tuple[Step, BackboneState]:
        p_vocab, outputs, state = self.observe(state, previous)
        log_attention, gate_logit = self.head(outputs)
        return Step(gate_logit.sigmoid(), p_vocab, log_attention.exp()), state
