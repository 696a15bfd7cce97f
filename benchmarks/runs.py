"""A research run without its network and store: from pages as bytes to an answer."""

from datetime import date
from functools import lru_cache
from html import escape

from citewatch.models.answer import Answer
from citewatch.models.base import now
from citewatch.models.document import Source
from citewatch.models.evidence import Evidence
from citewatch.models.parts import Body
from citewatch.models.retrieval import Retrieval
from citewatch.settings.convert import ConvertSettings
from citewatch.settings.root import Settings
from citewatch.tasks.answer.pick import pick_answer
from citewatch.tasks.answer.reader import ENGLISH, Reader, load_reader
from citewatch.tasks.answer.recency import is_from_the_future, today
from citewatch.tasks.convert.converter import convert
from citewatch.tasks.rank.ranker import Ranker, load_ranker, rank
from citewatch.tasks.review import review
from citewatch.text.languages import is_english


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


def load_models(question: str, model: str, *, reads: bool = True) -> tuple[Ranker, Reader | None]:
    """`model` is as `rank.model`. The default reader joins it if `reads` and the question is in English."""
    settings = Settings(
        rank={"model": model}, answer={"model": ENGLISH if reads and is_english(question) else "none"}
    )
    ranker = load_ranker(settings, question)
    if ranker.notice:
        raise SystemExit(ranker.notice)
    return ranker, load_reader(settings, question).reader


def reviewed_evidence(question: str, sources: list[Source], ranker: Ranker, as_of: date) -> Evidence:
    """What a run with automatic review answers from."""
    sources = [each for each in sources if not is_from_the_future(each.document, as_of)]
    ranking = rank(question, sources, ranker)
    reviews = zip(sources, review(question, sources, ranking, ranker), strict=True)
    relevant = {each.retrieval_id: source for source, each in reviews if each.state == "relevant"}
    return Evidence(
        sources=relevant, passages=[each for each in ranking.passages if each.retrieval_id in relevant]
    )


def answer(question: str, sources: list[Source], model: str = "none", as_of: date | None = None) -> Answer:
    ranker, reader = load_models(question, model, reads=model != "none")
    day = as_of or today()
    return pick_answer(question, reviewed_evidence(question, sources, ranker, day), ranker, reader, day)
