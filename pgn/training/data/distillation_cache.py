"""A backbone's own summaries and what it computed for them, cached so that it runs only once."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import safetensors.torch
import torch

from pgn.checkpoints.store import write_atomically
from pgn.models.pretrained.head import BackboneOutputs
from pgn.models.pretrained.pointer import PretrainedPointer
from pgn.models.source import Source
from pgn.text.vocabulary import START, STOP, UNK
from pgn.training.head_losses import Lesson, align

_BY_POSITION = {"log_heads", "p_source", "matches", "first", "visible"}


@torch.no_grad()
def make_lessons(
    model: PretrainedPointer, sources: Sequence[Source], min_length: int, max_length: int
) -> Iterator[Lesson]:
    """The backbone alone writes its likeliest word each time."""
    state = model.start(sources, 1, coverage=False)
    previous = state.ids.new_full((len(sources),), START)
    stopped = torch.zeros_like(previous).bool()
    steps: list[BackboneOutputs] = []
    words: list[torch.Tensor] = []
    while len(words) < max_length and not stopped.all():
        p_vocab, evidence, state = model.observe(state, previous)
        p_vocab[:, [UNK, STOP] if len(words) < min_length else [UNK]] = 0
        previous = p_vocab.argmax(-1)
        stopped |= previous == STOP
        steps.append(evidence._replace(log_heads=evidence.log_heads.clamp(min=-100).half()))
        words.append(previous)

    for row, (source, summary) in enumerate(zip(sources, torch.stack(words, 1), strict=True)):
        summary = summary[: [*summary.tolist(), STOP].index(STOP) + 1]
        fields = {}
        for name, values in zip(BackboneOutputs._fields, zip(*steps, strict=True), strict=True):
            own = torch.stack([value[row] for value in values[: len(summary)]])
            fields[name] = own[..., : len(source.ids)] if name in _BY_POSITION else own
        yield Lesson(BackboneOutputs(**fields), *align(summary.new_tensor(source.ids), summary))


def save_lesson(path: Path, lesson: Lesson) -> None:
    tensors = {**lesson.seen._asdict(), "aligned": lesson.aligned, "is_absent": lesson.is_absent}
    packed = {name: value.cpu().contiguous() for name, value in tensors.items()}
    write_atomically(path, safetensors.torch.save(packed))


def load_lesson(path: Path, device: torch.device) -> Lesson:
    tensors = {name: value.to(device) for name, value in safetensors.torch.load_file(path).items()}
    tensors["log_heads"] = tensors["log_heads"].float()
    aligned, is_absent = tensors.pop("aligned"), tensors.pop("is_absent")
    return Lesson(BackboneOutputs(**tensors), aligned, is_absent)
