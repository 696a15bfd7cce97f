import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.pool import FEW_BODIES, ConverterPool, in_worker
from tests.support.pdfs import assemble
from tests.tasks.convert.reading import article, body, conversion

# Drawing one letter at a time, for far longer than any test waits. On one page it would run out of memory first.
STALLING = assemble([b"BT /F 12 Tf " + b"1 1 Td (a) Tj " * 200_000] * 15)
PATIENT = ConvertSettings(timeout="10m")

PARENT = """
import sys
from citewatch.models.parts import Body
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.pool import ConverterPool

pool = ConverterPool(2)
pool.start(100)
pool.convert(Body(data=b"Warm.", url=""), ConvertSettings())
print(flush=True)
pool.convert(Body(data=sys.stdin.buffer.read(), url=""), ConvertSettings(timeout="10m"))
"""


def workers(parent=None):
    children = psutil.Process(parent).children()
    return [each for each in children if is_running(each) and "convert.worker" in " ".join(each.cmdline())]


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    give_up = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.02)


def wait_until_busy(processes):
    def used():
        return sum(each.cpu_times().user for each in processes)

    before = used()
    wait_until(lambda: used() > before + 0.7)


@pytest.fixture
def pool():
    """Its one worker is `pool.process`."""
    others = workers()
    with ConverterPool(1) as pool:
        assert pool.convert(body("Warm.", "text/plain"), PATIENT).outcome == "ok"
        [pool.process] = set(workers()) - set(others)
        yield pool


def test_threads_share_a_worker_and_each_gets_its_own_document(pool):
    pages = [article(f"<p>Lock {number} is open to every ship.</p>") for number in range(8)]
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda page: pool.convert(body(page), PATIENT), pages))
    assert results == [conversion(page) for page in pages]
    assert is_running(pool.process)


def test_a_few_bodies_share_one_worker_and_more_get_the_others(monkeypatch):
    monkeypatch.setattr("citewatch.tasks.convert.pool._PATIENCE_SECONDS", 600)
    others = set(workers())
    with ConverterPool(2) as pool, ThreadPoolExecutor(4) as threads:
        pool.start(FEW_BODIES)
        list(threads.map(lambda page: pool.convert(body(page), PATIENT), [article()] * FEW_BODIES))
        assert len(set(workers()) - others) == 1
        threads.submit(pool.convert, body(STALLING), PATIENT)
        wait_until_busy(set(workers()) - others)
        assert pool.convert(body(article()), PATIENT).outcome == "ok"
        pool.close()


def test_a_slow_file_does_not_hold_up_the_few_behind_it():
    others = set(workers())
    with ThreadPoolExecutor(1) as threads, ConverterPool(2) as pool:
        pool.start(2)
        slow = threads.submit(pool.convert, body(STALLING), PATIENT)
        wait_until_busy(set(workers()) - others)
        assert pool.convert(body(article()), PATIENT).outcome == "ok"
        assert not slow.done()


def test_a_stalling_file_frees_the_cpu_and_costs_only_itself(pool):
    result = pool.convert(body(STALLING), ConvertSettings(timeout="0.3s"))
    assert (result.outcome, result.media_type) == ("timeout", "application/pdf")
    assert "convert.timeout" in result.detail
    assert not is_running(pool.process)
    assert pool.convert(body(article()), PATIENT).outcome == "ok"


def test_time_spent_waiting_for_the_processor_does_not_count():
    # As on a busy machine, it gets a little work done now and then, for over twice the limit.
    job = "import time\nfor _ in range(25): time.sleep(0.1); sum(range(200_000))"
    assert in_worker(partial(exec, job, {}), ConvertSettings(timeout="1s")) is None


def test_a_worker_that_sleeps_is_ended():
    with pytest.raises(Refusal) as refusal:
        in_worker(partial(time.sleep, 600), ConvertSettings(timeout="0.3s"))
    assert refusal.value.cause.code == "convert_timeout"


def test_a_worker_that_dies_costs_only_its_file(pool):
    with ThreadPoolExecutor(1) as threads:
        job = threads.submit(pool.convert, body(STALLING), PATIENT)
        wait_until_busy([pool.process])
        pool.process.kill()
    assert job.result().outcome == "unreadable"
    assert pool.convert(body(article()), PATIENT).outcome == "ok"


def test_closing_stops_the_work_in_flight_and_in_the_queue(pool):
    with ThreadPoolExecutor(2) as threads:
        jobs = [threads.submit(pool.convert, body(STALLING), PATIENT) for _ in range(2)]
        wait_until_busy([pool.process])
        pool.close()
    assert [job.result().outcome for job in jobs] == ["unreadable"] * 2
    assert not is_running(pool.process)


def test_workers_do_not_outlive_a_killed_parent():
    with subprocess.Popen(
        [sys.executable, "-c", PARENT], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        try:
            parent.stdout.readline()
            orphans = workers(parent.pid)
            parent.stdin.write(STALLING)
            parent.stdin.close()
            wait_until_busy(orphans)
        finally:
            parent.kill()
    assert len(orphans) == 2
    wait_until(lambda: not any(map(is_running, orphans)))


def test_a_worker_stays_small(pool):
    assert pool.convert(body(article()), PATIENT).outcome == "ok"
    assert pool.process.memory_info().rss < 110_000_000  # With chardet's models, which take 30 MB.
