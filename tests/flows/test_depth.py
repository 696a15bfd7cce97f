import time

import pytest

import citewatch
from citewatch.flows.steps.review_queue import ReviewQueue
from citewatch.storage.database import Store
from tests.support import chat
from tests.support.bridge import FILLER, QUESTION, bridge_page, length, other_page, quotes
from tests.support.engines import FakeEngine, Hit
from tests.support.web import article

NEWS = "The road agency has surveyed the Varde Bridge, and its findings were welcomed by the council."


def two_hops(project, site):
    links = '<a href="/survey">How long the Varde Bridge is</a> and <a href="/bread">our bread recipes</a>.'
    site["/news"] = article("Varde Bridge surveyed", NEWS, f"Readers may also like to see {links}", FILLER)
    site["/survey"], site["/bread"] = bridge_page(), other_page()
    project.use(FakeEngine(site, "tavily", [Hit(site.url("/news"))]))


def test_a_question_of_two_hops_fails_at_depth_1_and_is_answered_at_depth_2(project, site):
    two_hops(project, site)
    assert citewatch.research(QUESTION).status == "no_evidence"
    assert site.hits("/survey") == 0
    report = citewatch.research(QUESTION, depth=2)
    assert (report.status, quotes(report), report.usage.rounds) == ("answered", [length()], 2)
    assert [(each.found_via, each.led_by) for each in report.candidates] == [
        ("search", None),
        ("link", "source-0"),
    ]
    assert site.hits("/bread") == 0


def test_a_followed_link_obeys_the_host_lists_and_the_cap_on_pages_is_a_gap(project, site, new_site):
    two_hops(project, site)
    project.configure(fetch={"max_pages": 1})
    assert "page_limit" in [gap.reason for gap in citewatch.research(QUESTION, depth=3).gaps]
    denied = new_site("127.0.0.2")
    site["/news"] = site.routes["/news"].replace("/survey", denied.url("/survey"))
    project.configure(fetch={"max_pages": 30, "deny_hosts": ["127.0.0.2"]})
    report = citewatch.research(QUESTION, depth=3, max_age=0)
    assert (report.status, report.candidates[1].review_state, denied.requests) == (
        "no_evidence",
        "excluded",
        [],
    )


def test_an_easy_question_costs_no_more_at_depth_3(project, site):
    site["/page"] = bridge_page(
        "1,210", 'There is <a href="/more">more on the long Varde Bridge</a> to read.'
    )
    server = chat.ChatServer(site, chat.answer(chat.claim(length())))
    project.use(FakeEngine(site, "tavily", [Hit(site.url("/page"))]))
    project.configure(
        llm={"base_url": server.base_url, "model": "scripted"},
        cache={"max_age": "0s", "search_max_age": "0s"},
    )
    costs = [citewatch.research(QUESTION, depth=depth).usage.replace(seconds=0) for depth in (1, 3)]
    assert costs[0] == costs[1]
    assert (costs[1].searches, costs[1].fetches, costs[1].llm_calls) == (1, 1, 1)


def two_searches(project, site):
    def reply(request):
        if chat.schema_name(request) == "queries":
            return {"queries": ["Varde Bridge survey length"]}
        if length() in chat.prompt_text(request):
            return chat.answer(chat.claim(length()))
        return chat.answer(gaps=["The length of the bridge"])

    site["/news"], site["/survey"] = article("Varde Bridge surveyed", NEWS, FILLER), bridge_page()
    project.use(
        FakeEngine(
            site, "tavily", lambda sent: [Hit(site.url("/survey" if "survey" in sent["query"] else "/news"))]
        )
    )
    project.configure(llm={"base_url": chat.ChatServer(site, reply).base_url, "model": "scripted"})


def test_with_a_model_a_gap_leads_to_a_search_and_the_cap_on_searches_holds(project, site):
    two_searches(project, site)
    report = citewatch.research(QUESTION, depth=3)
    assert quotes(report) == [length()]
    assert [(each.query, bool(each.led_by)) for each in report.searches] == [
        (QUESTION, False),
        ("Varde Bridge survey length", True),
    ]
    project.configure(limits={"searches": 1})
    assert "search_limit" in [gap.reason for gap in citewatch.research(QUESTION, depth=3).gaps]


@pytest.mark.heavy
def test_after_a_review_the_model_searches_on_and_what_it_finds_waits_too(project, site):
    two_searches(project, site)
    citewatch.research(QUESTION, depth=2, review="manual")
    ReviewQueue(Store(project.home), "last").decide("source-0", "relevant", "", "ana")
    assert len(project.json("resume", "last", code=4)["searches"]) == 2
    assert not any(length().encode() in request.body for request in site.requests)
    ReviewQueue(Store(project.home), "last").decide("source-1", "relevant", "", "ana")
    done = citewatch.Report(**project.json("resume", "last"))
    assert (done.status, len(done.searches)) == ("answered", 2)


def test_the_cap_on_time_stops_a_page_that_never_comes(project, site):
    site["/slow"] = lambda request: time.sleep(600)
    project.configure(limits={"time": "2s"}, fetch={"timeout": "10m"})
    report = citewatch.research(QUESTION, urls=[site.url("/slow")], depth=2)
    assert report.retrievals[0].outcome == "timeout"
    assert "time_limit" in [gap.reason for gap in report.gaps]
