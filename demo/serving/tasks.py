"""One request of one model, as plain data that can cross to another thread or process."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pgn import InputError, Trace
from pgn.trace import Heads

if TYPE_CHECKING:
    from pgn.summarizer import Summarizer

Outcome = Trace | Heads | InputError

_LONG_CHARACTERS = 10_000


@dataclass(frozen=True)
class Task:
    model: str
    text: str
    options: dict[str, Any] = field(default_factory=dict)
    summary: str | list[int] | None = None  # if given, it is explained and nothing is searched for
    starts: list[int] | None = None  # each step's attention_start, to ask for a summary's heads

    @property
    def is_long(self) -> bool:
        return self.options.get("read") == "whole" and len(self.text) > _LONG_CHARACTERS

    def can_join(self, other: "Task") -> bool:
        """Whether one search can serve both."""
        are_searches = self.summary is None and other.summary is None
        return are_searches and (self.model, self.options) == (other.model, other.options)


def perform(summarizer: "Summarizer", tasks: Sequence[Task]) -> Iterator[Outcome]:
    """The outcome of each task. If there are several, they can all join the first."""
    first = tasks[0]
    if first.summary is None:
        yield from summarizer.summarize_each([task.text for task in tasks], **first.options)
    elif first.starts is not None and isinstance(first.summary, list):
        yield summarizer._heads(first.text, first.summary, first.starts, first.options)
    else:
        yield summarizer.explain(first.text, first.summary, **first.options)
