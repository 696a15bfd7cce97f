"""The steps between formats, on the stores that the releases wrote."""

import json
import resource
import sys

import pytest

from citewatch.storage import migrations, pages, watches
from citewatch.storage.database import Database, Store, connect
from citewatch.storage.migrations import MIGRATIONS, store_version
from citewatch.storage.runs import retrieval_text
from tests.storage.test_released import RELEASED, unpack
from tests.support.bridge import QUESTION, length

KILLED_IN_A_STEP = """
import os, sys
from pathlib import Path
from citewatch.storage import database, migrations

migrations.MIGRATIONS.append(("a fatal step", lambda db: os.kill(os.getpid(), 9)))
database.Store(Path(sys.argv[1])).check_usable()
"""


def as_stored(project):
    """The format and every row, with no migration."""
    with connect(Store(project.home).path, read_only=True) as connection:
        names = [name for (name,) in connection.execute("SHOW TABLES").fetchall()]
        rows = {name: connection.execute(f"SELECT * FROM {name} ORDER BY ALL").fetchall() for name in names}
        return store_version(connection), rows


@pytest.fixture(params=["format 1", "format 1, then 2"])
def first_written_by_format_1(request, offline_project, monkeypatch):
    unpack(RELEASED / "0.1.0.tar.xz", offline_project)
    if request.param != "format 1":
        with monkeypatch.context() as patch, connect(Store(offline_project.home).path) as connection:
            patch.setattr(migrations, "MIGRATIONS", MIGRATIONS[:2])
            migrations.migrate(Database(connection), 1)
    return offline_project


def test_a_baseline_gains_its_retrievals_and_no_other_record_changes(first_written_by_format_1):
    project = first_written_by_format_1
    _, before = as_stored(project)
    with Store(project.home).reading() as db:
        baseline = watches.load_baseline(db, "varde", QUESTION)
        assert baseline.retrievals.keys() == baseline.pages.keys()
        assert length("1,280") in retrieval_text(db, baseline.retrievals[baseline.claims[0].url])
    version, after = as_stored(project)
    assert version == len(MIGRATIONS)
    ((_, _, old),), ((_, _, new),) = before.pop("baselines"), after["baselines"]
    assert json.loads(new) == json.loads(old) | {"retrievals": baseline.retrievals}
    del before["migrations"], before["documents"]
    assert {name: after[name] for name in before} == before


def test_an_older_watch_has_no_kept_reply_and_can_keep_one(first_written_by_format_1):
    with Store(first_written_by_format_1.home).writing() as db:
        assert watches.load_kept_replies(db, "varde") == {}
        watches.replace_kept_replies(db, "varde", [], {"old": "1", "same": "2"})
        watches.replace_kept_replies(db, "varde", ["old"], {"new": "3"})
        assert watches.load_kept_replies(db, "varde") == {"same": "2", "new": "3"}


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_documents_headings_become_labels_and_it_gains_no_cells(offline_project, release):
    unpack(RELEASED / f"{release}.tar.xz", offline_project)
    store = Store(offline_project.home)
    with connect(store.path) as connection:
        headed = """json_merge_patch(details, '{"spans": [[0, 4, 2, "Ports › Oslo"], [5, 9, null, null]]}')"""
        connection.execute(f"UPDATE documents SET details = {headed} WHERE rowid = 0")
        [(nested,)] = connection.execute("SELECT document_id FROM documents WHERE rowid = 0").fetchall()
    before = as_stored(offline_project)[1]["documents"]
    with store.reading() as db:
        documents = pages.load_documents(db, [row[0] for row in before])
    assert documents[nested].spans == [(0, 4, 2, ("Ports", "Oslo")), (5, 9, None, ())]
    for old, new in zip(before, as_stored(offline_project)[1]["documents"], strict=True):
        spans = [[*span[:3], span.heading] for span in documents[old[0]].spans]
        assert (*new[:4], json.loads(new[4]) | {"spans": spans}) == (*old[:4], json.loads(old[4]))
        assert not documents[old[0]].cells


def test_a_baseline_with_no_claims_is_known_to_hold_no_answer(first_written_by_format_1):
    project = first_written_by_format_1
    with connect(Store(project.home).path) as connection:
        connection.execute("""UPDATE baselines SET baseline = json_merge_patch(baseline, '{"claims": []}')""")
    project.configure(watch=[{"name": "varde", "question": QUESTION}])
    assert project.json("watch", "list")[0]["doubt"] == "no_answer"


def test_what_format_2_wrote_is_left_as_it_is_but_for_its_documents(offline_project):
    unpack(RELEASED / "0.2.0.tar.xz", offline_project)
    _, before = as_stored(offline_project)
    Store(offline_project.home).check_usable()
    version, after = as_stored(offline_project)
    rewritten = {"migrations": [], "documents": []}
    assert (version, after | rewritten) == (len(MIGRATIONS), before | rewritten | {"kept_replies": []})


def test_a_kill_or_a_full_disk_leaves_the_old_format_whole(first_written_by_format_1):
    project = first_written_by_format_1
    before = as_stored(project)
    project.run("-c", KILLED_IN_A_STEP, project.home, command=sys.executable, code=-9)
    assert as_stored(project) == before
    refused = project.run(
        "runs", code=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    assert ("the disk is full" in refused.stderr, as_stored(project)) == (True, before)
    assert len(project.json("runs")) == 3
