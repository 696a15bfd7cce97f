"""A scripted model that looks, searches and calculates, through the real flow."""

import pytest

import citewatch
from tests.support import chat
from tests.support.annual_report import INCOME, MARGIN, REVENUE, annual_report
from tests.support.bridge import FILLER, QUESTION, bridge_page, length, other_page, quotes
from tests.support.engines import FakeEngine, Hit
from tests.support.project import eventually
from tests.support.web import article

READ = chat.looking(("read", "income statement", 1))
WORKED = chat.answer(
    chat.claim(REVENUE, "Revenue"),
    chat.claim(INCOME, "Operating income"),
    chat.calculated(
        "Aster's operating margin was 15.0% in 2022.",
        "income / revenue * 100",
        income=("$180 million", 1),
        revenue=("$1,200 million", 0),
    ),
    answers=[chat.short("15.0%", 2)],
)
REST = "Let the loaf rest for a day before you slice it, since the crumb stays wet until it has set."


@pytest.fixture
def model(project, site):
    (project.folder / "aster.html").write_text(annual_report())
    (project.folder / "bread.html").write_text(other_page())

    def model(*replies):
        server = chat.ChatServer(site, *replies)
        project.configure(llm={"base_url": server.base_url, "model": "scripted"})
        return server

    return model


def until_told_to_answer(request):
    if "No looks are left" in chat.prompt_text(request):
        return chat.completion(WORKED, tokens=None)
    return chat.completion(chat.looking(("read", "Risk Factors"), ("read", "income statement")), tokens=None)


def test_a_look_is_a_task_and_a_step_and_leads_to_a_calculation(model, prefect_api):
    server = model(READ, WORKED)
    report = citewatch.research(MARGIN, files=["aster.html"])
    assert [(each.text, each.value.number, each.confidence) for each in report.answers] == [
        ("15.0%", 15, None)
    ]
    assert ([each.kind for each in report.claims], report.rejected) == (
        ["calculated", "stated", "stated"],
        [],
    )
    assert [report.claims[each.claim].text for each in report.claims[0].calculation.inputs] == [
        INCOME,
        REVENUE,
    ]
    assert [(each.tool, each.text, each.retrieval_id) for each in report.steps] == [
        ("read", "income statement", report.retrievals[0].retrieval_id)
    ]
    first, second = map(chat.passages_sent, server.requests)
    assert all(passage in second for passage in first)
    assert "Consolidated Balance Sheets" in chat.lines_sent(server.requests[0], "source")[0]["outline"]
    flow_run = prefect_api.latest_run(MARGIN)
    eventually(lambda: "read: income statement" in prefect_api.task_names(flow_run))


@pytest.mark.parametrize(("limits", "calls"), [({"looks": 2}, 3), ({"looks": 0}, 1), ({"tokens": 7000}, 2)])
def test_at_a_cap_it_answers_from_what_it_has(project, model, limits, calls):
    server = model(until_told_to_answer)
    project.configure(limits=limits)
    report = citewatch.research(
        "What were Aster's revenue and operating income in 2022?", files=["aster.html"]
    )
    assert (report.claims[0].kind, len(server.requests)) == ("calculated", calls)
    assert report.usage.input_tokens + report.usage.output_tokens <= limits.get("tokens", 100_000)


@pytest.mark.heavy
def test_a_slow_model_is_told_to_answer_while_there_is_time(model, monkeypatch):
    from citewatch.flows.runtime.context import RunContext

    def slowly(request):
        monkeypatch.setattr(RunContext, "seconds_left", 1e-6)
        return until_told_to_answer(request)

    server = model(slowly)
    assert citewatch.research(MARGIN, files=["aster.html"]).answers[0].text == "15.0%"
    assert len(server.requests) == 2


@pytest.mark.heavy
def test_a_model_that_only_ever_looks_ends_in_a_gap(project, model):
    model(READ)
    project.configure(limits={"looks": 1})
    report = citewatch.research(MARGIN, files=["aster.html"])
    assert (report.answers, len(report.steps)) == ([], 1)
    assert any("limits.looks" in gap.detail for gap in report.gaps)


def test_a_server_that_takes_only_short_prompts_gets_shorter_ones(model):
    def reply(request):
        if (tokens := len(chat.prompt_text(request)) // 4) > 1800:
            limit = "This model's maximum context length is 2400 tokens."
            return chat.error(400, f"{limit} However, your request has {tokens + 600} input tokens.")
        return WORKED if chat.lines_sent(request, "look") else READ

    model(reply)
    assert citewatch.research(MARGIN, files=["aster.html"]).answers[0].text == "15.0%"


def test_a_rejected_claim_goes_back_once_and_the_picker_does_not_stand_in(site, model):
    site["/page"] = bridge_page()
    wrong = chat.answer(chat.claim(length("2,000"), length()))
    server = model(wrong, chat.answer(chat.claim(length())), wrong)
    mended = citewatch.research(QUESTION, urls=[site.url("/page")])
    assert ([each.text for each in mended.claims], mended.rejected) == ([length()], [])
    assert "1,210" in chat.lines_sent(server.requests[1], "rejected")[0]["reason"]
    report = citewatch.research(QUESTION, urls=[site.url("/page")])
    assert (report.status, report.answers, len(report.rejected), len(server.requests)) == (
        "no_evidence",
        [],
        1,
        4,
    )


def test_a_given_file_is_open_whatever_the_automatic_review_says_but_a_persons_holds(project, model):
    question = "When may I cut sourdough?"
    server = model(chat.looking(("find", "slice loaf")), chat.answer(chat.claim(REST), gaps=["Its kind"]))
    report = citewatch.research(question, files=["bread.html"], depth=2)
    [candidate] = report.candidates
    assert (quotes(report), candidate.review_state, candidate.reviewed_by) == ([REST], "relevant", "scripted")
    project.run("review", "last", "source-0", "irrelevant", "--reason", "Not mine")
    assert (citewatch.research(question, files=["bread.html"]).claims, len(server.requests)) == ([], 2)


@pytest.mark.heavy
def test_a_cited_page_stays_relevant_through_a_round_that_adds_nothing(project, site, model):
    site["/bread"], site["/bridge"] = other_page(), bridge_page()
    project.use(
        FakeEngine(site, "tavily", lambda sent: [Hit(site.url("/bridge"))] * ("rye" in sent["query"]))
    )
    server = model(
        chat.looking(("find", "slice loaf")),
        chat.answer(chat.claim(REST), gaps=["Its kind"]),
        {"queries": ["cut rye sourdough"]},
    )
    question = "When may I cut sourdough?"
    report = citewatch.research(question, urls=[site.url("/bread")], engines=["tavily"], depth=2)
    assert (quotes(report), report.usage.rounds, len(server.requests)) == ([REST], 2, 3)
    assert [each.reviewed_by for each in report.candidates if each.review_state == "relevant"] == ["scripted"]


@pytest.mark.heavy
def test_under_manual_review_the_model_waits_and_sees_only_what_was_approved(project, model):
    server = model(chat.looking(("find", "loaf"), ("read", "income statement")), WORKED)
    waiting = citewatch.research(MARGIN, files=["aster.html", "bread.html"], review="manual")
    assert (waiting.status, server.requests) == ("awaiting_review", [])
    project.run("review", "last", "source-0", "relevant", "--reason", "Mine")
    resumed = project.json("resume", "last")
    assert (resumed["answers"][0]["text"], len(resumed["steps"])) == ("15.0%", 2)
    assert "Rye dough" not in chat.prompt_text(server.requests[-1])


@pytest.mark.parametrize(
    ("depth", "found", "searches"), [(1, "/survey", 1), (2, "/survey", 2), (2, "/news", 2)]
)
def test_a_search_is_a_further_round_and_the_model_answers_after_it(
    project, site, model, depth, found, searches
):
    news = "The road agency has surveyed how long the Varde Bridge is."
    site["/news"], site["/survey"] = article("Varde Bridge surveyed", news, FILLER), bridge_page()
    project.use(
        FakeEngine(
            site, "tavily", lambda sent: [Hit(site.url(found if "survey" in sent["query"] else "/news"))]
        )
    )
    server = model(
        chat.looking(("search", "Varde Bridge survey")),
        lambda request: chat.answer(chat.claim(length() if length() in chat.prompt_text(request) else news)),
    )
    report = citewatch.research(QUESTION, depth=depth)
    assert quotes(report) == [length() if (depth, found) == (2, "/survey") else news]
    assert (len(report.searches), len(server.requests), report.steps[0].tool) == (searches, 2, "search")
    assert ("Search is offered" in chat.prompt_text(server.requests[0])) == (depth == 2)


def test_without_an_engine_no_search_is_offered(model):
    server = model(chat.looking(("search", "Aster margin"), ("read", "income statement")), WORKED)
    report = citewatch.research(MARGIN, files=["aster.html"], depth=3)
    assert (report.searches, report.answers[0].text) == ([], "15.0%")
    assert chat.lines_sent(server.requests[1], "look")[0]["note"] == "Search is not offered."


def test_a_tables_cell_may_be_calculated(model):
    model(READ, WORKED)
    columns = {"Margin": "What was {company}'s operating margin in 2022?"}
    cell = citewatch.table([{"company": "Aster"}], columns, files=["aster.html"]).rows[0].cells["Margin"]
    assert (cell.text, cell.value.number, cell.claims[0].kind) == ("15.0%", 15, "calculated")
