"""The fetcher's CPU per page, and its peak memory under bodies that never end or that expand."""

import argparse
import gzip
import itertools
import multiprocessing
import resource
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import brotli
import httpx
import zstandard

from citewatch.settings import Settings
from citewatch.tasks.fetch.fetcher import Fetcher
from tests.support.web import Reply, Site

EXPANDED = 120_000_000


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    sites = [Site(f"127.0.0.{number}") for number in range(1, 21)]
    for site in sites:
        site["/page"] = lambda _: time.sleep(0.15) or "word " * 10_000
    pages = [site.url(f"/page?n={number}") for number in range(10) for site in sites]
    cases = {"200 pages": (fetch_all, pages), "200 pages, plain httpx": (get_all, pages)}
    for name, reply in hostile_replies().items():
        for site in sites:
            site[f"/{name}"] = reply
        cases[f"30 bodies, {name}"] = (fetch_all, [site.url(f"/{name}") for site in (sites * 2)[:30]])
    for name, (run, urls) in cases.items():
        # A new process for each, apart from the servers, so that the figures are the client's alone.
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
            print(f"{name:<26}{process.submit(measure, run, urls).result()}", flush=True)


def hostile_replies() -> dict[str, Reply]:
    zeros = bytes(EXPANDED)
    br = brotli.compress(zeros, quality=2, lgwin=24)
    wide = zstandard.ZstdCompressionParameters.from_level(1, window_log=25)
    packed = {
        "gzip": gzip.compress(zeros, 6),
        "br": br,
        "zstd": zstandard.ZstdCompressor(compression_params=wide).compress(zeros),
        "br,gzip": gzip.compress(br),
    }
    replies = {name: Reply(body, headers={"Content-Encoding": name}) for name, body in packed.items()}
    return {"endless": Reply(itertools.repeat(bytes(1 << 16))), **replies}


def measure(run, urls: list[str]) -> str:
    wall, cpu = time.perf_counter(), time.process_time()
    outcomes = dict(Counter(run(urls)))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    return f"wall {wall:5.2f} s  CPU {cpu:5.2f} s  peak {peak:4.0f} MB  {outcomes}"


def fetch_all(urls: list[str]) -> list[str]:
    settings = Settings(fetch={"allow_networks": ["127.0.0.0/8"]})
    with Fetcher(settings) as fetcher, ThreadPoolExecutor(100) as threads:
        return [fetched.outcome for fetched in threads.map(fetcher.fetch, urls)]


def get_all(urls: list[str]) -> list[str]:
    with httpx.Client(trust_env=False, timeout=30) as client, ThreadPoolExecutor(100) as threads:
        requests = [threads.submit(client.get, url) for url in urls]
        return ["error" if request.exception() else "ok" for request in requests]


if __name__ == "__main__":
    main()
