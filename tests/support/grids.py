"""A table of bridges that has every kind of cell, made without a run."""

from datetime import UTC, datetime

from citewatch.causes import Cause, status_cause
from citewatch.models.answer import Citation, Claim, Gap
from citewatch.models.retrieval import Retrieval
from citewatch.models.table import Cell, Column, Row, Table, filled

THEN = datetime(2030, 1, 2, tzinfo=UTC)
PAGE, REFUSED = "https://a.example/bridges/list.html", "https://b.example/members.html"
JAPANESE = "明石海峡に架かる吊橋"
LIKELY = [(2, 2), (2, 4), (17, 1)]
"""Rows and columns, from 1. Row 3 has a refused page and nothing found, and row 4 is in Japanese."""


def answered(question, text, confidence=0.9):
    quote = f"The register gives {text} for it."
    ids = {"candidate_id": "source-0", "retrieval_id": "r0", "passage_id": "r0-p0"}
    citation = Citation(**ids, quote=quote, start=0, end=len(quote), link=f"{PAGE}#:~:text=register")
    claims = [Claim(text=quote, citations=[citation])]
    return Cell(question=question, status="answered", text=text, confidence=confidence, claims=claims)


def bridges(rows=30, columns=4):
    asked = [
        Column(name=f"Fact{at}x", question=f"What is fact {at} of the {{bridge}}?")
        for at in range(1, columns + 1)
    ]
    retrievals = [
        Retrieval(retrieval_id="r0", requested_url=PAGE, retrieved_at=THEN, outcome="ok"),
        Retrieval(retrieval_id="r1", requested_url=REFUSED, retrieved_at=THEN, outcome="http_error"),
    ]
    return Table(
        run_id="abc",
        name="Bridges",
        status="answered",
        started_at=THEN,
        columns=asked,
        rows=[_row(number, asked) for number in range(1, rows + 1)],
        retrievals=retrievals,
    )


def _row(number, columns):
    given = {
        "bridge": JAPANESE if number == 4 else f"Bridge {number}",
        "url": f"{PAGE} {REFUSED}" if number == 3 else PAGE,
    }
    cells = {
        column.name: _cell(filled(column.question, given), number, at) for at, column in enumerate(columns, 1)
    }
    return Row(input=given, cells=cells)


def _cell(question, row, column):
    if row == 3:
        refusal = Cause.of("at_url", status_cause(403), url=REFUSED)
        gaps = [Gap.of("source_unread", refusal, count=1, names=REFUSED), Gap.of("no_answer")]
        return Cell(question=question, status="no_evidence", gaps=gaps)
    text = JAPANESE if row == 4 and column == 1 else f"r{row}c{column}x"
    if column == 3:
        text += ", as the surveyors' tables of the crossing have it" * 2
    return answered(question, text, 0.6 if (row, column) in LIKELY else 0.9)
