"""Running whole commands against a real Prefect server, and measuring them."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.answers_haystack import RECIPE
from benchmarks.haystack_env import haystack_python
from citewatch.server.serving import server_on
from citewatch.tasks.rank.reranker import ENGLISH
from tests.support.prefect_api import free_port

CITEWATCH = str(Path(sys.executable).with_name("citewatch"))
QUESTION = "What did the company say about the price of the new service?"
# The reranker finds that no page answers that one, so the reader would never run.
ANSWERED = "What is an advantage of forums over social media?"
# The server records a run's events after the command has ended. That must not fall on the next one.
_SETTLE_SECONDS = 1.5


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float
    server_cpu_seconds: float

    def __str__(self) -> str:
        return "{:6.2f} s {:5.0f} MB   CPU {:6.2f} s, server {:5.2f} s".format(*self)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def in_turn(repeats: range, cases: dict) -> dict[str, Cost]:
    costs = defaultdict(list)
    for _ in repeats:
        for name, case in cases.items():
            costs[name].append(case())
    for name, each in costs.items():
        print(
            f"{name:<46}{median(each)}   ({min(each).seconds:.2f} to {max(each).seconds:.2f} s)", flush=True
        )
    return {name: median(each) for name, each in costs.items()}


def _is_server(process: psutil.Process) -> bool:
    return "citewatch.server.process" in process.cmdline()


def resident_megabytes(root: psutil.Process) -> float:
    """Of a process and all its descendants but Prefect's server. Shared libraries count in each."""
    total = 0
    with suppress(psutil.Error):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                total += 0 if _is_server(process) else process.memory_info().rss
    return total / 1e6


def _children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.home = folder / "home"
        self.last_report: dict = {}
        self._server: psutil.Process | None = None
        # Unbuffered, `serve` gives its address while it still reads the store, which a case then empties.
        unwanted = ("CITEWATCH_", "PREFECT_", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)} | {
            "PREFECT_HOME": str(folder / "prefect"),
            "CITEWATCH_HOME": str(self.home),
            "CITEWATCH_FETCH__ALLOW_NETWORKS": "127.0.0.0/8",
            "CITEWATCH_FETCH__MAX_PAGES": "4000",
            "CITEWATCH_RANK__MODEL": "none",
            "no_proxy": ",".join(f"127.0.0.{number}" for number in range(1, 21)),
        }

    def empty_store(self) -> None:
        """Prepared models stay."""
        shutil.rmtree(self.home / "bodies", ignore_errors=True)
        (self.home / "citewatch.duckdb").unlink(missing_ok=True)

    def measure(self, *command: object, codes: Sequence[int] = (0,), **env: str) -> tuple[Cost, str]:
        """From start to exit, with what it printed."""
        used, served = _children_cpu_seconds(), self._server_cpu_seconds()
        peaks, ended = [0.0], threading.Event()
        started = time.perf_counter()
        process = psutil.Popen(
            [*map(str, command)],
            cwd=self.folder,
            env=self.env | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

        def sample() -> None:
            while not ended.wait(0.1):
                peaks.append(resident_megabytes(process))

        threading.Thread(target=sample).start()
        stdout, stderr = process.communicate()
        seconds = time.perf_counter() - started
        ended.set()
        if process.returncode not in codes:
            raise SystemExit(f"{command[:3]} ended with {process.returncode}:\n{stderr}")
        time.sleep(_SETTLE_SECONDS)
        cpu = _children_cpu_seconds() - used, self._server_cpu_seconds() - served
        return Cost(seconds, max(peaks), *cpu), stdout

    def _server_cpu_seconds(self) -> float:
        return sum(self._server.cpu_times()[:2]) if self._server else 0

    def ask_cold(self, urls: Sequence[str], **options: str) -> Cost:
        self.empty_store()
        return self.ask(urls, cache="miss", **options)

    def ask(self, urls: Sequence[str], *flags: str, cache: str, question: str = QUESTION, **env: str) -> Cost:
        """`cache` is the state that most pages must be in, or the figure is not what it is called."""
        sources = [word for url in urls for word in ("--url", url)]
        cost, printed = self.measure(
            CITEWATCH, "ask", question, *sources, *flags, "--format", "json", codes=(0, 1), **env
        )
        self.last_report = json.loads(printed)
        read = [each["cache"] for each in self.last_report["retrievals"] if each["outcome"] == "ok"]
        assert read.count(cache) >= 0.8 * len(urls), (cache, read)
        return cost

    def haystack(
        self,
        urls: Sequence[str],
        questions: Sequence[str] = (QUESTION,),
        *,
        cached: bool = False,
        models: bool = False,
        **env: str,
    ) -> Cost:
        saved, job = self.folder / "haystack.json", self.folder / "haystack-job.json"
        if not cached:
            saved.unlink(missing_ok=True)
        recipe = RECIPE | {"reranker": ENGLISH} if models else None
        job.write_text(
            json.dumps({"path": str(saved), "urls": urls, "questions": questions, "recipe": recipe})
        )
        python = haystack_python("haystack-models" if models else "haystack")
        script = Path(__file__).with_name("haystack_pipeline.py").resolve()
        return self.measure(python, "-P", script, job, HAYSTACK_TELEMETRY_ENABLED="False", **env)[0]

    @contextmanager
    def serving(self) -> Iterator[psutil.Popen]:
        """`citewatch serve`, whose server the commands then use."""
        port = free_port()
        serve = psutil.Popen(
            [CITEWATCH, "serve", "--port", str(port)],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        try:
            assert serve.stdout.readline().startswith(b"Prefect UI")
            self.env["PREFECT_API_URL"] = f"http://127.0.0.1:{port}/api"
            self.env["PREFECT_API_AUTH_STRING"] = server_on(port, self.home).password or ""
            self._server = next(filter(_is_server, serve.children()))
            yield serve
        finally:
            self._server = None
            self.env.pop("PREFECT_API_URL", None)
            self.env.pop("PREFECT_API_AUTH_STRING", None)
            serve.terminate()
            serve.communicate()


@contextmanager
def new_bench() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Bench(Path(folder))
