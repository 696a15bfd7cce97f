"""A run's claims as a spreadsheet: a row for each citation, with the answer that it supports."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from citewatch.models.answer import PartAnswer
from citewatch.models.parts import LABEL_SEPARATOR
from citewatch.models.report import Report
from citewatch.report.escape import visible
from citewatch.report.figures import VALUE_HEADERS, value_cells
from citewatch.report.sources import Sources, shown_answers
from citewatch.report.wording import either, sure_word
from citewatch.report.working import WORKING_HEADERS, working_cells

_COLUMNS = (
    *("claim", "text", "scope", "conflict", "source", "quote", "title", "url", "link"),
    *("published_at", "retrieved_at", "retrieval_id", "start", "end", "content_sha256", "context"),
    *("question", "answer", "confidence", "sure", "sources_agreeing", "complete", "rival_answers", "as_of"),
    *VALUE_HEADERS,
    *WORKING_HEADERS,
)
# Without it, Excel reads the file in the system's legacy encoding.
_BYTE_ORDER_MARK = "\ufeff"


def claims_csv(report: Report) -> str:
    return csv_text([_COLUMNS, *_claim_rows(report)])


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """No cell of it is a formula. Write it as UTF-8 with no translation of line ends."""
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return _BYTE_ORDER_MARK + out.getvalue()


def _claim_rows(report: Report) -> Iterator[list[object]]:
    sources, shown = Sources(report), shown_answers(report)
    for index, claim in enumerate(report.claims):
        conflicts = [conflict for conflict in report.conflicts if index in conflict.claims]
        topics = "; ".join(conflict.topic for conflict in conflicts)
        rivals = either([each for conflict in conflicts for each in conflict.answers])
        answers: list[PartAnswer | None] = [each for each in shown if index in each.claims]
        for answer, citation in product(answers or [None], claim.citations):
            number, page = sources.of(citation)
            yield [
                *(index, claim.text, claim.scope, topics, number, citation.quote, page.title, page.url),
                *(citation.link, page.published_at, page.retrieved_at.isoformat(timespec="seconds")),
                *(citation.retrieval_id, citation.start, citation.end, page.content_sha256),
                LABEL_SEPARATOR.join(citation.context),
                *(_answer_cells(answer, report) if answer else [None] * 6),
                *(rivals, report.as_of and report.as_of.isoformat()),
                *value_cells(answer.value if answer else None),
                *working_cells(claim, report.claims),
            ]


def _answer_cells(answer: PartAnswer, report: Report) -> list[str | float | None]:
    word, complete = sure_word(answer, report), "yes" if answer.complete else "no"
    return [answer.question, answer.text, answer.confidence, word, answer.sources, complete]


def _inert(cell: str) -> str:
    text = visible(cell)
    # A Japanese Excel also starts a formula at the full-width forms of these signs.
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return f"'{text}" if first.startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
