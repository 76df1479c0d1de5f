"""What the page and its API can ask for. Any request can arrive here, so each is checked."""

import hashlib
from dataclasses import replace
from typing import Any, TypeVar

from pgn import InputError, Trace, __version__
from pgn.checking.report import Report
from pgn.checkpoints.config import CONFIG_FILE
from pgn.options import Options
from pgn.text.checks import check_text
from pgn.text.cleaning import clean
from pgn.text.sentences import sentence_spans
from pgn.trace import Heads

from .controls import PAGE_OPTIONS, UNAIDED
from .serving.checker import OfferedChecker
from .serving.dispatch import Dispatcher
from .serving.settings import Settings
from .serving.tasks import Outcome, Task
from .views import View, comparison_row, model_note, what_if_view

_MAX_REFERENCE = 5_000

Result = TypeVar("Result", Trace, Heads)


class Service:
    def __init__(self, settings: Settings) -> None:
        self._dispatcher = Dispatcher(settings)
        self.checker = OfferedChecker(settings, self._dispatcher.turn)
        self.models = self._dispatcher.models
        self.default_model = next(iter(self.models))
        self.local_device = self._dispatcher.local_device
        self.scheduler, self.turn = self._dispatcher.scheduler, self._dispatcher.turn

    def summarize(self, text: Any, model: Any, options: Any) -> Trace:
        return _expected(Trace, *self._dispatcher.run([self._task(text, model, options)]))

    def explain(self, text: Any, summary: Any, model: Any, options: Any) -> Trace:
        if not isinstance(summary, list):
            check_text(summary, "summary")
        return _expected(Trace, *self._dispatcher.run([self._task(text, model, options, summary)]))

    def heads(
        self, text: Any, model: Any, options: Any, summary: list[int], starts: list[int]
    ) -> Heads:
        task = replace(self._task(text, model, options, summary), starts=starts)
        return _expected(Heads, *self._dispatcher.run([task]))

    def check(self, text: Any, summary: Any) -> Report:
        *_, report = self.checker.check(self.checker.prepare(text, summary))
        assert isinstance(report, Report)
        return report

    def at_start(self, task: Task) -> Trace:
        """For the results that the page opens with."""
        return _expected(Trace, self._dispatcher.run_here(task))

    def warm_up(self, text: str) -> Trace:
        """The default model's summary, after the runs that give the picker its first times."""
        for name, model in self.models.items():
            has_own_gpu = model.device != "cpu" and not self._dispatcher.borrows_gpu(model)
            if name == self.default_model or (has_own_gpu and model.loads_at_start):
                self.at_start(Task(name, text, PAGE_OPTIONS))
        # Again, since the first was cold.
        return self.at_start(Task(self.default_model, text, PAGE_OPTIONS))

    def compare(self, text: str, reference: str, block_repeats: bool, with_backbones: bool) -> View:
        """A row for each model, from the one that can do least to the one that can do most."""
        reference = clean(check_text(reference or "", "reference")).text
        reference = "\n".join(reference[start:end] for start, end in sentence_spans(reference))
        if len(reference) > _MAX_REFERENCE:
            raise InputError(f"A reference summary may have {_MAX_REFERENCE:,} characters at most.")
        models = [model for model in self.models.values() if model.is_small or with_backbones]
        models = sorted(models or self.models.values(), key=lambda model: model.abilities)
        aids = {"block_repeats": True} if block_repeats else UNAIDED
        options = {**PAGE_OPTIONS, **aids, "keep_search": False}
        tasks = [self._task(text, model.name, options) for model in models]

        rows, errors = [], []
        for model, outcome in zip(models, self._dispatcher.run(tasks), strict=True):
            if isinstance(outcome, InputError):
                errors.append(outcome)
            else:
                rows.append(comparison_row(_expected(Trace, outcome), model.config, reference))
        if not rows:
            raise errors[0]
        return {"rows": rows, "errors": list(map(str, errors))}

    def inspect(self, trace: Trace) -> View:
        return what_if_view(trace, self.models[trace.model].config)

    def inspect_saved(self, trace: Trace) -> View:
        """A trace from a file has what-ifs if its weights are here, and its options are ours."""
        try:
            model = self.models[self._task(trace.text, trace.model, trace.options).model]
            if not model.download_megabytes and model.load().weights == trace.weights:
                return self.inspect(trace)
        except InputError:
            pass
        return what_if_view(trace, None)

    def model_notes(self) -> dict[str, View]:
        dispatcher = self._dispatcher
        return {
            name: model_note(
                name,
                model.config,
                "ZeroGPU" if dispatcher.borrows_gpu(model) else model.device.upper(),
                dispatcher.seconds(model),
                model.download_megabytes,
            )
            for name, model in self.models.items()
        }

    def edition(self) -> str:
        """Changes with the version or the weights, so that a browser drops its old results."""
        digest = hashlib.sha256(f"{__version__} {self.checker.name}".encode())
        for model in self.models.values():
            for file in sorted(model.folder.glob("*")):
                if file.name in (CONFIG_FILE, "model.safetensors"):
                    digest.update(file.read_bytes())
        return digest.hexdigest()[:16]

    def _task(self, text: Any, model: Any, options: Any, summary: Any = None) -> Task:
        # Never a path or a repo id: that would let a visitor choose what the server reads.
        if not (isinstance(model, str) and model in self.models):
            names = ", ".join(self.models)
            raise InputError(f"That model is not offered here: choose from {names}.")
        options = {} if options is None else options
        if not isinstance(options, dict):
            raise InputError('The options must be an object, such as {"beam_size": 2}.')
        Options().updated(options)  # before unpacking, where a key such as "text" is an argument
        if not check_text(text).strip():
            raise InputError("The article is empty: give some text to summarize.")
        return Task(model, text, options, summary)


def _expected(kind: type[Result], outcome: Outcome) -> Result:
    if isinstance(outcome, InputError):
        raise outcome
    assert isinstance(outcome, kind)
    return outcome
