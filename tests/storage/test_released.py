"""What each release stored opens whole in this version."""

import json
import tarfile

import pytest

from citewatch import __version__
from citewatch.storage import decisions, pages, runs, searches, watches
from citewatch.storage.database import Store
from citewatch.storage.integrity import inspect_run
from tests.storage.release_store import RELEASED
from tests.support.bridge import QUESTION, length


def holds(new, old):
    """Fields may have been added, and none changed."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_this_version_has_its_sample():
    assert (RELEASED / f"{__version__}.tar.xz").exists()


@pytest.mark.parametrize("archive", sorted(RELEASED.glob("*.tar.xz")), ids=lambda path: path.name)
def test_a_released_store_opens_whole_and_its_waiting_run_resumes(project, archive):
    with tarfile.open(archive) as packed:
        packed.extractall(project.home, filter="data")
    store, reports = Store(project.home), json.loads((project.home / "reports.json").read_text())
    assert len(reports) == 4
    for report in reports:
        assert holds(project.json("show", report["run_id"]), report)
        assert inspect_run(store, report["run_id"]).faults == []
    waiting, watched = reports[1:3]
    with store.reading() as db:
        assert watches.load_baseline(db, "varde", QUESTION).claims[0].quote == length("1,280")
        assert length("1,280") in watches.owed_notices(db, "varde")[0].body
        assert decisions.load_decisions(db, waiting["question"])[0].reviewed_by == "desk"
        assert searches.searches_of(db, watched["run_id"])["search-0"].captures[0].http_status == 200
        assert runs.load_inquiry(db, watched["run_id"])[1] == "varde"
        assert pages.load_pages(db, [watched["retrievals"][0]["requested_url"]])
    assert "1,210" in project.json("resume", waiting["run_id"])["claims"][0]["text"]
