"""The models that this server offers. A visitor can name these and nothing else."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pgn import InputError, Trace, load_shared
from pgn.checkpoints.catalogue import bundled_models, locate
from pgn.checkpoints.config import CheckpointConfig, read_config

from .settings import Settings
from .tasks import Outcome

if TYPE_CHECKING:
    from pgn.summarizer import Summarizer


@dataclass(frozen=True)
class OfferedModel:
    name: str
    source: str  # a bundled name or a folder
    folder: Path
    config: CheckpointConfig
    device: str
    loads_at_start: bool

    @property
    def is_small(self) -> bool:
        return not self.config.is_pretrained

    @property
    def abilities(self) -> tuple[float, ...]:
        """Sorts from the model that can do least to the one that can do most."""
        config = self.config
        return config.download_megabytes, config.can_copy, config.has_gate, config.has_coverage

    @property
    def download_megabytes(self) -> int:
        """What its first use would fetch."""
        is_ready = self.loads_at_start or not self.config.needs_download()
        return 0 if is_ready else self.config.download_megabytes

    def load(self, device: str | None = None) -> "Summarizer":
        return load_shared(self.source, device or self.device)

    def named(self, outcome: Outcome) -> Outcome:
        """Under the name that visitors know, since a folder's path is not theirs to see."""
        if isinstance(outcome, InputError):
            return InputError(str(outcome).replace(str(self.folder), self.name))
        is_trace = isinstance(outcome, Trace)
        return outcome.model_copy(update={"model": self.name}) if is_trace else outcome


def offered_models(settings: Settings) -> dict[str, OfferedModel]:
    """The default comes first."""
    from pgn.runtime.devices import choose_device  # on ZeroGPU, `spaces` must precede torch

    device, bundled = str(choose_device(settings.device)), bundled_models()
    models = {}
    for entry in settings.models or bundled:
        try:
            folder = locate(entry).resolve()
            config = read_config(folder)
        except InputError as error:
            raise InputError(f"PGN_MODELS: {error}") from None
        name = Path(entry).absolute().name
        if name in models:
            raise InputError(f'PGN_MODELS has two models that would both be called "{name}".')
        is_small = not config.is_pretrained
        models[name] = OfferedModel(
            name,
            entry if entry in bundled else str(folder),
            folder,
            config,
            device="cpu" if is_small and settings.small_models_on_cpu else device,
            loads_at_start=is_small or settings.is_space,  # there, no visitor waits for a download
        )
    return models
