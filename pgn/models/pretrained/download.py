"""Getting a pretrained summarizer's files. This needs neither torch nor transformers."""

import sys
from pathlib import Path

from pgn.errors import InputError
from pgn.models.config import Backbone

_WEIGHTS = ["model.safetensors", "model-*.safetensors", "model.safetensors.index.json"]
TOKENIZER_FILES = ["tokenizer.json", "merges.txt", "spiece.model"]
_SETTINGS = ["*config.json", "special_tokens_map.json", "vocab.json"]


def is_downloaded(backbone: Backbone) -> bool:
    return local_folder(backbone.name, backbone.revision) is not None


def fetch(name: str, megabytes: int | None = None, revision: str | None = None) -> Path:
    """The backbone's folder. The Hub is asked only the first time."""
    if folder := local_folder(name, revision):
        return folder
    label = f"{name} ({megabytes:,} MB)" if megabytes else name
    print(f"Downloading {label} from Hugging Face, once.", file=sys.stderr)
    failure = f"This model needs {label}, which could not be downloaded"
    return download(name, _WEIGHTS + TOKENIZER_FILES + _SETTINGS, failure, revision)


def download(repo_id: str, files: list[str], failure: str, revision: str | None = None) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import RepositoryNotFoundError

    try:
        return Path(snapshot_download(repo_id, revision=revision, allow_patterns=files))
    except RepositoryNotFoundError as error:
        raise InputError(
            f"{failure}: Hugging Face has no such repo, or it is private or gated, and needs"
            " `hf auth login`."
        ) from error
    except Exception as error:  # the client's errors share no base class
        cause = f"{failure} from Hugging Face ({type(error).__name__})"
        raise InputError(f"{cause}: check the connection, or choose another model.") from error


def weights_megabytes(folder: Path) -> int:
    return max(1, round(sum(file.stat().st_size for file in folder.glob("*.safetensors")) / 1e6))


def local_folder(name: str, revision: str | None = None) -> Path | None:
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
    except ValueError:  # not a repo id
        return None
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    # A download that was cut short leaves some files and not others.
    has_tokenizer = any((folder / file).exists() for file in TOKENIZER_FILES)
    shards = list(folder.glob("model-*-of-*.safetensors"))
    has_all_shards = bool(shards) and len(shards) == int(shards[0].stem.rpartition("-")[2])
    has_weights = (folder / "model.safetensors").exists() or has_all_shards
    return folder if has_tokenizer and has_weights else None
