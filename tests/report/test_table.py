import csv
from datetime import UTC, datetime
from io import BytesIO, StringIO
from zipfile import ZipFile

import lxml.html
from markdown_it import MarkdownIt
from openpyxl import load_workbook

from citewatch.models.answer import Citation, Claim, Conflict, Gap, NearestText
from citewatch.models.retrieval import Retrieval
from citewatch.models.table import Cell, Column, Row, Table
from citewatch.report.table.formats import render_table

THEN = datetime(2030, 1, 2, tzinfo=UTC)
LINK = "https://a.example/p#:~:text=costs"
FORMULA, MARKUP = "=1+1", "<b>bold</b> | [x](https://b.example) \x1b[31m\x0b_x0041_"


def claim(quote, link=LINK):
    ids = {"candidate_id": "source-0", "retrieval_id": "r0", "passage_id": "r0-p0"}
    return Claim(text=quote, citations=[Citation(**ids, quote=quote, start=0, end=len(quote), link=link)])


def answered(text, confidence, link=LINK):
    return Cell(
        question="?", status="answered", text=text, confidence=confidence, claims=[claim(f"{text}.", link)]
    )


CELLS = {
    FORMULA: answered(FORMULA, 0.9),
    MARKUP: answered(MARKUP, 0.6, "file:///notes.txt"),
    "007": Cell(
        question="?",
        status="conflicting",
        claims=[claim("It is $5."), claim("It is $6.")],
        conflicts=[Conflict(topic="?", claims=[0, 1], answers=["$5", "$6"])],
    ),
    "#N/A": Cell(question="?", status="no_evidence", gaps=[Gap(reason="no_answer", detail="Nothing says.")]),
}
TABLE = Table(
    run_id="abc",
    name=MARKUP,
    status="answered",
    started_at=THEN,
    columns=[Column(name="@Price", question="{item}?")],
    rows=[Row(input={"item": item}, cells={"@Price": cell}) for item, cell in CELLS.items()],
    retrievals=[
        Retrieval(retrieval_id="r0", requested_url="https://a.example/p", retrieved_at=THEN, outcome="ok")
    ],
)


def test_a_workbook_links_notes_and_marks_its_cells_and_holds_only_text():
    data = render_table(TABLE, "xlsx")
    book = load_workbook(BytesIO(data))
    sure, doubtful, disputed, empty = cells = book["Table"]["B"][1:]
    assert (sure.value, sure.hyperlink.target, "“=1+1.”" in sure.comment.text) == (FORMULA, LINK, True)
    assert (doubtful.hyperlink, disputed.value, empty.value) == (None, "Disputed: $5 or $6", None)
    assert ("It is $6." in disputed.comment.text, "Nothing says." in empty.comment.text) == (True, True)
    assert len({cell.fill.fgColor.rgb for cell in cells}) == 4
    assert [(cell.value, cell.data_type) for cell in book["Table"]["A"][3:]] == [("007", "s"), ("#N/A", "s")]
    assert [cell.value for cell in book["Citations"]["A"][1:]] == [2, 3, 4, 4]
    parts = ZipFile(BytesIO(data))
    assert not any(b"<f>" in parts.read(name) for name in parts.namelist())


def test_csv_has_the_same_in_plain_columns():
    rows = list(csv.DictReader(StringIO(render_table(TABLE, "csv").decode("utf-8-sig"), newline="")))
    assert list(rows[0].values()) == ["'=1+1", "'=1+1", "sure", "0.9", "'=1+1.", LINK, ""]
    assert list(rows[2].values())[1:5] == ["", "disputed", "", "It is $5.\nIt is $6."]
    assert (list(rows[0])[1], rows[3]["'@Price note"]) == ("'@Price", "Nothing says.")


def test_in_html_each_cell_opens_its_quote_and_text_stays_text():
    page = lxml.html.fromstring(render_table(TABLE, "html"))
    opened = [
        page.get_element_by_id(each).text_content() for each in page.xpath("//td/button/@popovertarget")
    ]
    assert ["=1+1." in opened[0], "It is $6." in opened[2], "Nothing says." in opened[3]] == [True] * 3
    assert not page.xpath("//script | //main//b | //a[starts-with(@href, 'file')]")


def test_markdown_and_text_keep_their_shape():
    page = lxml.html.fromstring(MarkdownIt().enable("table").render(render_table(TABLE, "markdown").decode()))
    assert [len(row) for row in page.xpath("//tr")] == [2] * 5
    assert not page.xpath("//b | //a[contains(@href, 'b.example')]")
    text = render_table(TABLE, "text").decode()
    assert ("\x1b" in text, "1 sure · 1 likely · 1 disputed · 1 not found" in text) == (False, True)


def test_what_a_language_model_adds_is_told_once_for_all_cells():
    near = NearestText(retrieval_id="r0", start=0, end=5, text="Near.")
    cells = [CELLS["#N/A"].replace(question=name, nearest=[near]) for name in "ab"]
    table = TABLE.replace(rows=[Row(input={"item": each.question}, cells={"@Price": each}) for each in cells])
    assert [render_table(table, each).count(b"llm.model") for each in ("markdown", "html")] == [1, 1]


def test_a_disputed_cell_in_markdown_links_to_each_side():
    other = "https://b.example/q#:~:text=six"
    cell = CELLS["007"].replace(claims=[claim("It is $5."), claim("It is $6.", other)])
    table = TABLE.replace(rows=[Row(input={"item": "007"}, cells={"@Price": cell})])
    page = lxml.html.fromstring(MarkdownIt().enable("table").render(render_table(table, "markdown").decode()))
    assert page.xpath("//td/a/@href") == [LINK, other]
