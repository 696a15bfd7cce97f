"""The question-answering sets, with their pages read by the product's own converter."""

import json
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from citewatch.models.base import now
from citewatch.models.document import Body, Source
from citewatch.models.evidence import Evidence, Ranking
from citewatch.models.retrieval import Retrieval
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.converter import convert
from citewatch.tasks.rank.ranker import Ranker, rank
from citewatch.tasks.review import review

SETS = ("nq", "awsdocs", "clapnq", "jaquad", "xquad")
SITES = Path(__file__).parent / "cases" / "sites.toml"


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    sources: list[Source]
    """The pages that could be read. A source's retrieval id is its page's id."""
    pages: list[str]
    gold_page: str | None
    answers: list[str]
    evidence: list[str]
    answerable: bool


def questions(data: Path, name: str) -> Iterator[Question]:
    for row in read_rows(data / "qa" / f"{name}.jsonl"):
        sources = [source for page in row["pages"] if (source := _source(data, name, page))]
        labels = {key: row[key] for key in ("id", "pages", "gold_page", "answers", "evidence", "answerable")}
        yield Question(text=row["question"], sources=sources, **labels)


def site_questions(half: str) -> Iterator[Question]:
    """Questions on the invented sites: prose, tables, JSON and CSV, in English and Japanese."""
    for site in tomllib.loads(SITES.read_text(encoding="utf-8"))["site"]:
        if site["half"] == half:
            sources = [
                each
                for n, (kind, body) in enumerate(site["pages"])
                if (each := read_page(f"page{n}", kind, body.encode()))
            ]
            pages = [source.candidate_id for source in sources]
            for text, answer in site["questions"].items():
                yield Question(text, text, sources, pages, None, [answer] if answer else [], [], bool(answer))


def reviewed_evidence(question: str, sources: list[Source], ranker: Ranker) -> Evidence:
    """What a run with automatic review answers from."""
    return evidence_of(question, sources, rank(question, sources, ranker), ranker)


def evidence_of(question: str, sources: list[Source], ranking: Ranking, ranker: Ranker) -> Evidence:
    relevant = {
        each.retrieval_id for each in review(question, sources, ranking, ranker) if each.state == "relevant"
    }
    return Evidence(
        sources={
            each.retrieval.retrieval_id: each for each in sources if each.retrieval.retrieval_id in relevant
        },
        passages=[passage for passage in ranking.passages if passage.retrieval_id in relevant],
    )


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@cache
def pages_html(data: Path, name: str) -> dict[str, str]:
    return {row["id"]: row["html"] for row in read_rows(data / "qa" / f"{name}.pages.jsonl")}


@cache
def _source(data: Path, name: str, page: str) -> Source | None:
    return read_page(page, "text/html", pages_html(data, name)[page].encode())


def read_page(page: str, media_type: str, data: bytes) -> Source | None:
    url = f"https://{page}.example/"
    body = Body(data=data, content_type=f"{media_type}; charset=utf-8", url=url)
    document = convert(body, ConvertSettings()).document
    if document is None:
        return None
    retrieval = Retrieval(
        retrieval_id=page, requested_url=url, retrieved_at=now(), outcome="ok", title=document.title
    )
    return Source(candidate_id=page, retrieval=retrieval, document=document)
