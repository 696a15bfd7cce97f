"""The question-answering sets, with their pages read by the product's own converter."""

import hashlib
import json
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks import manuals
from benchmarks.table_truth import MANUALS, sampled_rows
from citewatch.models.base import now
from citewatch.models.document import Source
from citewatch.models.inquiry import Inquiry
from citewatch.models.parts import Body
from citewatch.models.retrieval import Retrieval
from citewatch.models.table import Column, TableRequest
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.converter import convert
from citewatch.tasks.table.questions import cell_questions
from citewatch.text import questions as parsing
from citewatch.text.subject import Subject
from citewatch.text.timing import today

SETS = ("nq", "awsdocs", "clapnq", "jaquad", "xquad")
ANSWER_SETS = ("news", "nq", "awsdocs", "jaquad", "xquad", "clapnq", "manuals")
FOLDS = 5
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
    asked_on: date | None = None
    under: str | None = None
    """A label that a right quote must stand under, or hold."""
    kind: str = ""
    subject: Subject | None = None
    """What a table's row gives, if it is a cell."""

    @property
    def parsed(self) -> parsing.Question:
        return parsing.read_question(self.text, self.as_of, self.subject)

    @property
    def as_of(self) -> date:
        return self.asked_on or today()

    @property
    def fold(self) -> int:
        """By the question's text. It is scored with weights that were fitted on the other folds."""
        return hashlib.sha256(self.text.encode()).digest()[1] % FOLDS

    @property
    def is_in_sample(self) -> bool:
        """The third of each set that Haystack is given too."""
        return hashlib.sha256(self.text.encode()).digest()[0] % 3 == 0


def questions(data: Path, name: str) -> Iterator[Question]:
    if name == "manuals":
        yield from (_manual_question(data, row) for row in manuals.rows())
        return
    for row in read_rows(data / "qa" / f"{name}.jsonl"):
        sources = [source for page in row["pages"] if (source := _source(data, name, page))]
        labels = {key: row[key] for key in ("id", "pages", "gold_page", "answers", "evidence", "answerable")}
        asked_on = date.fromisoformat(row["asked_on"]) if "asked_on" in row else None
        yield Question(text=row["question"], sources=sources, asked_on=asked_on, **labels)


def _manual_question(data: Path, row: dict[str, Any]) -> Question:
    sources = [source for page in row["pages"] if (source := _manual_page(data, page))]
    labels = {key: row[key] for key in ("id", "pages", "gold_page", "answers", "answerable", "under", "kind")}
    return Question(text=row["question"], sources=sources, evidence=[], **labels)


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


def manual_cells(data: Path) -> Iterator[Question]:
    """The cells of a table over each manual that `benchmarks.tables` does not hold out."""
    for manual in (each for each in MANUALS.values() if not each.held_out):
        entries = sampled_rows(manual, manuals.DOCS, rows=50, seed=2)
        columns = [Column(name=name, question=text) for name, text in manual.columns.items()]
        request = TableRequest(name="", rows=[{"name": entry.name} for entry in entries], columns=columns)
        for cell in cell_questions(request, Inquiry(question="any")):
            (row, column), text = cell.places[0], cell.inquiry.question
            page, right = entries[row].page, entries[row].facts.get(column)
            if right is not None and all(any(map(str.isalnum, each)) for each in right):
                source = _manual_page(data, page)
                yield Question(
                    text, text, [source], [page], page, right, [], bool(right), subject=cell.subject
                )


def everyday_questions(data: Path, *, set_aside: bool) -> Iterator[Question]:
    for row in manuals.rows("everyday"):
        if manuals.is_set_aside(row) == set_aside:
            yield _manual_question(data, row)


def reworded_cells(data: Path, *, set_aside: bool, wording: str = "column") -> Iterator[Question]:
    """`wording` is `column` for the asker's own words, and `plain` for the manual's."""
    for table in manuals.rows("columns"):
        if manuals.is_set_aside(table) == set_aside:
            pages, rows = table["pages"], table["rows"]
            sources = [_manual_page(data, page) for page in pages]
            column = Column(name="asked", question=table[wording])
            request = TableRequest(name="", rows=[{"name": row["name"]} for row in rows], columns=[column])
            for cell in cell_questions(request, Inquiry(question="any")):
                text, right = cell.inquiry.question, rows[cell.places[0][0]]["answers"]
                yield Question(text, text, sources, pages, None, right, [], bool(right), subject=cell.subject)


@cache
def _manual_page(data: Path, page: str) -> Source | None:
    return read_page(page, "text/html", manuals.page_bytes(data, page).decode(errors="replace").encode())


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@cache
def pages_html(data: Path, name: str) -> dict[str, str]:
    if name == "manuals":
        pages = {page for row in manuals.rows() for page in row["pages"]}
        return {page: manuals.page_bytes(data, page).decode(errors="replace") for page in pages}
    return {row["id"]: row["html"] for row in read_rows(data / "qa" / f"{name}.pages.jsonl")}


@cache
def _source(data: Path, name: str, page: str) -> Source | None:
    return read_page(page, "text/html", pages_html(data, name)[page].encode())


def read_page(page: str, media_type: str, data: bytes) -> Source | None:
    url = f"https://{page.replace('/', '.')}.example/"
    body = Body(data=data, content_type=f"{media_type}; charset=utf-8", url=url)
    document = convert(body, ConvertSettings()).document
    if document is None:
        return None
    retrieval = Retrieval(
        retrieval_id=page, requested_url=url, retrieved_at=now(), outcome="ok", title=document.title
    )
    return Source(candidate_id=page, retrieval=retrieval, document=document)
