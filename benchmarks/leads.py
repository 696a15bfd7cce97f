"""How soon a crawl reaches the right page. It reads Debian's manuals from the disk, and answers nothing."""

import argparse
import json
from functools import cache
from pathlib import Path

from benchmarks import manuals
from benchmarks.own_sources import CASES, SITES, cases
from citewatch.models.parts import Body
from citewatch.settings import Settings
from citewatch.tasks.crawl.frontier import Frontier
from citewatch.tasks.crawl.links import SiteLink, links_of
from citewatch.tasks.rank.ranker import Ranker, load_ranker
from citewatch.text.questions import read_question

ORIGIN = "https://example.org/"
MANUALS = ("flask", "pytest", "celery", "sphinx")
PAGES = 30


def questions(part: str) -> list[tuple[str, str, str]]:
    """Each with its page and its manual's folder. Every third everyday question was used for tuning."""
    if part == "crawl":
        own = cases("test") + cases("tune")
        return [
            (row["question"], row["page"], site)
            for row in own
            for site in SITES[1:]
            if row["page"].startswith(site)
        ]
    rows = map(json.loads, CASES.with_name("everyday.jsonl").read_text(encoding="utf-8").splitlines())
    found = [
        (row["question"], row["gold_page"], row["gold_page"].split("/html/")[0] + "/html/")
        for row in rows
        if row["answerable"] and row["manual"] in MANUALS
    ]
    return [case for place, case in enumerate(found) if (place % 3 == 0) == (part == "tune")]


@cache
def links(docs: Path, url: str) -> list[SiteLink]:
    path = docs / url.removeprefix(ORIGIN).partition("?")[0]
    path = path / "index.html" if path.is_dir() else path
    is_page = path.is_file() and path.suffix == ".html"
    return links_of(Body(data=path.read_bytes(), url=url, content_type="text/html")) if is_page else []


def pages_read(docs: Path, question: str, site: str, ranker: Ranker) -> list[str]:
    frontier, read = Frontier(read_question(question), ranker), []
    leads = frontier.start_at([ORIGIN + site], PAGES)
    while leads:
        for lead in leads:
            read.append(lead.url.removeprefix(ORIGIN))
            frontier.arrived(lead, lead.url)
        for lead in leads:
            frontier.add(links(docs, lead.url), lead.url, lead.steps + 1)
        leads = frontier.take(PAGES - len(read)) if len(read) < PAGES else []
    return read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["test", "tune", "crawl"])
    parser.add_argument("--docs", type=Path, default=manuals.DOCS, help="the documentation root")
    parser.add_argument("--embedder", default="auto", help="none, for words and the reranker alone")
    given = parser.parse_args()
    asked = questions(given.part)
    ranker = load_ranker(Settings(rank={"embedder": given.embedder}), asked[0][0])
    crawls = [(page, pages_read(given.docs, question, site, ranker)) for question, page, site in asked]
    for most in (10, 20, PAGES):
        print(f"Within {most} pages: {sum(page in read[:most] for page, read in crawls)} of {len(asked)}")


if __name__ == "__main__":
    main()
