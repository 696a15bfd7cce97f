"""A watch over several runs, as pages come and go."""

import pytest

from citewatch.models.search import Candidate
from citewatch.tasks.compare.compare import MOST_CLAIMS, MOST_PAGES
from citewatch.tasks.compare.versions import Versions
from tests.support.sources import source

FACT, RIVAL = "The Kanda Bridge is 1,200 m long.", "The Kanda Bridge is 1,450 m long."
REPOST = "Opened in 1998, the Kanda Bridge stretches for 1.2 km."
REST = "Ferries once crossed here.\nCyclists have a lane of their own."
PAGE, URL = f"{FACT}\n{REST}", "https://site0.example/page"


def test_the_first_run_sets_the_baseline(watch):
    assert watch.run(PAGE) == []
    assert (watch.changes.previous_run_id, watch.changes.changed) == (None, False)
    assert watch.baseline.cited_urls == [URL]
    watch.run(PAGE)
    assert watch.changes.previous_run_id == "run1"


def test_a_change_has_its_url_and_both_links(watch):
    watch.run(PAGE)
    watch.run(RIVAL)
    [change] = watch.changes.items
    assert change.url == URL
    assert change.before_link.startswith(URL)
    assert change.after_link.startswith(URL)
    assert change.before_link != change.after_link


def test_what_is_picked_does_not_decide(watch):
    watch.run(PAGE)
    assert watch.run(PAGE, quote=[]) == []
    assert watch.run(f"Buy now for $9!\n{REST}\n{FACT}", quote=["Cyclists have a lane", "Buy now"]) == []
    assert [claim.quote for claim in watch.baseline.claims] == [FACT]


def test_a_withdrawal_and_a_return_are_each_told_once(watch):
    watch.run(PAGE)
    assert watch.run(REST, quote=[]) == [("withdrawn", FACT, None)]
    assert watch.run(REST, quote=[]) == []
    assert watch.run(PAGE) == [("added", None, FACT)]
    assert watch.run(PAGE) == []


@pytest.mark.parametrize("outage", [None, "We are down for maintenance. Please try again later."])
def test_an_outage_and_its_end_are_no_change(watch, outage):
    watch.run(PAGE)
    for _ in range(3):
        assert watch.run(outage, quote=[]) == [("unreachable", FACT, None)]
        assert not watch.changes.changed
        assert watch.baseline.cited_urls == [URL]
    assert watch.run(PAGE) == []


def test_each_page_counts_its_own_outage(new_watch):
    watch = new_watch("How long is the Kanda Bridge, and when will it close?")
    closing, counts = "The Kanda Bridge will close in 2040.", []
    for pages in [(PAGE, closing), (None, closing), (None, None), (RIVAL, None), (RIVAL, closing)]:
        watch.run(*pages)
        counts.append({each.url[8:13]: (each.first_run_id, each.runs) for each in watch.changes.page_outages})
    assert counts == [
        {},
        {"site0": ("run2", 1)},
        {"site0": ("run2", 2), "site1": ("run3", 1)},
        {"site1": ("run3", 2)},
        {},
    ]


def test_a_change_made_during_an_outage_is_told_at_its_end(watch):
    watch.run(PAGE)
    watch.run(None)
    assert watch.run(RIVAL) == [("revised", FACT, RIVAL)]


@pytest.mark.parametrize("repost", [FACT, REPOST])
def test_a_repost_is_no_change_and_is_not_fetched_for_ever(watch, repost):
    watch.run(PAGE)
    assert watch.run(PAGE, repost) == []
    assert watch.baseline.cited_urls == [URL]


def test_a_fact_stands_until_its_last_source_drops_it(watch):
    watch.run(PAGE, REPOST)
    assert watch.run(REST, REPOST, quote=[]) == []
    assert watch.run(REST, "Nothing here.", quote=[]) == [("withdrawn", REPOST, None)]


def test_a_fact_that_moves_to_another_page_is_no_change(watch):
    watch.run(PAGE)
    assert watch.run(REST, FACT, quote=[FACT]) == []
    assert watch.baseline.cited_urls == ["https://site1.example/page"]


def test_one_of_two_sources_revising_is_a_change(watch):
    watch.run(PAGE, REPOST)
    assert watch.run(RIVAL, REPOST) == [("revised", FACT, RIVAL)]


def test_a_new_conflict_is_told_and_a_known_one_is_not(watch):
    watch.run(PAGE)
    assert watch.run(PAGE, RIVAL) == [("added", None, RIVAL)]
    assert watch.run(PAGE, RIVAL) == []
    assert watch.run(PAGE, RIVAL, "The Kanda Bridge has a length of 1.45 km.") == []


def test_a_correction_below_the_old_sentence_is_told_though_not_picked(watch):
    watch.run(PAGE)
    assert watch.run(f"{PAGE}\n{RIVAL}") == [("added", None, RIVAL)]


def test_a_sentence_that_was_already_on_a_page_is_no_news(watch):
    watch.run(PAGE, f"{REST}\n{RIVAL}", quote=[FACT])
    watch.run(PAGE)
    assert watch.run(PAGE, f"{RIVAL}\n{REST}") == []


def test_the_first_evidence_is_news(watch):
    watch.run(REST, quote=[], status="no_evidence")
    assert watch.run(PAGE) == [("added", None, FACT)]


def test_a_redirect_to_the_same_text_is_no_change(watch):
    watch.run(PAGE)
    moved = source(PAGE, url="https://new.example/bridge")
    assert (
        watch.run(moved.replace(retrieval=moved.retrieval.replace(requested_url=URL, redirects=[URL]))) == []
    )
    assert watch.baseline.cited_urls == [URL]


def test_a_new_converter_is_no_change(watch):
    old, new = source(PAGE), source(REST)
    watch.run(old)
    same_bytes = new.document.replace(content_sha256=old.document.content_sha256)
    assert watch.run(new.replace(document=same_bytes)) == []


@pytest.mark.parametrize(
    ("margin", "is_shown"), [(f"<aside>{FACT}</aside>", True), (f"<p hidden>{FACT}</p>", False)]
)
def test_a_sentence_that_only_leaves_the_main_text_is_no_change(watch, margin, is_shown):
    watch.bodies[source(PAGE).document.content_sha256] = f"<p>{FACT}</p><p>{REST}</p>".encode()
    watch.bodies[source(REST).document.content_sha256] = f"{margin}<p>{REST}</p>".encode()
    watch.run(PAGE)
    assert watch.run(REST, quote=[]) == ([] if is_shown else [("withdrawn", FACT, None)])
    assert watch.run(PAGE) == ([] if is_shown else [("added", None, FACT)])


def test_a_labelled_advert_is_no_news_even_if_it_is_quoted(new_watch):
    watch, toll = new_watch("How much is the Kanda Bridge toll?"), "The Kanda Bridge toll is $4."
    watch.run(toll)
    assert watch.run(f"Sponsored: skip the Kanda Bridge toll for $9.\n{toll}") == []


def test_a_repost_that_runs_into_other_words_is_no_change(new_watch):
    watch, fact = new_watch("What is the table made of?"), "Table: oak, steel"
    watch.run(fact, quote=[fact])
    assert watch.run(fact, f"{fact} Thanks for reading our weekly newsletter", quote=[fact]) == []


def test_each_part_of_a_question_is_watched(new_watch):
    watch = new_watch("How long is the Kanda Bridge, and when will it close?")
    watch.run(PAGE)
    closing = "The Kanda Bridge will close in 2040."
    assert watch.run(PAGE, closing) == [("added", None, closing)]
    assert [answer.text for answer in watch.baseline.answers] == ["1,200 m", "2040"]


def test_a_part_that_was_worded_otherwise_keeps_one_answer(new_watch):
    watch = new_watch("How long is the Kanda Bridge, and when will it close?")
    page = f"{PAGE}\nThe Kanda Bridge will close in 2040."
    watch.run(page)
    length, closing = answers = watch.baseline.answers
    watch.baseline = watch.baseline.replace(answers=[length, closing.replace(question="when will it close?")])
    assert (watch.run(page), watch.baseline.answers) == ([], answers)


def test_the_baseline_does_not_grow_without_end(watch):
    watch.run(*(f"The Kanda Bridge is {1001 + n} m long." for n in range(MOST_PAGES + 5)), quote=["m long"])
    assert len(watch.baseline.claims) == MOST_CLAIMS
    assert len(watch.baseline.pages) <= MOST_PAGES + MOST_CLAIMS
    assert set(watch.baseline.cited_urls) <= watch.baseline.pages.keys()


def test_a_page_that_a_search_finds_too_is_still_one_that_the_user_named():
    retrieval = source(PAGE).retrieval
    found = [
        Candidate.model_construct(retrieval_id=retrieval.retrieval_id, found_via=via)
        for via in ("search", "url")
    ]
    assert Versions(None, [retrieval], {}.get, found).named == {URL}
