"""Wherever `prune` stops, every run still verifies."""

import resource
import sys
from itertools import count

import pytest

from citewatch.storage.database import Store
from citewatch.storage.integrity import inspect_run
from citewatch.storage.prune import prune
from tests.storage.test_released import RELEASED, unpack

# Ends at once before the nth call that could change the store, as under `kill -9`.
KILLED = """
import os, sys
from pathlib import Path
from citewatch.storage.database import Store
from citewatch.storage.prune import prune

def watch(frame, event, function):
    global calls
    if event == "c_call" and function.__name__ in ("unlink", "replace", "commit") and (
        function.__name__ != "replace" or function is os.replace
    ):
        calls -= 1
        if calls < 0:
            os._exit(9)

calls = int(sys.argv[2])
sys.setprofile(watch)
prune(Store(Path(sys.argv[1])), dry_run=False)
"""
CTRL_C_IN_THE_REWRITE = """
import os, signal, sys, threading
from citewatch.cli import main
from citewatch.storage import prune

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits "ignore".

def endless(db):
    threading.Timer(0.5, os.kill, [os.getpid(), 2]).start()
    db.rows("SELECT count(*) FROM range(1_000_000_000_000)")

prune.migrate, sys.argv[1:] = endless, ["prune"]
sys.exit(main())
"""


def with_a_spare_page(project):
    """A released store, in which no baseline holds on to the page that no run cites."""
    for leftover in project.home.glob("citewatch.d*"):
        leftover.unlink()
    unpack(RELEASED / "0.2.0.tar.xz", project)
    project.sql("DELETE FROM baselines")
    store = Store(project.home)
    assert prune(store, dry_run=True).bodies == 1
    return store


def faults(store):
    with store.reading() as db:
        run_ids = db.rows("SELECT run_id FROM runs")
    return [fault for (run_id,) in run_ids for fault in inspect_run(store, run_id).faults]


def spare_bodies(store):
    return prune(store, dry_run=True).bodies


def with_room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_disk_with_no_room_for_a_copy_still_gets_the_pages_space(offline_project):
    store = with_a_spare_page(offline_project)
    result = offline_project.run("prune", preexec_fn=with_room_for(20_000))
    assert ("Removed 1 cached page" in result.stdout, "no room to rewrite" in result.stderr) == (True, True)
    assert (faults(store), spare_bodies(store)) == ([], 0)
    assert offline_project.run("prune").stderr == ""
    assert faults(store) == []


def test_with_no_room_for_a_record_only_files_that_no_row_names_go(offline_project):
    store = with_a_spare_page(offline_project)
    stray = next(store.bodies.files()).with_name("left-by-a-crash.draft")
    stray.write_text("half a page")
    assert "every page stays" in offline_project.run("prune", code=2, preexec_fn=with_room_for(10)).stderr
    assert (faults(store), spare_bodies(store), stray.exists()) == ([], 1, False)


def test_passages_vectors_go(offline_project):
    with_a_spare_page(offline_project)
    vectors = offline_project.home / "vectors"
    vectors.mkdir()
    (vectors / "a.npz").write_bytes(b"derived")
    prune(Store(offline_project.home), dry_run=True)
    assert vectors.exists()
    prune(Store(offline_project.home), dry_run=False)
    assert not vectors.exists()


def test_ctrl_c_in_a_query_is_no_fault(offline_project):
    store = with_a_spare_page(offline_project)
    offline_project.run("-c", CTRL_C_IN_THE_REWRITE, command=sys.executable, code=130)
    assert (faults(store), list(store.home.glob("*.draft*"))) == ([], [])


@pytest.mark.heavy
def test_a_kill_at_any_step_spoils_no_run_and_the_next_prune_finishes(offline_project):
    for calls in count():
        store = with_a_spare_page(offline_project)
        ended = offline_project.run("-c", KILLED, store.home, calls, command=sys.executable, code=None)
        assert faults(store) == []
        prune(store, dry_run=False)
        assert (faults(store), spare_bodies(store)) == ([], 0)
        if ended.returncode == 0:
            break
    assert calls > 5
