"""The usual ways to run a backbone, for `pgn bench` to time. Neither gives a trace."""

import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import torch

from pgn.models.config import HeadConfig
from pgn.models.pretrained.download import fetch


def has_ctranslate2() -> bool:
    return find_spec("ctranslate2") is not None


def peer_runs(
    config: HeadConfig, text: str, device: torch.device, tokens_out: int, beams: int
) -> dict[str, Callable[[], object]]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = config.backbone.name
    folder = fetch(**dict(config.backbone))
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
    model: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, use_safetensors=True)
    model.to(device)

    length = config.max_source_length + len(tokenizer(config.task_prefix.strip()).input_ids)

    def encoded() -> list[int]:
        return tokenizer(config.task_prefix + text, truncation=True, max_length=length).input_ids

    def generate() -> str:
        written = model.generate(
            torch.tensor([encoded()], device=device),
            num_beams=beams,
            no_repeat_ngram_size=3,
            min_new_tokens=tokens_out,
            max_new_tokens=tokens_out,
        )
        return tokenizer.decode(written[0])

    runs: dict[str, Callable[[], object]] = {f"{name}, transformers": generate}
    if not has_ctranslate2() or device.type == "mps":
        return runs

    import ctranslate2

    with tempfile.TemporaryDirectory() as converted:
        converter = ctranslate2.converters.TransformersConverter(str(folder))
        converter.convert(converted, quantization="int8", force=True)
        translator = ctranslate2.Translator(
            converted, device.type, compute_type="int8", intra_threads=torch.get_num_threads()
        )

    def translate() -> str:
        [result] = translator.translate_batch(
            [tokenizer.convert_ids_to_tokens(encoded())],
            beam_size=beams,
            no_repeat_ngram_size=3,
            min_decoding_length=tokens_out,
            max_decoding_length=tokens_out,
        )
        return tokenizer.convert_tokens_to_string(result.hypotheses[0])

    return {**runs, f"{name}, CTranslate2 int8": translate}
