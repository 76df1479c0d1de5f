"""A backbone's own summaries and what it computed for them, cached so that it runs only once."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import safetensors.torch
import torch
from rich.console import Console
from rich.progress import track

from pgn.io.outputs import locked, write_atomically
from pgn.models.config import HeadConfig
from pgn.models.pretrained.head import BackboneOutputs
from pgn.models.pretrained.losses import TeacherSummary, align
from pgn.models.pretrained.pointer import PretrainedPointer
from pgn.models.source import Source
from pgn.text.vocabulary import START, STOP, UNK

_BY_POSITION = {"log_heads", "p_source", "matches", "first", "visible"}
_BATCH = 16


def fill_cache(
    folder: Path,
    model: PretrainedPointer,
    config: HeadConfig,
    sources: Sequence[Source],
    lengths: tuple[int, int],
) -> list[Path]:
    """A file for each article. The backbone runs only for those that are missing."""
    identity = (config.backbone, config.task_prefix, lengths)
    names = (hashlib.sha256(repr((identity, s.ids)).encode()).hexdigest() for s in sources)
    paths = [folder / f"{name[:16]}.safetensors" for name in names]
    folder.mkdir(parents=True, exist_ok=True)
    missing = [pair for pair in zip(paths, sources, strict=True) if not pair[0].exists()]
    starts, console = range(0, len(missing), _BATCH), Console(stderr=True)
    for start in track(starts, "Running the backbone", console=console, disable=not missing):
        targets, batch = zip(*missing[start : start + _BATCH], strict=True)
        for path, teacher in zip(targets, run_teacher(model, batch, *lengths), strict=True):
            with locked(folder, wait=True):  # runs beside each other share the cache
                save_summary(path, teacher)
    return paths


@torch.no_grad()
def run_teacher(
    model: PretrainedPointer, sources: Sequence[Source], min_length: int, max_length: int
) -> Iterator[TeacherSummary]:
    """The backbone alone writes its likeliest word each time."""
    state = model.start(sources, 1, coverage=False)
    previous = state.ids.new_full((len(sources),), START)
    stopped = torch.zeros_like(previous).bool()
    steps: list[BackboneOutputs] = []
    words: list[torch.Tensor] = []
    while len(words) < max_length and not stopped.all():
        p_vocab, outputs, state = model.observe(state, previous)
        p_vocab[:, [UNK, STOP] if len(words) < min_length else [UNK]] = 0
        previous = p_vocab.argmax(-1)
        stopped |= previous == STOP
        steps.append(outputs._replace(log_heads=outputs.log_heads.clamp(min=-100).half()))
        words.append(previous)

    for row, (source, summary) in enumerate(zip(sources, torch.stack(words, 1), strict=True)):
        summary = summary[: [*summary.tolist(), STOP].index(STOP) + 1]
        fields = {}
        for name, values in zip(BackboneOutputs._fields, zip(*steps, strict=True), strict=True):
            own = torch.stack([value[row] for value in values[: len(summary)]])
            fields[name] = own[..., : len(source.ids)] if name in _BY_POSITION else own
        yield TeacherSummary(
            BackboneOutputs(**fields), *align(summary.new_tensor(source.ids), summary)
        )


def save_summary(path: Path, teacher: TeacherSummary) -> None:
    tensors = {**teacher.seen._asdict(), "aligned": teacher.aligned, "is_absent": teacher.is_absent}
    packed = {name: value.cpu().contiguous() for name, value in tensors.items()}
    write_atomically(path, safetensors.torch.save(packed))


def load_summary(path: Path, device: torch.device) -> TeacherSummary:
    tensors = {name: value.to(device) for name, value in safetensors.torch.load_file(path).items()}
    tensors["log_heads"] = tensors["log_heads"].float()
    aligned, is_absent = tensors.pop("aligned"), tensors.pop("is_absent")
    return TeacherSummary(BackboneOutputs(**tensors), aligned, is_absent)
