"""A table's cells as questions. Cells that ask the same of the same pages share one."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from citewatch.models.answer import Gap
from citewatch.models.inquiry import LONGEST_QUESTION, MOST_URLS, Inquiry
from citewatch.models.table import URL_HEADER, Place, TableRequest, filled, placeholders, urls_in, value_under
from citewatch.models.urls import page_url, web_url
from citewatch.tasks.table.own_documents import OwnDocuments
from citewatch.text.subject import Subject
from citewatch.text.subject_names import KnownNames, SubjectName
from citewatch.values.periods import period_in, without_period

# A longer value is a description or a question, which no page repeats word for word.
_MOST_WORDS = 8
# `F35` is more often a model than a fiscal year.
_MODEL = re.compile(r"F\d\d")


class CellQuestion(NamedTuple):
    inquiry: Inquiry
    subject: Subject | None
    """What the row puts into the question. None if that is no name."""
    places: list[Place]
    fault: Gap | None = None
    """Why it cannot be asked."""
    standing_urls: tuple[str, ...] = ()
    """In a watched table, the page that its answer stands on."""


def cell_questions(
    request: TableRequest, shared: Inquiry, own: Sequence[OwnDocuments] = (), needed: Sequence[str] = ()
) -> list[CellQuestion]:
    """Row by row, so that neighbours need the same pages.

    `shared` has the options of every cell, `own` each row's documents, and `needed` the headers that lead to those.
    """
    headers = {each for column in request.columns for each in placeholders(column.question)}
    known = {each: KnownNames(value_under(each, row) for row in request.rows) for each in headers}
    periods = {each for each in headers if _are_periods(value_under(each, row) for row in request.rows)}
    naming = {column.name: _naming(column.question, known, periods) for column in request.columns}
    given = [
        documents._replace(urls=(*urls_in(value_under(URL_HEADER, row)), *documents.urls))
        for row, documents in zip(request.rows, own or [OwnDocuments()] * len(request.rows), strict=True)
    ]
    subjects = (tuple(value_under(each, row) for each in headers - periods) for row in request.rows)
    pairs = zip(given, subjects, strict=True)
    givers = Counter(page for page, _ in {(page, named) for each, named in pairs for page in _pages(each)})
    asked_of_all = [*needed, *(header for query in shared.queries for header in placeholders(query))]
    found: dict[object, CellQuestion] = {}
    for number, (row, documents) in enumerate(zip(request.rows, given, strict=True)):
        queries = [filled(each, row) for each in shared.queries]
        for column in request.columns:
            text = filled(column.question, row)
            values = [(value_under(each, row), known[each]) for each in naming[column.name]]
            fault = _fault(text, [*placeholders(column.question), *asked_of_all], row, documents)
            key = text, documents, tuple(queries), fault
            if key not in found:
                names = tuple(SubjectName(value, others) for value, others in values if _is_a_name(value))
                own_urls = frozenset(page for page in _pages(documents) if givers[page] == 1)
                found[key] = CellQuestion(
                    _with_documents(shared.replace(question=text, queries=queries), documents),
                    Subject(text, names, is_given=True, own_urls=own_urls) if names else None,
                    [],
                    fault,
                )
            found[key].places.append((number, column.name))
    return list(found.values())


def _pages(documents: OwnDocuments) -> list[str]:
    return [*map(page_url, documents.urls), *(path.as_uri() for path in documents.files)]


def _with_documents(inquiry: Inquiry, documents: OwnDocuments) -> Inquiry:
    if documents.urls:
        inquiry = inquiry.replace(urls=[*documents.urls, *inquiry.urls])
    if documents.files:
        inquiry = inquiry.replace(files=list(dict.fromkeys([*documents.files, *inquiry.files])))
    return inquiry


def _naming(template: str, known: Mapping[str, KnownNames], periods: set[str]) -> list[str]:
    """The headers that tell one row from another. One with the same value throughout only sets the scene."""
    headers = [each for each in placeholders(template) if each not in periods]
    if not any(map(str.isalnum, filled(template, {}))):
        return []  # The rows are whole questions.
    varying = [each for each in headers if len(known[each]) > 1]
    return sorted(varying or headers, key=lambda each: -len(known[each]))


def _are_periods(values: Iterable[str]) -> bool:
    """They say when, and name no subject. One that looks like a year among other numbers is none."""
    return all(
        period_in(value) and not any(map(str.isalnum, without_period(value))) and not _MODEL.fullmatch(value)
        for value in values
        if value
    )


def _is_a_name(value: str) -> bool:
    is_short = len(value.split()) <= _MOST_WORDS and len(value) <= 100
    return (
        is_short and any(map(str.isalnum, value)) and not value.endswith(("?", "？")) and not web_url(value)
    )


def _fault(text: str, headers: Sequence[str], row: Mapping[str, str], own: OwnDocuments) -> Gap | None:
    for header in headers:
        if not value_under(header, row):
            return Gap.of("empty_input", header=header)
    if len(text) > LONGEST_QUESTION or not any(map(str.isalnum, text)):
        return Gap.of("bad_question", limit=LONGEST_QUESTION)
    if own.urls and (len(own.urls) > MOST_URLS or not any(map(web_url, own.urls))):
        return Gap.of("bad_urls", limit=MOST_URLS)
    if own.sought and not (own.files or own.urls):
        return Gap.of("no_own_file", glob=" or ".join(own.sought))
    return None
