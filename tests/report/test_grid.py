from io import BytesIO

import lxml.html
import pytest
from openpyxl import load_workbook
from rich.console import Console

from citewatch.models.answer import Gap
from citewatch.models.changes import AnswerChange, Changes
from citewatch.models.table import Column, Row
from citewatch.report.html.page import page
from citewatch.report.outline import Outline
from citewatch.report.outlines.table import grid_sections
from citewatch.report.table.formats import render_table
from citewatch.report.table.grid import Marks
from citewatch.report.table.terminal import table_view
from citewatch.report.table.wording import head, reason
from citewatch.report.wording import Label
from tests.support.grids import PAGE, REFUSED, bridges

TABLE = bridges(4, 2)


def html(table):
    return lxml.html.fromstring(render_table(table, "html").decode())


def texts(tree, path):
    return [" ".join(node.text_content().split()) for node in tree.xpath(path)]


def with_input(**given):
    return TABLE.replace(rows=[TABLE.rows[0].replace(input=given)])


def written(table, format):
    data = render_table(table, format)
    if format != "xlsx":
        return data.decode().replace("\\", "")
    cells = (cell for sheet in load_workbook(BytesIO(data)) for row in sheet for cell in row)
    return " ".join(f"{cell.value} {cell.comment.text if cell.comment else ''}" for cell in cells)


@pytest.mark.parametrize(
    ("value", "links"),
    [
        (f"{PAGE} {REFUSED}", [PAGE, REFUSED]),
        (f"{PAGE},{REFUSED}", [PAGE, REFUSED]),
        (f"{PAGE};\n{REFUSED}", [PAGE, REFUSED]),
        (f"{PAGE}、{REFUSED}", [PAGE, REFUSED]),
        (f"a.example/x {PAGE} (old) javascript:go()", ["https://a.example/x", PAGE]),
        ("https://a.example/a,b", ["https://a.example/a,b"]),
        ("", []),
    ],
)
def test_each_address_of_a_row_is_a_link_of_its_own(value, links):
    assert html(with_input(bridge="Alder", URL=value)).xpath("//tbody//a/@href") == links


def test_another_column_is_linked_only_where_it_holds_nothing_but_addresses():
    tree = html(with_input(bridge="Node.js", note=f"{PAGE} is old", see=f"{PAGE} {REFUSED}"))
    assert tree.xpath("//tbody//a/@href") == [PAGE, REFUSED]


def test_what_names_a_row_leads_it_and_its_addresses_come_last():
    tree = html(with_input(url=PAGE, id="7", Bridge="Alder"))
    assert [text.split()[0] for text in texts(tree, "//thead//th")] == [
        "Bridge",
        "id",
        "Fact1x",
        "Fact2x",
        "url",
    ]
    assert texts(tree, "//dialog//h4") == ["Alder › Fact1x", "Alder › Fact2x"]


@pytest.mark.parametrize(
    ("template", "shown"),
    [
        ("How long is the {Bridge}?", "How long is the Bridge?"),
        ("{bridge}の{year}年の長さは？", "bridgeの2024年の長さは？"),
        ("Is {{bridge}} in {a, b}?", "Is {bridge} in {a, b}?"),
    ],
)
def test_a_head_names_what_varies_and_fills_in_what_does_not(template, shown):
    rows = [Row(input={"bridge": name, "year": "2024"}, cells={}) for name in ("Alder", "Birch")]
    assert head(template, rows) == shown


@pytest.mark.parametrize("format", ["text", "markdown", "html", "xlsx", "csv", "json"])
def test_only_formats_for_programs_keep_a_placeholder(format):
    name = "Span of {bridge}"
    rows = [row.replace(cells={name: row.cells["Fact1x"]}) for row in TABLE.rows]
    table = TABLE.replace(columns=[Column(name=name, question="How long is the {bridge}?")], rows=rows)
    text = written(table, format)
    assert ("{bridge}" in text, "Span of bridge" in text) == (
        (True, False) if format in ("csv", "json") else (False, True)
    )


@pytest.mark.parametrize("format", ["text", "markdown", "html", "xlsx", "csv", "json"])
def test_an_empty_cell_names_the_page_that_was_refused(format):
    text = written(TABLE.replace(retrievals=TABLE.retrievals[:1]), format)
    assert f"{REFUSED}: HTTP 403" in text


def test_the_grid_itself_says_that_a_page_went_unread():
    assert "| Bridge 3 | *not found, 1 page unread* |" in written(TABLE, "markdown")
    assert "(not found, 1 page unread)" in written(TABLE, "text")
    assert texts(html(TABLE), "//tbody/tr[3]/td") == [
        "Fact1x not found 1 page unread",
        "Fact2x not found 1 page unread",
        "a.example › list.html b.example › members.html unread",
    ]


def test_other_gaps_do_not_crowd_out_an_unread_page():
    cell = TABLE.rows[2].cells["Fact1x"]
    others = [Gap.of("too_unsure"), Gap.of("no_answer"), Gap.of("not_asked")]
    assert REFUSED in reason(cell.replace(gaps=[*others, cell.gaps[0]]))


def test_on_a_terminal_the_evidence_comes_before_the_grid():
    console = Console(width=200)
    with console.capture() as capture:
        console.print(table_view(TABLE))
    assert capture.get().rindex("The register gives") < capture.get().index("Fact1x")


def test_a_watch_marks_cells_and_rows_and_a_removed_row_is_not_counted():
    gone = Row(input={"bridge": "Old"}, cells={"Fact1x": TABLE.rows[0].cells["Fact1x"]})
    marks = Marks(
        changed={(0, "Fact1x"): "12 m", (0, "Fact2x"): None},
        added=[1],
        removed=[4],
        notes={(3, "Fact2x"): Label("as read before", "warn")},
    )
    sections = grid_sections(TABLE.replace(rows=[*TABLE.rows, gone]), marks)
    tree = lxml.html.fromstring(page(Outline("Watch", [], sections), "table.css"))
    assert texts(tree, "//nav/a") == [
        *("2 changed", "1 row added", "1 row removed"),
        *("5 sure", "1 likely", "2 not found", "2 with a page unread"),
    ]
    assert texts(tree, "//small[@class='was']") == ["was 12 m", "was empty"]
    assert texts(tree, "//tbody/tr[4]/td[2]") == ["Fact2x r4c2x as read before"]
    assert texts(tree, "//tbody//th//*[contains(@class, 'badge')]") == ["added", "removed"]
    assert {len(row) for row in tree.xpath("//tr")} == {4}


def test_a_watch_s_run_marks_what_it_changed_and_tells_that_first():
    moved = AnswerChange(question="?", before="12 m", after="r2c1x", cell="Bridge 2 › Fact1x")
    tree = html(TABLE.replace(changes=Changes(previous_run_id="a", changed=True, answer_changes=[moved])))
    assert texts(tree, "//td[contains(@class, 'is-changed')]") == ["Fact1x r2c1x was 12 m"]
    assert tree.xpath("//section/@id")[:2] == ["changes", "answers"]
