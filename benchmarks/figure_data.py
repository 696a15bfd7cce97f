"""Questions about the figures of annual reports, with the right numbers."""

import gzip
import hashlib
import math
import pickle
import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.qa_data import read_page, read_rows
from citewatch.models.document import Source

ROOT = Path(__file__).resolve().parent.parent
ANALYSTS = ROOT / "benchmarks" / "cases" / "figures.jsonl"
FOLDER = ROOT / "build" / "annual"
# Model-written, in an analyst's words. The first wording of each fact makes the sheet.
FACTS = {
    "revenue": ["revenue", "total revenue", "sales", "turnover", "net sales"],
    "operating_income": ["operating income", "operating profit", "income from operations"],
    "net_income": ["net income", "net profit", "net earnings"],
    "diluted_eps": ["diluted EPS", "diluted earnings per share", "earnings per share (diluted)"],
    "total_assets": ["total assets"],
    "operating_cash_flow": [
        "operating cash flow",
        "cash flow from operations",
        "cash from operating activities",
    ],
    "capex": ["capital expenditure", "capex", "purchases of property and equipment"],
}
FORMS = [
    "What was {company}'s {fact} in fiscal {year}?",
    "What was the {fact} of {company} in {year}?",
    "How much {fact} did {company} report for FY{year}?",
    "{company} {fact} {year}",
]
SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}


class FigureQuestion(NamedTuple):
    set_name: str
    group: str
    """Its page or company. Questions of one group share a fold."""
    text: str
    sources: list[Source]
    numbers: list[float]
    """Each right one, at full size. Empty if no stated figure answers."""
    scale: float = 1.0
    is_unsigned: bool = False

    def is_right(self, number: float) -> bool:
        """With its scale and its sign."""
        number = abs(number) if self.is_unsigned else number
        return any(math.isclose(number, right, rel_tol=0.001) for right in self.numbers)

    def has_digits_of(self, number: float) -> bool:
        """The right figure, whatever its scale and sign."""
        sizes = (abs(number) * 1000.0**power for power in range(-3, 4))
        return any(math.isclose(size, abs(right), rel_tol=1e-6) for size in sizes for right in self.numbers)


def is_set_aside(name: str) -> bool:
    return hashlib.sha256(name.encode()).digest()[0] % 2 == 1


def tatqa(data: Path, *, aside: bool) -> Iterator[FigureQuestion]:
    """A calculated question keeps its result as `numbers`, since a table may state that too."""
    pages = {row["id"]: row["html"] for row in read_rows(data / "figures" / "tatqa.pages.jsonl")}
    source = cache(lambda page: read_page(page, "text/html", pages[page].encode()))
    for row in read_rows(data / "figures" / "tatqa.jsonl"):
        if is_set_aside(row["page"]) == aside:
            scale = SCALES.get(row["scale"], 1.0)
            sources = [each for each in [source(row["page"])] if each]
            numbers = [_number(row["answer"]) * scale]
            yield FigureQuestion(row["kind"], row["page"], row["question"], sources, numbers, scale)


def _number(answer: str) -> float:
    digits = re.search(r"\d[\d,]*(?:\.\d+)?", answer)
    return float(digits[0].replace(",", "")) * (-1 if re.search(r"[(−-]", answer) else 1)


def companies(data: Path, *, aside: bool) -> list[dict]:
    """Each with `name`, as an analyst would type it."""
    rows = [row for row in read_rows(data / "figures" / "annual.jsonl") if is_set_aside(row["id"]) == aside]
    for row in rows:
        name = re.sub(r"(?i),? (?:inc|incorporated|corp|co|platforms)\b.*", "", row["company"])
        row["name"] = name.title() if " " in name or name != "NVIDIA" else name
    return rows


def report_file(data: Path, company: dict, suffix: str) -> Path:
    """The report under a name that says nothing of it. A PDF is Chromium's print of the page."""
    path = FOLDER / suffix / f"{company['id']}.{suffix}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        if suffix == "html":
            packed = data / "figures" / "annual" / f"{company['id']}.html.gz"
            path.write_bytes(gzip.decompress(packed.read_bytes()))
        else:
            _print(report_file(data, company, "html"), path)
    return path


def _print(page: Path, pdf: Path) -> None:
    with TemporaryDirectory() as profile:
        flags = "--headless --no-sandbox --disable-gpu --disable-background-networking --no-pdf-header-footer"
        offline = "--host-resolver-rules=MAP * ~NOTFOUND"
        command = [shutil.which("chromium"), *flags.split(), offline, f"--user-data-dir={profile}"]
        subprocess.run([*command, f"--print-to-pdf={pdf}", page.as_uri()], check=True, capture_output=True)


@cache
def report_source(data: Path, company_id: str, suffix: str) -> Source:
    media_type = "text/html" if suffix == "html" else "application/pdf"
    return read_page(company_id, media_type, report_file(data, {"id": company_id}, suffix).read_bytes())


@cache
def filing_source(filings: Path, name: str) -> Source:
    """One of FinanceBench's PDFs, by its name without the ending. It is kept until the converter's code changes."""
    code = b"".join(path.read_bytes() for path in sorted((ROOT / "tasks" / "convert").rglob("*.py")))
    kept = ROOT / "build" / "filings" / f"{name}.pickle"
    stamp, source = pickle.loads(kept.read_bytes()) if kept.exists() else (None, None)
    if stamp != hashlib.sha256(code).digest():
        source = read_page(name, "application/pdf", (filings / "pdfs" / f"{name}.pdf").read_bytes())
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps((hashlib.sha256(code).digest(), source)))
    return source


def annual(data: Path, *, aside: bool, suffix: str = "html") -> Iterator[FigureQuestion]:
    """Each fact in each wording; and questions about another company or year, which have no answer."""
    rows = companies(data, aside=aside)
    for company, other in zip(rows, [*rows[1:], rows[0]], strict=True):
        sources, count = [report_source(data, company["id"], suffix)], 0
        for year, facts in company["years"].items():
            for fact, wording in ((name, words) for name in FACTS for words in FACTS[name]):
                form, count = FORMS[count % len(FORMS)], count + 1
                text = form.format(company=company["name"], fact=wording, year=year)
                yield FigureQuestion("annual", company["id"], text, sources, facts[fact], 1, fact == "capex")
        for fact in FACTS.values():
            for name, year in ((other["name"], max(company["years"])), (company["name"], 2015)):
                text = FORMS[0].format(company=name, fact=fact[0], year=year)
                yield FigureQuestion("uncovered", company["id"], text, sources, [])


def analysts(data: Path, filings: Path, *, aside: bool) -> Iterator[FigureQuestion]:
    """Model-written and model-labelled, on whole filings: any line, a part's figure, and some that none answers."""
    for row in read_rows(ANALYSTS):
        if row["aside"] == aside:
            name = row["file"]
            source = filing_source(filings, name) if "_" in name else report_source(data, name, "html")
            company, numbers = name.partition("_")[0], [abs(each) for each in row["numbers"]]
            yield FigureQuestion(row["kind"], company, row["question"], [source], numbers, is_unsigned=True)
