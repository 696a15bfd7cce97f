"""What every engine must do, on replies in its documented shapes."""

import logging
from urllib.parse import quote

import pytest

from citewatch.models.search import Discovery, Query
from citewatch.tasks.search.capture import discovery_from_capture, read_capture, review_queue, save_capture
from citewatch.tasks.search.catalog import engine_names, load_engine
from tests.support.engines import KEY, KEYED, NAMES, FakeEngine, hits
from tests.support.web import Reply

every_engine = pytest.mark.parametrize("name", NAMES)
keyed_engines = pytest.mark.parametrize("name", KEYED)


def test_the_contract_covers_every_engine_that_speaks_http():
    assert engine_names() == [*NAMES, "ddgs", "library"]


@every_engine
def test_results(site, ask, name):
    fake = FakeEngine(site, name, hits(3))
    found = ask(fake)
    assert (found.search.state, found.search.http_status, found.search.query) == (
        "observed",
        200,
        "tide tables",
    )
    urls = [site.url(f"/wiki/{n}") if name == "wikipedia" else hit.url for n, hit in enumerate(hits(3))]
    assert [(row.url, row.position, row.snippet) for row in found.candidates] == [
        (url, n + 1, f"Snippet {n}") for n, url in enumerate(urls)
    ]
    assert {(row.search_id, row.review_state) for row in found.candidates} == {("search-0", "needs_review")}
    assert (len(fake.requests), len(found.captures), found.paid_requests, found.cacheable) == (1, 1, 1, True)
    assert Discovery.model_validate_json(found.model_dump_json()) == found


@every_engine
def test_nothing_found(site, ask, name):
    found = ask(FakeEngine(site, name))
    assert (found.search.state, found.candidates, found.cacheable) == ("empty", [], True)


@every_engine
def test_as_many_results_as_asked_for(site, ask, name):
    found = ask(FakeEngine(site, name, hits(60)), limit=25)
    count = 20 if name == "tavily" else 25
    assert [row.snippet for row in found.candidates] == [f"Snippet {n}" for n in range(count)]
    assert [row.position for row in found.candidates] == list(range(1, count + 1))
    assert found.search.detail == ("tavily gives at most 20 results." if name == "tavily" else None)


@keyed_engines
def test_a_bad_key_is_named_and_not_retried(site, searcher_for, name):
    fake = FakeEngine(site, name, hits(1))
    found = searcher_for(fake, {**fake.settings, "api_key": "wrong-key"}).search(
        Query(engine=name, text="q"), "s"
    )
    assert (found.search.state, len(fake.requests), found.paid_requests) == ("http_error", 1, 0)
    assert f"{name} refused the key" in found.search.detail
    assert load_engine(name).key_variables[0] in found.search.detail


@keyed_engines
def test_a_spent_quota_is_named_and_not_retried(site, ask, name):
    fake = FakeEngine(site, name)
    fake.always = fake.quota_spent()
    found = ask(fake)
    assert (found.search.state, len(fake.requests), found.cacheable) == ("http_error", 1, False)
    assert f"{name} says that its quota is spent" in found.search.detail
    assert "Add credit" in found.search.detail


@every_engine
def test_throttling_is_waited_out(site, ask, name):
    fake = FakeEngine(site, name, hits(1))
    fake.script = [fake.throttled(retry_after=0)]
    found = ask(fake)
    assert (found.search.state, len(found.captures), found.paid_requests) == ("observed", 2, 1)


@every_engine
@pytest.mark.parametrize(
    "body",
    ["<html><p>Hello</html>", "<html>Hello</html>", '{"results": [', {"hits": [{"u": "x"}]}, [], {}, ""],
)
def test_html_or_a_changed_schema_is_not_an_empty_result(site, ask, name, body):
    fake = FakeEngine(site, name)
    fake.always = Reply(body)
    found = ask(fake)
    assert (found.search.state, found.cacheable, len(fake.requests)) == ("unmapped", False, 1)
    assert found.captures[0].response == body
    assert name in found.search.detail


@every_engine
def test_an_error_inside_a_200(site, ask, name):
    fake = FakeEngine(site, name)
    fake.always = Reply({"error": "the index is being rebuilt"})
    found = ask(fake)
    assert (found.search.state, found.search.http_status) == ("http_error", 200)
    assert "the index is being rebuilt" in found.search.detail


@every_engine
def test_a_202_page_is_a_rate_limit(site, ask, name):
    fake = FakeEngine(site, name)
    fake.always = Reply("<html>Prove that you are human</html>", 202)
    found = ask(fake)
    assert (found.search.state, found.cacheable) == ("http_error", False)
    assert "rate limit" in found.search.detail


@every_engine
def test_a_saved_capture_reads_back(site, ask, tmp_path, name):
    found = ask(FakeEngine(site, name, hits(3)))
    capture = read_capture(save_capture(found.captures[0], tmp_path, name))
    assert capture == found.captures[0]
    assert [row["url"] for row in review_queue(capture)["candidates"]] == [
        row.url for row in found.candidates
    ]
    assert "tide" in discovery_from_capture(capture, "s").search.query


@keyed_engines
@pytest.mark.parametrize("status", [200, 400])
def test_a_key_that_the_reply_echoes_is_kept_nowhere(site, ask, tmp_path, caplog, name, status):
    caplog.set_level(logging.DEBUG)
    fake = FakeEngine(site, name)
    echo = {"error": f"bad {KEY}", KEY: [f"https://x.example/?key={quote(KEY, safe='')}"]}
    fake.always = Reply(echo, status, headers={"X-Echo": KEY})
    found = ask(fake)
    kept = found.model_dump_json() + save_capture(found.captures[0], tmp_path, "c").read_text() + caplog.text
    assert "HTTP Request" in caplog.text
    assert "bad [redacted]" in found.search.detail
    assert KEY[:19] not in kept
