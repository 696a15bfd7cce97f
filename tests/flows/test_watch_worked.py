"""Watches whose answer a scripted model states, calculates or concludes."""

import re
from datetime import timedelta

import pytest

from citewatch.api import run_for_report
from citewatch.flows.watch import watch
from citewatch.settings.load import load_settings
from citewatch.storage.database import Store
from citewatch.storage.integrity import inspect_run
from citewatch.tasks.verify.recompute import working_faults
from citewatch.text.timing import today
from tests.support import chat
from tests.support.annual_report import MARGIN, REVENUE, statement
from tests.support.bridge import FILLER, QUESTION, bridge_page, length
from tests.support.engines import FakeEngine, Hit
from tests.support.web import Reply, article

ABOVE = "Was Aster's operating margin above 14% in 2022?"


def accounts(income=180, note="Aster makes garden tools."):
    rows = ("Revenue", "$1,200", "$1,000"), ("Operating income", income, "129")
    table = statement("Consolidated Statements of Earnings", *rows)
    return f"<title>Aster annual report</title><main><h1>Aster annual report</h1><p>{note} {FILLER}</p>{table}</main>"


def margin(said="Aster's operating margin was {} in 2022.", digits=1, name="income", verdict=None):
    """A model that works from the income that it is shown."""

    def reply(request):
        income = int(re.search(r"Operating income\D+2022: \$?(\d+)", chat.prompt_text(request))[1])
        result = f"{income / 12:.{digits}f}%"
        inputs = {name: (f"${income} million", 1), "revenue": ("$1,200 million", 0)}
        claims = [
            chat.claim(REVENUE, "Revenue"),
            chat.claim(f"Aster's operating income was ${income} million in 2022.", "Operating income"),
            chat.calculated(said.format(result), f"{name} / revenue * 100", **inputs),
        ]
        if verdict is None:
            return chat.answer(*claims, answers=[chat.short(result, 2)])
        return chat.answer(
            *claims, chat.concluded(verdict, 2), answers=[chat.short(verdict.split(",")[0], 3)]
        )

    return reply


@pytest.fixture
def watched(project, site):
    site["/aster"], site["/told"] = accounts(), "ok"
    server = chat.ChatServer(site, margin())
    project.configure(llm={"base_url": server.base_url, "model": "scripted"})

    def run(reply=None, **standing):
        """Gives the result, which `verify` must accept, and the number of calls."""
        if standing:
            notify = [site.url("/told").replace("http", "json")]
            project.configure(watch=[{"name": "aster", "notify": notify, **standing}])
        server.replies, before = [reply] if reply else server.replies, len(server.requests)
        result = run_for_report(load_settings(), lambda: watch("aster"))
        assert inspect_run(Store(project.home), result.run_id, working_faults).faults == []
        return result, len(server.requests) - before

    run.server = server
    return run


def told(site):
    return [request.json for request in site.requests if request.path == "/told"]


def test_a_result_is_kept_reworded_in_silence_and_told_when_an_input_moves(project, site, watched):
    first, _ = watched(question=MARGIN, urls=[site.url("/aster")])
    kept, calls = watched()
    assert (calls, kept.answers, kept.changes.changed) == (0, first.answers, False)
    assert {each.retrieval_id for each in kept.claims[0].citations} == {kept.retrievals[0].retrieval_id}
    site["/aster"] = accounts(note="Aster makes rakes.")
    assert watched(margin("In 2022 the operating margin came to {}.", 0, "profit"))[1] == 1
    site["/aster"] = Reply("Down", 503)
    assert [each.kind for each in watched()[0].changes.items] == ["unreachable"] * 2
    assert told(site) == []

    site["/aster"] = accounts(192)
    watched(margin())
    assert watched()[1] == 0
    [notice] = told(site)
    assert notice["title"] == "aster: 15% → 16.0%"
    assert (
        "Calculated: income / revenue * 100\nInput income: $180 million → $192 million" in notice["message"]
    )
    assert re.search("Before: .*180.*Now: .*192", notice["message"], re.DOTALL)
    assert "Revenue" not in notice["message"]
    assert (
        "$180 million → $192 million" in project.run("watch", "history", "aster", "--format", "html").stdout
    )


@pytest.mark.heavy
def test_a_model_that_failed_is_asked_again_and_the_picker_gives_no_result(site, watched):
    watched(question=MARGIN, urls=[site.url("/aster")])
    site["/aster"] = accounts(192)
    watched(chat.error(401, "No such key"))
    assert watched(margin())[1] == 1
    assert [each["title"] for each in told(site)] == ["aster: 15.0% → no answer", "aster: no answer → 16.0%"]


@pytest.mark.heavy
def test_a_conclusion_is_told_when_it_flips_and_not_when_it_is_reworded(site, watched):
    watched(margin(verdict="Yes, the margin was above 14%."), question=ABOVE, urls=[site.url("/aster")])
    site["/aster"] = accounts(note="Aster makes rakes.")
    assert not watched(margin(verdict="Yes, it exceeded 14%."))[0].changes.changed
    site["/aster"] = accounts(156)
    watched(margin(verdict="No, the margin was not above 14%."))
    site["/aster"] = accounts(156, "Aster makes rakes.")
    watched(margin(verdict="Yes, it exceeded 14%."))
    moved, wavered = told(site)
    assert (moved["title"], wavered["title"]) == ("aster: Yes → No", "aster: No → Yes")
    assert "Concluded by the model.\nInput income: $180 million → $156 million" in moved["message"]
    assert "The model's conclusion changed" in wavered["message"]


@pytest.mark.heavy
def test_a_calculated_cell_is_kept_told_and_verified(project, site, watched):
    columns = {"Margin": "What was {company}'s operating margin in 2022?"}
    watched(rows=[{"company": "Aster", "url": site.url("/aster")}], columns=columns)
    table, calls = watched()
    assert (calls, table.rows[0].cells["Margin"].text) == (0, "15.0%")
    site["/aster"] = accounts(note="Aster makes rakes.")
    watched(margin(digits=0))
    site["/aster"] = accounts(192)
    watched(margin())
    [notice] = told(site)
    assert notice["title"] == "aster: Aster › Margin: 15% → 16.0%"
    assert "Input income: $180 million → $192 million" in notice["message"]
    assert "1 calculation computed again" in project.run("verify", "last").stdout
    project.sql("UPDATE cells SET cell = replace(cell, ?, ?)", '"result":16.0', '"result":17.0')
    assert "claim 1 in row 1, Margin: Its formula gives 16" in project.run("verify", "last", code=1).stdout


@pytest.mark.heavy
def test_another_model_converter_or_day_asks_again(project, site, watched, monkeypatch):
    site["/page"] = bridge_page()
    watched(
        chat.answer(chat.claim(length())),
        question="How long is the Varde Bridge now?",
        urls=[site.url("/page")],
    )
    project.configure(llm={"model": "another"})
    reworded = chat.answer(chat.claim("The length of the Varde Bridge is 1,210 metres.", length()))
    assert watched(reworded)[1] == 1
    project.configure(convert={"passage_size": 500})
    assert [watched()[1], watched()[1]] == [1, 0]
    monkeypatch.setattr("citewatch.text.questions.today", lambda: today() + timedelta(days=2))
    assert (watched()[1], told(site)) == (1, [])


@pytest.mark.heavy
def test_the_models_searches_are_made_again_without_it(project, site, watched):
    news = "The road agency has surveyed how long the Varde Bridge is."
    site["/news"], site["/survey"] = article("Varde Bridge surveyed", news, FILLER), bridge_page()
    site["/more"], found = (
        article("Varde Bridge repainted", "The Varde Bridge is a long bridge.", FILLER),
        ["/survey"],
    )
    hits = lambda sent: [Hit(site.url(path)) for path in (found if "survey" in sent["query"] else ["/news"])]  # noqa: E731
    project.use(FakeEngine(site, "tavily", hits))

    def reply(request):
        if length() in chat.prompt_text(request):
            return chat.answer(chat.claim(length()))
        return chat.looking(("search", "Varde Bridge survey"))

    assert watched(reply, question=QUESTION, depth=2)[1] == 2
    report, calls = watched()
    assert (calls, len(report.searches), report.claims[0].text) == (0, 2, length())
    found.append("/more")
    assert (watched()[1], told(site)) == (1, [])


@pytest.mark.heavy
def test_inputs_in_sentences_of_two_pages_and_a_new_years_column(site, watched):
    def sentences(staff):
        site["/staff"] = article("Aster staff", f"Aster employs {staff} people.", FILLER)
        return chat.claim(f"Aster employs {staff} people.")

    def per_head(staff, revenue, year):
        result = f"${revenue * 10**6 // staff:,}"
        inputs = {"revenue": (f"${revenue:,} million", 0), "staff": (str(staff), 1)}
        return chat.answer(
            chat.claim(f"Aster's revenue was ${revenue:,} million in {year}.", "Revenue"),
            sentences(staff),
            chat.calculated(f"Aster's revenue per employee is {result}.", "revenue / staff", **inputs),
            answers=[chat.short(result, 2)],
        )

    urls = [site.url("/aster"), site.url("/staff")]
    watched(per_head(600, 1200, 2022), question="What is Aster's revenue per employee?", urls=urls)
    watched(per_head(800, 1200, 2022))
    page = accounts().replace("<th>2022", "<th>2023</th><th>2022").replace("<td>180", "<td>190</td><td>180")
    site["/aster"] = page.replace("<td>$1,200", "<td>$1,600</td><td>$1,200")
    watched(per_head(800, 1600, 2023))
    staff, year = told(site)
    assert (staff["title"], year["title"]) == (
        "aster: $2,000,000 → $1,500,000",
        "aster: $1,500,000 → $2,000,000",
    )
    assert "Input staff: 600 → 800\n" in staff["message"]
    assert "Input revenue: $1,200 million → $1,600 million\n" in year["message"]
