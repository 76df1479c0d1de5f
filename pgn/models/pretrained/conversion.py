"""From transformers' T5 and BART to our Transformer, with the same weights."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from pgn.errors import InputError
from pgn.models.pretrained.download import TOKENIZER_FILES
from pgn.models.pretrained.transformer import FeedForward, Layer, MultiHead, Stack, Transformer


class Pretrained(NamedTuple):
    transformer: Transformer
    output_weight: Tensor
    output_bias: Tensor
    tokenizer: Any  # transformers'
    opening: list[int]  # what the decoder is given before a summary's first word
    task_prefix: str
    longest_input: int


def load_pretrained(folder: Path, name: str) -> Pretrained:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        family = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False).model_type
        if family in _FAMILIES:
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model, found = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                folder,
                use_safetensors=True,
                dtype=torch.float32,
                trust_remote_code=False,
                output_loading_info=True,
            )
    except Exception as error:  # transformers' errors share no base class
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(f"{name} could not be loaded: {reason}.") from error
    if family not in _FAMILIES:
        raise InputError(f"{name} is a {family} model, and a backbone must be a T5 or a BART.")
    if missing := sorted(found["missing_keys"]):  # transformers would fill them with noise
        raise InputError(f"{name} is not a whole summarizer: its weights lack {missing[0]}.")
    if not any(
        (folder / file).exists() for file in TOKENIZER_FILES
    ):  # it would make up a blank one
        raise InputError(f"{name} has no tokenizer: save one beside its weights.")
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise InputError(f"The tokenizer of {name} cannot say where in a text its tokens stand.")

    settings = model.eval().requires_grad_(False).generation_config
    opening = [settings.decoder_start_token_id, settings.forced_bos_token_id]
    tasks = getattr(model.config, "task_specific_params", None) or {}
    prefix = tasks.get("summarization", {}).get("prefix", "summarize: " * (family == "t5"))
    return Pretrained(
        *_FAMILIES[family](model),
        tokenizer,
        opening=[word for word in opening if word is not None],
        task_prefix=prefix.lstrip(),
        longest_input=getattr(model.config, "max_position_embeddings", 512),
    )


def _from_t5(model: Any) -> tuple[Transformer, Tensor, Tensor]:
    def attention(part: Any) -> MultiHead:
        return MultiHead(part.q, part.k, part.v, part.o, part.n_heads, scale=1.0)

    def layer(parts: Any) -> Layer:
        dense = parts[-1].DenseReluDense
        up, gate = (dense.wi_0, dense.wi_1) if model.config.is_gated_act else (dense.wi, None)
        return Layer(
            attention(parts[0].SelfAttention),
            attention(parts[1].EncDecAttention) if len(parts) == 3 else None,
            FeedForward(up, dense.act, dense.wo, gate),
            nn.ModuleList(part.layer_norm for part in parts),
            norm_first=True,
        )

    def stack(half: Any) -> Stack:
        # The middle query's row has each head's bias for every distance that T5 tells apart.
        reach = model.config.relative_attention_max_distance
        biases = half.block[0].layer[0].SelfAttention.compute_bias(reach + 1, 2 * reach + 1)
        return Stack(
            nn.ModuleList(layer(block.layer) for block in half.block),
            nn.Identity(),
            half.final_layer_norm,
            positions=None,
            distances=nn.Embedding.from_pretrained(biases[0, :, reach].T.clone()),
        )

    scale = model.config.d_model**-0.5 if model.config.scale_decoder_outputs else 1
    weight = model.lm_head.weight * scale
    transformer = Transformer(model.shared, stack(model.encoder), stack(model.decoder))
    return transformer, weight, weight.new_zeros(len(weight))


def _from_bart(model: Any) -> tuple[Transformer, Tensor, Tensor]:
    def attention(part: Any) -> MultiHead:
        projections = (part.q_proj, part.k_proj, part.v_proj, part.out_proj)
        return MultiHead(*projections, part.num_heads, part.scaling)

    def layer(part: Any) -> Layer:
        reads = hasattr(part, "encoder_attn")
        middle = [part.encoder_attn_layer_norm] if reads else []
        return Layer(
            attention(part.self_attn),
            attention(part.encoder_attn) if reads else None,
            FeedForward(part.fc1, part.activation_fn, part.fc2, gate=None),
            nn.ModuleList([part.self_attn_layer_norm, *middle, part.final_layer_norm]),
            norm_first=False,
        )

    def stack(half: Any) -> Stack:
        table = half.embed_positions
        return Stack(
            nn.ModuleList(map(layer, half.layers)),
            half.layernorm_embedding,
            nn.Identity(),
            positions=nn.Embedding.from_pretrained(table.weight[table.offset :]),
            distances=None,
        )

    encoder, decoder = model.model.encoder, model.model.decoder
    transformer = Transformer(decoder.embed_tokens, stack(encoder), stack(decoder))
    return transformer, model.lm_head.weight, model.final_logits_bias[0]


_FAMILIES = {"t5": _from_t5, "bart": _from_bart}
