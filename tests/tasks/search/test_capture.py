import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citewatch.errors import InputError
from citewatch.models.search import Capture
from citewatch.tasks.search.capture import discovery_from_capture, read_capture, review_queue, save_capture
from citewatch.tasks.search.catalog import engine_names

ROW = {"position": 4, "title": "潮見表", "link": "https://Example.org/a", "snippet": None}
SAVED = {
    "request": {"actor": "scraper.google.search", "input": {"q": "tides"}},
    "http_status": 200,
    "response": {"organic_results": [ROW]},
    "run_id": "run-7",
    "received_at": "2026-03-01T09:00:00Z",
}


def queue(**changes):
    return review_queue(Capture(**SAVED | changes))


def test_the_review_queue():
    row = {
        "candidate_id": "source-0",
        "ordinal": 0,
        "position": 4,
        "title": "潮見表",
        "url": "https://Example.org/a",
        "hostname": "example.org",
        "snippet": None,
        "review_state": "needs_review",
        "exclusion_reason": None,
        "evidence_state": "discovery_only",
    }
    kept = {name: SAVED[name] for name in ("run_id", "request", "received_at")}
    assert queue() == {**kept, "state": "observed", "candidates": [row]}


@pytest.mark.parametrize(
    ("status", "response", "state"),
    [
        (None, SAVED["response"], "transport_error"),
        (500, SAVED["response"], "http_error"),
        (202, None, "http_error"),
        (True, SAVED["response"], "http_error"),
        (200, {"error": "failed", "organic_results": [ROW]}, "http_error"),
        (200, {"code": 20500, "message": "scraping failed"}, "http_error"),
        (200, None, "unmapped"),
        (200, {"message": "ok"}, "unmapped"),
        (200, {"organic_results": {}}, "unmapped"),
        (200, {"organic_results": [ROW, "text"]}, "unmapped"),
        (200, {"code": 200, "organic_results": []}, "empty"),
        ("200", {"organic_results": []}, "empty"),
        (200.0, {"organic_results": []}, "empty"),
    ],
)
def test_states(status, response, state):
    found = queue(http_status=status, response=response)
    assert (found["state"], found["candidates"], "task_id" in found) == (state, [], False)


@pytest.mark.parametrize(("response", "task_id"), [({"taskId": "t1"}, "t1"), ({}, None), ("text", None)])
def test_pending(response, task_id):
    found = queue(http_status=201, response=response)
    assert (found["state"], found["task_id"], found["candidates"]) == ("pending", task_id, [])


@pytest.mark.parametrize(
    "link",
    [
        None,
        7,
        ["https://a.example"],
        "",
        "ftp://a.example/",
        "/goto?url=x",
        "https://",
        "https:///path",
        "http:a",
        "https://me:pw@a.example/",
        "https://me@a.example/",
        "https://@a.example/",
        "http://[::1",
        "javascript:alert(1)",
    ],
)
def test_invalid_links_stay_as_excluded_rows(link):
    rows = queue(response={"organic_results": [{"link": link}] * 2})["candidates"]
    seen = [(row["url"], row["hostname"], row["position"], row["exclusion_reason"]) for row in rows]
    assert seen == [(link, None, None, "invalid_web_url")] * 2


def test_only_the_same_string_is_a_duplicate():
    links = ["https://a.example/", "https://a.example/#top", "https://A.example/", "https://a.example/"]
    rows = queue(response={"organic_results": [{"link": link} for link in links]})["candidates"]
    assert [row["exclusion_reason"] for row in rows] == [None, None, None, "duplicate_exact_url"]
    assert (rows[3]["hostname"], rows[3]["review_state"]) == ("a.example", "excluded")


names = st.sampled_from(
    ["error", "code", "organic", "organic_results", "results", "query", "search", "title", "web"]
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=8,
)


@given(st.sampled_from(engine_names()), st.sampled_from([200, 201, 429]) | values, values)
def test_any_object_has_a_state(engine, status, response):
    capture = Capture(engine=engine, http_status=status, response=response, request=response)
    assert discovery_from_capture(capture, "s").search.state == review_queue(capture)["state"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "capture.json"
    data = json.dumps(SAVED, indent=2, ensure_ascii=False).replace("\n", "\r\n").encode(encoding)
    path.write_bytes(data)
    assert review_queue(read_capture(path)) == queue()
    assert path.read_bytes() == data


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"[]", "not a JSON object"),
        (b"", "not JSON"),
        (b'{"a": 1,}', "line 1"),
        pytest.param(b"[" * 100_000, "not JSON", id="deep"),
        ('{"a": "潮"}'.encode("cp932"), "Save it again as UTF-8"),
        (b'{"engine": "sreper"}', "Did you mean serper"),
        (None, "Cannot read"),
    ],
)
def test_an_unusable_file(tmp_path, data, message):
    if data is not None:
        (tmp_path / "c.json").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_capture(tmp_path / "c.json")


def test_odd_characters_and_credentials_do_not_reach_the_store(tmp_path):
    request = {"input": {"q": "tides"}, "headers": {"x-api-token": "their-secret"}}
    response = {"organic_results": [ROW | {"title": "a\ud83d\0"}], "echo": "key=their-secret"}
    (tmp_path / "c.json").write_text(json.dumps(SAVED | {"request": request, "response": response}))
    found = discovery_from_capture(read_capture(tmp_path / "c.json"), "s")
    assert (found.candidates[0].title, found.candidates[0].found_via) == ("a\ufffd\ufffd", "capture")
    assert "their-secret" not in found.model_dump_json()


def test_saving_never_overwrites_or_leaves_the_folder(tmp_path):
    paths = [save_capture(Capture(run_id=n), tmp_path / "new", "../a/b") for n in range(2)]
    assert paths == [tmp_path / "new/a-b.json", tmp_path / "new/a-b-2.json"]
    assert [read_capture(path).run_id for path in paths] == [0, 1]
    with pytest.raises(InputError, match="Cannot save"):
        save_capture(Capture(), paths[0], "c")


def test_a_review_queue_imports_nothing_heavy():
    code = (
        "import sys; from citewatch.tasks.search.capture import Capture, review_queue\n"
        "for name in sys.argv[1:]: review_queue(Capture(engine=name, http_status=200))\n"
        "print({'httpx', 'prefect', 'duckdb', 'numpy', 'lxml', 'ddgs', 'babel'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, *engine_names()], text=True) == "set()\n"
