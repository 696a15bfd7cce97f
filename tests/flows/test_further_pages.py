import pytest

import citewatch
from citewatch.api import run_for_report
from citewatch.flows.watch import watch
from citewatch.settings.load import load_settings
from tests.support.engines import FakeEngine, Hit
from tests.support.paged import NAMES, SUPPLIERS, TIMEOUT, manual_page, supplier_pages
from tests.support.web import Reply


def test_a_watch_follows_a_list_over_its_pages(project, site):
    project.configure(watch=[{"name": "suppliers", "question": SUPPLIERS, "urls": [site.url("/list")]}])

    def run(names):
        site.routes |= supplier_pages(names, 2)
        return run_for_report(load_settings(), lambda: watch("suppliers"))

    first = run(NAMES)
    assert ([len(each.claims) for each in first.answers], first.answers[0].complete, first.gaps) == (
        [3],
        True,
        [],
    )
    assert [(each.found_via, each.led_by) for each in first.candidates] == [
        ("url", None),
        ("link", "source-0"),
        ("link", "source-1"),
    ]
    changes = run(["Abbot Printing", *NAMES]).changes
    assert [(item.kind, item.after) for item in changes.items] == [("added", "Abbot Printing")]


@pytest.mark.heavy
def test_max_pages_cuts_a_list_and_the_answer_says_so(project, site):
    project.configure(fetch={"max_pages": 2})
    site.routes |= supplier_pages(NAMES, 2)
    report = citewatch.research(SUPPLIERS, urls=[site.url("/list")])
    assert (report.answers[0].complete, site.hits("/list/page/3")) == (False, 0)
    assert "answer_cut" in [gap.reason for gap in report.gaps]


@pytest.mark.heavy
def test_one_row_is_looked_for_on_the_further_pages_of_a_table_that_was_given(project, site):
    towns = dict(zip(NAMES, ["Leeds", "York", "Hull", "York", "Bath", "Ripon"], strict=True))
    site.routes |= supplier_pages(NAMES, 2, towns)
    report = citewatch.research("In which town is the supplier Gale Roofing?", urls=[site.url("/list")])
    assert "Ripon" in report.claims[0].text


@pytest.mark.heavy
def test_an_old_page_that_a_search_found_leads_to_the_current_one_and_one_that_was_given_stands(
    project, site
):
    site["/1.1/t"], site["/stable/t"] = manual_page("1.1", 30, "/stable/t"), manual_page("stable", 90)
    assert citewatch.research(TIMEOUT, urls=[site.url("/1.1/t")]).answers[0].text == "30 seconds"
    project.use(FakeEngine(site, "tavily", [Hit(site.url("/1.1/t"))]))
    report = citewatch.research(TIMEOUT)
    assert (report.status, report.answers[0].text) == ("answered", "90 seconds")
    assert report.candidates[0].cause.code == "old_version"


@pytest.mark.heavy
@pytest.mark.parametrize(("max_pages", "is_found"), [(3, True), (2, False)])
def test_a_table_follows_a_list_that_was_given_or_says_what_it_left(project, site, max_pages, is_found):
    project.configure(fetch={"max_pages": max_pages})
    towns = dict(zip(NAMES, ["Leeds", "York", "Hull", "York", "Bath", "Ripon"], strict=True))
    site.routes |= supplier_pages(NAMES, 2, towns)
    rows, columns = ["Birch Paving", "Gale Roofing"], {"Town": "What is the town of {subject}?"}
    table = citewatch.table(rows, columns, urls=[site.url("/list")])
    first, last = (cell for _, cell in table.placed_cells())
    assert ("Leeds" in first.text, "Ripon" in (last.text or ""), site.hits("/list/page/2")) == (
        True,
        is_found,
        1,
    )
    assert ("list_unread" in [gap.reason for gap in last.gaps[:2]]) != is_found


def api(site, how):
    towns = dict(zip(NAMES, ["Leeds", "York", "Hull", "York", "Bath", "Ripon"], strict=True))
    for number in (1, 2, 3):
        records = [{"supplier": name, "town": towns[name]} for name in NAMES[2 * number - 2 : 2 * number]]
        following = site.url(f"/api/{number + 1}") if number < 3 else None
        link = {"Link": f'<{following}>; rel="next", </api/3>; rel="last"'} if following else {}
        in_body = Reply({"next": following, "results": records})
        site[f"/api/{number}"] = Reply(records, headers=link) if how == "header" else in_body
    return [site.url("/api/1")]


@pytest.mark.heavy
@pytest.mark.parametrize("how", ["header", "body"])
def test_a_record_is_looked_for_on_the_further_pages_of_an_api(project, site, how):
    for _ in ("fetched", "from the cache"):
        report = citewatch.research("In which town is the supplier Gale Roofing?", urls=api(site, how))
        assert "Ripon" in report.claims[0].text


@pytest.mark.heavy
def test_a_list_from_an_api_is_whole_or_says_that_it_is_cut(project, site):
    for pages, count in ((1, 2), (30, 6)):
        project.configure(fetch={"max_pages": pages})
        report = citewatch.research("Which suppliers are there?", urls=api(site, "header"))
        quoted = " ".join(claim.text for claim in report.claims)
        assert [name for name in NAMES if name in quoted] == NAMES[:count]
        assert report.answers[0].complete == (count == len(NAMES))


@pytest.mark.heavy
def test_an_unchanged_page_of_an_api_leads_on_once_its_list_has_grown(project, site):
    headers = {"ETag": '"one"'}
    first = [{"supplier": name} for name in NAMES[:2]]
    site["/api/1"] = lambda request: (
        Reply(status=304, headers=headers)
        if "If-None-Match" in request.headers
        else Reply(first, headers=headers)
    )
    site["/api/2"] = Reply([{"supplier": name} for name in NAMES[2:4]])
    for pages in (1, 2):
        report = citewatch.research("Which suppliers are there?", urls=[site.url("/api/1")], max_age="0s")
        assert len(report.retrievals) == pages
        headers["Link"] = '</api/2>; rel="next"'
