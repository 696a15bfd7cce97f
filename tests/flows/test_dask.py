import subprocess
import threading
import time
from pathlib import Path

import pytest

from tests.support.bridge import QUESTION, bridge_page, length, other_page
from tests.support.drills import FLAGS, catalogue, texts
from tests.support.prefect_api import free_port
from tests.support.project import COMMAND, eventually

pytestmark = pytest.mark.heavy
DASK = str(Path(COMMAND).with_name("dask"))


def essence(report):
    """All but the ids and the times."""
    return (
        [(each["requested_url"], each["outcome"], each["content_sha256"]) for each in report["retrievals"]],
        [(each["review_state"], each["evidence_state"]) for each in report["candidates"]],
        [(each["text"], each["score"]) for each in report["passages"]],
        [(claim["text"], claim["citations"][0]["start"]) for claim in report["claims"]],
    )


class Crowd:
    """Slow pages, which count how many of them are being asked for at once."""

    def __init__(self):
        self.now = self.most = 0
        self._lock = threading.Lock()

    def page(self, text):
        def reply(request):
            with self._lock:
                self.now += 1
                self.most = max(self.most, self.now)
            time.sleep(0.3)
            with self._lock:
                self.now -= 1
            return text

        return reply


@pytest.fixture
def ask(project, site, new_site):
    crowd, forbidden = Crowd(), new_site("127.0.0.2")
    for number in range(24):
        site[f"/{number}"] = crowd.page(bridge_page() if number == 17 else other_page(number))
    urls = [*(site.url(f"/{number}") for number in range(24)), forbidden.url("/")]
    project.configure(fetch={"allow_networks": ["127.0.0.1"], "per_host": 2, "timeout": "5m"})

    def run(home):
        project.env["CITEWATCH_HOME"] = str(project.folder / home)
        report = project.json("ask", QUESTION, *(word for url in urls for word in ("--url", url)))
        assert (report["claims"][0]["text"], report["retrievals"][-1]["outcome"], forbidden.requests) == (
            length(),
            "blocked",
            [],
        )
        assert crowd.most <= 2
        return essence(report)

    return run


def test_the_report_is_the_same_on_two_workers_though_one_is_killed(project, site, ask):
    alone = ask("alone")
    address, quiet = (
        f"tcp://127.0.0.1:{free_port()}",
        {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL},
    )
    project.start(
        "scheduler",
        "--host",
        address,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        command=DASK,
        **quiet,
    )
    worker = [
        "worker",
        address,
        "--no-nanny",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--host",
        "127.0.0.1",
        "--nthreads",
        "2",
    ]
    doomed, _ = [project.start(*worker, command=DASK, **quiet) for _ in range(2)]
    from distributed import Client

    with Client(address, timeout=60, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
    project.configure(prefect={"dask": address})
    site.requests.clear()
    killer = threading.Thread(target=lambda: eventually(lambda: len(site.requests) > 8) and doomed.kill())
    killer.start()
    assert ask("cluster") == alone
    killer.join()
    assert doomed.wait(5) == -9


def test_a_local_cluster_needs_only_the_setting(project, ask):
    alone = ask("alone")
    project.configure(prefect={"dask": "local"})
    assert ask("cluster") == alone


def test_a_table_reads_its_pages_on_dask(project, site):
    numbers = list(range(200, 228))
    catalogue(project, site, numbers)
    project.configure(prefect={"dask": "local"})
    table = project.json("table", "drills.csv", *FLAGS[2:], "--limit", 2)
    assert (texts(table, "Weight"), site.hits("/200")) == ([f"{number} g" for number in numbers], 1)


@pytest.mark.parametrize("workers", [{}, {"dask": "local"}], ids=["threads", "dask"])
def test_a_failed_fetch_still_leads_to_the_conversion_of_its_batch(project, site, prefect_api, workers):
    project.configure(prefect=workers)
    site["/page"] = bridge_page()
    # More than ten pages, so that the one that is there shares its task with one that is not.
    urls = [site.url("/page"), *(site.url(f"/gone/{number}") for number in range(11))]
    report = project.json("ask", QUESTION, *(word for url in urls for word in ("--url", url)))
    assert report["claims"][0]["text"] == length()
    ids = [prefect_api.latest_run(name)["id"] for name in (QUESTION, f"evidence: {QUESTION}")]

    def ended(kind):
        tasks = prefect_api.post("/task_runs/filter", flow_runs={"id": {"any_": ids}})
        found = [task for task in tasks if task["name"].startswith(kind) and task["end_time"]]
        return len(found) == 6 and found

    fetches, conversions = eventually(lambda: ended("fetch")), eventually(lambda: ended("convert"))
    assert {(task["state_type"], "HTTP 404" in task["state"]["message"]) for task in fetches} == {
        ("FAILED", True)
    }
    assert {task["state_type"] for task in conversions} == {"COMPLETED"}
    upstream = [source["id"] for task in conversions for source in task["task_inputs"]["batch"]]
    assert sorted(upstream) == sorted(task["id"] for task in fetches)
    for flow_run_id in ids:
        nodes = dict(prefect_api.get(f"/flow_runs/{flow_run_id}/graph-v2")["nodes"])
        assert nodes
        assert all(edge["id"] in nodes for node in nodes.values() for edge in node["parents"])


def test_a_crawl_delay_holds_across_workers(project, site):
    site["/robots.txt"], arrivals = "User-agent: *\nCrawl-delay: 1", []
    for number in range(5):
        site[f"/{number}"] = lambda _, number=number: arrivals.append(time.monotonic()) or other_page(number)
    project.configure(prefect={"dask": "local"})
    urls = (word for number in range(5) for word in ("--url", site.url(f"/{number}")))
    report = project.json("ask", QUESTION, *urls, code=None)
    assert [each["outcome"] for each in report["retrievals"]] == ["ok"] * 5
    assert arrivals[-1] - arrivals[0] > 3
