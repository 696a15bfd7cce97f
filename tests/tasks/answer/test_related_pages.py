"""Answers from a list over several pages, and from a manual in several versions."""

import pytest

from benchmarks.runs import answer
from citewatch.tasks.crawl.frontier import Frontier
from citewatch.tasks.crawl.links import SiteLink
from citewatch.tasks.editions import older_versions
from citewatch.text.questions import read_question
from tests.support.paged import NAMES, SUPPLIERS, TIMEOUT, converted, manual_page, supplier_pages


def listed(found):
    text = "\n".join(found.claims[number].text for number in found.answers[0].claims)
    return sorted((name for name in NAMES if name in text), key=text.index), found.answers[0].complete


@pytest.mark.parametrize("size", [2, 3, 5])
def test_a_list_is_given_whole_and_in_order(size):
    found = answer(SUPPLIERS, converted(supplier_pages(NAMES, size))[::-1])
    assert (listed(found), found.conflicts, found.gaps) == ((NAMES, True), [], [])


def test_a_list_with_an_unread_page_is_not_complete():
    found = answer(SUPPLIERS, converted(supplier_pages(NAMES, 2))[:2])
    assert listed(found) == (NAMES[:4], False)
    assert [(gap.reason, gap.detail[-12:]) for gap in found.gaps] == [("answer_cut", "/list/page/3")]


def test_a_later_page_may_have_another_headline_and_other_lists():
    contact = "<h2>Contact</h2><ul><li>By phone</li><li>By post</li></ul>"
    pages = {path: html.replace("<nav", f"{contact}<nav") for path, html in supplier_pages(NAMES).items()}
    pages["/list/page/2"] = pages["/list/page/2"].replace("Approved suppliers", "Suppliers E to G")
    assert listed(answer(SUPPLIERS, converted(pages))) == (NAMES, True)


def test_the_rows_that_are_asked_for_come_from_every_page():
    towns = dict(zip(NAMES, ["Leeds", "York", "Hull", "York", "Bath", "Leeds"], strict=True))
    found = answer("Which suppliers are in Leeds?", converted(supplier_pages(NAMES, 2, towns)))
    assert listed(found) == (["Birch Paving", "Gale Roofing"], True)


def test_a_list_that_stands_on_every_page_is_given_once():
    ways = "<h2>Payment</h2><p>The council accepts these payment methods:</p><ul><li>Card</li><li>Cheque</li></ul>"
    pages = {path: html.replace("<nav", f"{ways}<nav") for path, html in supplier_pages(NAMES, 2).items()}
    found = answer("Which payment methods does the council accept?", converted(pages)[:2])
    assert [
        (found.claims[each.claims[0]].text[-6:], len(each.claims), each.complete) for each in found.answers
    ] == [("Cheque", 1, True)]


BANNER = '<div class="note"><p>You are viewing an old version of this manual.</p></div>'
LINKED = '<p>この文書は古いバージョンのものです。<a href="/docs/timeouts">最新版</a>をご覧ください。</p>'


@pytest.mark.parametrize(
    ("old", "current", "says", "is_replaced"),
    [
        ("/docs/1.1/timeouts.html", "/docs/stable/timeouts.html", "canonical", True),
        ("/docs/14/timeouts", "/docs/17/timeouts", "canonical", True),
        ("/v1/timeouts/", "/timeouts/", "canonical", True),
        ("/timeouts?view=quillon-1.1", "/timeouts", "canonical", True),
        ("/en/1.1.x/timeouts", "/en/2.0.x/timeouts", BANNER, True),
        ("/before/timeouts", "/docs/timeouts", LINKED, True),
        ("/docs/1.1/timeouts", "/docs/2.0/timeouts", "", False),
        ("/docs/1.1/timeouts", "/docs/2.0/", "canonical", False),
        ("/docs/2.0/timeouts", "/docs/1.1/timeouts", "canonical", False),
        ("/notices/2", "/notices", "canonical", False),
        ("/docs/1.1/timeouts", "/docs/2.0/limits", BANNER, False),
    ],
)
def test_which_page_is_an_old_version_of_another(old, current, says, is_replaced):
    page = manual_page("", 30, current) if says == "canonical" else manual_page("", 30, banner=says)
    sources = converted({old: page, current: manual_page("", 90)})
    replaced = {"run-r0": f"https://example.org{current}"} if is_replaced else {}
    assert older_versions(read_question(TIMEOUT), sources) == replaced


@pytest.mark.parametrize(
    ("question", "versions", "seconds"),
    [
        (TIMEOUT, ["1.0", "1.1", "stable"], "90 seconds"),
        (TIMEOUT, ["1.0", "1.1"], "30 seconds"),
        (TIMEOUT.replace("?", " 1.0?"), ["1.0", "1.1", "stable"], "20 seconds"),
    ],
)
def test_the_newest_version_answers_unless_another_is_asked_for(question, versions, seconds):
    values = {"1.0": 20, "1.1": 30, "stable": 90}
    pages = {f"/docs/{each}/t": manual_page(each, values[each], "/docs/stable/t") for each in versions}
    found = answer(question, converted(pages))
    assert ([claim.text for claim in found.claims], found.conflicts) == (
        [f"The default request timeout is {seconds}."],
        [],
    )


def test_a_crawl_that_meets_an_old_version_turns_to_the_current_one():
    docs, frontier = "https://example.org/docs", Frontier(read_question(TIMEOUT))
    frontier.start_at([f"{docs}/"], 30)
    links = [SiteLink(f"{docs}/1.{minor}/timeouts", "Request timeout") for minor in range(20)]
    frontier.add([*links, SiteLink(f"{docs}/stable/install", "Installing")], docs, 1)
    (old,) = frontier.take(1)
    frontier.note_old(old, f"{docs}/stable/timeouts")
    assert [lead.url for lead in frontier.take(4)] == [f"{docs}/stable/timeouts", f"{docs}/stable/install"]


@pytest.mark.parametrize(
    ("question", "gaps"), [(TIMEOUT, ["old_version"]), (TIMEOUT.replace("?", " 1.0?"), [])]
)
def test_an_answer_from_an_old_version_says_so_unless_that_was_asked_for(question, gaps):
    found = answer(question, converted({"/docs/1.0/t": manual_page("1.0", 20, "/docs/3.0/t")}))
    assert ("20 seconds" in found.claims[0].text, [gap.reason for gap in found.gaps]) == (True, gaps)
    assert all("/docs/3.0/t" in gap.detail and found.answers[0].confidence < 0.8 for gap in found.gaps)
