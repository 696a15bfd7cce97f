"""The order in which an answer is read, and the numbers of its sources: the same in every format."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from citewatch.models.answer import Citation, Claim, Conflict, PartAnswer
from citewatch.models.parts import LABEL_SEPARATOR
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.report.figures import Mark, marks_of
from citewatch.report.working import results_among
from citewatch.report.yes_no import asks_yes_or_no, settling_words
from citewatch.text.labels import beyond_title


class Point(NamedTuple):
    """One claim, or the claims that disagree about `topic`."""

    claims: list[Claim]
    topic: str | None = None
    answers: Sequence[str] = ()
    """The short answers that its claims give."""
    heading: str = ""
    """What it stands under, where an answer is several pieces of one page."""
    marks: Sequence[Mark] = ()
    """What to mark in its quotes."""


class AnswerGroup(NamedTuple):
    """The points of one answer, or with no `answer`, those that belong to none."""

    answer: PartAnswer | None
    points: list[Point]


def is_disputed(answer: PartAnswer, report: Report) -> bool:
    return any(not set(answer.claims).isdisjoint(conflict.claims) for conflict in report.conflicts)


def shown_answers(report: Report) -> list[PartAnswer]:
    """A disputed one has no short answer or confidence to show, whatever was stored."""
    return [
        PartAnswer(question=each.question, claims=each.claims, complete=each.complete)
        if is_disputed(each, report)
        else each
        for each in report.answers
    ]


def answer_groups(report: Report) -> list[AnswerGroup]:
    groups = [AnswerGroup(each, _points_of(each, report)) for each in shown_answers(report)]
    told = {index for each in report.answers for index in each.claims}
    left = [conflict for conflict in report.conflicts if told.isdisjoint(conflict.claims)]
    told.update(index for conflict in report.conflicts if conflict not in left for index in conflict.claims)
    disputed = {index for conflict in left for index in conflict.claims}
    told.update(index for claim in report.claims for index in claim.premises if index not in disputed)
    rest = _points(report, [index for index in range(len(report.claims)) if index not in told], left)
    return groups + [AnswerGroup(None, rest)] * bool(rest)


def points(report: Report) -> list[Point]:
    return [point for group in answer_groups(report) for point in group.points]


def _points(report: Report, indexes: Sequence[int], conflicts: Sequence[Conflict]) -> list[Point]:
    """A conflict stands where its first claim does."""
    found, waiting = [], list(conflicts)
    disputed = {index for conflict in conflicts for index in conflict.claims}
    for index in indexes:
        if index not in disputed:
            found.append(Point([report.claims[index]]))
        for conflict in [each for each in waiting if index in each.claims]:
            waiting.remove(conflict)
            found.append(
                Point(
                    [report.claims[side] for side in conflict.claims],
                    conflict.topic,
                    conflict.answers,
                    marks=conflict.answers,
                )
            )
    return found


def _points_of(answer: PartAnswer, report: Report) -> list[Point]:
    shown = {
        *results_among(answer.claims, report.claims),
        *(side for each in report.conflicts for side in each.claims),
    }
    found = _points(report, [index for index in answer.claims if index in shown], report.conflicts)
    if answer.text:
        claims = [report.claims[index] for index in answer.claims]
        found = [each._replace(answers=each.answers or [answer.text]) for each in found]
        return [each._replace(marks=marks_of(answer, claims, each.answers)) for each in found]
    if asks_yes_or_no(answer.question):
        return [each._replace(marks=_settling(answer.question, each)) for each in found]
    cited = [point.claims[0].citations[0] for point in found]
    pages = {each.retrieval_id for each in cited}
    if (
        len(found) < 2
        or len(pages) > 1
        or any(point.topic is not None or point.claims[0].premises for point in found)
    ):
        return found
    title = next(each.title for each in report.retrievals if each.retrieval_id in pages)
    labels = [beyond_title(each.context, title) for each in cited]
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*labels, strict=False))))
    return [
        point._replace(heading=LABEL_SEPARATOR.join(own[shared:] or own[-1:]))
        for point, own in zip(found, labels, strict=True)
    ]


def _settling(question: str, point: Point) -> list[Mark]:
    texts = (text for claim in point.claims for text in (claim.text, claim.citations[0].quote))
    return [mark for text in dict.fromkeys(texts) for mark in settling_words(question, text)]


class NumberedSource(NamedTuple):
    number: int
    retrieval: Retrieval


class Sources:
    """Numbered in order of first citation. One page that two addresses led to is one source."""

    def __init__(self, report: Report) -> None:
        retrievals = {retrieval.retrieval_id: retrieval for retrieval in report.retrievals}
        pages: dict[tuple[str, str | None], NumberedSource] = {}
        self.by_retrieval: dict[str, NumberedSource] = {}
        for claim in [*(claim for point in points(report) for claim in point.claims), *report.claims]:
            for citation in claim.citations:
                retrieval = retrievals[citation.retrieval_id]
                page = (retrieval.url, retrieval.content_sha256)
                source = pages.setdefault(page, NumberedSource(len(pages) + 1, retrieval))
                self.by_retrieval[citation.retrieval_id] = source
        self.listed = list(pages.values())

    def of(self, citation: Citation) -> NumberedSource:
        return self.by_retrieval[citation.retrieval_id]

    def one_each(self, citations: Iterable[Citation]) -> list[Citation]:
        """The first citation of each source."""
        first: dict[int, Citation] = {}
        for citation in citations:
            first.setdefault(self.of(citation).number, citation)
        return list(first.values())
