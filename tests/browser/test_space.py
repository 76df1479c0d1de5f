"""app.py as a ZeroGPU Space runs it, with the real `spaces` and a scheduler that has no GPU."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driving import choose_model, expect_summary, running_app, summarize, trace_of
from tests.support import example, write_tiny_checkpoint

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="`spaces` reads /proc")

QUOTA_SPENT = 429, {"left": 0, "wait": 3600}
A_BROKEN_GPU = 200, {"idle": True, "nvidiaIndex": 0, "nvidiaUUID": "none", "allowToken": "a"}
# `spaces` expects a CUDA build of torch, though it needs no device to start.
AS_A_CUDA_BUILD = """
import torch
torch.version.cuda = torch.version.cuda or "13.0"
vars(torch._C).setdefault("_cuda_init", None)
torch.cuda._is_in_bad_fork = bool
"""


class Scheduler(BaseHTTPRequestHandler):
    def do_POST(self):
        route = urlsplit(self.path).path
        self.server.routes.append(route)
        status, body = self.server.reply if route == "/schedule" else (200, {})
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def scheduler():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scheduler) as server:
        server.routes, server.reply = [], QUOTA_SPENT
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def app_url(scheduler, tmp_path):
    mine = write_tiny_checkpoint(tmp_path / "mine")
    (mine / "README.md").write_text("# Mine\n\nIt scores ${6 * 7}.")
    (tmp_path / "sitecustomize.py").write_text(AS_A_CUDA_BUILD)
    with running_app(
        PYTHONPATH=str(tmp_path),
        PGN_MODELS=f"pgn-coverage,{mine}",
        PGN_SMALL_MODELS_ON_CPU="0",
        OMP_NUM_THREADS="1500m",
        SPACE_ID="someone/pgn",
        SPACES_ZERO_GPU="true",
        SPACES_ZERO_DEVICE_API_URL=f"http://127.0.0.1:{scheduler.server_port}",
        HOME=str(tmp_path),  # where `spaces` writes, and deletes, files of weights
    ) as url:
        yield url


def test_a_visitor_to_a_zero_gpu_space(page, scheduler, tmp_path):
    assert scheduler.routes == ["/startup-report"]
    expect(page.locator(".models")).to_contain_text("ZeroGPU")

    summarize(page, example("sport"))
    expect(page.locator(".notice")).to_contain_text("allowance is used up")
    expect(page.locator(".summary-card")).to_contain_text("pgn-coverage on CPU")
    expect_summary(page, trace_of(example("sport")))

    scheduler.reply = A_BROKEN_GPU
    choose_model(page, "mine")
    expect(page.locator("[name=max_length]")).to_have_attribute("placeholder", "14")
    expect(page.locator(".notice")).to_contain_text("No GPU could take this request")
    expect_summary(page, trace_of(example("sport"), tmp_path / "mine"))
    assert scheduler.routes[1:] == ["/schedule", "/schedule", "/allow", "/release"]

    page.get_by_role("tab", name="About").click()
    expect(page.locator(".model-card").nth(1)).to_contain_text("It scores ${6 * 7}.")
