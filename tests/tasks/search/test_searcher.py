"""What is done once for all engines: paging, retries, pacing, limits and polling."""

import gzip
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from email.utils import format_datetime

import duckdb
import pytest

from citewatch.causes import Cause
from citewatch.models.base import now
from citewatch.models.search import Capture, Discovery, Query
from citewatch.report.problems import engine_and_ending
from citewatch.report.reasons import search_reason
from citewatch.tasks.search.capture import discovery_from_capture
from citewatch.tasks.search.pacing import Pacer
from tests.support.engines import FakeEngine, Hit, hits
from tests.support.web import Reply, redirect

SERPER = Query(engine="serper", text="q")
SCRAPELESS = Query(engine="scrapeless", text="q")


@pytest.fixture
def serper(site):
    return FakeEngine(site, "serper", hits(30))


@pytest.fixture
def scrapeless(site):
    return FakeEngine(site, "scrapeless", hits(3))


def test_a_short_page_is_not_paid_for_twice_at_the_default_limit(serper, ask):
    serper.always = serper.results(hits(8))
    assert (len(ask(serper).candidates), len(serper.requests)) == (8, 1)


def test_short_pages_are_followed_to_a_higher_limit(serper, ask):
    serper.script = [serper.results(hits(7, start)) for start in (0, 7, 14)]
    found = ask(serper, limit=20)
    assert (len(found.candidates), found.paid_requests, found.cacheable) == (20, 3, True)


def test_paging_stops_when_a_page_brings_nothing_new(serper, ask):
    serper.always = serper.results(hits(10))
    found = ask(serper, limit=100)
    assert len(serper.requests) == 2
    assert [row.exclusion_reason for row in found.candidates] == [None] * 10 + ["duplicate_exact_url"] * 10


def test_the_end_of_the_results_is_not_a_failure(serper, ask):
    found = ask(serper, limit=100)
    assert (found.search.state, len(found.candidates), found.cacheable) == ("observed", 30, True)


def test_a_failed_later_page_keeps_the_earlier_ones_and_is_not_cacheable(serper, ask):
    serper.script = [serper.results(hits(10)), serper.quota_spent()]
    found = ask(serper, limit=20)
    assert (found.search.state, len(found.candidates), found.cacheable) == ("observed", 10, False)
    assert "first 10" in found.search.detail
    assert "quota" in found.search.detail


def test_a_server_error_is_retried_but_not_for_ever(serper, ask):
    serper.script = [Reply("oops", 503)]
    assert [capture.http_status for capture in ask(serper).captures] == [503, 200]
    serper.always = Reply("oops", 500)
    assert [capture.http_status for capture in ask(serper).captures] == [500] * 3


def test_three_queries_get_past_a_limit_of_one_a_second(serper, searcher_for):
    arrivals, lock = [float("-inf")], threading.Lock()

    def one_a_second(request):
        with lock:
            arrivals.append(time.monotonic())
            return serper.throttled() if arrivals[-1] - arrivals[-2] < 1 else serper.results(hits(1))

    serper.always = one_a_second
    searcher = searcher_for(serper)
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda n: searcher.search(SERPER, n), "abc"))
    assert [each.search.state for each in found] == ["observed"] * 3


@pytest.mark.parametrize(
    "retry_after",
    ["3600", format_datetime(now() + timedelta(days=1), usegmt=True)],
    ids=["seconds", "a date"],
)
def test_a_wait_past_the_deadline_is_not_begun(serper, ask, retry_after):
    serper.always = serper.throttled(retry_after)
    found = ask(serper)
    assert (found.search.state, len(serper.requests)) == ("http_error", 1)
    assert "rate limit" in found.search.detail
    assert "asks for a wait" in found.search.detail


def test_searches_run_side_by_side(serper, searcher_for):
    together = threading.Barrier(4, timeout=20)
    serper.always = lambda request: (together.wait(), serper.results(hits(1)))[1]
    searcher = searcher_for(serper)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda n: searcher.search(SERPER, n).search.state, "abcd")) == {"observed"}


def test_a_dead_engine_is_a_record(serper, site, ask):
    site.close()
    found = ask(serper)
    assert (found.search.state, found.search.http_status, found.search.request["q"]) == (
        "transport_error",
        None,
        "tide tables",
    )
    assert "ConnectError" in found.search.detail


def test_a_redirect_does_not_take_the_key_elsewhere(serper, site, ask):
    serper.always = redirect(site.url("/elsewhere"), 307)
    assert (ask(serper).search.state, site.hits("/elsewhere")) == ("http_error", 0)


def drip():
    while True:
        yield b" "
        time.sleep(0.05)


def test_a_reply_that_never_ends_meets_the_deadline(serper, searcher_for):
    serper.always = lambda request: Reply(drip())
    search = searcher_for(serper, timeout="0.5s").search(SERPER, "s").search
    assert (search.state, "search.timeout" in search.detail) == ("transport_error", True)


def test_closing_ends_a_search_that_is_waiting(serper, searcher_for):
    searcher = searcher_for(serper, timeout="1h")
    serper.always = lambda request: (threading.Timer(0.2, searcher.close).start(), serper.throttled(1800))[1]
    assert not searcher.search(SERPER, "s").cacheable


@pytest.mark.parametrize(
    ("coding", "encode"), [(None, bytes), ("gzip", gzip.compress), ("deflate", zlib.compress)]
)
def test_a_reply_has_a_size_limit(serper, searcher_for, coding, encode):
    headers = {"Content-Encoding": coding} if coding else {}
    serper.script = [
        Reply(encode(b'{"organic": []}' + b" " * size), headers=headers) for size in (0, 200_000)
    ]
    searcher = searcher_for(serper, max_bytes="100KB")
    assert searcher.search(SERPER, "s").search.state == "empty"
    assert "search.max_bytes" in searcher.search(SERPER, "s").search.detail


def test_a_declared_size_is_refused_before_reading(serper, ask):
    serper.always = Reply(iter([]), headers={"Content-Length": 10**10})
    assert ("search.max_bytes" in ask(serper).search.detail, len(serper.requests)) == (True, 1)


def test_hostile_values_can_be_dumped_and_stored(serper, ask):
    row = rb'{"link": "https://a.example/", "title": "a\ud83d\u0000b", "position": NaN, "snippet": %s}'
    serper.always = Reply(b'{"organic": [%s]}' % (row % (b"[" * 400 + b"]" * 400)))
    found = ask(serper)
    assert (found.candidates[0].title, found.candidates[0].position) == ("a\ufffd\ufffdb", None)
    (stored,) = duckdb.execute("select ?::json", [found.model_dump_json()]).fetchone()
    assert Discovery.model_validate_json(stored) == found


def test_a_deferred_search_is_polled(scrapeless, ask):
    scrapeless.defer()
    scrapeless.finish()
    found = ask(scrapeless)
    assert (found.search.state, found.search.task_id, len(found.candidates)) == ("observed", "task-1", 3)
    assert ([capture.http_status for capture in found.captures], found.paid_requests) == ([201, 200], 1)


def test_a_search_that_stays_pending_is_collected_without_paying_again(scrapeless, searcher_for):
    scrapeless.defer()
    pending = searcher_for(scrapeless, timeout="2.5s").search(SCRAPELESS, "s")
    assert (pending.search.state, pending.search.task_id, pending.cacheable) == ("pending", "task-1", False)
    scrapeless.finish()
    found = searcher_for(scrapeless).collect(Discovery.model_validate_json(pending.model_dump_json()))
    assert (found.search.state, found.search.detail, found.cacheable) == ("observed", None, True)
    assert (len(found.candidates), len(scrapeless.requests), found.paid_requests) == (3, 1, 1)


@pytest.mark.parametrize(
    ("reply", "state"),
    [
        (None, "observed"),
        (Reply({"message": "unauthorized"}, 401), "pending"),
        (Reply({"message": "no such task"}, 404), "http_error"),
    ],
)
def test_collecting_a_saved_pending_capture(scrapeless, searcher_for, reply, state):
    scrapeless.finish("t9", reply)
    saved = Capture(request={"input": {"q": "tides"}}, http_status=201, response={"taskId": "t9"})
    found = searcher_for(scrapeless).collect(discovery_from_capture(saved, "s"))
    assert (found.search.state, found.search.task_id, found.search.query) == (state, "t9", "tides")
    assert {row.found_via for row in found.candidates} <= {"capture"}
    assert (scrapeless.requests, found.paid_requests) == ([], 0)


def test_pending_without_a_task_id(scrapeless, ask):
    scrapeless.always = Reply({"message": "task in progress"}, 201)
    search = ask(scrapeless).search
    assert (search.state, search.task_id, len(scrapeless.requests)) == ("pending", None, 1)


def test_goto_links_are_resolved_without_the_key(serper, site, searcher_for):
    targets = {"a": "https://a.example/page", "b": "https://b.example/", "js": "javascript:alert(1)"}
    targets["doubt"] = "https://www.google.com/sorry/index"
    site["/goto"] = lambda request: (
        redirect(targets[t]) if (t := request.query["url"]) in targets else Reply("?")
    )
    links = [
        "/goto?url=a",
        "https://www.google.com/goto?url=b",
        "/goto?url=js",
        "/goto?url=doubt",
        "/goto?url=x",
    ]
    serper.found = [Hit(link) for link in [*links, "https://other.example/goto?url=a"]]
    found = searcher_for(serper, fetch={"allow_hosts": ["a.example"]}).search(SERPER, "s")
    assert [row.url for row in found.candidates] == [hit.url for hit in serper.found]
    assert [(row.resolved_url, row.exclusion_reason) for row in found.candidates] == [
        ("https://a.example/page", None),
        ("https://b.example/", None),
        *[(None, "unresolved_goto_link")] * 3,
        (None, None),
    ]
    assert (found.candidates[0].hostname, found.cacheable) == ("a.example", False)
    assert [request.headers["X-API-KEY"] for request in site.requests if request.path == "/goto"] == [
        None
    ] * 5


THROTTLED = Cause.of("throttled", engine="serper", said="HTTP 429")


@pytest.mark.parametrize(
    ("slowed_by", "sentence"), [(THROTTLED, THROTTLED.sentence), (None, "The search was not sent")]
)
def test_a_search_that_got_no_turn_is_not_called_a_timeout(serper, searcher_for, slowed_by, sentence):
    searcher, pacer = searcher_for(serper), Pacer(0, 1)
    pacer.slow_down(3600, 0, slowed_by)
    searcher._pacers["serper"] = pacer
    search = searcher.search(SERPER, "search-0").search
    told = engine_and_ending(search)
    assert (serper.requests, search_reason(search).sentence.startswith(sentence)) == ([], True)
    assert (told.count("serper"), "not sent" in told, "reached" in told) == (1, True, False)


def test_a_stopped_search_says_so(serper, searcher_for):
    searcher = searcher_for(serper)
    searcher.close()
    assert searcher.search(SERPER, "search-0").search.cause.code == "search_stopped"


def test_a_monthly_quota_is_not_waited_for(site, ask):
    engine = FakeEngine(site, "searxng")
    engine.always = Reply('{"error": "Monthly quota exceeded"}', 429)
    assert (ask(engine).search.cause.code, len(engine.requests)) == ("quota_spent", 1)
