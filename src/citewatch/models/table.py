"""A table: what is asked of each row, and the cited answer in each cell."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import Any, Literal

from citewatch.models.answer import LIMITS, Claim, Conflict, FigureValue, Gap, NearestText, Step
from citewatch.models.base import Record
from citewatch.models.changes import Changes
from citewatch.models.report import Usage
from citewatch.models.retrieval import Retrieval
from citewatch.models.rows import header_key
from citewatch.models.runs import RunStatus
from citewatch.models.search import Search

URL_HEADER = "url"

CellStatus = Literal["answered", "conflicting", "no_evidence", "failed", "pending"]
Place = tuple[int, str]
"""A row's number, from 0, and a column's name."""

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_BETWEEN_URLS = re.compile(r"[,;|、，；]?\s+|[,;|、，；](?=https?://)")
_WITHOUT_SCHEME = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?:/|$)", re.IGNORECASE)


def placeholders(template: str) -> list[str]:
    """The headers that it names. `{{` and `}}` stand for braces."""
    return list(dict.fromkeys(each[1] for each in _PLACEHOLDER.finditer(template) if each[1] is not None))


def value_under(header: str, row: Mapping[str, str]) -> str:
    """On one line. Empty if the row has no such header."""
    if header not in row:
        header = next((each for each in row if header_key(each) == header_key(header)), header)
    return " ".join(row.get(header, "").split())


def filled(template: str, row: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(
        lambda each: each[0][0] if each[1] is None else value_under(each[1], row), template
    )


def template_pieces(template: str) -> Iterator[tuple[str, str | None]]:
    """Each stretch of its own words, with the header that follows it. None follows the last."""
    start = 0
    for match in _PLACEHOLDER.finditer(template):
        if match[1] is not None:
            yield filled(template[start : match.start()], {}), match[1]
            start = match.end()
    yield filled(template[start:], {}), None


def urls_in(value: str) -> list[str]:
    """The addresses in a row's `url`, and any other words that it holds."""
    words = filter(None, _BETWEEN_URLS.split(value))
    return [f"https://{word}" if _WITHOUT_SCHEME.match(word) else word for word in words]


class Column(Record):
    name: str
    question: str
    """With `{header}` where a row's own cell goes."""


def row_subject(row: Mapping[str, str], question: str) -> str:
    """What the row puts into the question, or else its address or first value."""
    asked = ", ".join(value_under(header, row) for header in placeholders(question))
    return asked or value_under(URL_HEADER, row) or next(iter(row.values()), "")


def cell_labels(rows: Sequence[Mapping[str, str]], column: Column) -> list[str]:
    """What a watch knows each row's cell by. Rows that ask the same are told apart by their other values."""
    subjects = [row_subject(row, column.question) for row in rows]
    alike = defaultdict(list)
    for subject, row in zip(subjects, rows, strict=True):
        alike[subject].append(row)
    telling = {
        subject: [header for header in group[0] if len({row[header] for row in group}) > 1]
        for subject, group in alike.items()
    }
    return [
        f"{', '.join([subject, *(row[header] for header in telling[subject])])} › {column.name}"
        for subject, row in zip(subjects, rows, strict=True)
    ]


class TableRequest(Record):
    """Every row has the same headers."""

    name: str
    rows: list[dict[str, str]]
    columns: list[Column]
    options: dict[str, Any] = {}
    """Those of `ask`, as JSON."""


class Cell(Record):
    question: str
    status: CellStatus
    text: str | None = None
    """The short answer, or the quote where the answer is a passage. None unless the cell is answered."""
    value: FigureValue | None = None
    span: tuple[int, int] | None = None
    """As in an answer."""
    confidence: float | None = None
    claims: list[Claim] = []
    conflicts: list[Conflict] = []
    gaps: list[Gap] = []
    """If the cell is empty, the first says why."""
    nearest: list[NearestText] = []
    steps: list[Step] = []

    @property
    def has_read_nothing(self) -> bool:
        return self.status in ("failed", "pending")

    @property
    def is_open(self) -> bool:
        """Whether `resume` asks it again."""
        return self.has_read_nothing or (not self.claims and any(gap.reason in LIMITS for gap in self.gaps))


class Row(Record):
    input: dict[str, str]
    cells: dict[str, Cell]


class Table(Record):
    """Rows, a question for each column, and the evidence for every cell."""

    schema_version: Literal[1] = 1
    run_id: str
    name: str
    status: RunStatus
    started_at: datetime
    finished_at: datetime | None = None
    as_of: date | None = None
    columns: list[Column]
    rows: list[Row]
    gaps: list[Gap] = []
    """Why the table stopped before its last cell, if it did."""
    searches: list[Search] = []
    retrievals: list[Retrieval] = []
    usage: Usage = Usage()
    changes: Changes | None = None
    """In a run of a watch."""

    def placed_cells(self) -> Iterator[tuple[Place, Cell]]:
        for number, row in enumerate(self.rows):
            for name, cell in row.cells.items():
                yield (number, name), cell


def rows_with(request: TableRequest, cells: Mapping[Place, Cell], why_not: Gap) -> list[Row]:
    """A cell that is not among `cells` is pending."""

    def cell(number: int, column: Column) -> Cell:
        return cells.get((number, column.name)) or Cell(
            question=filled(column.question, request.rows[number]), status="pending", gaps=[why_not]
        )

    return [
        Row(input=row, cells={column.name: cell(number, column) for column in request.columns})
        for number, row in enumerate(request.rows)
    ]
