"""A round of the product's loop without its network and store: from pages as bytes to an answer."""

from datetime import date
from functools import lru_cache
from html import escape

from citewatch.models.answer import Answer
from citewatch.models.base import now
from citewatch.models.document import Source
from citewatch.models.parts import Body
from citewatch.models.retrieval import Retrieval
from citewatch.orchestration.task import inline_tasks
from citewatch.settings.convert import ConvertSettings
from citewatch.settings.root import Settings
from citewatch.tasks.answer.evidence import ReviewedPages
from citewatch.tasks.answer.reader import ENGLISH, Reader, load_reader
from citewatch.tasks.convert.converter import convert
from citewatch.tasks.evidence import picked, review_pages
from citewatch.tasks.rank.ranker import Ranker, load_ranker
from citewatch.text.languages import is_english
from citewatch.text.questions import Question, read_question
from citewatch.text.timing import is_from_the_future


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


def reviewed_pages(question: Question, sources: list[Source], ranker: Ranker) -> ReviewedPages:
    sources = [each for each in sources if not is_from_the_future(each.document, question.timing.as_of)]
    ranker.suit(sources)
    with inline_tasks():
        return review_pages(question, sources, ranker)


def one_round(
    question: Question, sources: list[Source], ranker: Ranker, reader: Reader | None
) -> tuple[ReviewedPages, Answer]:
    reviewed = reviewed_pages(question, sources, ranker)
    with inline_tasks():
        return reviewed, picked(question, reviewed, ranker, reader)


def answer(question: str, sources: list[Source], model: str = "none", as_of: date | None = None) -> Answer:
    models = load_models(question, model, reads=model != "none")
    return one_round(read_question(question, as_of), sources, *models)[1]
