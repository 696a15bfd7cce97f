"""What sites ask of a program: a pace, a contact, and how long a copy may serve."""

import time
from datetime import timedelta

import httpx
import pytest

from citewatch.http.freshness import fresh_for
from citewatch.models.urls import page_url
from citewatch.settings import Settings
from citewatch.tasks.fetch.fetcher import Fetcher
from citewatch.tasks.fetch.gate import Pace
from citewatch.tasks.fetch.pace import pace_of
from tests.support.web import Reply, article, redirect

APP = "<h1>Road bikes</h1><p>A day of hire costs £22.</p><script>show()</script>"


@pytest.mark.parametrize(
    ("host", "per_second", "pace"),
    [
        ("example.org", None, Pace("example.org", 5, 1)),
        ("example.org", 0.5, Pace("example.org", 1, 2)),
        ("127.0.0.1", None, None),
        ("[::1]", None, None),
        ("127.0.0.1", 2, Pace("127.0.0.1", 2, 1)),
        ("data.sec.gov", None, Pace("sec.gov", 5, 1)),
        ("www.sec.gov.", 50, Pace("sec.gov", 8, 1)),
    ],
)
def test_each_hosts_pace(host, per_second, pace):
    assert pace_of(host, per_second) == pace


def test_no_second_holds_more_than_its_share():
    pace, starts, all_starts, now = Pace("example.org", 2, 1), [], [], 0.0
    for _ in range(5):
        now += pace.wait(starts, now)
        starts = pace.with_start(starts, now)
        all_starts.append(now)
    assert all_starts == [0, 0, 1, 1, 2]


def test_a_crawl_delay_holds_across_runs_and_costs_the_fetch_no_time(new_fetcher, site):
    site["/robots.txt"] = "User-agent: other\nCrawl-delay: 900\n\nUser-agent: *\nCrawl-delay: 0.3"
    site["/"] = "page"
    started = time.monotonic()
    assert [new_fetcher().fetch(site.url("/")).outcome for _ in range(3)] == ["ok"] * 3
    assert time.monotonic() - started >= 0.6


@pytest.mark.parametrize(("robots", "second"), [(True, "timeout"), (False, "ok")])
def test_a_turn_beyond_the_deadline_is_named_and_not_waited_for(site, robots, second):
    site["/robots.txt"], site["/"] = "User-agent: *\nCrawl-delay: 900", "page"
    settings = Settings(fetch={"allow_networks": ["127.0.0.1"], "robots": robots})
    with Fetcher(settings, last_turn=time.time() + 600) as fetcher:
        one, other = fetcher.fetch(site.url("/")), fetcher.fetch(site.url("/"))
    assert (one.outcome, other.outcome, site.hits("/")) == ("ok", second, 2 - robots)
    assert not robots or "900s between requests (Crawl-delay)" in other.detail


@pytest.mark.parametrize(
    ("host", "contact", "code"),
    [
        ("shop.test", None, "contact_may_help"),
        ("shop.test", "https://example.org", "forbidden"),
        ("www.sec.gov", None, "email_wanted"),
        ("www.sec.gov", "https://example.org", "email_wanted"),
        ("www.sec.gov", "me@example.org", "forbidden"),
    ],
)
def test_a_403_names_the_contact_that_is_lacking(new_fetcher, site, host, contact, code):
    site["/"] = Reply(status=403)
    fetcher = new_fetcher(names={host: ["127.0.0.1"]}, contact=contact)
    fetched = fetcher.fetch(site.url("/").replace("127.0.0.1", host))
    assert (fetched.outcome, fetched.cause.code, site.hits("/")) == ("http_error", code, 1)
    assert ("Set contact" in fetched.detail) == (code != "forbidden")


@pytest.mark.parametrize(
    ("given", "page"),
    [
        ("/ix?doc=/Archives/edgar/data/1/a.htm#item7", "/Archives/edgar/data/1/a.htm"),
        ("/ixviewer/ix.html?doc=%2FArchives%2Fedgar%2Fa.htm", "/Archives/edgar/a.htm"),
        ("/ix?doc=//example.net/Archives/a.htm", "/ix?doc=//example.net/Archives/a.htm"),
        ("/?utm_source=a#!/cargo?day=1", "/#!/cargo?day=1"),
        ("/#/cargo:~:text=hire", "/#/cargo"),
        ("/#!cargo", "/#!cargo"),
        ("/#!/", "/"),
        ("/#/", "/"),
        ("/#!", "/"),
        ("/#cargo", "/"),
    ],
)
def test_the_page_that_an_address_names(given, page):
    assert page_url(f"https://example.org{given}") == f"https://example.org{page}"


def test_a_redirect_to_the_filing_viewer_leads_to_the_filing(fetcher, site):
    site["/latest"], site["/Archives/a.htm"] = redirect("/ix?doc=/Archives/a.htm"), "filing"
    assert fetcher.fetch(site.url("/latest")).body == b"filing"


def test_without_rendering_the_default_view_never_stands_in_for_a_route(fetcher, site):
    site["/"], site["/old"] = APP, redirect("/")
    site["/static"], site["/anchor"] = article("Bikes", "We have bikes."), f'{APP}<h2 id="/cargo">Cargo</h2>'
    fetches = [fetcher.fetch(site.url(f"{path}#/cargo")) for path in ("/", "/old", "/static", "/anchor")]
    assert [each.outcome for each in fetches] == ["wall", "wall", "ok", "ok"]
    assert "fetch.render = true" in fetches[0].detail


@pytest.mark.heavy
@pytest.mark.parametrize(("route", "shown"), [("#!/cargo", "#!/cargo"), ("#/gone", "#/road")])
def test_a_route_is_rendered_and_the_view_that_came_is_the_address(new_fetcher, site, route, shown):
    site["/old"] = redirect("/")
    site["/"] = (
        "<p id=view>The first view</p><script>if (location.hash == '#/gone') location.hash = '#/road';"
        "view.textContent = 'Now at ' + location.hash</script>"
    )
    fetched = new_fetcher(render=True, timeout="120s").fetch(site.url(f"/old{route}"))
    assert (fetched.final_url, f"Now at {shown}" in fetched.body.decode()) == (site.url(f"/{shown}"), True)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({}, None),
        ({"Cache-Control": "public"}, None),
        ({"Cache-Control": "No-Store, max-age=600"}, 0),
        ({"Cache-Control": "private, no-cache"}, 0),
        ({"Pragma": "no-cache"}, 0),
        ({"Cache-Control": 'no-cache="Set-Cookie, no-store", s-maxage=5, max-age=600', "Age": "100"}, 500),
        ({"Cache-Control": "max-age=soon"}, 0),
        ({"Cache-Control": "max-age=60", "Expires": "0"}, 60),
        ({"Expires": "-1"}, 0),
        ({"Date": "Mon, 01 Jun 2026 10:00:00 GMT", "Expires": "Mon, 01 Jun 2026 11:00:00 GMT"}, 3600),
    ],
)
def test_how_long_a_reply_is_fresh(headers, seconds):
    assert fresh_for(httpx.Headers(headers)) == seconds


def test_a_redirect_that_is_stale_sooner_than_its_page_counts(fetcher, site):
    site["/latest"] = Reply(status=302, headers={"Location": "/v2", "Cache-Control": "max-age=5"})
    site["/v2"] = Reply("page", headers={"Cache-Control": f"max-age={timedelta(days=9).total_seconds():.0f}"})
    assert fetcher.fetch(site.url("/latest")).fresh_for == 5
