import gc
import signal
import threading

import pytest

import citewatch
from citewatch.flows.runtime.progress import listening
from citewatch.models.document import Document
from tests.support import chat
from tests.support.drills import COLUMNS, FLAGS, catalogue, drill, drill_page, texts
from tests.support.engines import FakeEngine, Hit
from tests.support.project import eventually
from tests.support.web import article

WEIGHT = {"Weight": COLUMNS["Weight"]}


def rows(*numbers):
    return [{"product": drill(number)} for number in numbers]


def test_each_cell_is_about_its_own_row_and_all_share_the_work(project, site, prefect_api):
    engine = catalogue(project, site, [200, 300])
    table = citewatch.table(rows(200, 300, 400, 200), COLUMNS, name="shared", limit=2)
    assert texts(table, "Price") == ["$200", "$300", None, "$200"]
    assert texts(table, "Weight") == ["200 g", "300 g", None, "200 g"]
    assert table.rows[2].cells["Price"].gaps[0].reason == "subject_not_found"
    assert (site.hits("/200"), len(engine.requests), table.usage.searches, table.usage.fetches) == (
        1,
        6,
        6,
        2,
    )
    flow_run = prefect_api.latest_run("table shared")
    assert "[300 g](" in prefect_api.artifacts(flow_run)["table"]
    assert "Acme" not in str(flow_run["parameters"])
    eventually(lambda: "answer questions 1 to 6" in prefect_api.task_names(flow_run))
    assert project.sql("SELECT count(*) FROM citations") == [(6,)]


def test_a_row_gives_its_pages_and_sources_that_disagree_are_shown_so(project, site):
    site["/a"], site["/b"] = drill_page(200), drill_page(200, weight=250) + "<p>A shop's own words.</p>"
    pages = [f"{site.url('/a')} {site.url('/b')}", site.url("/gone")]
    table = citewatch.table([{"product": drill(200), "url": url} for url in pages], WEIGHT)
    disputed, unread = (row.cells["Weight"] for row in table.rows)
    assert (disputed.status, disputed.text, disputed.conflicts[0].answers) == (
        "conflicting",
        None,
        ["200 g", "250 g"],
    )
    assert (unread.status, unread.gaps[0].reason, table.status) == ("failed", "fetch_failed", "conflicting")
    site["/gone"] = drill_page(200)
    resumed = project.json("resume", table.run_id)
    assert (texts(resumed, "Weight"), site.hits("/a")) == ([None, "200 g"], 1)
    assert len({each["retrieval_id"] for each in resumed["retrievals"]}) == 4
    project.run("verify", table.run_id)


def test_a_spent_quota_stops_the_searches_and_resume_pays_only_for_the_rest(project, site):
    numbers = list(range(200, 230))
    engine = catalogue(project, site, numbers)
    project.configure(cache={"search_max_age": "0s"})
    engine.script, engine.always = [None] * 10, engine.quota_spent()
    table = citewatch.table(rows(*numbers), WEIGHT, limit=2)
    statuses = [row.cells["Weight"].status for row in table.rows]
    assert (statuses, len(engine.requests)) == (["answered"] * 10 + ["failed"] * 10 + ["pending"] * 10, 20)
    assert "quota is spent" in table.gaps[0].detail
    engine.always = None
    resumed = project.json("resume", "last")
    assert texts(resumed, "Weight") == [f"{number} g" for number in numbers]
    assert (len(engine.requests), resumed["usage"]["searches"], resumed["gaps"]) == (40, 30, [])


def test_the_table_has_a_cap_on_searches_and_each_cell_its_own_caps(project, site):
    engine = catalogue(project, site, [200, 300, 400])
    project.configure(limits={"table_searches": 2, "searches": 1}, fetch={"max_pages": 2})
    table = citewatch.table(rows(200, 300, 400), COLUMNS, queries=["{product} drill", "unsent"], limit=2)
    assert (texts(table, "Price"), table.gaps[0].reason) == (["$200", "$300", None], "search_limit")
    assert sorted(sent["q"] for sent in engine.sent) == ["Acme X200 drill", "Acme X300 drill"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_table_that_is_stopped_keeps_its_cells(project, site, how):
    numbers, released = list(range(200, 227)), threading.Event()
    engine = catalogue(project, site, numbers)
    site["/226"] = lambda request: released.wait(120) and drill_page(226)
    process = project.start("table", "drills.csv", *FLAGS[2:], "--limit", 2)
    eventually(lambda: site.hits("/226"))
    process.send_signal(how)
    assert ("citewatch resume" in process.communicate()[1]) == (how == signal.SIGINT)
    released.set()
    stopped = project.json("show", "last")
    assert (stopped["status"], texts(stopped, "Weight")[24:]) == ("interrupted", ["224 g", None, None])
    project.configure(cache={"search_max_age": "0s", "max_age": "0s"})
    resumed = project.json("resume", "last")
    assert (resumed["rows"][:25], texts(resumed, "Weight")[25:]) == (stopped["rows"][:25], ["225 g", "226 g"])
    assert (len(engine.requests), site.hits("/200"), resumed["run_id"]) == (27, 1, stopped["run_id"])


def test_pages_leave_memory_with_their_batch(project, site):
    numbers, held = range(200, 260), []
    for number in numbers:
        site[f"/{number}"] = drill_page(number)

    def count(progress):
        if progress.cells_done == 55:
            gc.collect()
            held.append(sum(type(each) is Document and "Acme X2" in each.text for each in gc.get_objects()))

    with listening(count):
        citewatch.table([{"product": drill(each), "url": site.url(f"/{each}")} for each in numbers], WEIGHT)
    assert 10 <= held[0] < 20


def test_a_cell_may_go_deeper(project, site):
    link = '<a href="/spec">How much the Acme X200 weighs</a>'
    site["/news"] = article("Acme X200", f"The Acme X200 is here, and easy to weigh up. See {link}.")
    site["/spec"] = drill_page(200)
    project.use(FakeEngine(site, "tavily", [Hit(site.url("/news"))]))
    assert [texts(citewatch.table(rows(200), WEIGHT, depth=depth), "Weight") for depth in (1, 2)] == [
        [None],
        ["200 g"],
    ]


def test_a_language_model_sees_only_the_rows_text_and_each_cell_has_its_own_tokens(project, site):
    told = {200: "The Acme X200 costs $200.", 300: "The Acme X300 costs $300."}
    site["/all"] = article("Drills", *told.values())
    replies = [
        chat.completion(chat.answer(chat.claim(text), answers=[chat.short(f"${number}")]), tokens=(4000, 900))
        for number, text in told.items()
    ]
    server = chat.ChatServer(site, *replies)
    project.configure(llm={"base_url": server.base_url, "model": "scripted"}, limits={"tokens": 5000})
    table = citewatch.table(rows(200, 300), {"Price": COLUMNS["Price"]}, urls=[site.url("/all")])
    assert (texts(table, "Price"), table.usage.llm_calls, table.usage.input_tokens) == (
        ["$200", "$300"],
        2,
        8000,
    )
    assert [[each["text"] for each in chat.passages_sent(sent)] for sent in server.requests] == [
        [text] for text in told.values()
    ]


def test_a_pending_search_is_collected_by_resume(project, site):
    site["/200"] = drill_page(200)
    project.use(engine := FakeEngine(site, "scrapeless", [Hit(site.url("/200"))]))
    project.configure(search={"timeout": "1s"})
    engine.defer()
    assert citewatch.table(rows(200), WEIGHT, limit=1).status == "failed"
    engine.finish()
    assert (texts(project.json("resume", "last"), "Weight"), len(engine.requests)) == (["200 g"], 1)


def test_a_manuals_entry_that_lacks_the_fact_leaves_its_cell_empty(project, site):
    site["/manual"] = """<title>Settings</title><main><h1>Settings</h1><dl>
    <dt>work_mem (integer)</dt><dd><p>Sets the memory for a sort. The default is 4MB.</p></dd>
    <dt>data_dir (string)</dt><dd><p>Where the 3 files are kept. It does not depend on work_mem.</p></dd>
    </dl></main>"""
    columns = {"Default": "What is the default value of {subject}?", "Type": "What is the type of {subject}?"}
    table = citewatch.table(["work_mem", "data_dir", "work_mem_max"], columns, urls=[site.url("/manual")])
    assert (texts(table, "Default"), texts(table, "Type")) == (
        ["4MB", None, None],
        ["integer", "string", None],
    )
    assert table.rows[0].cells["Default"].claims[0].citations[0].context[-1] == "work_mem (integer)"
    project.run("verify", table.run_id)


def test_what_a_subjects_own_page_says_of_another_is_not_its_answer(project, site):
    site["/f"] = article(
        "Fabrikam", "Its rival Litware was founded in 1988.", "It sells valves in forty countries."
    )
    site["/c"] = article(
        "Contoso", "The company was founded in 1970 in Lyon.", "It sells pumps in ten countries."
    )
    asked = {"Founded": "When was {subject} founded?"}
    table = citewatch.table(["Fabrikam", "Contoso"], asked, urls=[site.url("/f"), site.url("/c")])
    assert (texts(table, "Founded"), "Litware" in table.rows[0].cells["Founded"].nearest[0].text) == (
        [None, "1970"],
        True,
    )
