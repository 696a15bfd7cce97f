import csv
from io import BytesIO, StringIO

import lxml.html
import pytest
from openpyxl import load_workbook

from citewatch.mcp import results
from citewatch.models.answer import FigureValue, PartAnswer
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.models.table import Cell, Row
from citewatch.report.csv import claims_csv
from citewatch.report.markdown import sections_markdown
from citewatch.report.outlines.answer import answer_sections
from citewatch.report.table.formats import render_table
from citewatch.report.table.number_format import sheet_number
from tests.report.test_table import TABLE, THEN, claim

FILE = "file:///filings/acme%20report.pdf"
ROW = "Revenue; 2025: $6,140; 2024: $6,140"
VALUE = FigureValue(number=6_140_000_000, unit="USD", period="Fiscal 2024")
FIGURE = {
    "question": "Revenue?",
    "text": "$6,140 million",
    "value": VALUE,
    "span": (29, 35),
    "confidence": 0.9,
}
CLAIMS = [claim(ROW, f"{FILE}#page=31")]
READ = [Retrieval(retrieval_id="r0", requested_url=FILE, retrieved_at=THEN, outcome="ok")]
CELL = Cell(status="answered", claims=CLAIMS, **FIGURE)
SHEET = TABLE.replace(rows=[Row(input={"item": "Acme"}, cells={"@Price": CELL})], retrievals=READ)


@pytest.mark.parametrize(
    ("text", "number", "unit", "shown"),
    [
        ("$6,140 million", 6.14e9, "USD", (6.14e9, '"$"#,##0,," million"')),
        ("€1.234 billion", 1.234e9, "EUR", (1.234e9, '"€"#,##0.000,,," billion"')),
        ("$(87,250)", -87250, "USD", (-87250, '"$"#,##0;"$("#,##0")"')),
        ("$6.08", 6.08, "USD", (6.08, '"$"0.00')),
        ("5.3%", 5.3, "%", (0.053, "0.0%")),
        ("(2.5)%", -2.5, "%", (-0.025, '0.0%;"("0.0%")"')),
        ("△1,200百万円", -1.2e9, "JPY", (-1.2e9, '#,##0,,"百万円";"△"#,##0,,"百万円"')),
        ("45億円", 4.5e9, "JPY", (4.5e9, '#,##0" JPY"')),
        ('12 ";[Red]@', 12, '";[Red]@', (12, "#,##0")),
        ("007", 7, None, None),
    ],
)
def test_a_number_is_full_size_and_reads_as_printed(text, number, unit, shown):
    assert sheet_number(FigureValue(number=number, unit=unit), text) == shown


def test_in_a_workbook_a_figure_is_a_number_that_links_to_its_file():
    cell = load_workbook(BytesIO(render_table(SHEET, "xlsx")))["Table"]["B2"]
    assert (cell.value, cell.number_format) == (6_140_000_000, '"$"#,##0,," million"')
    assert cell.hyperlink.target == "./acme%20report.pdf#page=31"
    assert "acme report.pdf, page 31" in cell.comment.text
    assert "Fiscal 2024" in cell.comment.text


def test_a_cell_marks_the_figure_of_its_own_column():
    page = lxml.html.fromstring(render_table(SHEET, "html"))
    quote = page.xpath("//dialog//blockquote")[0]
    assert (quote.text, quote[0].text) == ("Revenue; 2025: $6,140; 2024: ", "$6,140")
    assert page.xpath("//dialog//a/@href") == ["./acme%20report.pdf#page=31"]
    assert "$6,140 million (Fiscal 2024)" in render_table(SHEET, "text").decode()


def test_an_answer_marks_its_figure_and_has_its_period_and_value():
    ran = {
        "run_id": "a",
        "question": "Revenue?",
        "status": "answered",
        "started_at": THEN,
        "finished_at": THEN,
    }
    report = Report(**ran, claims=CLAIMS, answers=[PartAnswer(claims=[0], **FIGURE)], retrievals=READ)
    text = sections_markdown(answer_sections(report, has_sides=False)).replace("\\", "")
    assert "2025: $6,140; 2024: **$6,140**" in text
    assert "Fiscal 2024 · **sure**" in text
    assert claims_csv(report).endswith(',6140000000,"USD","Fiscal 2024","stated","","","",""\r\n')


def test_programs_get_a_cells_value():
    (row,) = csv.DictReader(StringIO(render_table(SHEET, "csv").decode("utf-8-sig")))
    assert [row[f"'@Price {part}"] for part in ("value", "unit", "period")] == [
        "6140000000",
        "USD",
        "Fiscal 2024",
    ]
    assert results.cells(SHEET).cells[0]["value"] == VALUE.model_dump()
