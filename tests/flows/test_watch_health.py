"""A watch that cannot do its work says so, and one that can stays small."""

import asyncio
import csv
import io
import json
import os
import subprocess
import sys
from datetime import timedelta

import pytest
from lxml import html
from prefect import flow

from citewatch.api import run_for_report
from citewatch.cli.watch_health import health_of_watches
from citewatch.errors import InputError, StoreError
from citewatch.flows.steps.stopped import recording_failure
from citewatch.flows.watch import watch
from citewatch.models.base import now
from citewatch.models.runs import EXPIRING_TAG
from citewatch.server.retention import expire_runs
from citewatch.settings.last_good import hand_down
from citewatch.settings.load import load_settings
from citewatch.storage.database import Store
from citewatch.storage.integrity import inspect_run
from tests.support.bridge import QUESTION, bridge_page, length
from tests.support.drills import COLUMNS, drill, drill_page
from tests.support.engines import FakeEngine, Hit
from tests.support.project import eventually
from tests.support.web import Reply, article

SHELL = "import duckdb, sys; shell = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); input()"


@pytest.fixture
def configure(project, site):
    site["/page"], site["/told"], site["/beat/s3cret"] = bridge_page(), "ok", "ok"

    def configure(**keys):
        notify = site.url("/told").replace("http", "json")
        table = {"name": "varde", "question": QUESTION, "urls": [site.url("/page")], "notify": [notify]}
        project.configure(watch=[{key: value for key, value in (table | keys).items() if value}])

    configure()
    return configure


def run():
    """As `watch run` does, without the cost of a process."""
    with recording_failure("varde"):
        return run_for_report(load_settings(), lambda: watch("varde"))


def fail(times, error):
    for _ in range(times):
        with pytest.raises(error):
            run()


def titles(site):
    return [request.json["title"] for request in site.requests if request.path == "/told"]


def health():
    return health_of_watches(load_settings())[0]


@pytest.mark.parametrize("typo", ['contact = "me', 'contcat = "me"'])
def test_a_typo_in_the_settings_is_told_at_the_third_run(project, site, configure, typo):
    path = project.folder / "citewatch.toml"
    path.write_text(f"{typo}\n{path.read_text()}")
    fail(2, InputError)
    assert titles(site) == []
    project.run("watch", "run", "varde", code=2)
    fail(1, InputError)
    assert titles(site) == ["varde: failed 3 times in a row"]
    assert "citewatch.toml" in site.requests[-1].json["message"]
    configure()
    assert [each["status"] for each in project.json("runs")] == ["failed"] * 4
    assert "varde: 4 failed runs" in " ".join(project.run("doctor", code=2).stdout.split())


@pytest.mark.parametrize("keys", [{"notify": ["jsno://nowhere"]}, {"name": "vadre"}], ids=["target", "name"])
def test_the_last_good_settings_of_serve_say_whom_to_tell(site, configure, monkeypatch, keys):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    settings = load_settings()
    hand_down(settings.watch[0], settings.home)
    configure(**keys)
    fail(3, InputError)
    assert titles(site) == ["varde: failed 3 times in a row"]


@pytest.mark.heavy
def test_scheduled_runs_tell_of_settings_that_are_gone(project, site, configure, serve):
    configure(schedule="5s")
    served = serve()
    (project.folder / "citewatch.toml").write_text("[[watch")
    eventually(lambda: titles(site), 600)
    served.stop()
    assert titles(site) == ["varde: failed 3 times in a row"]


def test_a_store_held_by_a_shell_is_told_once_and_its_runs_reach_the_history(project, site, configure):
    run()
    command = [sys.executable, "-c", SHELL, Store(project.home).path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
        shell.stdout.readline()
        fail(4, StoreError)
        assert (titles(site), health().failures) == (["varde: failed 3 times in a row"], 4)
        assert "The latest 4 runs failed" in project.run("watch", "history", "varde").stdout
        shell.communicate(b"\n")
    run()
    assert project.sql("SELECT count(*) FROM runs WHERE status = 'failed'") == [(4,)]
    assert (len(titles(site)), health().state, health().answer) == (1, "ok", "1,210 metres")


def test_the_heartbeat_follows_only_a_good_run_and_stays_secret(project, site, configure, prefect_api):
    configure(heartbeat=site.url("/beat/s3cret"), schedule="1h")
    run()
    site["/page"] = Reply("Gone", 404)
    run()
    assert (site.hits("/beat/s3cret"), health().failures, health().answer) == (1, 1, "1,210 metres")
    site["/page"], site["/told"] = bridge_page("1,280"), Reply("Down", 500)
    run()
    project.sql("UPDATE runs SET started_at = started_at - INTERVAL 3 HOUR")
    assert (site.hits("/beat/s3cret"), health().undelivered, bool(health().overdue_since)) == (1, 1, True)
    assert "1 undelivered notice" in project.run("watch", "list").stdout
    assert b"s3cret" not in Store(project.home).path.read_bytes()
    assert "s3cret" not in json.dumps(prefect_api.post("/logs/filter", sort="TIMESTAMP_DESC"))


def test_an_event_that_prefect_refuses_costs_neither_the_notice_nor_the_heartbeat(project, site, configure):
    configure(heartbeat=site.url("/beat/s3cret"))
    run()
    site["/page"] = bridge_page("1,280")
    project.env["PREFECT_SERVER_EVENTS_MAXIMUM_SIZE_BYTES"] = "1500"
    assert "did not take the event" in project.run("watch", "run", "varde").stderr
    assert (site.hits("/beat/s3cret"), titles(site)) == (2, ["varde: 1,210 metres → 1,280 metres"])


def test_a_baseline_with_no_answer_is_told_once(site, configure):
    configure(question="In what year was the Varde Bridge opened?")
    first, _ = run(), run()
    assert first.gaps[-1].reason == "doubtful_baseline"
    assert titles(site) == ["varde: its baseline holds no answer"]
    assert "The nearest text is" in health().advice


def test_the_same_text_is_stored_once_and_still_verifies(project, site, configure):
    for clock in range(3):
        site["/page"] = bridge_page().replace("</body>", f"<aside>Generated at 10:0{clock}</aside></body>")
        quiet = run()
    store = Store(project.home)
    assert (len(list(store.bodies.files())), project.sql("SELECT count(*) FROM documents")) == (1, [(1,)])
    site["/page"] = bridge_page("1,280")
    run()
    project.run("prune")
    assert inspect_run(store, quiet.run_id).faults == []
    assert project.json("show", quiet.run_id) == quiet.model_dump(mode="json")
    series = csv.DictReader(io.StringIO(project.run("watch", "history", "varde", "--format", "csv").stdout))
    assert [(row["value"], row["quote"]) for row in series] == [
        *[("1210.0", length())] * 3,
        ("1280.0", length("1,280")),
    ]


def test_a_watched_table_tells_which_cells_changed(project, site, configure):
    def publish(name, price):
        site[f"/{name}"] = article(
            f"{name} kettle", f"The {name} kettle costs ${price}.", "It boils in a minute."
        )

    publish("Oriel", 35)
    publish("Tarn", 48)
    rows = "".join(f"{name},{site.url(f'/{name}')}\n" for name in ("Oriel", "Tarn"))
    (project.folder / "kettles.csv").write_text(f"product,url\n{rows}")
    configure(
        question=None,
        urls=None,
        rows="kettles.csv",
        columns={"Price": "How much does the {product} kettle cost?"},
    )
    assert run().changes.previous_run_id is None
    publish("Tarn", 52)
    site["/Oriel"] = Reply("Gone", 404)
    changed = project.run("watch", "run", "varde").stdout
    assert "Tarn › Price: $48 → $52" in changed
    publish("Oriel", 35)
    last = run()
    assert (last.changes.changed, titles(site)) == (False, ["varde: Tarn › Price: $48 → $52"])
    assert inspect_run(Store(project.home), last.run_id).faults == []

    site["/moved"] = article("Tarn kettle", "The Tarn kettle costs $59.", "It boils in a minute.")
    (project.folder / "kettles.csv").write_text(f"product,url\n{rows.replace('/Tarn', '/moved')}")
    assert run().changes.outage is None
    assert titles(site)[1:] == ["varde: Tarn › Price: $52 → $59"]


@pytest.mark.heavy
def test_each_row_has_its_own_outage_and_rows_that_come_and_go_are_told(project, site, configure):
    def publish(name, price):
        site[f"/{name}"] = article(f"{name} kettle", f"The {name} kettle costs ${price}.", "It boils fast.")

    def watch_rows(*names):
        rows = [{"product": name, "url": site.url(f"/{name}")} for name in names]
        columns = {"Price": "How much does the {product} kettle cost?"}
        configure(question=None, urls=None, rows=rows, columns=columns)
        return run()

    for price, name in enumerate(("Dale", "Oriel", "Esk", "Tarn", "Fir"), 30):
        publish(name, price)
    first = watch_rows("Dale", "Oriel", "Esk", "Tarn")
    site["/Oriel"] = Reply("Gone", 404)
    run()
    site["/Esk"] = Reply("Gone", 404)
    watch_rows("Oriel", "Esk", "Tarn", "Fir")
    publish("Tarn", 52)
    run()
    last = run()
    lost = "varde: could not read a page 3 times in a row"
    assert titles(site) == ["varde: 1 row added, 1 row removed", "varde: Tarn › Price: $33 → $52", lost, lost]
    rows, _, oriel, esk = (request.json["message"] for request in site.requests if request.path == "/told")
    assert "Row added: Fir (Price: $34)\n• Row removed: Dale (Price: $30)" in rows
    assert ("/Oriel:" in oriel, "/Esk" in oriel, "/Esk:" in esk, "/Oriel:" in esk) == (
        True,
        False,
        True,
        False,
    )
    assert last.changes.page_outages[0].last_read_run_id == first.run_id
    assert (health().state, health().failures, health().last_success) == ("2 pages down", 0, last.finished_at)
    assert [cure.partition(": ")[0] for cure in health().cures] == [
        f"It could not read a page {runs} times in a row" for runs in (4, 3)
    ]

    told = project.run("watch", "history", "varde").stdout
    grid = told.partition("Current answer, 4 rows")[2].partition("Timeline")[0].split("\n")[2:-2]
    assert [line.split()[0] for line in grid] == ["Tarn", "Fir", "Oriel", "Esk"]
    assert f"Fir (added on {last.started_at:%Y-%m-%d})" in grid[1]
    whole = html.fromstring(project.run("watch", "history", "varde", "--format", "html").stdout)
    assert whole.xpath("//tbody//*[@class='row-number']/text()") == ["3", "4", "1", "2"]
    assert ("Row removed: Dale" in told, told.count("It has not ended.")) == (True, 2)
    page = html.fromstring(
        project.run("watch", "history", "varde", "--limit", "1", "--format", "html").stdout
    )
    read = f"$31 page down; last read on {first.started_at:%Y-%m-%d %H:%M} UTC"
    assert read in " ".join(page.xpath("string(//tbody/tr[1])").split())
    assert "The Oriel kettle costs $31." in page.get_element_by_id("cell-1-1").text_content()


@pytest.mark.heavy
def test_the_outage_of_a_watchs_only_page_is_told_once(project, site, configure):
    run()
    site["/page"] = Reply("Gone", 404)
    for _ in range(4):
        run()
    assert titles(site) == ["varde: could not read a page 3 times in a row"]


def test_a_searched_cell_reads_its_page_again_though_the_results_drop_it(project, site, configure):
    site["/200"], hits = drill_page(200), [Hit(site.url("/200"))]
    configure(question=None, urls=None, rows=[{"product": drill(200)}], columns={"Weight": COLUMNS["Weight"]})
    project.use(FakeEngine(site, "serper", lambda sent: hits))
    run()
    site["/200"], hits[0] = drill_page(200, weight=250), Hit(site.url("/page"))
    assert [(change.before, change.after) for change in run().changes.answer_changes] == [("200 g", "250 g")]


def test_a_file_that_replaces_the_cited_one_gives_the_answer(project, site, configure):
    folder = project.folder / "surveys"
    folder.mkdir()
    configure(urls=None, files=[str(folder)])
    for year, metres in ((2025, "1,210"), (2026, "1,280")):
        (folder / f"{year - 1}.md").unlink(missing_ok=True)
        (folder / f"{year}.md").write_text(f"# Varde Bridge\n\n{length(metres)}")
        run()
    assert (run().changes.outage, titles(site)) == (None, ["varde: 1,210 metres → 1,280 metres"])


def test_the_server_of_serve_lets_old_runs_expire(project, configure, serve):
    project.configure(prefect={"keep_runs": "1s"})
    served = serve()
    project.env["PREFECT_API_URL"], began = f"{served.origin}/api", now()
    project.run("watch", "run", "varde")
    eventually(lambda: not served.api.flow_runs(start_time={"after_": began.isoformat()}))
    assert len(project.json("runs")) == 1


def test_a_run_that_fails_before_its_start_is_marked_to_expire(configure, prefect_api):
    with pytest.raises(InputError):
        run_for_report(load_settings(), lambda: watch("unheard-of"))
    failed = prefect_api.latest_run("watch unheard-of")
    assert (failed["state_type"], failed["tags"]) == ("FAILED", [EXPIRING_TAG])


@pytest.mark.heavy  # It deletes the runs of every test before it.
def test_old_runs_expire_with_all_that_they_hold_and_other_flows_stay(configure, prefect_api):
    @flow(name="watch")
    def namesake():
        return watch("varde").status

    run()
    ours = prefect_api.latest_run("watch varde: baseline")
    run_for_report(load_settings(), namesake.with_options(flow_run_name="theirs"))
    inner = prefect_api.latest_run("watch varde: no change")

    def rows(kind, flow_run):
        return prefect_api.post(f"/{kind}/filter", **{kind: {"flow_run_id": {"any_": [flow_run["id"]]}}})

    children = eventually(lambda: prefect_api.flow_runs(parent_flow_run_id={"any_": [ours["id"]]}))
    ids = {"any_": [each["id"] for each in (ours, *children)]}
    asyncio.run(expire_runs(timedelta(days=1)))
    assert len(prefect_api.flow_runs(id=ids)) == len(ids["any_"])
    asyncio.run(expire_runs(timedelta(0)))
    assert (prefect_api.flow_runs(id=ids), rows("artifacts", ours), rows("task_runs", ours)) == ([], [], [])
    eventually(lambda: not rows("logs", ours))
    assert prefect_api.latest_run("theirs")
    assert rows("artifacts", inner)
