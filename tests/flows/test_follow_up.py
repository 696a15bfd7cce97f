"""`ask --after`"""

import json

import pytest

import citewatch
from tests.support import chat
from tests.support.bridge import QUESTION, bridge_page, quotes
from tests.support.engines import FakeEngine, Hit
from tests.support.web import article

OPENED, TOLL = "The Varde Bridge opened in 1998.", "The toll on the Varde Bridge is 12 euros."
DESIGNED = "The Varde Bridge was designed by Jane Roe."


def searched(engine):
    return json.dumps(engine.sent)


def bridge_and_toll(project, site):
    """The engine finds the toll's page only after the first run."""
    site["/bridge"], site["/toll"] = bridge_page("1,210", OPENED), article("Varde Bridge", TOLL, DESIGNED)
    engine = FakeEngine(site, "tavily", [Hit(site.url("/bridge"))])
    project.use(engine)
    project.configure(fetch={"max_pages": 1})
    first = citewatch.research(QUESTION)
    engine.found = [Hit(site.url("/toll"))]
    return engine, first


def test_a_follow_up_starts_from_the_earlier_pages_and_searches_only_for_what_they_lack(project, site):
    engine, first = bridge_and_toll(project, site)
    second = citewatch.research("When did it open?", after="last")
    assert (second.follows, second.asked) == (first.run_id, "When did it open?")
    assert (second.question, quotes(second), second.searches) == ("When did Varde Bridge open?", [OPENED], [])
    third = citewatch.research("When did it open, and who designed it?", after=second.run_id[:6])
    assert (quotes(third), site.hits("/bridge"), len(engine.requests)) == ([OPENED, DESIGNED], 1, 2)
    assert [search.query for search in third.searches] == ["who designed Varde Bridge?"]


@pytest.mark.heavy
def test_a_model_reads_the_question_and_the_report_shows_how(project, site):
    engine, first = bridge_and_toll(project, site)
    read = "How much is the toll on the Varde Bridge?"

    def reply(request):
        if chat.schema_name(request) == "question":
            return {"question": read}
        return chat.answer(chat.claim(TOLL)) if TOLL in chat.prompt_text(request) else chat.answer()

    server = chat.ChatServer(site, reply)
    project.configure(llm={"base_url": server.base_url, "model": "scripted"})
    shown = project.run("ask", "Does crossing that cost anything?", "--after", "last").stdout
    assert shown.startswith(f"{read}\nFollows run {first.run_id}. The language model read “Does crossing")
    assert (TOLL in shown, read in searched(engine)) == (True, True)
    assert "1,210 metres" in chat.prompt_text(server.requests[0])


def test_no_word_of_a_file_reaches_a_search(project, site):
    (project.folder / "notes.md").write_text("The code name of the Varde Bridge project is Zephyrine.")
    engine = FakeEngine(site, "tavily", [Hit(site.url("/toll"))])
    site["/toll"] = article("Varde Bridge tolls", TOLL)
    project.use(engine)
    citewatch.research("What is the code name of the Varde Bridge project?", files=["notes.md"])

    def reply(request):
        if chat.schema_name(request) == "question":
            return {"question": "What is the toll for Zephyrine, the Varde Bridge project?"}
        if chat.schema_name(request) == "queries":
            return {"queries": ["Zephyrine toll", "Varde Bridge toll"]}
        is_first = not chat.lines_sent(request, "look") and TOLL in chat.prompt_text(request)
        return chat.looking(("search", "Zephyrine toll")) if is_first else chat.answer()

    project.configure(llm={"base_url": chat.ChatServer(site, reply).base_url, "model": "scripted"})
    report = citewatch.research("What is the toll for that?", after="last", engines=["tavily"], depth=3)
    assert "Zephyrine" in report.question
    assert report.searches[0].query == "What is the toll for that (Varde Bridge)?"
    assert "zephyr" not in searched(engine).lower()


@pytest.mark.heavy
def test_after_a_run_on_files_nothing_is_searched_and_a_failing_model_is_told(project, site):
    (project.folder / "bridge.html").write_text(bridge_page("1,210", OPENED))
    engine, server = FakeEngine(site, "tavily", []), chat.ChatServer(site, chat.error(400, "no"))
    project.use(engine)
    project.configure(llm={"base_url": server.base_url, "model": "scripted"})
    citewatch.research(QUESTION, files=["bridge.html"], llm="none")
    assert citewatch.research("Who painted it?", after="last").status == "no_evidence"
    assert (engine.requests, server.requests) == ([], [])
    report = citewatch.research("When did it open?", after="last", llm="scripted")
    assert (quotes(report), engine.requests) == ([OPENED], [])
    assert "follow_up_unread" in [gap.reason for gap in report.gaps]


@pytest.mark.heavy
def test_a_reviewed_follow_up_is_still_one_when_it_is_resumed(project, site):
    _, first = bridge_and_toll(project, site)
    waiting = project.json("ask", "When did it open?", "--after", "last", "--review", "manual", code=4)
    assert "awaits review" in project.run("ask", "Why?", "--after", "last", code=2).stderr
    project.run("review", "last", "source-0", "relevant")
    report = project.json("resume", "last")
    assert (report["follows"], report["question"]) == (first.run_id, waiting["question"])
    assert report["claims"][0]["text"] == OPENED


def test_what_cannot_be_followed_up_says_why(offline_project):
    with pytest.raises(citewatch.InputError, match="no run 'last'"):
        citewatch.research(QUESTION, after="last")
    with pytest.raises(citewatch.InputError, match="names no run"):
        citewatch.research(QUESTION, after=" ")
    with pytest.raises(citewatch.InputError, match="`after`"):
        citewatch.table(["Varde Bridge"], {"Length": "How long is {subject}?"}, after="last")


@pytest.mark.heavy
def test_a_brief_can_be_followed_up_and_the_answer_handed_in(project, site):
    site["/bridge"] = bridge_page("1,210", OPENED)
    first = citewatch.brief("The Varde Bridge", outline=[QUESTION], urls=[site.url("/bridge")])
    project.run("ask", "When did it open?", "--after", first.run_id, "--output", "opened.docx")
    [statement] = project.json("check", "opened.docx")["statements"]
    assert (statement["text"], site.hits("/bridge")) == (OPENED, 1)
