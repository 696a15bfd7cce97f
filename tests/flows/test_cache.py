import citewatch
from citewatch.storage.database import Store
from citewatch.storage.integrity import inspect_run
from tests.support.bridge import QUESTION, bridge_page, length, quotes
from tests.support.engines import FakeEngine, Hit
from tests.support.web import Reply, article


def test_a_page_is_found_then_revalidated_then_refreshed_and_each_version_stays(project, site):
    now = {"metres": "1,210"}

    def page(request):
        if request.headers["If-None-Match"] == f'"{now["metres"]}"':
            return Reply(status=304)
        return Reply(bridge_page(now["metres"]), headers={"ETag": f'"{now["metres"]}"'})

    site["/page"] = page
    engine = FakeEngine(site, "tavily", [Hit(site.url("/page"))])
    project.use(engine)

    reports = [citewatch.research(QUESTION), citewatch.research(QUESTION)]
    assert (site.hits("/page"), site.hits("/robots.txt"), len(engine.requests)) == (1, 1, 1)
    reports.append(citewatch.research(QUESTION, max_age=0))
    now["metres"] = "1,480"
    reports.append(citewatch.research(QUESTION, max_age=0))

    assert [each.retrievals[0].cache for each in reports] == ["miss", "hit", "revalidated", "refreshed"]
    assert [(each.usage.searches, each.usage.fetches, each.usage.cache_hits) for each in reports[:2]] == [
        (1, 1, 0),
        (0, 0, 1),
    ]
    assert [quotes(each) for each in reports] == [[length()]] * 3 + [[length("1,480")]]
    assert project.sql("SELECT count(*) FROM documents") == [(2,)]
    assert site.hits("/robots.txt") == 1
    assert [inspect_run(Store(project.home), each.run_id).faults for each in reports] == [[]] * 4


def test_a_page_that_says_that_it_is_stale_is_revalidated(project, site):
    site["/page"] = lambda request: (
        Reply(status=304)
        if request.headers["If-None-Match"]
        else Reply(bridge_page(), headers={"ETag": '"1"', "Cache-Control": "no-store"})
    )

    def cache():
        return citewatch.research(QUESTION, urls=[site.url("/page")]).retrievals[0].cache

    assert [cache(), cache(), cache()] == ["miss", "revalidated", "revalidated"]
    project.configure(fetch={"cache_control": False})
    assert cache() == "hit"


def test_a_truncated_body_is_fetched_again_and_not_revalidated(project, site):
    site["/page"] = lambda request: (
        Reply(status=304)
        if request.headers["If-None-Match"]
        else Reply(bridge_page(), headers={"ETag": '"1"'})
    )
    store, first = Store(project.home), citewatch.research(QUESTION, urls=[site.url("/page")])
    body = store.bodies.path(first.retrievals[0].content_sha256)
    for options in ({"max_age": 0}, {}):
        body.write_bytes(body.read_bytes()[:40])
        again = citewatch.research(QUESTION, urls=[site.url("/page")], **options)
        assert [inspect_run(store, each.run_id).faults for each in (first, again)] == [[], []]


def test_a_new_split_setting_applies_without_a_fetch_and_old_citations_hold(project, site):
    site["/page"] = bridge_page()
    before = citewatch.research(QUESTION, urls=[site.url("/page")])
    project.configure(convert={"passage_size": 100})
    after = citewatch.research(QUESTION, urls=[site.url("/page")])
    assert site.hits("/page") == 1
    assert max(len(each.text) for each in after.passages) <= 100 < len(before.passages[0].text)
    assert inspect_run(Store(project.home), before.run_id).faults == []


def test_walls_and_failed_searches_are_never_cached(project, site):
    site["/page"] = article(
        "Just a moment...", "Checking your browser. Enable JavaScript and cookies to continue."
    )
    working, failing = FakeEngine(site, "tavily", [Hit(site.url("/page"))]), FakeEngine(site, "serper")
    failing.script = [failing.quota_spent()]
    project.use(working, failing)
    assert citewatch.research(QUESTION).retrievals[0].outcome == "wall"
    site["/page"] = bridge_page()
    report = citewatch.research(QUESTION)
    assert quotes(report) == [length()]
    assert [(each.state, each.cached) for each in report.searches] == [("observed", True), ("empty", False)]


def test_a_cached_page_is_judged_by_the_policy_of_today(project, site):
    site["/page"] = bridge_page()
    citewatch.research(QUESTION, urls=[site.url("/page")])
    project.configure(fetch={"allow_networks": []})
    report = citewatch.research(QUESTION, urls=[site.url("/page")])
    assert (report.status, report.retrievals[0].outcome, site.hits("/page")) == ("failed", "blocked", 1)
