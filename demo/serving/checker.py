"""The entailment model that this server checks with, and its one download."""

import logging
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from pgn import InputError
from pgn.checking.checker import Judge, check_claim, make_report
from pgn.checking.download import DEFAULT_CHECKER, MEGABYTES, download, downloaded_folder
from pgn.checking.inputs import Inputs, prepare_inputs
from pgn.checking.report import Claim, Report
from pgn.text.checks import check_text

from .costs import COST_OF_A_CLAIM, reading_cost
from .settings import Settings

_SECONDS_BETWEEN_REPORTS = 0.5

_log = logging.getLogger(__name__)


class OfferedChecker:
    def __init__(
        self,
        settings: Settings,
        turn: Callable[[float], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        self._turn = turn
        self._source = source = settings.checker
        # A folder's path is not for visitors to see.
        self.name = Path(source).absolute().name if source and Path(source).is_dir() else source
        self.loads_at_start = settings.is_space
        # ZeroGPU lends a GPU for one call, whereas claims are shown as they are done.
        self._device = "cpu" if settings.is_zero_gpu else settings.device
        self._starting = threading.Lock()
        self._download: Future[Path] | None = None
        self._bytes = 0

    @property
    def download_megabytes(self) -> int:
        """What its first use would fetch."""
        return MEGABYTES if self._source == DEFAULT_CHECKER and not downloaded_folder() else 0

    def prepare(self, text: str, summary: str) -> Inputs:
        with self._turn(reading_cost(check_text(text))):
            return prepare_inputs(text, summary)

    def check(self, inputs: Inputs, may_download: bool = True) -> Iterator[float | Report]:
        """The share of the model that has been downloaded, and then the report as it grows."""
        judge, why_not = None, ""
        try:
            judge = yield from self._load(may_download)
        except InputError as error:
            why_not = str(error)
        claims: list[Claim] = []
        cost = len(inputs.claims) * (COST_OF_A_CLAIM if judge else 0.1)
        for statement in inputs.claims:
            with self._turn(cost):  # one for each claim, since a reply goes out between them
                claims.append(check_claim(inputs.article, statement, judge))
            if judge or len(claims) == len(inputs.claims):
                yield make_report(inputs, claims, self.name if judge else None, why_not)

    def _load(self, may_download: bool) -> Generator[float, None, Judge]:
        if self._source is None:
            raise InputError("This server has no entailment model.")
        if self.download_megabytes and not may_download:
            raise InputError("The entailment model has not been downloaded yet.")
        if self.download_megabytes:
            yield from self._fetch()
        from pgn.checking.entailment import load_entailment

        try:
            return load_entailment(self._source, self._device)
        except InputError as error:
            _log.warning("PGN_CHECKER: %s", error)
            raise InputError("This server's entailment model could not be loaded.") from None

    def _fetch(self) -> Iterator[float]:
        """All who wait share one download, which goes on if they give up."""
        with self._starting:
            if self._download is None or self._download.done():
                self._bytes = 0
                self._download = ThreadPoolExecutor(1).submit(download, self._count)
            running = self._download
        while not running.done():
            yield min(self._bytes / 1e6 / MEGABYTES, 1.0)
            wait([running], _SECONDS_BETWEEN_REPORTS)
        running.result()

    def _count(self, size: int) -> None:
        self._bytes += size
