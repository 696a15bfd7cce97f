"""Crawls, folders and the library, on Debian's manuals. docs/benchmarks.md has the figures."""

import argparse
import csv
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from benchmarks import manuals
from citewatch.flows.steps.library import LibrarySearch
from citewatch.models.base import now
from citewatch.models.document import Document
from citewatch.models.page_load import CachedPage
from citewatch.models.parts import Body
from citewatch.models.rendered import pack
from citewatch.models.retrieval import Fetched
from citewatch.models.search import Query
from citewatch.settings import Settings
from citewatch.storage.database import Store
from citewatch.storage.library_index import index_path
from citewatch.storage.pages import save_documents, save_pages
from citewatch.tasks.convert.converter import convert

CASES = Path(__file__).parent / "cases" / "crawl.tsv"
SITES = ("python3.11/html/", "git-doc/", "postgresql-doc-15/html/", "apache2-doc/manual/en/")
JAPANESE = "debian-reference-ja/docs/"
FETCHES = 30
COMMAND = str(Path(sys.executable).with_name("citewatch"))


def cases(part: str) -> list[dict[str, str]]:
    with CASES.open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file, delimiter="\t") if row["part"] == part]


@contextmanager
def served(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Its origin, and the path of each request."""
    asked: list[str] = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_: Any) -> None:
            asked.append(self.path)

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def crawl(docs: Path, part: str) -> None:
    """Every request counts, those for robots.txt, sitemaps and llms.txt too."""
    import citewatch

    os.environ["CITEWATCH_FETCH__ALLOW_NETWORKS"] = "127.0.0.1"
    reached, cited = [], 0
    with served(docs) as (origin, asked):
        for row in cases(part):
            asked.clear()
            site = next(each for each in SITES if row["page"].startswith(each))
            report = citewatch.research(row["question"], crawl=[f"{origin}/{site}"], max_age=0)
            # robots.txt is asked for once a day, whatever max_age says.
            order = list(dict.fromkeys(["/robots.txt", *asked]))
            place = order.index(f"/{row['page']}") + 1 if f"/{row['page']}" in order else None
            reached.append(place)
            cited += any(
                c.url.endswith(row["page"]) for c in report.candidates if c.evidence_state == "cited"
            )
            print(place, report.status, report.usage.seconds, row["question"], sep="\t", flush=True)
    found = [place for place in reached if place]
    within = sum(place <= FETCHES for place in found)
    print(f"Reached within {FETCHES} requests: {within} of {len(reached)}; within max_pages: {len(found)}")
    print(f"Median request: {statistics.median(found)}. The answer cites that page: {cited}")


def documents_of(docs: Path, sites: tuple[str, ...]) -> dict[str, Document]:
    paths = [
        path for site in sites for path in sorted((docs / site).rglob("*.html")) if ".en." not in path.name
    ]
    bodies = {
        path.relative_to(docs).as_posix(): Body(data=path.read_bytes(), url=path.as_uri()) for path in paths
    }
    converted = {name: convert(body, Settings().convert).document for name, body in bodies.items()}
    return {name: document for name, document in converted.items() if document}


def shuffled_pages(documents: list[Document], count: int) -> Iterator[Document]:
    """Each is ten passages from anywhere in the manuals, so words are as common as they are there."""
    draw = random.Random(0)
    passages = [(each, span) for each in documents for span in each.spans]
    for number in range(count):
        text, spans = "", []
        for source, span in draw.sample(passages, 10):
            spans.append(span._replace(start=len(text), end=len(text) + span.end - span.start))
            text += source.text[span.start : span.end] + "\n"
        own = {"text": text, "spans": spans, "rendered": pack(text)}
        yield source.replace(document_id=f"made-{number}", links=[], groups=[], cells=[], **own)


def store_pages(store: Store, pages: dict[str, Document]) -> None:
    entries = [
        CachedPage(
            url=url,
            fetched=Fetched(requested_url=url, final_url=url, retrieved_at=now(), outcome="ok"),
            content_sha256=each.content_sha256,
            document_id=each.document_id,
        )
        for name, each in pages.items()
        for url in [f"https://example.org/{name}"]
    ]
    with store.writing() as db:
        save_documents(db, list(pages.values()))
        save_pages(db, entries)


def library(docs: Path, home: Path, pages: int) -> None:
    """Each search is a new run's first, so it includes the check that the index is current."""
    store, documents = Store(home), documents_of(docs, (*SITES, JAPANESE))
    rows = [row for row in manuals.rows() if row["answerable"]]
    asked = [(row["question"], row["gold_page"].replace("python3.11-doc", "python3.11")) for row in rows]
    asked += [(row["question"], row["page"]) for row in cases("tune") + cases("test")]
    asked = [(question, page) for question, page in asked if page in documents]

    def search(question: str) -> tuple[float, list[str]]:
        started = time.process_time()
        found, _ = LibrarySearch(store, Settings(), lambda _: None)(Query(engine="library", text=question))
        return time.process_time() - started, [row["url"].split("/", 3)[3] for row in found]

    def measure(size: int, questions: list[tuple[str, str]]) -> None:
        print(
            f"{size:,} pages: indexed in {search('first')[0]:.1f} s, {index_path(store).stat().st_size // 10**6} MB"
        )
        results = [search(question) for question, _ in questions]
        times = [seconds for seconds, _ in results]
        print(f"{len(times)} searches: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")
        if size > len(documents):
            return  # Made-up pages repeat the real ones' passages, so no page is the right one.
        for name, prefix in (("all", ""), ("Japanese", JAPANESE)):
            pairs = zip(results, questions, strict=True)
            hits = [page in urls for (_, urls), (_, page) in pairs if page.startswith(prefix)]
            print(f"The right page is among ten, {name}: {sum(hits)} of {len(hits)}", flush=True)

    store_pages(store, documents)
    measure(len(documents), asked)
    batch = {}
    for made in shuffled_pages(list(documents.values()), pages - len(documents)):
        batch[made.document_id] = made
        if len(batch) == 5000:
            store_pages(store, batch)
            batch = {}
    store_pages(store, batch)
    measure(
        pages, [each for place, each in enumerate(asked) if place % 8 == 0 or each[1].startswith(JAPANESE)]
    )
    store_pages(store, {f"new/{name}": documents[name] for name in list(documents)[:30]})
    print(f"A search after 30 new pages: {search(asked[0][0])[0]:.2f} s")


def folder(docs: Path, home: Path, files: int) -> None:
    """The whole command, twice. Memory is the peak of any one process so far."""
    (home / "files").mkdir()
    for made in shuffled_pages(list(documents_of(docs, SITES[1:2]).values()), files - 1):
        (home / "files" / f"{made.document_id}.md").write_text(made.text, encoding="utf-8")
    (home / "files" / "z.md").write_text("The Varde Bridge is 1,210 metres long.", encoding="utf-8")
    for name in ("new", "unchanged"):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        line = [COMMAND, "ask", "How long is the Varde Bridge?", "--file", home / "files", "--format", "json"]
        report = json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        read, hits = len(report["retrievals"]), report["usage"]["cache_hits"]
        print(f"{name}: {read} read, {hits} reused, {seconds:.1f} s of CPU, {after.ru_maxrss // 1000} MB")
        print(report["claims"][0]["text"], flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["crawl", "library", "folder"])
    parser.add_argument("--docs", type=Path, default=manuals.DOCS, help="the documentation root")
    parser.add_argument("--part", choices=["test", "tune"], default="test", help="the crawl's questions")
    parser.add_argument("--size", type=int, help="pages in the library (100,000), or files (5,000)")
    given = parser.parse_args()
    if not all((given.docs / site).exists() for site in (*SITES, JAPANESE)):
        raise SystemExit(
            f"A manual is missing. On Debian 12, run: apt-get install {' '.join(manuals.PACKAGES)}"
        )
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CITEWATCH_HOME=home, PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL="CRITICAL")
        if given.what == "crawl":
            crawl(given.docs, given.part)
        elif given.what == "library":
            library(given.docs, Path(home), given.size or 100_000)
        else:
            folder(given.docs, Path(home), given.size or 5000)


if __name__ == "__main__":
    main()
