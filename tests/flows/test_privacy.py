"""No word of a user's own file reaches a Prefect server elsewhere."""

import sys

import pytest

from tests.support import chat
from tests.support.bridge import FILLER, QUESTION, bridge_page
from tests.support.engines import FakeEngine, Hit
from tests.support.project import eventually
from tests.support.remote_prefect import RemotePrefect
from tests.support.web import article

MARKER = "quillfish"
heavy = pytest.mark.heavy


def write_memo(project, site, metres="1,210"):
    link = f'<a href="{site.url(f"/varde-bridge-length-{MARKER}")}">length of the Varde Bridge</a>'
    text = f"The Varde Bridge is {metres} metres long, says {MARKER}."
    (project.folder / "memo.html").write_text(article(f"Varde Bridge {MARKER}", text, FILLER, link))


@pytest.fixture
def remote(project, site, prefect_api):
    server = RemotePrefect(prefect_api)
    project.env = server.env | {"PREFECT_LOGGING_LEVEL": "DEBUG"}
    write_memo(project, site)
    yield server
    server.close()


def leaks(remote, *words, ways=("/api/artifacts/",)):
    received = remote.take()
    # Each way to the server was in use, and is on record.
    for way in ("/api/flow_runs/", "/api/logs/", '"prefect.task-run.', *ways):
        assert any(way in message for message in received), way
    return [message for message in received if any(word in message.lower() for word in (MARKER, *words))]


def test_a_files_answer_and_what_follows_from_it_stay_here(project, site, remote):
    engine = FakeEngine(site, "serper", [Hit(site.url(f"/{MARKER}"))])
    model = chat.ChatServer(
        site,
        chat.looking(("find", MARKER), ("search", f"Varde Bridge {MARKER}")),
        chat.answer(gaps=[f"Who {MARKER} is."]),
        {"queries": [f"Varde Bridge {MARKER}", "long Varde"]},
        chat.error(400, f"Cannot answer about {MARKER}"),
    )
    project.use(engine)
    project.configure(llm={"model": "scripted", "base_url": model.base_url})
    report = project.json(
        "ask", QUESTION, "--file", "memo.html", "--engine", "serper", "--depth", 2, code=None
    )
    assert [each["query"] for each in report["searches"]] == [QUESTION, "long Varde"]
    assert MARKER not in str(engine.sent)
    assert site.hits(f"/varde-bridge-length-{MARKER}")
    assert leaks(remote) == []


@heavy
def test_a_setting_allows_it_and_web_pages_need_none(project, site, remote):
    site["/page"] = bridge_page()
    project.run("ask", QUESTION, "--url", site.url("/page"))
    assert leaks(remote, "1,210 metres")
    project.configure(prefect={"share_files": True})
    project.run("ask", QUESTION, "--file", "memo.html")
    assert leaks(remote)


@heavy
def test_the_library_and_a_resumed_run_keep_a_file_private(project, remote):
    project.run("ask", QUESTION, "--file", "memo.html", "--review", "manual", code=4)
    project.run("review", "last", "source-0", "relevant", "--reason", "mine")
    assert MARKER in project.run("resume", "last").stdout
    assert MARKER in project.run("ask", QUESTION, "--engine", "library").stdout
    assert leaks(remote) == []


@heavy
@pytest.mark.parametrize("workers", [{}, {"dask": "local"}], ids=["threads", "dask"])
def test_a_draft_and_its_addresses_stay_here(project, site, remote, workers):
    project.configure(prefect=workers)
    draft = f"Tolls rose, says {MARKER} ([source]({site.url(f'/{MARKER}')}))."
    assert MARKER in project.run("check", "-", input=draft, code=1).stdout
    assert leaks(remote) == []


@heavy
def test_a_tables_rows_and_cells_stay_here(project, site, remote):
    (project.folder / "rows.txt").write_text("Varde Bridge\nOyster Bridge\n")
    column = "Length=How long is the {subject}?"
    assert "1,210" in project.run("table", "rows.txt", "--column", column, "--file", "memo.html").stdout
    project.run("resume", "last")
    site["/page"] = bridge_page()
    project.run("table", "rows.txt", "--column", column, "--url", site.url("/page"))
    (project.folder / "one.txt").write_text("Oyster Bridge\n")
    project.run("table", "one.txt", "--column", column, "--url", site.url("/page"), code=None)
    assert leaks(remote, "1,210", "oyster") == []


@heavy
@pytest.mark.parametrize(
    "table", [{}, {"rows": ["Varde Bridge"], "columns": {"Length": "How long is the {subject}?"}}]
)
def test_a_watchs_changes_stay_here_even_after_it_drops_the_file(project, site, remote, table):
    watch = {"name": "span", "question": QUESTION, **table}
    project.configure(watch=[watch | {"files": ["memo.html"]}])
    project.run("watch", "run", "span")
    write_memo(project, site, "1,280")
    assert "1,280" in project.run("watch", "run", "span", code=None).stdout
    site["/page"] = bridge_page("1,300")
    project.configure(watch=[watch | {"urls": [site.url("/page")]}])
    assert "1,280" in project.run("watch", "run", "span", code=None).stdout
    assert any("citewatch.watch.changed" in message.decode(errors="replace") for message in remote.received)
    assert leaks(remote, "1,210", "1,280") == []


FAULTY = """
from citewatch.cli import main
from citewatch.tasks.rank import ranker

def rank(question, sources, ranker):
    raise ValueError(sources[0].document.text)

rank.__module__, ranker.rank = ranker.__name__, rank
main()
"""


@heavy
def test_an_unexpected_error_that_quotes_a_file_is_printed_only_here(project, remote):
    arguments = ("-c", FAULTY, "ask", QUESTION, "--file", "memo.html", "--verbose")
    _, stderr = project.start(*arguments, command=sys.executable).communicate(timeout=300)
    assert (MARKER in stderr, "An unexpected ValueError" in stderr) == (True, True)
    assert leaks(remote, ways=()) == []  # It may fail before its first artifact is due.


@heavy
def test_a_review_form_names_no_more_than_the_candidates(project, remote, prefect_api):
    project.start("serve")
    ask = f"""
import time, citewatch
while True:
    try:
        run = citewatch.trigger({QUESTION!r}, files=["memo.html"], review="manual", wait=False)
        break
    except citewatch.ServerError:
        time.sleep(1)
print(run.flow_run_id)
"""
    flow_run_id = project.run("-c", ask, command=sys.executable).stdout.strip()
    path = f"/flow_runs/{flow_run_id}"

    def has_form(number):
        inputs = prefect_api.post(f"{path}/input/filter", prefix=f"paused-{number}", limit=10)
        return any(each["key"].endswith("schema") for each in inputs)

    eventually(lambda: has_form(1), 300)
    prefect_api.post(f"{path}/resume", run_input={"reviewer": "me", "keep_waiting": True})
    eventually(lambda: has_form(2), 300)
    project.run("review", "last", "source-0", "relevant", "--reason", "mine")
    assert MARKER in project.run("resume", "last").stdout
    assert leaks(remote) == []
