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

from tests.support.prefect_api import free_port

CITEWATCH = str(Path(sys.executable).with_name("citewatch"))
QUESTION = "What did the company say about the price of the new service?"
# The server records a run's events after the command has ended. That must not fall on the next one.
_SETTLE_SECONDS = 1.5


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.megabytes:5.0f} MB"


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


def resident_megabytes(root: psutil.Process) -> float:
    """Of a process and all its descendants but Prefect's server. Shared libraries count in each."""
    total = 0
    with suppress(psutil.Error):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                total += 0 if "citewatch.server.process" in process.cmdline() else process.memory_info().rss
    return total / 1e6


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.home = folder / "home"
        unwanted = ("CITEWATCH_", "PREFECT_", "PYTHONDONTWRITEBYTECODE")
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
        time.sleep(_SETTLE_SECONDS)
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
        return Cost(seconds, max(peaks)), stdout

    def ask(self, urls: Sequence[str], *flags: str, cache: str, **env: str) -> Cost:
        """`cache` is the state that most pages must be in, or the figure is not what it is called."""
        sources = [word for url in urls for word in ("--url", url)]
        cost, printed = self.measure(
            CITEWATCH, "ask", QUESTION, *sources, *flags, "--format", "json", codes=(0, 1), **env
        )
        read = [each["cache"] for each in json.loads(printed)["retrievals"] if each["outcome"] == "ok"]
        assert read.count(cache) >= 0.8 * len(urls), (cache, read)
        return cost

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
            yield serve
        finally:
            self.env.pop("PREFECT_API_URL", None)
            serve.terminate()
            serve.communicate()


@contextmanager
def new_bench() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Bench(Path(folder))
