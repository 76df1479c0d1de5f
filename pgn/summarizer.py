"""A loaded model, and what can be asked of it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

import torch
from torch import nn

from pgn.checkpoints.catalogue import locate
from pgn.checkpoints.store import Checkpoint, load_checkpoint
from pgn.decoding.article import Article, prepare_article
from pgn.decoding.counting import with_count_notice
from pgn.decoding.forced import force
from pgn.decoding.heads import record_heads
from pgn.decoding.jobs import Job, plan_jobs, read_summary
from pgn.decoding.search import beam_search
from pgn.decoding.tracing import Passage, build_trace, write_summary
from pgn.decoding.whole import assign_sections, choose_passages
from pgn.errors import InputError
from pgn.models.protocol import HasHeads, Steppable
from pgn.models.registry import ARCHITECTURES
from pgn.options import Options
from pgn.runtime.devices import choose_device
from pgn.runtime.turns import alone_on_mps
from pgn.trace import Heads, Trace

Item = TypeVar("Item")


class Summarizer:
    """Holds weights and nothing else, so any number of threads can share one."""

    def __init__(
        self, model: str | Path, device: str = "auto", precision: str | None = None
    ) -> None:
        precision = precision or os.environ.get("PGN_PRECISION") or None
        if precision not in (None, "fast", "float32"):
            raise InputError(f'Unknown precision "{precision}": choose fast or float32.')
        self._name = str(model)
        self._device = choose_device(device)
        checkpoint = load_checkpoint(locate(model))
        self._config, self._vocabulary = checkpoint.config, checkpoint.vocabulary
        self._weights = checkpoint.weights_hash
        # Where the summary is meant to be a backbone's own, no weight is rounded unasked.
        is_fast = precision == "fast" or not (precision or self._config.has_derived_gate)
        self._model = _ready(checkpoint, self._device, is_fast)

    @property
    def weights(self) -> str:
        """A hash of the weights, as in each trace."""
        return self._weights

    def summarize(self, text: str, **options: Any) -> Trace:
        """Summarize an article. docs/api.md lists the options."""
        return self.summarize_many([text], **options)[0]

    def summarize_many(self, texts: Iterable[str], **options: Any) -> list[Trace]:
        """What `summarize` gives for each text, and on a GPU sooner: they are decoded together."""
        traces = []
        for outcome in self.summarize_each(texts, **options):
            if isinstance(outcome, InputError):
                raise outcome
            traces.append(outcome)
        return traces

    def summarize_each(self, texts: Iterable[str], **options: Any) -> Iterator[Trace | InputError]:
        """For a stream of any length: each text's trace, or the error that says why it has none."""
        settings = self._settings(options)
        for outcome in self._decode(texts, settings):
            yield outcome if isinstance(outcome, InputError) else self._trace(*outcome, settings)

    def summaries(self, texts: Iterable[str], **options: Any) -> Iterator[str | InputError]:
        """Like `summarize_each`, but only each summary's text, which saves building its trace."""
        for outcome in self._decode(texts, self._settings(options)):
            yield outcome if isinstance(outcome, InputError) else write_summary(*outcome).text

    def explain(self, text: str, summary: str | Sequence[int], **options: Any) -> Trace:
        """Trace a given summary, as text or token ids, as though the model had written it."""
        settings = self._settings(options)
        article = self._article(text, settings)
        words, given = read_summary(article, summary, "summary")
        if not words:
            raise InputError("The summary is empty: give some text to explain.")
        size = len(article.vocabulary)
        passages = []
        for section, part in assign_sections(article, words):
            source = article.source(section)
            decisions = force(self._model, source, words[part], size, settings, self._device)
            passages.append(Passage(section, decisions, given[part]))
        return self._trace(article, passages, settings)

    def _flatten_lstms(self) -> None:
        """For ZeroGPU, which moves weights one by one: cuDNN wants an LSTM's in one block."""
        for layer in self._model.modules() if isinstance(self._model, nn.Module) else ():
            if isinstance(layer, nn.LSTM):
                layer.flatten_parameters()

    def _heads(
        self, text: str, summary: Sequence[int], starts: Sequence[int], options: dict[str, Any]
    ) -> Heads:
        """For the page. The arguments are a trace's: its tokens' `id` and `attention_start`."""
        if not isinstance(self._model, HasHeads):
            raise InputError(f"{self._name} has one attention, and no layers or heads.")
        article = self._article(text, self._settings(options))
        words, _ = read_summary(article, summary, "summary")
        return record_heads(self._model, article, words, starts)

    def _decode(
        self, texts: Iterable[str], settings: Options
    ) -> Iterator[tuple[Article, list[Passage]] | InputError]:
        if isinstance(texts, str):
            raise InputError("Give a list of articles here, not one string.")
        for batch in self._batches(texts, settings):
            plans = [self._plan(text, settings) for text in batch]
            jobs = [job for plan in plans if isinstance(plan, list) for job in plan]
            drafts = self._search(jobs, settings)
            for plan in plans:
                if isinstance(plan, InputError):
                    yield plan
                    continue
                article, passages = plan[0].article, list(islice(drafts, len(plan)))
                if len(passages) > 1:
                    passages = choose_passages(article, passages, settings)
                yield with_count_notice(article, passages, settings.sentences), passages

    def _plan(self, text: str, settings: Options) -> list[Job] | InputError:
        try:
            return plan_jobs(self._article(text, settings), settings, self._config)
        except InputError as error:
            return error

    def _search(self, jobs: Iterable[Job], settings: Options) -> Iterator[Passage]:
        for batch in self._batches(jobs, settings):
            sources = [job.article.source(job.section) for job in batch]
            constraints = [job.constraints for job in batch]
            found = beam_search(self._model, sources, constraints, settings, self._device)
            for job, (decisions, tree) in zip(batch, found, strict=True):
                yield Passage(job.section, decisions, job.given, tree)

    def _batches(self, items: Iterable[Item], settings: Options) -> Iterator[list[Item]]:
        items, size = iter(items), max(self._model.batch_rows // settings.beam_size, 1)
        while batch := list(islice(items, size)):
            yield batch

    def _settings(self, options: dict[str, Any]) -> Options:
        settings = self._config.options.updated(options)
        if settings.force_p_gen is not None and not self._config.has_gate:
            raise InputError(f"{self._name} has no gate, so force_p_gen cannot be used with it.")
        if settings.force_p_gen is not None and self._config.has_derived_gate:
            raise InputError(f"The gate of {self._name} only describes it, and cannot be forced.")
        if settings.instruction is not None and not self._config.takes_instruction:
            raise InputError(f"{self._name} takes no instruction: only a T5 does.")
        has_coverage = settings.coverage and self._config.has_coverage
        # A gate is fixed to see what the model then does, which a retelling would hide.
        retells = settings.retell and self._config.can_retell and settings.force_p_gen is None
        return settings.model_copy(update={"coverage": has_coverage, "retell": retells})

    def _article(self, text: str, settings: Options) -> Article:
        config, reads_all = self._config, settings.read == "best"
        window = config.longest_source if reads_all else config.model.max_source_length
        article = prepare_article(
            text, self._vocabulary, window, settings, config.model.task_prefix
        )
        notices = [*article.notices, *self._config.notices]
        return replace(article, notices=notices, instruction=settings.instruction)

    def _trace(self, article: Article, passages: list[Passage], settings: Options) -> Trace:
        return build_trace(
            article,
            passages,
            model=self._name,
            weights=self.weights,
            device=str(self._device),
            options=settings.model_dump(mode="json"),
        )


def _ready(checkpoint: Checkpoint, device: torch.device, is_fast: bool) -> Steppable[Any]:
    network, compiled = (
        checkpoint.model,
        ARCHITECTURES[checkpoint.config.architecture].compiled_path,
    )
    if not is_fast:
        with alone_on_mps():
            return network.to(device)
    if compiled and device.type == "cpu":
        with suppress(NotImplementedError):  # a backbone with a rare activation
            return resolve_name(compiled)(network)
    network.prepare_for_decoding(device)
    return network
