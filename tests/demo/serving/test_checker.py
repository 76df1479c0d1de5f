import threading

import pytest

from demo.serving import checker as serving
from demo.serving.checker import OfferedChecker
from demo.serving.settings import Settings, read_settings
from pgn.checking import entailment
from pgn.checking.calibration import Inference
from pgn.checking.download import DEFAULT_CHECKER, MEGABYTES, DownloadError
from pgn.checking.inputs import prepare_inputs
from tests.support import example

INPUTS = prepare_inputs(example("invented-names"), "The bridge opened. It cost $9 million.")


class Hub:
    """Half of the model comes at once, and the rest when the test says."""

    def __init__(self):
        self.may_finish, self.downloads, self.folder, self.error = threading.Event(), 0, None, None

    def download(self, on_bytes):
        self.downloads += 1
        on_bytes(MEGABYTES * 10**6 // 2)
        self.may_finish.wait(30)
        if self.error:
            raise self.error
        self.folder = "here"

    def infer(self, premise, claim):
        return Inference(0.1, 0.8, 0.1)


@pytest.fixture
def hub(monkeypatch):
    hub = Hub()
    monkeypatch.setattr(serving, "download", hub.download)
    monkeypatch.setattr(serving, "downloaded_folder", lambda: hub.folder)
    monkeypatch.setattr(entailment, "load_entailment", lambda *_: hub)
    return hub


def test_visitors_share_one_download_see_its_progress_and_get_claims_as_they_are_done(hub):
    checker = OfferedChecker(Settings(checker=DEFAULT_CHECKER))
    visits = [checker.check(INPUTS), checker.check(INPUTS)]
    assert all(0.5 in visit for visit in visits)
    hub.may_finish.set()
    for visit in visits:
        assert [len(news.claims) for news in visit if not isinstance(news, float)] == [1, 2]
    assert (hub.downloads, checker.download_megabytes) == (1, 0)


@pytest.mark.parametrize(
    ("name", "may_download", "reason"),
    [
        ("off", True, "has no entailment model"),
        ("", False, "not been downloaded yet"),
        ("", True, "No network."),
    ],
)
def test_without_the_model_there_is_a_reason_and_no_verdict(
    hub, monkeypatch, name, may_download, reason
):
    hub.error = DownloadError("No network.")
    hub.may_finish.set()
    monkeypatch.setenv("PGN_CHECKER", name)
    *_, report = OfferedChecker(read_settings("cpu")).check(INPUTS, may_download)
    assert [claim.verdict for claim in report.claims] == [None, None]
    assert "not the full check" in report.notices[0].message
    assert reason in report.notices[0].message
    assert hub.downloads == (reason == "No network.")


def test_a_folders_path_is_not_shown(tmp_path):
    [report] = OfferedChecker(Settings(checker=str(tmp_path))).check(INPUTS)
    assert "could not be loaded" in report.notices[0].message
    assert str(tmp_path) not in report.to_json()
