"""Real processes, really killed."""

import random
import resource
import signal
import sys
import threading
import time

import psutil
import pytest

import citewatch
from citewatch.server.shared import SharedServer
from citewatch.storage.database import Store
from citewatch.storage.integrity import inspect_run
from tests.support.bridge import QUESTION, bridge_page, length, other_page, quotes
from tests.support.prefect_api import copy_of_prefect_home
from tests.support.project import eventually, is_alive

WRITER = """
import sys
from itertools import count
from pathlib import Path
from citewatch.models.packed import PackedBody
from citewatch.storage.database import Store

store = Store(Path(sys.argv[1]))
print(flush=True)
for number in count():
    body = PackedBody.pack(f"{sys.argv[2]} {number}".encode() * 5000)
    store.bodies.write_all([body])
    with store.writing() as db:
        db.insert("documents", [(body.sha256, body.sha256, "", "text" * 5000, "{}")])
        db.insert("robots", [(body.sha256, "2026-01-01", "")])
    print(body.sha256, flush=True)
"""


@pytest.fixture
def earlier(project, site):
    """Checks that the store still holds a run from before the trouble."""
    site["/first"] = bridge_page()
    run_id = citewatch.research(QUESTION, urls=[site.url("/first")]).run_id

    def still_verifies():
        found = inspect_run(Store(project.home), run_id)
        assert (found.faults, found.quotes) == ([], 1)

    return still_verifies


def flags(urls):
    return [word for url in urls for word in ("--url", url)]


def test_a_writer_killed_at_any_moment_loses_nothing_that_it_had_written(offline_project):
    chance, store, confirmed = random.Random(7), Store(offline_project.home), set()
    for attempt in range(12):
        writer = offline_project.start("-c", WRITER, store.home, attempt, command=sys.executable)
        writer.stdout.readline()
        if attempt > 3:  # The first few die while the store is being made.
            confirmed.add(writer.stdout.readline().strip())
        time.sleep(chance.uniform(0, 0.15))
        writer.kill()
        confirmed.update(writer.stdout.read().split())
    with store.reading() as db:
        documents, robots = db.rows("SELECT document_id FROM documents"), db.rows("SELECT origin FROM robots")
    assert sorted(documents) == sorted(robots)
    assert confirmed <= {sha256 for (sha256,) in documents}
    assert all(store.bodies.read(sha256) for (sha256,) in documents)


def test_a_killed_run_is_interrupted_and_asking_again_reuses_its_pages(project, site, earlier):
    released = threading.Event()
    site["/page"], site["/slow"] = (
        bridge_page("1,210", "A second edition."),
        lambda _: released.wait() and other_page(),
    )
    urls = [site.url("/page"), site.url("/slow")]
    project.configure(fetch={"timeout": "10m"})
    process = project.start("ask", QUESTION, *flags(urls))
    eventually(lambda: project.sql("SELECT 1 FROM pages WHERE url = ?", urls[0]))
    converters = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    released.set()
    eventually(lambda: not any(map(is_alive, converters)))
    assert [each["status"] for each in project.json("runs")] == ["interrupted", "answered"]
    report = citewatch.research(QUESTION, urls=urls)
    assert ([each.cache for each in report.retrievals], quotes(report)) == (["hit", "miss"], [length()])
    earlier()


@pytest.mark.parametrize("room", [100_000, 1_500_000], ids=["for no body", "for no rows"])
def test_a_full_disk_is_named_and_spoils_nothing(project, site, earlier, room):
    noise = random.Random(room)
    paragraphs = [" ".join(noise.randbytes(4).hex() for _ in range(50)) + "." for _ in range(1500)]
    urls = [site.url(f"/big/{number}") for number in range(4)]
    for number in range(4):
        site[f"/big/{number}"] = bridge_page("1,210", *paragraphs[number:])

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    result = project.run("ask", QUESTION, *flags(urls), code=None, preexec_fn=limit_files)
    assert (result.returncode, "the disk is full" in result.stderr) == (3, True), result.stderr
    earlier()
    assert quotes(citewatch.research(QUESTION, urls=[site.url("/first")])) == [length()]


def test_a_prefect_server_that_dies_mid_run_is_named_and_spoils_nothing(project, site, earlier):
    project.env["PREFECT_HOME"] = copy_of_prefect_home(project.folder / "prefect")
    released = threading.Event()
    site["/slow"] = lambda _: released.wait() and bridge_page("1,210", "A second edition.")
    project.configure(fetch={"timeout": "10m"})
    process = project.start("ask", QUESTION, "--url", site.url("/slow"))
    eventually(lambda: site.hits("/slow"))
    (server,) = [
        each
        for each in psutil.Process(process.pid).children()
        if "citewatch.server.process" in each.cmdline()
    ]
    server.send_signal(signal.SIGKILL)
    released.set()
    _, stderr = process.communicate(timeout=200)
    assert (process.returncode, "stopped answering" in stderr, "Traceback" in stderr) == (3, True, False), (
        stderr
    )
    assert SharedServer(project.folder / "prefect/citewatch/server").origin is None
    assert project.json("runs")[0]["status"] == "interrupted"
    earlier()
