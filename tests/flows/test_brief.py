"""Briefs, asked once and on a watch, with a scripted model and without one."""

import json
import re
from threading import Barrier, Event

import pytest

import citewatch
from citewatch.api import run_for_report
from citewatch.flows.resume import resume_brief
from citewatch.flows.steps.review_queue import ReviewQueue
from citewatch.flows.watch import watch
from citewatch.report.waiting import waiting_pages
from citewatch.settings.load import load_settings
from citewatch.storage.database import Store
from citewatch.storage.integrity import inspect_run
from citewatch.tasks.verify.recompute import working_faults
from tests.support import chat
from tests.support.engines import FakeEngine, Hit
from tests.support.web import Reply, article

TOPIC = "What should hauliers know about the Varde Bridge?"
TOLL, WEIGHT = "What is the toll for a lorry?", "What is the weight limit?"
OPENED = "The Varde Bridge opened in 1998."
SUMMARY = "The Varde Bridge has a toll and a weight limit."
FILLER = (
    "The crossing joins two quiet districts, and the road follows the shore on both sides of the water. " * 2
)


def tolls(price=12, *more):
    return article(
        "Varde Bridge tolls", f"The toll for a lorry on the Varde Bridge is ${price}.", *more, FILLER
    )


def limits(tonnes=44):
    return article(
        "Varde Bridge rules", f"The weight limit on the Varde Bridge is {tonnes} tonnes.", OPENED, FILLER[5:]
    )


def asked(request):
    return (
        chat.prompt_text(request).rpartition("Question: ")[2]
        if chat.schema_name(request) == "answer"
        else None
    )


def model(request):
    """It writes the sentences that it is shown about its question, and both sections say when the bridge opened."""
    if chat.schema_name(request) == "plan":
        sections = [("Tolls", TOLL, "Varde Bridge toll"), ("Limits", WEIGHT, "Varde Bridge weight limit")]
        return {"sections": [dict(zip(("heading", "question", "query"), it, strict=True)) for it in sections]}
    if chat.schema_name(request) == "summary":
        every = [line["sentence"] for line in chat.lines_sent(request, "sentence")]
        return {"summary": [chat.concluded(SUMMARY, *every), chat.concluded("It cost $90 million.", 1)]}
    text = "\n".join(passage["text"] for passage in chat.passages_sent(request))
    word = "toll" if asked(request) == TOLL else "weight limit"
    found = re.findall(rf"^(?:The|A) {word} .*|^The Varde Bridge opened.*", text, re.MULTILINE)
    return chat.answer(*map(chat.claim, sorted(found, key=OPENED.__eq__))) | {"layout": "list"}


def sentences(report):
    return {each.heading: [report.claims[at].text for at in each.claims] for each in report.sections}


def is_sound(project, report):
    cited = {each.candidate_id for claim in report.claims for each in claim.citations}
    assert cited == {each.candidate_id for each in report.candidates if each.evidence_state == "cited"}
    return inspect_run(Store(project.home), report.run_id, working_faults).faults == []


@pytest.fixture
def urls(site):
    site["/tolls"], site["/rules"], site["/told"] = tolls(), limits(), "ok"
    return [site.url("/tolls"), site.url("/rules")]


@pytest.fixture
def server(project, site):
    server = chat.ChatServer(site, model)
    project.configure(llm={"base_url": server.base_url, "model": "scripted"})
    return server


def test_a_model_plans_writes_side_by_side_and_sums_up(project, site, urls, server, prefect_api):
    engine = FakeEngine(site, "searxng", [Hit(url, "Varde Bridge") for url in urls])
    project.use(engine)
    together = Barrier(2, timeout=60)
    server.replies = [lambda request: (asked(request) and together.wait(), model(request))[1]]
    report = citewatch.brief(TOPIC)

    assert sentences(report) == {
        "Tolls": ["The toll for a lorry on the Varde Bridge is $12.", OPENED][
            : len(report.sections[0].claims)
        ],
        "Limits": ["The weight limit on the Varde Bridge is 44 tonnes.", OPENED][
            : len(report.sections[1].claims)
        ],
    }
    assert [claim.text for claim in report.claims].count(OPENED) == 1
    assert [(report.claims[at].text, report.claims[at].kind) for at in report.summary] == [
        (SUMMARY, "concluded")
    ]
    assert [each.text for each in report.rejected] == ["It cost $90 million."]
    assert [each.query for each in report.searches if each.query == TOPIC] == [TOPIC]
    assert (report.usage.searches, report.usage.llm_calls, len(server.requests)) == (3, 4, 4)
    assert (site.hits("/tolls"), site.hits("/rules")) == (1, 1)
    assert sorted(each.review_state for each in report.candidates) == ["relevant"] * 2 + ["superseded"] * 4
    assert is_sound(project, report)


@pytest.fixture
def watched(project, site, urls):
    def run(**standing):
        if standing:
            notify = [site.url("/told").replace("http", "json")]
            shared = {"name": "varde", "question": TOPIC, "brief": True, "urls": urls, "notify": notify}
            project.configure(watch=[shared | standing])
        before = len(site.requests)
        report = run_for_report(load_settings(), lambda: watch("varde"))
        assert is_sound(project, report)
        calls = [request for request in site.requests[before:] if request.path == chat.PATH]
        return report, sorted(asked(request) or chat.schema_name(request) for request in calls)

    return run


def told(site):
    return [request.json for request in site.requests if request.path == "/told"]


def test_a_watch_writes_only_the_section_whose_evidence_changed(site, server, watched):
    first, _ = watched(outline=[TOLL, WEIGHT])
    same, calls = watched()
    assert (calls, sentences(same), same.changes.changed) == ([], sentences(first), False)

    site["/tolls"] = tolls(15)
    assert watched()[1] == [TOLL, "summary"]
    [notice] = told(site)
    assert notice["title"] == f"varde: 1 section changed: {TOLL}"
    assert re.search(
        rf"{re.escape(TOLL)}\nBefore: The toll .* \$12\.\nNow: The toll .* \$15\.", notice["message"]
    )
    assert WEIGHT not in notice["message"]


@pytest.mark.heavy
def test_a_watch_keeps_its_plan_outlasts_an_outage_and_tells_what_is_added(project, site, server, watched):
    first, calls = watched(limit=5)
    assert calls == [TOLL, WEIGHT, "plan", "summary"]
    site["/tolls"] = Reply("Down", 404)
    blind, calls = watched()
    assert (TOLL in calls, blind.changes.changed, sentences(blind)["Tolls"][1:]) == (False, False, [])
    site["/tolls"] = tolls().replace("<body>", "<body><!-- another build -->")
    back, calls = watched()
    assert (calls, sentences(back), told(site)) == ([], sentences(first), [])

    added = "A toll of $30 applies to a lorry with a trailer."
    site["/tolls"] = tolls(12, added)
    assert watched()[1] == [TOLL, "summary"]
    assert f"Tolls\nAdded: {added}" in told(site)[0]["message"]
    assert added in project.run("watch", "history", "varde", "--format", "html").stdout
    assert "a brief of 2 sections" in project.run("watch", "list", "--format", "json").stdout


@pytest.mark.heavy
def test_without_a_model_the_sections_are_the_pages_words_and_can_be_watched(project, site, urls, watched):
    (project.folder / "outline.txt").write_text(f"1. {TOLL}\n2. {WEIGHT}\n3. Who painted the mural?\n")
    options = [TOPIC, "--outline", "outline.txt", "--url", urls[0], "--url", urls[1]]
    assert project.json("brief", *options, "--dry-run")["sections"] == 3
    assert site.requests == []
    report = project.json("brief", *options)
    assert [[report["claims"][at]["text"] for at in each["claims"]] for each in report["sections"]] == [
        ["The toll for a lorry on the Varde Bridge is $12."],
        ["The weight limit on the Varde Bridge is 44 tonnes."],
        [],
    ]
    assert report["sections"][2]["gaps"]
    project.run("verify", "last")

    watched(outline="outline.txt")
    site["/rules"] = limits(40)
    [change] = watched()[0].changes.answer_changes
    assert (change.section, "44" in change.before, "40" in change.after) == (WEIGHT, True, True)


@pytest.mark.heavy
def test_resume_writes_only_what_an_interrupted_brief_lacks(project, site, urls, server):
    project.configure(llm={"parallel": 1})
    waiting, released = Event(), Event()

    def stalling(request):
        if asked(request) == WEIGHT:
            waiting.set()
            released.wait(60)
        return model(request)

    server.replies = [stalling]
    process = project.start("brief", TOPIC, "--url", urls[0], "--url", urls[1])
    assert waiting.wait(200)
    process.terminate()
    run_id = re.search(r"sections are kept: `citewatch resume (\w+)`", process.communicate()[1])[1]
    released.set()
    before = len(server.requests)
    report = project.json("resume", run_id)
    assert [asked(request) for request in server.requests[before:]] == [WEIGHT, None]
    assert (report["run_id"], [bool(each["claims"]) for each in report["sections"]]) == (run_id, [True, True])
    assert (site.hits("/tolls"), site.hits("/rules")) == (1, 1)
    project.run("verify", run_id)


@pytest.mark.heavy
def test_a_model_that_fails_costs_no_brief_and_resume_asks_it_again(project, urls, server):
    server.replies = [chat.error(401, "No such key")]
    report = citewatch.brief(TOPIC, outline=[TOLL], urls=urls)
    assert (report.status, report.sections[0].gaps[0].cause.code) == ("answered", "picked_instead")
    assert "no_plan" in [gap.cause.code for gap in citewatch.brief(TOPIC, urls=urls).gaps]
    server.replies = [model]
    again = run_for_report(load_settings(), lambda: resume_brief(report.run_id))
    assert (again.sections[0].gaps, again.sections[0].layout) == ([], "list")
    assert is_sound(project, again)


@pytest.mark.heavy
def test_pages_are_reviewed_once_for_the_whole_brief(project, urls, server):
    report = citewatch.brief(TOPIC, outline=[TOLL, WEIGHT], urls=urls, review="manual")
    assert (report.status, server.requests) == ("awaiting_review", [])
    project.run("review", report.run_id, "source-0", "relevant")
    project.run("review", report.run_id, "source-1", "irrelevant")
    done = project.json("resume", report.run_id)
    assert [len(each["claims"]) for each in done["sections"]] == [1, 0]
    assert "44 tonnes" not in json.dumps([request.json for request in server.requests])


@pytest.mark.heavy
def test_a_brief_is_planned_from_approved_pages_and_waits_again_for_its_sections(project, site, urls, server):
    site["/rumour"] = tolls(999, "Or so a man at the harbour was heard to say.")
    first, later = [Hit(site.url("/rumour")), Hit(urls[0])], [Hit(urls[1])]
    project.use(FakeEngine(site, "tavily", lambda sent: later if "weight" in sent["query"] else first))

    def decide(report, **verdicts):
        """Returns each candidate's id, by the end of its address."""
        waiting = {page.url.rpartition("/")[2]: page.candidate.candidate_id for page in waiting_pages(report)}
        assert (waiting.keys(), report.claims) == (verdicts.keys(), [])
        choices = {waiting[name]: (verdict, "") for name, verdict in verdicts.items()}
        ReviewQueue(Store(project.home), report.run_id).decide_all(choices, "ana")
        return citewatch.Report(**project.json("resume", report.run_id, code=None))

    report = citewatch.brief(TOPIC, review="manual")
    assert server.requests == []
    planned = decide(report, rumour="irrelevant", tolls="relevant")
    assert {(each.candidate_id, each.url) for each in report.candidates} <= {
        (each.candidate_id, each.url) for each in planned.candidates
    }
    done = decide(planned, rules="relevant")
    assert all(sentences(done).values())
    assert is_sound(project, done)
    assert "999" not in " ".join(chat.prompt_text(request) for request in server.requests)


@pytest.mark.heavy
def test_what_a_model_read_in_a_file_is_never_searched_for(project, site, urls, server):
    engine = FakeEngine(site, "searxng", [Hit(urls[1], "Varde Bridge")])
    project.use(engine)
    (project.folder / "tolls.html").write_text(tolls())
    searching = chat.looking(("search", "toll for a lorry"))
    server.replies = [
        lambda request: searching if "is offered" in chat.prompt_text(request) else model(request)
    ]
    report = citewatch.brief(TOPIC, files=["tolls.html"], engines=["searxng"], depth=2)
    assert {each.query for each in report.searches} == {TOPIC}
    assert all(sentences(report).values())
