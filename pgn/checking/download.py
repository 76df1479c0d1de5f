"""Getting the entailment model's files. This needs neither torch nor transformers."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pgn.errors import InputError

# Laurer et al. (2022), MIT licence. The calibration holds for this revision alone.
DEFAULT_CHECKER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
MEGABYTES = 378
FILES = ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors")


class DownloadError(InputError):
    pass


def downloaded_folder() -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(DEFAULT_CHECKER, file, revision=REVISION) for file in FILES]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def download(on_bytes: Callable[[int], None] = lambda count: None) -> Path:
    """The model's folder. `on_bytes` hears of each piece that arrives, as the terminal does."""
    if folder := downloaded_folder():
        return folder
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    class Progress(tqdm):
        def update(self, n: Any = 1) -> Any:
            on_bytes(int(n))
            return super().update(n)

    label = f"The entailment model ({MEGABYTES} MB)"
    print(f"{label} is being downloaded from Hugging Face, once.", file=sys.stderr)
    try:
        for file in FILES:
            path = hf_hub_download(DEFAULT_CHECKER, file, revision=REVISION, tqdm_class=Progress)
    except Exception as error:  # the client's errors share no base class
        raise DownloadError(
            f"{label} could not be downloaded from Hugging Face ({type(error).__name__})."
        ) from error
    return Path(path).parent
