"""Causes, most of them made here by the code that makes them in a run, read as plain sentences."""

import json
import re
import tarfile

import pytest
from lxml import html

from citewatch.causes import Cause, status_cause
from citewatch.models.answer import Gap
from citewatch.models.parts import Body
from citewatch.models.report import Report
from citewatch.models.search import Capture
from citewatch.models.table import Cell
from citewatch.report.formats import render
from citewatch.report.reasons import gap_reason, page_reason, search_reason
from citewatch.report.table.wording import why
from citewatch.settings import Settings
from citewatch.tasks.convert.reading import read
from citewatch.tasks.fetch.fetcher import Fetcher
from citewatch.tasks.search.catalog import load_engine
from citewatch.tasks.search.parse import parse_capture
from tests.storage.release_store import RELEASED
from tests.support.reports import candidate, report, retrieval, search
from tests.support.web import Reply, redirect

JARGON = re.compile(
    r"source-\d|HTTP \d|SSL|Error|\w_\w|\b(?:fetch|limits|llm)\.\w|--\w|robots\.txt|key terms|%[0-9A-F]{2}"
)


def ended(cause):
    return retrieval(0, "https://a.example/", outcome=cause.outcome, detail=cause.detail, cause=cause)


def unfolded(run):
    page = html.fromstring(render(run, "html"))
    for each in page.xpath("//style | //footer | //details[@class='detail']"):
        each.drop_tree()
    return page.text_content()


@pytest.mark.parametrize(
    ("data", "media_type", "sentence"),
    [
        (b"%PDF-1.4 broken", "application/pdf", "The file is damaged or incomplete."),
        (b"{", "application/json", "The file is damaged or incomplete."),
        (b"", "text/plain", "The page is empty."),
        (b"x", "image/gif", "It is a picture, a sound or a video, with no text to read."),
        (b"x", "application/zip", "This kind of file cannot be read."),
        (
            b"<p>Please enable JavaScript to continue.",
            "text/html",
            "The page shows its text only in a browser.",
        ),
    ],
)
def test_a_file_that_cannot_be_read(data, media_type, sentence):
    failure = read(Body(data=data, content_type=media_type, url="https://a.example/"), media_type, 800)
    assert page_reason(ended(failure)).sentence == sentence


def test_a_fetch_that_fails(site):
    site["/robots.txt"] = Reply("User-agent: *\nDisallow: /private", type="text/plain")
    site["/login"], site["/loop"], site["/big"] = Reply("No", 401), redirect("/loop"), "x" * 200_000
    wanted = {
        site.url("/gone"): "The page does not exist, or has moved.",
        site.url("/login"): "The page needs a login.",
        site.url("/loop"): "The site kept redirecting, and never gave the page.",
        site.url("/big"): "It is too large to read.",
        site.url("/private"): "The site asks programs not to read this page.",
        "http://localhost/": "This site is on the list of sites to leave out.",
        site.url("/").replace("http:", "https:"): "A secure connection to the site could not be made.",
    }
    settings = Settings(
        fetch={"allow_networks": ["127.0.0.1"], "max_bytes": "100kB", "deny_hosts": ["localhost"]}
    )
    with Fetcher(settings) as fetcher:
        ends = {url: fetcher.fetch(url) for url in wanted}
    reasons = {url: page_reason(ended(end.cause)) for url, end in ends.items()}
    assert {url: each.sentence for url, each in reasons.items()} == wanted
    assert all(ends[url].detail in each.detail for url, each in reasons.items())


@pytest.mark.parametrize(
    "cause", [None, Cause("of_another_version"), Cause.of("at_robots", Cause("unknown"))]
)
def test_a_page_with_no_known_cause_is_told_by_its_outcome_and_its_detail(cause):
    page = retrieval(0, "https://a.example/", outcome="transport_error", detail="ERR_QUIC_17", cause=cause)
    reason = page_reason(page)
    assert (reason.sentence, reason.detail) == ("The connection to the site failed.", "ERR_QUIC_17.")


@pytest.mark.parametrize(
    ("status", "reply", "sentence"),
    [
        (401, {}, "The search service did not accept the key."),
        (429, {}, "The search service has had too many searches, and asked for a wait."),
        (503, {}, "The search service is down, or has a fault of its own."),
        (200, "<html>", "The search service sent something other than results."),
        (None, None, "The search service could not be reached."),
    ],
)
def test_a_search_that_fails(status, reply, sentence):
    parsed = parse_capture(
        Capture(engine="serper", http_status=status, response=reply), load_engine("serper")
    )
    reason = search_reason(search(0, "serper", parsed.state).with_cause(parsed.cause))
    assert (reason.sentence, reason.detail) == (sentence, parsed.cause.detail)


def test_what_an_engine_says_does_not_choose_the_sentence():
    capture = Capture(engine="serper", http_status=503, response={"error": "we refused the key {cure}"})
    parsed = parse_capture(capture, load_engine("serper"))
    reason = search_reason(search(0, "serper", parsed.state).with_cause(parsed.cause))
    assert reason.sentence == "The search service is down, or has a fault of its own."
    assert "we refused the key {cure}" in reason.detail


@pytest.mark.parametrize(
    ("gap", "code", "words"),
    [
        (Gap.of("candidates_unread", count=4, limit=26), "page_limit", "4 more pages were left"),
        (Gap.of("crawl_cut", count=1, limit=2), "page_limit", "One more page"),
        (Gap.of("no_further_round", limit=30), "page_limit", "limit on pages"),
        (Gap.of("time_limit", limit="10m"), "time_limit", "ran out of time"),
        (Gap.of("search_limit", limit=2, queries="x"), "search_limit", "not made"),
        (Gap.of("no_queries", Cause("llm_timeout")), "llm_failed", "gave no reply"),
        (Gap.of("all_excluded"), "all_excluded", "may not"),
        (Gap.of("only_old_pages", as_of="2026-01-01", day="2019-01-02"), "only_old_pages", "of 2019-01-02,"),
    ],
)
def test_a_gap_is_plain_and_keeps_its_detail_in_every_format(gap, code, words):
    run = report("no_evidence", gaps=[gap])
    assert words in unfolded(run)
    assert not JARGON.search(unfolded(run))
    for format in ("text", "markdown", "html"):
        shown = render(run, format).replace("&#39;", "'")
        assert shown.index(words) < shown.index(gap.detail)
    (stored,) = json.loads(render(run, "json"))["gaps"]
    assert (stored["reason"], Gap.model_validate(stored)) == (code, gap)


def test_a_gap_with_no_cause_is_told_by_its_detail():
    stored = "4 more candidates went unread: fetch.max_pages is 26."
    assert str(gap_reason(Gap(reason="page_limit", detail=stored))) == stored


def test_a_reader_is_told_when_picked_sentences_stand_in():
    reason = gap_reason(Gap.of("picked_instead", Cause("llm_timeout")))
    assert (reason.sentence.endswith("sources' own sentences."), reason.detail) == (
        True,
        "The language model did not reply in time. Raise llm.timeout.",
    )


def test_a_cell_tells_why_its_pages_were_not_read():
    damaged = Cause.of("damaged", error="PdfStreamError: Stream has ended unexpectedly")
    pages = {"https://a.example/%E6%A9%8B": status_cause(404), "https://b.example/a.pdf": damaged}
    gap = Gap.of("pages_unread", *(Cause.of("at_url", cause, url=url) for url, cause in pages.items()))
    reason = why(Cell(question="?", status="failed", gaps=[gap]))
    assert reason.sentence == (
        "No page could be read. The page does not exist, or has moved. The file is damaged or incomplete."
    )
    assert "https://a.example/橋" in reason.detail
    assert "PdfStreamError" in reason.detail


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_an_unread_page_has_the_title_of_its_result_and_not_that_of_its_wall(format):
    wall = retrieval(0, "https://a.example/", outcome="wall", detail="the page is a bot check", title="Wait")
    row = candidate(0, wall.url, title="Turbine census", retrieval_id=wall.retrieval_id)
    shown = render(report("failed", retrievals=[wall], candidates=[row]), format)
    assert "Turbine census" in shown
    assert "Wait" not in shown


def test_the_first_releases_reports_read_plainly():
    with tarfile.open(RELEASED / "0.1.0.tar.xz") as archive:
        stored = json.load(archive.extractfile("reports.json"))
    runs = [Report.model_validate(each) for each in stored if each.get("status") == "answered"]
    assert runs
    for shown in map(unfolded, runs):
        assert "The page does not exist, or has moved." in shown
        assert not JARGON.search(shown)
