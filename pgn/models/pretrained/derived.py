"""Any T5 or BART as a pointer-generator, with nothing fitted.

The backbone's own distribution P is split exactly into a copied part and a generated part, so the
mixture gives P back and the summary is the backbone's. The gate describes it, and decides nothing.
"""

from collections.abc import Callable

from jaxtyping import Float
from torch import Tensor, nn

from pgn.models.config import DerivedConfig
from pgn.models.network import Network
from pgn.models.pretrained.backbone import BackboneNetwork, BackboneState
from pgn.models.pretrained.conversion import load_pretrained
from pgn.models.pretrained.download import fetch
from pgn.models.pretrained.head import TINY, by_word
from pgn.models.protocol import Step
from pgn.models.shapes import RowIds, SourceScores
from pgn.text.vocabulary import Vocabulary


def pool_heads(heads: Float[Tensor, "batch heads source"], p_source: SourceScores) -> SourceScores:
    """Most heads look elsewhere, so a plain mean would call nearly every word generated."""
    # r_h = sum_i a^h_i P(w_i);  q = sum_h r_h^2 a^h / sum_h r_h^2
    agreement = (heads @ p_source[..., None]).mT
    weights = (2 * agreement.clamp(min=TINY).log()).softmax(-1)
    return (weights @ heads)[:, 0]


class DerivedGate(BackboneNetwork):
    @classmethod
    def build(
        cls, config: DerivedConfig, read_vocabulary: Callable[[], Vocabulary]
    ) -> tuple[Network, Vocabulary]:
        backbone = load_pretrained(fetch(**dict(config.backbone)), config.backbone.name)
        model = cls(backbone, config.task_prefix)
        return model, model.vocabulary

    def trained_part(self) -> nn.Module:
        return nn.Identity()

    def step(self, state: BackboneState, previous: RowIds) -> tuple[Step, BackboneState]:
        (logits, log_heads, _), state = self.advance(state, previous)
        p = logits.softmax(-1)
        ids = self.known(state.ids)
        p_source = p.gather(1, ids) * (state.visible & (ids == state.ids))
        q = pool_heads(log_heads.exp(), p_source) * state.visible

        # copied(w) = min(P(w), q(w)), shared among w's places as the attention is
        copied = q * (p_source / by_word(q, state.first).clamp(min=TINY)).clamp(max=1)
        generated = p.scatter_add(1, ids, -copied).clamp(min=0)
        p_gen = generated.sum(-1, keepdim=True).clamp(TINY, 1)
        p_vocab = generated[:, : len(self.vocabulary)] / p_gen
        attention = copied + TINY * state.visible  # a distribution, even if nothing is copied
        return Step(p_gen[:, 0], p_vocab, attention / attention.sum(-1, keepdim=True)), state
