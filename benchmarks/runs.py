"""A research run without its network and store: from pages as bytes to an answer."""

from functools import lru_cache
from html import escape

from benchmarks.qa_data import reviewed_evidence
from citewatch.models.answer import Answer
from citewatch.models.base import now
from citewatch.models.document import Body, Source
from citewatch.models.retrieval import Retrieval
from citewatch.settings.convert import ConvertSettings
from citewatch.settings.rank import RankSettings
from citewatch.settings.root import Settings
from citewatch.tasks.answer.conflicts import find_conflicts
from citewatch.tasks.answer.pick import pick_claims
from citewatch.tasks.convert.converter import convert
from citewatch.tasks.rank.ranker import load_ranker


@lru_cache(maxsize=64)
def read(html: str, url: str) -> Source | None:
    body = Body(data=html.encode(), content_type="text/html; charset=utf-8", url=url)
    document = convert(body, ConvertSettings()).document
    if document is None:
        return None
    retrieval = Retrieval(retrieval_id=url, requested_url=url, retrieved_at=now(), outcome="ok")
    return Source(candidate_id=url, retrieval=retrieval, document=document)


def short_page(text: str, url: str, title: str | None = None) -> Source:
    head = f"<title>{escape(title)}</title>" if title else ""
    source = read(
        f"<html><head>{head}</head><body><article><p>{escape(text)}</p></article></body></html>", url
    )
    assert source, text
    return source


def answer(question: str, sources: list[Source], model: str = "none") -> Answer:
    ranker = load_ranker(Settings(rank=RankSettings(model=model)), question)
    evidence = reviewed_evidence(question, sources, ranker)
    return find_conflicts(question, Answer(claims=pick_claims(question, evidence, ranker)), evidence)
