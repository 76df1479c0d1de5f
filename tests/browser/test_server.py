"""The running app, as a host sees it."""

import re
import socket
import time
from urllib.parse import urlsplit

import httpx
import pytest

from tests.support import example, prose

TEXT = "Quillaby opened the Vexmoor bridge on Saturday."
DEAR = {"text": prose(30_000), "options": {"read": "whole", "beam_size": 16}}  # half a minute


@pytest.fixture
def http(app_url):
    with httpx.Client(base_url=f"{app_url}/gradio_api/", timeout=60) as client:
        yield client


@pytest.fixture
def new_log(app_url, app_log):
    start = app_log.stat().st_size
    return lambda: app_log.read_bytes()[start:].decode()


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def in_progress(app_url):
    return httpx.get(f"{app_url}/health").raise_for_status().json()["requests"]


def answer(http, route, **sent):
    joined = http.post(route, **sent)
    if joined.is_error:
        return joined.status_code, joined.text
    return 200, http.get(f"call/summarize/{joined.json()['event_id']}").text


def test_a_cheap_request_passes_a_dear_one_whose_work_stops_when_its_stream_closes(
    http, app_url, new_log
):
    event = http.post("call/v2/summarize", json=DEAR).json()["event_id"]
    with http.stream("GET", f"call/summarize/{event}"):
        eventually(lambda: in_progress(app_url) == 1)
        assert "complete" in answer(http, "call/v2/summarize", json={"text": example("news")})[1]
        assert in_progress(app_url) == 1
    eventually(lambda: new_log().count("\n") == 2)
    assert re.findall(r"summarize (\w+)", new_log()) == ["answered", "abandoned"]
    assert in_progress(app_url) == 0


def test_cancel_stops_the_work(app_url, http, new_log):
    job = {"session_hash": "cancels", "fn_index": 0}
    data = [DEAR["text"], "pgn", DEAR["options"]]
    event = http.post("queue/join", json={**job, "data": data}).json()["event_id"]
    eventually(lambda: in_progress(app_url) == 1)
    http.post("cancel", json={**job, "event_id": event})
    eventually(new_log)
    assert "summarize abandoned" in new_log()


def test_each_request_has_one_line_in_the_log_without_its_text(http, new_log):
    answer(http, "call/v2/summarize", json={"text": TEXT})
    answer(http, "call/v2/summarize", json={"text": TEXT, "options": {TEXT: 1}})
    answer(http, "call/v2/summarize", json={TEXT: TEXT})
    answer(http, "call/summarize", json={"data": [TEXT]})
    lines = [line.split(" ", 2)[2] for line in new_log().splitlines()]
    assert [re.sub(r" \d+\.\d\ds$", "", line) for line in lines] == [
        "127.0.0.1 summarize answered",
        "127.0.0.1 summarize refused",
        "127.0.0.1 POST '/gradio_api/call/v2/summarize' 400",
        "- summarize refused",
    ]


@pytest.mark.parametrize("route", ["call/v2/summarize", "queue/join", "mcp/", "upload"])
def test_a_huge_body_is_refused_before_it_is_sent(app_url, route):
    address = urlsplit(app_url)
    kind = "multipart/form-data; boundary=b" if route == "upload" else "application/json"
    with socket.create_connection((address.hostname, address.port), timeout=60) as connection:
        connection.sendall(
            f"POST /gradio_api/{route} HTTP/1.1\r\nHost: {address.netloc}\r\n"
            f"Accept: application/json, text/event-stream\r\n"
            f"Content-Type: {kind}\r\nContent-Length: 200000000\r\n\r\n".encode()
        )
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_body_of_unknown_length_is_cut_off_and_the_longest_article_fits(http):
    headers = {"content-type": "application/json"}
    chunks = iter([b" " * 2**20] * 5)
    assert http.post("call/v2/summarize", content=chunks, headers=headers).status_code == 413
    longest = b'{"text": "%s", "model": "none"}' % (b"\\ud83d\\ude00" * 200_000)
    assert "not offered" in answer(http, "call/v2/summarize", content=longest, headers=headers)[1]


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("call/v2/summarise", "{}", "summarise"),
        ("call/summarise", '{"data": []}', "summarise"),
        ("call/v2/summarize", "{}", "text"),
        ("call/v2/summarize", '{"article": "A."}', "article"),
        ("call/v2/summarize", '{"\\ud800": 1}', "Bad request"),
        ("call/v2/summarize", "[NaN]", "Bad request|dict"),
        ("call/v2/summarize", "{", "JSON"),
        ("call/v2/summarize", "[" * 10**5, "pars"),
        ("call/summarize", '{"data": []}', "needs 3 values"),
        (
            "call/summarize",
            '{"data": [{"path": "x", "meta": {"_type": "gradio.FileData"}}, 1, 1]}',
            "not offered",
        ),
        ("call/page_summarize", '{"data": [7]}', "not a JSON object"),
        ("queue/join", '{"data": [], "fn_index": 999, "session_hash": "a"}', "999"),
        ("upload", "{}", "content type"),
    ],
    ids=range(13),
)
def test_a_malformed_request_is_told_why(http, new_log, route, body, cause):
    status, reply = answer(http, route, content=body, headers={"content-type": "application/json"})
    assert status < 500
    assert '"error": null' not in reply
    assert re.search(cause, reply)
    assert "Traceback" not in new_log()
