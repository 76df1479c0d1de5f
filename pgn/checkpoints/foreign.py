"""A model that transformers saved, described as though it were one of our checkpoints."""

import json
from pathlib import Path
from typing import Any

from pgn.errors import InputError
from pgn.models.pretrained.download import weights_megabytes
from pgn.text.limits import MAX_SUMMARY_TOKENS

_FAMILIES = {"t5": "T5", "bart": "BART"}
_MEGABYTES_IN_A_UNIT_OF_TIME = 50
_MAX_LENGTH = 120  # where a model names none: transformers' 20 would cut every summary short
_OPENING = ("decoder_start_token_id", "forced_bos_token_id")

# Settings that change probabilities or draw at random, each with the value that switches it off.
_NOT_APPLIED = {
    "do_sample": False,
    "repetition_penalty": 1,
    "encoder_repetition_penalty": 1,
    "encoder_no_repeat_ngram_size": 0,
    "num_beam_groups": 1,
    "bad_words_ids": [],
    "suppress_tokens": [],
    "sequence_bias": [],
}


def is_foreign(stored: Any) -> bool:
    return isinstance(stored, dict) and "model_type" in stored and "format_version" not in stored


def check_family(stored: dict[str, Any], name: str) -> None:
    """All that config.json can tell, so that nothing large is fetched for a refusal."""
    if stored.get("auto_map"):
        raise InputError(f"{name} wants to run code of its own, which pgn never does.")
    family, classes = str(stored["model_type"]), stored.get("architectures")
    if family not in _FAMILIES:
        raise InputError(f"{name} is a {family} model, and pgn can trace only a T5 or a BART.")
    if classes and not any(kind in str(classes) for kind in ("ConditionalGeneration", "LMHead")):
        raise InputError(f"{name} is a {_FAMILIES[family]} that was not saved to write text.")


def check_weights(folder: Path, name: str) -> None:
    if not any(folder.glob("*.safetensors")):
        raise InputError(
            f"{name} has no safetensors weights, and pgn never opens a pickle such as"
            " pytorch_model.bin, which can run code."
        )


def describe_foreign(folder: Path, stored: dict[str, Any]) -> dict[str, Any]:
    """The fields of a CheckpointConfig, from the model's config and its generation config."""
    from pgn.text.tokenizer import TOKENIZER_VERSION  # here, since `pgn --help` needs no nltk

    check_family(stored, str(folder))
    check_weights(folder, str(folder))
    is_t5, megabytes = stored["model_type"] == "t5", weights_megabytes(folder)
    settings = _generation_settings(folder, stored)
    # transformers counts the start token and the forced ones in a length.
    has_bos, has_eos = (f"forced_{end}_token_id" in settings for end in ("bos", "eos"))
    shortest = settings.get("min_new_tokens", settings.get("min_length", 1) - 1) - has_bos
    longest = settings.get("max_new_tokens", settings.get("max_length", _MAX_LENGTH + 1) - 1)
    longest = min(longest - has_bos - has_eos, MAX_SUMMARY_TOKENS)
    ngram = settings.get("no_repeat_ngram_size", 0)
    # bart-large-cnn's config has a lone space for a prefix, which `generate` never adds.
    prefix = settings.get("prefix", "summarize: " * is_t5).lstrip()
    window = (
        stored.get("n_positions", 512) if is_t5 else stored.get("max_position_embeddings", 1024)
    )
    return {
        "architecture": "derived-gate",
        "description": f"A {_FAMILIES[stored['model_type']]} as it is, with a derived gate.",
        "tokenizer_version": TOKENIZER_VERSION,
        "relative_time": max(megabytes / _MEGABYTES_IN_A_UNIT_OF_TIME, 1),
        "options": {
            "beam_size": min(settings.get("num_beams", 1), 16),
            "min_length": min(max(shortest, 0), longest),
            "max_length": longest,
            "block_repeats": ngram > 0,
        },
        "model": {
            "backbone": {"name": str(folder), "megabytes": megabytes},
            "task_prefix": prefix,
            "max_source_length": window - (3 if is_t5 else 2),
            "generation": {
                "length_penalty": settings.get("length_penalty", 1),
                "opening": [settings[name] for name in _OPENING if name in settings],
                "repeat_size": ngram or 3,
                "not_applied": [
                    k for k, off in _NOT_APPLIED.items() if settings.get(k, off) != off
                ],
            },
        },
    }


def _generation_settings(folder: Path, stored: dict[str, Any]) -> dict[str, Any]:
    """Older models keep them in config.json, and a T5 keeps a set for each task."""
    file = folder / "generation_config.json"
    general = json.loads(file.read_bytes()) if file.exists() else stored
    task = (stored.get("task_specific_params") or {}).get("summarization", {})
    merged = {"prefix": stored.get("prefix"), **general, **task}
    return {name: value for name, value in merged.items() if value is not None}
