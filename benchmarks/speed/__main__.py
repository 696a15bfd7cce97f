"""citewatch beside a Haystack pipeline on the same pages, and at ten and five hundred times the size."""

import argparse
import json
import os
import time
from collections.abc import Callable
from functools import partial
from math import ceil
from pathlib import Path

from benchmarks.manuals import DOCS
from benchmarks.speed.audit import cited_text
from benchmarks.speed.bench import CITEWATCH, Bench, Cost, in_turn, new_bench
from benchmarks.speed.comparison import Comparison
from benchmarks.speed.large_store import grow
from benchmarks.speed.plot import bar_chart
from benchmarks.speed.web import HOSTS, LATENCY, Web, real_pages
from citewatch.models.parts import Body
from citewatch.settings import Settings
from citewatch.tasks.convert.converter import convert

PARTS = ("haystack", "models", "table", "2000", "store", "dask", "check")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--docs", type=Path, default=DOCS, help="the documentation root")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--long-repeats", type=int, default=3, help="of tables, and of fetching 200 pages")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--plot", type=Path, help="write the comparison here, as SVG")
    options = parser.parse_args()
    pages = real_pages(options.data)
    web, repeats, long_repeats = Web(pages), range(options.repeats), range(options.long_repeats)
    with new_bench() as bench, bench.serving():
        comparison = Comparison(bench, web)
        if "haystack" in options.only:
            comparison.without_models(repeats, long_repeats)
            print_floors(pages)
        if "models" in options.only:
            comparison.with_models(repeats)
        if "table" in options.only:
            comparison.tables(long_repeats, options.docs)
        if options.plot:
            options.plot.write_text(bar_chart(comparison.seconds))
        if "2000" in options.only:
            in_turn(repeats, {f"{count} pages, cold": cold(bench, web, count) for count in (200, 2000)})
        if "store" in options.only:
            on_a_large_store(bench, web, repeats)
        if "dask" in options.only:
            in_turn(
                repeats, {"200 pages, local Dask": cold(bench, web, 200, CITEWATCH_PREFECT__DASK="local")}
            )
        if "check" in options.only:
            long = audit(bench, options.data, 50, "wice")
            long()  # Fetches the model.
            in_turn(repeats, {"check, 50 long claims": long})
            mixed = {
                f"check, {count} claims": audit(bench, options.data, count, "wice", "factcheck")
                for count in (50, 500)
            }
            in_turn(long_repeats, mixed)


def audit(bench: Bench, data: Path, claims: int, *sets: str) -> Callable[[], Cost]:
    text = cited_text(data, claims, *sets)

    def run() -> Cost:
        (bench.folder / "draft.md").write_text(text, encoding="utf-8")
        bench.empty_store()
        cost, printed = bench.measure(CITEWATCH, "check", "draft.md", "--format", "json", codes=(1,))
        report = json.loads(printed)
        assert len(report["statements"]) >= claims
        assert not report["gaps"], report["gaps"]
        return cost

    return run


def cold(bench: Bench, web: Web, count: int, **env: str):
    return partial(bench.ask_cold, web.urls(count), **env)


def print_floors(pages: list[bytes]) -> None:
    import trafilatura

    settings, cores = Settings(), os.cpu_count() or 1
    waves = 1 + ceil(200 / HOSTS / settings.fetch.per_host)
    print(f"Floor of 200 pages from latency, with robots.txt and per_host: {waves * LATENCY:.2f} s")
    readers = {
        "ours": lambda page: convert(
            Body(data=page, content_type="text/html", url="http://a/"), settings.convert
        ),
        "stock trafilatura": trafilatura.extract,
    }
    for name, read in readers.items():
        read(pages[0])
        started = time.process_time()
        for number in range(200):
            read(pages[number % len(pages)])
        spent = time.process_time() - started
        print(
            f"Floor of 200 pages from extraction, {name}: {spent:.2f} s of CPU, {spent / cores:.2f} s on {cores} cores"
        )


def on_a_large_store(bench: Bench, web: Web, repeats: range) -> None:
    cold(bench, web, 200)()
    large, fresh = bench.folder / "large", iter(range(200, 10**6, len(web)))
    count = grow(bench.home, large, 100_000)
    print(f"A store of {count:,} pages: {(large / 'citewatch.duckdb').stat().st_size / 1e9:.2f} GB")
    on_it = {"CITEWATCH_HOME": str(large)}

    def ask(**env: str) -> Cost:
        # The same ten real pages each time, at addresses that the store has not seen.
        first = next(fresh)
        return bench.ask(web.urls(first + 10)[first:], cache="miss", **env)

    def on_an_empty_store() -> Cost:
        bench.empty_store()
        return ask()

    cases = {
        "10 pages, empty store": on_an_empty_store,
        "10 pages, large store": lambda: ask(**on_it),
        "runs, large store": lambda: bench.measure(CITEWATCH, "runs", **on_it)[0],
        "show, large store": lambda: bench.measure(CITEWATCH, "show", "last", **on_it)[0],
    }
    in_turn(repeats, cases)


if __name__ == "__main__":
    main()
