import os
import pty
import termios

import pytest

import citewatch
from citewatch.errors import InputError
from citewatch.flows.steps.review_queue import ReviewQueue
from citewatch.mcp.stored import sources_of
from citewatch.report.formats import render
from citewatch.storage.database import Store
from tests.support.bridge import QUESTION, bridge_page, length, page_that_links_to, quotes
from tests.support.engines import FakeEngine, Hit
from tests.support.project import eventually
from tests.support.web import article


def two_pages(site):
    site["/good"] = bridge_page()
    site["/rumour"] = article("Gossip", f"{length('9,000')} Or so a man at the harbour was heard to say.")
    return [site.url("/good"), site.url("/rumour")]


def test_decisions_give_the_answer_and_hold_until_the_text_changes(project, site):
    urls = two_pages(site)
    waiting = project.json("ask", QUESTION, "--url", urls[0], "--url", urls[1], "--review", "manual", code=4)
    run_id = waiting["run_id"]
    assert waiting["claims"] == []
    assert length("9,000") in project.run("review", run_id).stdout
    assert "source-7" in project.run("review", run_id, "source-7", "relevant", code=2).stderr
    project.run("review", run_id, "source-0", "relevant", "--reason", "the owner's page")
    project.run("review", run_id, "source-1", "irrelevant", "--reason", "hearsay", "--by", "desk")

    report = project.json("resume", run_id)
    assert (report["run_id"], report["status"]) == (run_id, "answered")
    assert [claim["text"] for claim in report["claims"]] == [length()]
    turned_down = report["candidates"][1]
    assert (turned_down["review_reason"], turned_down["reviewed_by"], bool(turned_down["reviewed_at"])) == (
        "hearsay",
        "desk",
        True,
    )
    assert site.hits("/good") == 1

    assert quotes(citewatch.research(QUESTION, urls=urls)) == [length()]
    site["/good"] = bridge_page("1,280")
    later = citewatch.research(QUESTION, urls=urls, review="manual", max_age=0)
    assert (later.status, [each.review_state for each in later.candidates]) == (
        "awaiting_review",
        ["needs_review", "irrelevant"],
    )


@pytest.mark.heavy
def test_resuming_a_deep_run_reads_nothing_more_once_the_approved_pages_answer(project, site):
    good, rumour = two_pages(site)
    project.use(FakeEngine(site, "tavily", [Hit(good), Hit(rumour)]))
    project.configure(fetch={"max_pages": 3})
    waiting = citewatch.research(QUESTION, review="manual", depth=3)
    assert "left for a later round" in waiting.candidates[1].selection_reason
    project.run("review", "last", "source-0", "relevant")
    assert (project.json("resume", "last")["status"], site.hits("/rumour")) == ("answered", 0)


def test_on_a_terminal_each_decision_is_one_key(project, site):
    run_id = citewatch.research(QUESTION, urls=two_pages(site), review="manual").run_id
    ours, theirs = pty.openpty()
    process = project.start("review", run_id, stdin=theirs, stdout=theirs, stderr=theirs)
    for key in (b"r", b"i"):
        shown = b""
        while b"[q]uit" not in shown:
            shown += os.read(ours, 4096)
        eventually(lambda: not termios.tcgetattr(theirs)[3] & termios.ICANON)
        os.write(ours, key)
    assert process.wait(60) == 0
    assert [each["review_state"] for each in project.json("review", run_id)] == ["relevant", "irrelevant"]
    os.close(ours)
    os.close(theirs)


def test_a_form_that_is_read_late_does_not_undo_a_later_decision(project, site):
    waiting = citewatch.research(QUESTION, urls=two_pages(site), review="manual")
    queue = ReviewQueue(Store(project.home), waiting.run_id)
    queue.decide("source-1", "irrelevant", "hearsay", "desk")
    queue.decide_all(
        dict.fromkeys(["source-0", "source-1"], ("relevant", "fine")), "ana", waiting.finished_at
    )
    assert [each["reviewed_by"] for each in project.json("review", "last")] == ["ana", "desk"]


@pytest.mark.heavy
def test_each_round_waits_for_its_own_pages(project, site):
    site["/walks"], site["/facts"] = page_that_links_to("/facts"), bridge_page()
    citewatch.research(QUESTION, urls=[site.url("/walks")], review="manual", depth=2)
    ReviewQueue(Store(project.home), "last").decide("source-0", "relevant", "", "ana")
    second = project.json("resume", "last", code=4)
    assert [each["review_state"] for each in second["candidates"]] == ["relevant", "needs_review"]
    assert (second["claims"], second["nearest"]) == ([], [])
    ReviewQueue(Store(project.home), "last").decide("source-1", "relevant", "", "ana")
    done = citewatch.Report(**project.json("resume", "last"))
    assert (quotes(done), done.usage.rounds, site.hits("/facts")) == ([length()], 2, 1)


@pytest.mark.heavy
def test_the_text_of_a_page_that_was_turned_down_is_in_no_format(project, site):
    citewatch.research(QUESTION, urls=two_pages(site), review="manual")
    project.run("review", "last", "source-1", "irrelevant", "--reason", "hearsay", "--by", "desk")
    assert project.json("resume", "last", code=4)["status"] == "awaiting_review"
    project.run("review", "last", "source-0", "superseded")
    report = citewatch.Report(**project.json("resume", "last", code=1))
    assert "A reviewer turned down 2 pages" in render(report, "markdown")
    with pytest.raises(InputError, match="reviewer turned down"):
        sources_of(report, report.candidates[1].retrieval_id)
    for format in ("text", "markdown", "html", "json", "prov"):
        assert "metres long" not in project.run("show", "last", "--format", format, code=None).stdout
