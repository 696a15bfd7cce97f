"""The waits that a user notices: start-up, a temporary server, the search step, pickup, a crowd of watches."""

import argparse
import json
import signal
import statistics
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

import httpx
import psutil

from benchmarks.fetch import hostile_replies
from benchmarks.speed.bench import CITEWATCH, Bench, in_turn, new_bench, resident_megabytes
from citewatch.storage.database import Store
from tests.support.bridge import QUESTION, bridge_page
from tests.support.engines import NAMES, FakeEngine, Hit
from tests.support.project import eventually
from tests.support.web import Site

TRIGGER = (
    "import citewatch, sys; print(citewatch.trigger(sys.argv[1], urls=sys.argv[2:]).started_at.timestamp())"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats, site = range(parser.parse_args().repeats), Site()
    site["/page"] = bridge_page()
    with new_bench() as bench:
        with_no_server(bench, repeats)
        without_prefect(bench, repeats)
        with bench.serving():
            search_step(bench, site, repeats)
            pickup(bench, site, repeats)
            interruption(bench, site, repeats)
            hostile_bodies(bench, site)
        fifty_watches(bench, site)


def with_no_server(bench: Bench, repeats: range) -> None:
    def demo(keep: str):
        return bench.measure(CITEWATCH, "demo", CITEWATCH_PREFECT__KEEP_SERVER=keep)[0]

    def after_it_has_ended():
        time.sleep(3)
        return demo("0s")

    in_turn(range(1), {"demo, the first time": lambda: demo("0s")})
    in_turn(repeats, {"demo, starting a temporary server": after_it_has_ended})
    demo("10s")
    in_turn(repeats, {"demo, with that server still there": lambda: demo("10s")})


def without_prefect(bench: Bench, repeats: range) -> None:
    report = json.loads(bench.measure(CITEWATCH, "show", "last", "--format", "json")[1])
    bench.measure(CITEWATCH, "export", "last", "exported")
    commands = [
        ["--help"],
        ["runs"],
        ["show", "last"],
        ["text", report["claims"][0]["citations"][0]["retrieval_id"]],
        ["candidates", "exported/captures/search-0-1.json"],
    ]
    in_turn(repeats, {each[0]: lambda each=each: bench.measure(CITEWATCH, *each)[0] for each in commands})


def search_step(bench: Bench, site: Site, repeats: range) -> None:
    """From the flow's word that it is searching to its word that it is reading, as the progress shows them."""
    engines = [FakeEngine(site, name, [Hit(site.url("/page"))], delay=0.3) for name in NAMES[:9]]
    env = bench.env | {"CITEWATCH_CACHE__SEARCH_MAX_AGE": "0"}
    for engine in engines:
        env |= {
            f"CITEWATCH_ENGINE__{engine.name}__{key}".upper(): value for key, value in engine.settings.items()
        }
    spans = []
    for _ in repeats:
        command = [CITEWATCH, "ask", QUESTION, "--limit", "1", "--engine", ",".join(NAMES[:9])]
        with psutil.Popen(
            command, cwd=bench.folder, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            steps = {line.split()[0]: time.perf_counter() for line in process.stderr}
        spans.append(steps["Reading"] - steps["Searching"])
    assert all(len(engine.requests) == len(repeats) for engine in engines)
    print(f"{'search step, nine engines at 300 ms':<46}{statistics.median(spans):6.2f} s")


def pickup(bench: Bench, site: Site, repeats: range) -> None:
    """From the server's creating the run to the flow's own first line."""
    waits = []
    for _ in repeats:
        started = float(bench.measure(sys.executable, "-c", TRIGGER, QUESTION, site.url("/page"))[1])
        runs = httpx.post(
            f"{bench.env['PREFECT_API_URL']}/flow_runs/filter",
            json={"sort": "START_TIME_DESC"},
            auth=tuple(bench.env["PREFECT_API_AUTH_STRING"].split(":")),
        ).json()
        created = next(run["created"] for run in runs if run["deployment_id"])
        waits.append(started - datetime.fromisoformat(created).timestamp())
    print(
        f"{'pickup of a triggered run':<46}{statistics.median(waits):6.2f} s   (longest {max(waits):.2f} s)"
    )


def interruption(bench: Bench, site: Site, repeats: range) -> None:
    site["/never"], waits = lambda _: time.sleep(60), []
    for number in repeats:
        command = [CITEWATCH, "ask", QUESTION, "--url", site.url("/never")]
        with psutil.Popen(command, cwd=bench.folder, env=bench.env, stderr=subprocess.DEVNULL) as process:
            eventually(lambda number=number: site.hits("/never") > number)
            started = time.perf_counter()
            process.send_signal(signal.SIGINT)
        waits.append(time.perf_counter() - started)
    print(f"{'Ctrl-C during a fetch':<46}{statistics.median(waits):6.2f} s   (longest {max(waits):.2f} s)")


def hostile_bodies(bench: Bench, site: Site) -> None:
    sources = ["--url", site.url("/page")]
    for number, reply in enumerate(hostile_replies().values()):
        site[f"/hostile/{number}"] = reply
        sources += [word for copy in range(5) for word in ("--url", site.url(f"/hostile/{number}?{copy}"))]
    name = f"a run with {len(sources) // 2 - 1} endless or expanding bodies"
    in_turn(range(1), {name: lambda: bench.measure(CITEWATCH, "ask", QUESTION, *sources)[0]})


def fifty_watches(bench: Bench, site: Site) -> None:
    due = (datetime.now(UTC) + timedelta(seconds=100)).replace(second=0, microsecond=0)
    table = (
        f'question = "{QUESTION}"\nurl = "{site.url("/page")}"\nschedule = "{due.minute} {due.hour} * * *"\n'
    )
    (bench.folder / "citewatch.toml").write_text(
        "".join(f'[[watch]]\nname = "w{n}"\n{table}' for n in range(50))
    )
    peaks, before = [], site.hits("/page")

    def have_finished() -> bool:
        peaks.append(resident_megabytes(serve))
        if site.hits("/page") < before + 50:
            return False
        with Store(bench.home).reading() as db:
            return db.rows("SELECT count(DISTINCT watch) FROM runs WHERE status = 'answered'") == [(50,)]

    with bench.serving() as serve:
        eventually(have_finished, seconds=1200)
        seconds = (datetime.now(UTC) - due).total_seconds()
        server = next(each for each in serve.children() if "citewatch.server.process" in each.cmdline())
        print(f"{'fifty watches due at once':<46}{seconds:6.2f} s {max(peaks):5.0f} MB", end="")
        print(f", and {server.memory_info().rss / 1e6:.0f} MB for the server")


if __name__ == "__main__":
    main()
