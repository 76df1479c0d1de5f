import asyncio
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

import pgn
from tests.support import ROOT, assert_same_trace, example

TEXT = example("news")
MANUAL = (ROOT / "docs" / "api.md").read_text("utf-8").partition("## HTTP")[2]


@pytest.fixture(scope="module")
def client(app_url):
    client = Client(app_url, verbose=False, analytics_enabled=False)
    yield client
    client.close()


def test_two_routes_return_traces(client):
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {
        "/summarize",
        "/explain",
        "/check",
    }
    trace = pgn.Trace.model_validate(client.predict(TEXT, api_name="/summarize"))
    assert_same_trace(trace, pgn.summarize(TEXT))
    explained = client.predict(TEXT, "A flood.", "pgn", {"force_p_gen": 1}, api_name="/explain")
    assert [(t["text"], t["p_gen"]) for t in explained["tokens"]] == [
        ("A", 1),
        ("flood", 1),
        (".", 1),
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([""], "empty"),
        (["a" * 200_001], "limit"),
        ([TEXT, str(ROOT / "assets" / "models" / "pgn")], "not offered"),
        ([TEXT, "pgn", {"text": "x"}], "Unknown option"),
        ([TEXT, "pgn", [1]], "must be an object"),
        ([TEXT, ["pgn"]], "not offered"),
        ([7], "must be text"),
    ],
    ids=range(7),
)
def test_a_bad_request_gets_its_reason(client, arguments, cause):
    with pytest.raises(AppError, match=cause):
        client.predict(*arguments, api_name="/summarize")


def test_check_over_http_and_mcp(client, app_url, judge):
    summary = "- The river rose.\n- Nobody left the town."
    report = pgn.check(TEXT, summary, judge)
    reply = client.predict(TEXT, summary, api_name="/check")
    assert reply == {**json.loads(report.to_json()), "model": "judge"}
    with pytest.raises(AppError, match="summary is empty"):
        client.predict(TEXT, "", api_name="/check")

    async def call_tool():
        server = streamable_http_client(f"{app_url}/gradio_api/mcp/")
        async with server as (read, write, _), ClientSession(read, write) as session:
            await session.initialize()
            return await session.call_tool("check", {"text": TEXT, "summary": summary})

    with ThreadPoolExecutor() as apart:  # from Playwright's event loop
        brief = json.loads(apart.submit(asyncio.run, call_tool()).result().content[0].text)
    assert "text" not in brief
    assert brief["claims"][0]["evidence"][0] == report.text[slice(*report.claims[0].evidence[0])]


def documented(language, url):
    """The manual's examples, aimed at the running app, and the two traces that each should get."""
    blocks = re.findall(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)
    text = re.search('text = "(.*)"', MANUAL)[1]
    traces = pgn.summarize(text, beam_size=2), pgn.explain(text, "Quillaby opened a tunnel.")
    return [block.replace("http://127.0.0.1:7860", url) for block in blocks], traces


def test_the_manuals_examples_for_gradio_client_and_mcp(app_url, capsys):
    (with_client, with_mcp), (summarized, explained) = documented("python", app_url)
    origins = [(token.text, token.origin) for token in explained.tokens]
    for code in (with_client, with_mcp):
        with ThreadPoolExecutor() as apart:  # from Playwright's event loop
            apart.submit(exec, code, {}).result()
        assert capsys.readouterr().out.endswith(f"{summarized.summary}\n{origins}\n")


def test_the_manuals_example_for_curl(app_url):
    [script], traces = documented("sh", app_url)
    output = subprocess.run(["sh", "-ec", script], capture_output=True, text=True).stdout
    replies = re.findall("event: complete\ndata: (.*)", output)
    for reply, trace in zip(replies, traces, strict=True):
        assert_same_trace(pgn.Trace.model_validate(json.loads(reply)[0]), trace)


def test_in_a_crowd_each_gets_its_own_answer(client):
    texts = [f"Mayor Quillaby opened bridge number {n} on Saturday." for n in range(700, 716)]
    texts[3] = texts[11] = "Oslo"
    jobs = [client.submit(text, api_name="/summarize") for text in texts]
    for text, job in zip(texts, jobs, strict=True):
        if text == "Oslo":
            assert "too short" in str(job.exception())
        else:
            assert_same_trace(pgn.Trace.model_validate(job.result()), pgn.summarize(text))


def test_an_error_that_quotes_broken_unicode_reaches_its_sender(app_url):
    with httpx.Client(base_url=f"{app_url}/gradio_api/") as http:
        body = {"data": [TEXT, "pgn", {"\ud800": 1}], "fn_index": 0, "session_hash": "broken"}
        http.post(
            "queue/join", content=json.dumps(body), headers={"content-type": "application/json"}
        )
        assert "Unknown option" in http.get("queue/data?session_hash=broken").text


@pytest.mark.parametrize(
    ("request_text", "cause"),
    [
        ("[1]", "not a JSON object"),
        ('{"text": "x"}', "missing required argument"),
        ('{"text": "x", "model": "../pgn", "options": {}}', "not offered"),
    ],
)
def test_the_pages_own_routes_check_what_they_are_sent(app_url, request_text, cause):
    with httpx.Client(base_url=f"{app_url}/gradio_api/call/") as http:
        event = http.post("page_summarize", json={"data": [request_text]}).json()["event_id"]
        assert cause in http.get(f"page_summarize/{event}").text


def test_the_server_forgets_a_visitor(client, app_url):
    client.predict("Quillaby opened the Vexmoor bridge.", api_name="/summarize")
    with httpx.Client(base_url=f"{app_url}/gradio_api/") as http:
        event = http.post("call/v2/summarize", json={"text": ""}).json()["event_id"]
        http.get(f"call/summarize/{event}")
        # Gradio makes a link to any visitor's values that it still holds.
        assert http.get("deep_link", params={"session_hash": client.session_hash}).json() == ""


def test_no_file_of_the_servers_can_be_read_and_the_queue_cannot_be_skipped(app_url, tmp_path):
    (tmp_path / "private.txt").write_text(TEXT)
    with httpx.Client(base_url=app_url) as http:
        for path in (tmp_path / "private.txt", ROOT / "app.py", "app.py"):
            assert http.get(f"/gradio_api/file={path}").status_code == 403
        assert http.get("/pgn/static/shared/dom.js").status_code == 200
        assert http.get("/pgn/static/%2e%2e/server.py").status_code == 404
        skipping = http.post("/gradio_api/run/summarize", json={"data": [TEXT, "pgn", {}]})
        assert "join the queue" in skipping.text
