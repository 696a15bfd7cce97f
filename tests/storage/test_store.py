import random
from contextlib import ExitStack

import duckdb
import pytest

import citewatch
from citewatch.models.answer import NearestText
from citewatch.storage import database, migrations
from citewatch.storage.database import Store
from citewatch.storage.integrity import inspect_run
from citewatch.storage.prune import prune
from citewatch.storage.runs import save_report, working_on
from tests.support.annual_report import annual_report
from tests.support.bridge import QUESTION, bridge_page, other_page
from tests.support.web import article


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def test_a_store_from_a_newer_version_is_refused_untouched(offline_project):
    offline_project.sql("INSERT INTO migrations VALUES (999, 'from the future', '2040-01-01')")
    path = offline_project.home / "citewatch.duckdb"
    before = path.read_bytes()
    for command in (["runs"], ["prune"], ["ask", QUESTION, "--url", "http://127.0.0.1:9/"]):
        assert "newer citewatch" in offline_project.run(*command, code=2).stderr
    assert path.read_bytes() == before


def test_an_older_store_gets_each_missing_migration_once_and_a_failed_one_leaves_no_trace(
    offline_project, monkeypatch
):
    offline_project.sql("INSERT INTO robots VALUES ('http://a.example', '2026-01-01', 'kept')")
    released = list(migrations.MIGRATIONS)

    def upgrade(sql):
        for module in (migrations, database):
            monkeypatch.setattr(module, "MIGRATIONS", [*released, ("a later step", sql)])
        with Store(offline_project.home).reading() as db:
            return db.rows("SELECT text, note FROM robots"), db.rows("SELECT count(*) FROM migrations")

    step = "ALTER TABLE robots ADD COLUMN note VARCHAR DEFAULT 'new';"
    with pytest.raises(duckdb.CatalogException):
        upgrade(f"{step} DROP TABLE absent")
    assert upgrade(step) == upgrade(step) == ([("kept", "new")], [(len(released) + 1,)])


def test_a_file_that_is_no_store_is_named_and_left_alone(offline_project):
    offline_project.home.mkdir()
    path = offline_project.home / "citewatch.duckdb"
    path.write_text("my notes " * 2000)
    assert str(offline_project.home) in offline_project.run("runs", code=2).stderr
    assert path.read_text() == "my notes " * 2000


def test_verify_checks_short_answers_and_nearest_text_that_is_not_pruned(project, site):
    site["/page"], site["/bread"] = bridge_page(), other_page()
    report = citewatch.research(QUESTION, urls=[site.url("/page"), site.url("/bread")])
    store = Store(project.home)
    assert inspect_run(store, report.run_id).faults == []
    misplaced = NearestText(retrieval_id=report.retrievals[1].retrieval_id, start=0, end=4, text="Nope")
    with store.writing() as db:
        save_report(db, report.replace(answers=[report.answers[0].replace(text="9 km")], nearest=[misplaced]))
    short, nearest = inspect_run(store, report.run_id).faults
    assert ("9 km" in short, "nearest text 1" in nearest) == (True, True)
    prune(store, dry_run=False)
    assert inspect_run(store, report.run_id).faults == [short]


def test_verify_finds_a_figure_with_its_scale_at_its_span(project, site):
    site["/aster"] = annual_report()
    report = citewatch.research("What were Aster's total assets in 2022?", urls=[site.url("/aster")])
    store, [answer] = Store(project.home), report.answers
    assert ("900 million" in answer.text, inspect_run(store, report.run_id).faults) == (True, [])
    with store.writing() as db:
        save_report(db, report.replace(answers=[answer.replace(text="$850 million")]))
    assert "$850 million" in inspect_run(store, report.run_id).faults[0]


def test_prune_gives_back_the_space_of_uncited_pages_and_keeps_each_cited_version(project, site):
    noise = random.Random(3)
    site["/page"], site["/bread"] = bridge_page(), other_page()
    site["/big"] = article(
        "Tables", *(" ".join(noise.randbytes(4).hex() for _ in range(50)) + "." for _ in range(3000))
    )
    urls = [site.url(path) for path in ("/page", "/bread", "/big")]
    first = citewatch.research(QUESTION, urls=urls)
    site["/page"] = bridge_page("1,280")
    second = citewatch.research(QUESTION, urls=urls, max_age=0)
    store, before = Store(project.home), size_of(project.home)

    assert "Would remove 2 cached pages" in project.run("prune", "--dry-run").stdout
    assert size_of(project.home) == before
    with ExitStack() as busy:
        busy.enter_context(working_on(store, "another-run"))
        assert "in progress" in project.run("prune", code=2).stderr
    database_before = store.path.stat().st_size
    assert "Removed 2 cached pages" in project.run("prune").stdout

    assert store.path.stat().st_size < database_before - 500_000
    assert len(list(store.bodies.files())) == 2
    for report in (first, second):
        found = inspect_run(store, report.run_id)
        assert (found.faults, found.quotes, found.pruned) == ([], 1, 2)
    assert "`prune` removed it" in project.run("text", first.retrievals[1].retrieval_id, code=2).stderr
    assert [each.cache for each in citewatch.research(QUESTION, urls=urls).retrievals] == [
        "hit",
        "miss",
        "miss",
    ]
