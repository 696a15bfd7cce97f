"""What each release stored opens whole in this version."""

import json
import tarfile

import pytest

import citewatch
from citewatch import __version__
from citewatch.api import run_for_report
from citewatch.cli.commands.watch import watch_history
from citewatch.flows.watch import watch
from citewatch.settings.load import load_settings
from citewatch.storage import decisions, pages, runs, searches, watches
from citewatch.storage.database import Store, connect
from citewatch.storage.integrity import inspect_run
from citewatch.storage.migrations import store_version
from citewatch.tasks.verify.recompute import working_faults
from tests.storage.release_store import JAPANESE, RELEASED
from tests.support.bridge import QUESTION, bridge_page, length
from tests.support.web import article

_MIGRATED = ("migrations", "baselines", "documents")  # test_migrations.py says what they gain.

# The samples between the released formats and today's run with `--all`.
_BETWEEN = ("0.3.0.tar.xz", "0.4.0.dev0.tar.xz")
ARCHIVES = [
    pytest.param(path, marks=[pytest.mark.heavy] if path.name in _BETWEEN else [])
    for path in sorted(RELEASED.glob("*.tar.xz"))
]


def holds(new, old):
    """Fields may have been added, and none changed."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def unpack(archive, project):
    with tarfile.open(archive) as packed:
        packed.extractall(project.home, filter="data")


def test_this_version_has_its_sample():
    assert (RELEASED / f"{__version__}.tar.xz").exists()


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_a_released_store_opens_whole_and_its_waiting_run_resumes(project, archive):
    unpack(archive, project)
    store, reports = Store(project.home), json.loads((project.home / "reports.json").read_text())
    assert len(reports) == {"0.1.0.tar.xz": 4, "0.4.0.tar.xz": 8}.get(archive.name, 6)
    for report in reports:
        assert holds(project.json("show", report["run_id"]), report)
        assert inspect_run(store, report["run_id"], working_faults).faults == []
    waiting = reports[1]
    watched = next(each for each in reports if each.get("changes"))
    with store.reading() as db:
        assert watches.load_baseline(db, "varde", QUESTION).claims[0].quote == length("1,280")
        assert length("1,280") in watches.owed_notices(db, "varde")[0].body
        assert decisions.load_decisions(db, waiting["question"])[0].reviewed_by == "desk"
        assert searches.searches_of(db, watched["run_id"])["search-0"].captures[0].http_status == 200
        assert runs.load_inquiry(db, watched["run_id"])[1] == "varde"
        assert pages.load_pages(db, [watched["retrievals"][0]["requested_url"]])
    assert "1,210" in project.json("resume", waiting["run_id"])["claims"][0]["text"]


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_a_released_history_reads_right(offline_project, archive, capsys):
    unpack(archive, offline_project)
    for format in ("text", "html"):
        watch_history("varde", format=format)
        standing, _, timeline = capsys.readouterr().out.partition("Current answer")[2].partition("Timeline")
        assert ("1,280" in standing, "Changed" in timeline, "Outage" in timeline) == (True, True, False)


def test_the_first_format_gains_cells_and_keeps_every_row(project, site):
    unpack(RELEASED / "0.1.0.tar.xz", project)
    with connect(Store(project.home).path, read_only=True) as old:
        assert store_version(old) == 1
        names = [name for (name,) in old.execute("SHOW TABLES").fetchall() if name not in _MIGRATED]
        before = {name: old.execute(f"SELECT * FROM {name} ORDER BY ALL").fetchall() for name in names}
    assert {name: project.sql(f"SELECT * FROM {name} ORDER BY ALL") for name in names} == before
    assert project.sql("SELECT number FROM migrations ORDER BY number")[:2] == [(1,), (2,)]
    site["/page"] = bridge_page()
    table = citewatch.table([QUESTION], {"Answer": "{subject}"}, urls=[site.url("/page")])
    assert (table.status, inspect_run(Store(project.home), table.run_id).faults) == ("answered", [])


@pytest.fixture
def first_release(project, site):
    move_to_site(RELEASED / "0.1.0.tar.xz", project, site)


def move_to_site(archive, project, site):
    """A released store, with the address of this test's site in place of the one that it was made on."""
    unpack(archive, project)
    [(url,)] = project.sql("SELECT url FROM decisions")
    for table, column in [("baselines", "baseline"), ("decisions", "url")]:
        project.sql(
            f"UPDATE {table} SET {column} = replace({column}, ?, ?)", url.removesuffix("/ja"), site.origin
        )
    project.configure(watch=[{"name": "varde", "question": QUESTION, "urls": [site.url("/page")]}])


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_a_released_watch_raises_no_alarm_keeps_its_claim_and_tells_the_next_change(project, site, archive):
    move_to_site(archive, project, site)
    site["/page"] = bridge_page("1,280")
    quiet = run_for_report(load_settings(), lambda: watch("varde")).changes
    assert (quiet.items, quiet.doubt, quiet.answers[0].claim.quote) == ([], None, length("1,280"))
    site["/page"] = bridge_page("1,300")
    (change,) = run_for_report(load_settings(), lambda: watch("varde")).changes.answer_changes
    assert (change.before, change.after) == ("1,280 metres", "1,300 metres")


def as_if_converted_otherwise(project, words, other_words):
    """The sample's plain pages read the same today, so this gives one the text of a worse converter."""
    text = "replace(text, $1, $2)"
    project.sql(
        f"UPDATE decisions SET text_sha256 = sha256({text}) FROM documents"
        " WHERE decisions.text_sha256 = documents.text_sha256",
        words,
        other_words,
    )
    project.sql(f"UPDATE documents SET text = {text}, text_sha256 = sha256({text})", words, other_words)
    project.sql("UPDATE baselines SET baseline = replace(baseline, ?, ?)", words, other_words)


@pytest.mark.usefixtures("first_release")
@pytest.mark.parametrize(
    ("old_text", "page", "told"),
    [
        ("1,280", bridge_page("1,280"), []),
        ("1,210 1,280", bridge_page("1,280", "Last updated 5 minutes ago."), []),
        ("1,210 1,280", bridge_page("1,300"), [("revised", length("1,280"), length("1,300"))]),
    ],
    ids=["untouched", "noise", "changed"],
)
def test_a_watch_of_the_first_release_tells_only_of_what_its_page_changed(
    project, site, old_text, page, told
):
    as_if_converted_otherwise(project, "1,280", old_text)
    site["/page"] = page
    changes = project.json("watch", "run", "varde")["changes"]
    assert changes["previous_run_id"]
    assert [(each["kind"], each["before"], each["after"]) for each in changes["items"]] == told
    assert all(each["before_retrieval_id"] for each in changes["items"])


@pytest.mark.usefixtures("first_release")
def test_a_decision_outlives_a_new_converter_and_a_prune_but_not_a_new_text(project, site):
    as_if_converted_otherwise(project, "1,210", "1,200 1,210")
    project.sql("UPDATE runs SET status = 'no_evidence' WHERE status = 'awaiting_review'")
    project.run("prune")
    ask = ["ask", "ヴァルデ橋の全長は？", "--url", site.url("/ja"), "--review", "manual", "--max-age", "0s"]
    site["/ja"] = article("ヴァルデ橋", JAPANESE) + "<!-- other bytes, the same text -->"
    assert project.json(*ask)["candidates"][0]["reviewed_by"] == "desk"
    site["/ja"] = article("ヴァルデ橋", JAPANESE.replace("1,210", "1,300"))
    assert project.json(*ask, code=4)["status"] == "awaiting_review"


def test_an_upgrade_closes_what_the_first_release_left_open_to_other_users(project):
    unpack(min(RELEASED.glob("*.tar.xz")), project)
    store = Store(project.home)
    paths = [store.path, project.home / "bodies"]
    for path in paths:
        path.chmod(0o755)
    store.check_usable()
    assert [path.stat().st_mode & 0o077 for path in paths] == [0, 0]
