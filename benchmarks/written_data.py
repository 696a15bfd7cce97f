"""Questions for a language model, each with its files and its right answer."""

import hashlib
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from benchmarks import manuals
from benchmarks.figure_data import is_set_aside
from benchmarks.qa_data import pages_html, read_rows

FOLDER = Path(__file__).resolve().parent.parent / "build" / "written"
TUNING_COMPANIES = ("3M", "ACTIVISION", "AMERICANEXPRESS", "BESTBUY", "COCACOLA", "PEPSICO", "ULTABEAUTY")


class Asked(NamedTuple):
    id: str
    text: str
    files: list[Path]
    answer: str | None
    """None if the files do not hold one."""
    as_of: date | None = None


def questions(name: str, data: Path, filings: Path | None, *, aside: bool) -> list[Asked]:
    """In the order of a hash, so that the first so many are a fair sample."""
    if name == "filings":
        found = _filings(data, filings, aside=aside)
    elif name == "everyday":
        found = _everyday(aside=aside)
    else:
        found = _calculated(data, aside=aside) if name == "tatqa" else _on_pages(name, data, aside=aside)
    return sorted(found, key=lambda asked: hashlib.sha256(asked.id.encode()).digest()[::-1])


def _filings(data: Path, folder: Path | None, *, aside: bool) -> Iterator[Asked]:
    if folder is None:
        raise SystemExit("Give --filings: the folder that holds FinanceBench's pdfs/.")
    for row in read_rows(data / "figures" / "filings.jsonl"):
        if Path(row["file"]).name.startswith(TUNING_COMPANIES) != aside:
            yield Asked(row["id"], row["question"], [folder / row["file"]], row["answer"])


def _calculated(data: Path, *, aside: bool) -> Iterator[Asked]:
    pages = {row["id"]: row["html"] for row in read_rows(data / "figures" / "tatqa.pages.jsonl")}
    for row in read_rows(data / "figures" / "tatqa.jsonl"):
        if row["kind"] == "calculated" and is_set_aside(row["page"]) == aside:
            answer = f"{row['answer']} {row['scale'] or ''}".strip()
            yield Asked(row["id"], row["question"], [page_file(row["page"], pages[row["page"]])], answer)


def _on_pages(name: str, data: Path, *, aside: bool) -> Iterator[Asked]:
    pages = pages_html(data, name)
    for row in manuals.rows() if name == "manuals" else read_rows(data / "qa" / f"{name}.jsonl"):
        if is_set_aside(row["id"]) == aside:
            files = [page_file(page, pages[page]) for page in row["pages"]]
            answer = " or ".join(row["answers"]) if row["answerable"] else None
            as_of = date.fromisoformat(row["asked_on"]) if "asked_on" in row else None
            yield Asked(row["id"], row["question"], files, answer, as_of)


def _everyday(*, aside: bool) -> Iterator[Asked]:
    """The right answer is the manual's own words, so the judge is told that."""
    for row in manuals.rows("everyday"):
        if manuals.is_set_aside(row) == aside:
            answer = (
                f"What the manual says with: {' or '.join(row['answers'])}" if row["answerable"] else None
            )
            yield Asked(row["id"], row["question"], [manuals.DOCS / page for page in row["pages"]], answer)


def page_file(page: str, html: str) -> Path:
    path = FOLDER / "pages" / f"{page.replace('/', '-').removesuffix('.html')}.html"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(html, encoding="utf-8")
    return path
