import gzip

import pytest

import citewatch
from citewatch.api import run_for_report
from citewatch.flows.watch import watch
from citewatch.settings.load import load_settings
from tests.support.bridge import QUESTION, bridge_page, length, other_page, quotes
from tests.support.engines import FakeEngine, Hit
from tests.support.web import Reply, redirect


def menu(**links):
    items = "".join(
        f'<li><a href="{href}">{label.replace("_", " ")}</a></li>' for label, href in links.items()
    )
    return f"<html><body><nav><ul>{items}</ul></nav></body></html>"


def sitemap(*urls, root="urlset"):
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    )


@pytest.fixture
def recipes(project, site):
    """Links to twenty pages that lead nowhere."""
    project.configure(fetch={"max_pages": 5})
    for number in range(20):
        site[f"/docs/rye-{number}"] = other_page(number)
    return {f"Rye_{number}": f"rye-{number}" for number in range(20)}


def crawled(site, path="/docs/", **options):
    return citewatch.research(QUESTION, crawl=[site.url(path)], **options)


def pages_asked(site):
    return [each.path for each in site.requests if not each.path.endswith((".txt", ".xml", ".gz"))]


def test_it_follows_menus_to_the_answer_within_max_pages_and_asks_nothing_twice(project, site, recipes):
    project.configure(fetch={"max_pages": 7})
    site["/docs/"] = menu(**recipes, Bridges="b/")
    site["/docs/b/"] = menu(Home="../index.html", Varde_Bridge="v#top", Bridge_photo="v.png")
    site["/docs/b/v"] = bridge_page()
    report = citewatch.Report(**project.json("ask", QUESTION, "--crawl", site.url("/docs/")))
    assert (quotes(report), report.searches, report.usage.fetches) == ([length()], [], 7)
    assert len(set(pages_asked(site))) == len(pages_asked(site)) == 7
    start, section, *_ = report.candidates
    (cited,) = (each for each in report.candidates if each.evidence_state == "cited")
    assert (cited.found_via, cited.title, cited.led_by) == ("crawl", "Varde Bridge", section.candidate_id)
    assert section.led_by == start.candidate_id
    assert sum("not read" in each.selection_reason for each in report.candidates) == 16
    assert [gap.detail for gap in report.gaps] == [
        "16 more pages of the crawled site went unread: fetch.max_pages is 7."
    ]
    project.run("verify", "last")
    site.requests.clear()
    assert quotes(crawled(site, depth=3)) == [length()]
    assert [each.path for each in site.requests] == [
        "/docs/",
        "/docs/b/",
    ]  # With no text, they are not cached.


def test_a_sitemap_that_robots_txt_names_leads_to_a_page_with_no_link(site, new_site, recipes):
    elsewhere = new_site("127.0.0.2")
    site["/docs/"], site["/docs/varde-bridge"] = menu(**recipes), bridge_page()
    site["/robots.txt"] = f"Sitemap: {site.url('/maps.xml')}\nSitemap: {elsewhere.url('/map.xml')}"
    site["/maps.xml"] = sitemap(
        site.url("/maps.xml"), site.url("/1.xml.gz"), site.url("/2.xml"), root="sitemapindex"
    )
    listed = sitemap(site.url("/shop/varde-bridge"), site.url("/docs/varde-bridge"))
    site["/1.xml.gz"], site["/2.xml"] = (
        Reply(gzip.compress(listed.encode()), type="application/gzip"),
        Reply("", 400),
    )
    report = crawled(site)
    assert quotes(report) == [length()]
    assert f"listed in {site.url('/1.xml.gz')}" in report.candidates[1].selection_reason
    assert [site.url("/2.xml") in gap.detail for gap in report.gaps if gap.reason == "site_list_unread"] == [
        True
    ]
    assert (elsewhere.requests, site.hits("/shop/varde-bridge"), site.hits("/maps.xml")) == ([], 0, 1)


def test_llms_txt_is_a_lead_and_never_evidence(site, recipes):
    site["/docs/"], site["/docs/p7"] = menu(**recipes), bridge_page()
    site["/llms.txt"] = Reply(f"# Site\n- [Page seven](/docs/p7): {length('999')}", type="text/plain")
    assert quotes(crawled(site)) == [length()]


def test_it_keeps_under_its_address_and_to_robots_txt_and_the_policy(project, site, new_site, recipes):
    project.configure(fetch={"allow_networks": ["127.0.0.1"]})
    forbidden = new_site("127.0.0.2")
    outside = [
        "/varde",
        "/docs-old/varde",
        "/docs/../varde",
        "/docs/..%2fvarde",
        forbidden.url("/docs/varde"),
    ]
    closed = [f"private/{number}" for number in range(8)]
    hrefs = [*outside, *closed, "away", "inward", "real"]
    site["/robots.txt"] = "User-agent: *\nDisallow: /docs/private"
    site["/docs/"] = menu(**{f"Varde_Bridge_{number}": href for number, href in enumerate(hrefs)})
    site["/docs/away"], site["/docs/inward"] = redirect("/shop"), redirect(forbidden.url("/"))
    site["/shop"], site["/docs/real"] = bridge_page("9,000", '<a href="/docs/trap">Varde</a>'), bridge_page()
    report = crawled(site, depth=2)
    assert quotes(report) == [length()]
    assert sorted(pages_asked(site)) == ["/docs/", "/docs/away", "/docs/inward", "/docs/real", "/shop"]
    assert forbidden.requests == []
    assert [each.url for each in report.candidates if each.exclusion_reason] == [site.url("/docs/away")]
    assert sum(each.outcome == "robots" for each in report.retrievals) == 8
    for format in ("text", "html", "prov"):
        project.run("show", "last", "--format", format)


def test_a_start_that_has_moved_takes_the_crawl_along(site, new_site, recipes):
    moved = new_site("127.0.0.2")
    site["/docs"] = redirect(moved.url("/v2/index.html"))
    moved["/v2/index.html"], moved["/v2/v"] = menu(Varde_Bridge="v", Old_Varde_Bridge="/v1/v"), bridge_page()
    assert quotes(crawled(site, "/docs")) == [length()]
    assert pages_asked(moved) == ["/v2/index.html", "/v2/v"]


def test_a_start_that_is_down_fails_and_an_endless_site_ends(site, recipes):
    report = crawled(site, "/nowhere/")
    assert (report.status, report.gaps[0].reason) == ("failed", "fetch_failed")
    site["/docs/"] = lambda request: menu(Varde_Bridge=f"?day={len(site.requests)}")
    assert len(crawled(site).retrievals) == 5


def test_it_shares_max_pages_with_a_search(project, site, recipes):
    site["/docs/"], site["/found"] = menu(**recipes), bridge_page()
    project.use(FakeEngine(site, "tavily", [Hit(site.url("/found"))]))
    report = crawled(site, engines=["tavily"])
    assert (quotes(report), len(report.retrievals)) == ([length()], 5)


@pytest.mark.heavy
def test_a_review_is_resumed_without_crawling_again(project, site, recipes):
    site["/docs/"], site["/docs/v"] = menu(**recipes, Varde_Bridge="v"), bridge_page()
    waiting = crawled(site, review="manual")
    site.requests.clear()
    project.run("review", "last", "source-1", "relevant", "--reason", "the maker's own page")
    report = citewatch.Report(**project.json("resume", "last"))
    assert (quotes(report), len(report.candidates), site.requests) == (
        [length()],
        len(waiting.candidates),
        [],
    )


def test_a_watch_finds_a_page_that_is_new_in_the_sitemap(project, site, recipes):
    project.configure(watch=[{"name": "varde", "question": QUESTION, "crawl": site.url("/docs/")}])
    site["/docs/"], site["/docs/v"] = menu(**recipes, Varde_Bridge="v"), bridge_page()

    def changes():
        return [each.after for each in run_for_report(load_settings(), lambda: watch("varde")).changes.items]

    assert changes() == []
    site["/sitemap.xml"] = sitemap(site.url("/docs/varde-bridge-survey"))
    site["/docs/varde-bridge-survey"] = bridge_page("1,450")
    assert changes() == [length("1,450")]


@pytest.mark.heavy
def test_a_triggered_run_takes_a_crawl_a_glob_and_the_library(project, site, serve):
    site["/docs/"], site["/docs/v"], site["/read"] = (
        menu(Varde_Bridge="v"),
        bridge_page(),
        bridge_page("1,450"),
    )
    (project.folder / "notes.md").write_text(length("777"))
    served = serve()
    citewatch.research(QUESTION, urls=[site.url("/read")])
    report = citewatch.trigger(QUESTION, crawl=[site.url("/docs/")], files=["*.md"], engines=["library"])
    read = {each.found_via for each in report.candidates if each.review_state == "relevant"}
    assert read == {"crawl", "file", "library"}
    served.stop()


@pytest.mark.heavy
def test_a_crawl_delay_longer_than_the_run_ends_the_crawl_and_is_named(project, site):
    site["/robots.txt"] = "User-agent: *\nCrawl-delay: 9000"
    links = "".join(f'<a href="{number}">Part {number}</a>' for number in range(20))
    site["/docs/"] = bridge_page().replace("</body>", f"<nav>{links}</nav></body>")
    report = crawled(site)
    assert (quotes(report), pages_asked(site)) == ([length()], ["/docs/"])
    assert [each.cause.code for each in report.retrievals[1:]] == ["crawl_delay"] * 4
    assert "crawl_overdue" in [gap.cause.code for gap in report.gaps]
