"""Excel workbooks."""

import re
from datetime import date, time, timedelta
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.utils.datetime import MAC_EPOCH

from tests.tasks.convert.reading import conversion, document, lines
from tests.tasks.convert.test_documents import saved

HEADER, GHENT, OSLO, GAP = ["Port", "Ships"], ["Ghent", 10], ["Oslo", 12], []
BOTH = ["Port: Ghent; Ships: 10", "Port: Oslo; Ships: 12"]


def workbook(*rows, merged=(), bold=()):
    book = Workbook()
    book.active.title = "Traffic"
    for row in rows:
        book.active.append(row)
    for area in merged:
        book.active.merge_cells(area)
    for cell in (cell for number in bold for cell in book.active[number]):
        cell.font = Font(bold=True)
    return book


def rows_of(book):
    return lines(book if isinstance(book, bytes) else saved(book), None)[1:]


def edited(book, pattern, replacement):
    """For what openpyxl does not write."""
    file = BytesIO()
    with ZipFile(BytesIO(saved(book))) as old, ZipFile(file, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, replacement, old.read(name)))
    return file.getvalue()


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (0.062, "0.0%", "6.2%"),
        (0.1 + 0.2, "General", "0.3"),
        (1.005, "0.00", "1.01"),
        (1234567.5, "#,##0", "1,234,568"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (-1234.5, "#,##0.00_);[Red](#,##0.00)", "(1,234.50)"),
        (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_);_(@_)', "-"),
        (19.9, "#,##0.00\\ [$€-407]", "19.90 €"),
        (124800, "[$¥-411]#,##0", "¥124,800"),
        (2_450_000, '0.0,," M"', "2.5 M"),
        (12_300, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "12.3K"),
        (501, "00000", "00501"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (0.00012345, "0.00E+00", "1.23E-04"),
        (2.75, "# ?/?", "2 3/4"),
        (40, 'General" kg"', "40 kg"),
        (True, "General", "TRUE"),
        (date(2024, 3, 5), "mm-dd-yy", "2024-03-05"),
        (date(2024, 3, 5), "dd/mm/yyyy", "05/03/2024"),
        (date(2024, 3, 5), "dddd, mmmm d, yyyy", "Tuesday, March 5, 2024"),
        (date(2024, 3, 5), "[$-407]d\\. mmmm yyyy", "5. März 2024"),
        (date(2024, 3, 5), 'yyyy"年"m"月"d"日"', "2024年3月5日"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM"),
        (timedelta(hours=37, minutes=30), "[h]:mm", "37:30"),
        (-3, "yyyy-mm-dd", "-3"),
    ],
)
def test_a_value_is_as_its_format_shows_it(value, number_format, expected):
    book = workbook(HEADER, ["Ghent", value], bold=[1])
    book.active["B2"].number_format = number_format
    assert rows_of(book) == [f"Port: Ghent; Ships: {expected}"]


def test_a_workbook_may_count_its_days_from_1904():
    book = workbook(["Opened", date(2024, 3, 5)])
    book.epoch = MAC_EPOCH
    assert rows_of(book) == ["Opened: 2024-03-05"]


def test_a_formula_gives_its_stored_value_and_never_its_text():
    book = workbook(HEADER, GHENT, ["Total", "=SUM(B2:B2)"])
    assert rows_of(book)[-1] == "Port: Total"
    assert rows_of(edited(book, rb"</f><v ?/?>(</v>)?", b"</f><v>10</v>"))[-1] == "Port: Total; Ships: 10"


LAYOUTS = {
    "notes above": (
        workbook(["Harbours"], ["By", "Ann"], GAP, [*HEADER, "Quays"], [*GHENT, 2]),
        ["Harbours", "By: Ann", "Port: Ghent; Ships: 10; Quays: 2"],
    ),
    "notes straight above": (
        workbook(["By", "Ann"], [*HEADER, "Quays"], [*GHENT, 2]),
        ["By: Ann", "Port: Ghent; Ships: 10; Quays: 2"],
    ),
    "empty rows": (workbook(GAP, HEADER, GAP, GHENT, GAP, OSLO), BOTH),
    "empty columns": (workbook(*([None, name, None, ships] for name, ships in (HEADER, GHENT, OSLO))), BOTH),
    "empty cells": (
        workbook([*HEADER, "Quays"], ["Ghent", None, 2], ["Bergen"], [*OSLO, 3]),
        ["Port: Ghent; Quays: 2", "Port: Bergen", "Port: Oslo; Ships: 12; Quays: 3"],
    ),
    "one below another": (
        workbook(HEADER, GHENT, GAP, ["Airport", "Flights"], ["Ostend", 4]),
        [BOTH[0], "Airport: Ostend; Flights: 4"],
    ),
    "side by side": (
        workbook([*HEADER, None, "Airport", "Flights"], [*GHENT, None, "Ostend", 4], OSLO),
        [*BOTH, "Airport: Ostend; Flights: 4"],
    ),
    "a missing figure after a gap": (
        workbook(HEADER, GHENT, GAP, ["Bergen", "n/a"], OSLO),
        [BOTH[0], "Port: Bergen; Ships: n/a", BOTH[1]],
    ),
    "a bold total": (
        workbook(HEADER, GHENT, GAP, ["Total", 10], OSLO, bold=[1, 4]),
        [BOTH[0], "Port: Total; Ships: 10", BOTH[1]],
    ),
    "years under an empty corner": (
        workbook([None, 2023, 2024], ["Ghent", 9, 10]),
        ["Ghent: 2023: 9; 2024: 10"],
    ),
    "names and values": (
        workbook(["Port", "Ghent"], ["Ships", 10], ["Master", "Ann"]),
        ["Port: Ghent", "Ships: 10", "Master: Ann"],
    ),
    "units": (
        workbook([*HEADER, "Fee"], [None, "-", "$"], [*GHENT, 2]),
        ["Port: Ghent; Ships: 10; Fee $: 2"],
    ),
    "one unit": (workbook(["Port", "Cargo"], [None, "kt"], GHENT), ["Port: Ghent; Cargo kt: 10"]),
    "named units": (workbook(["Port", "Cargo"], ["Unit", "kt"], GHENT), ["Port: Ghent; Cargo kt: 10"]),
    "units in brackets": (
        workbook(["Port", "Cargo"], ["name", "(kt)"], GHENT),
        ["Port name: Ghent; Cargo (kt): 10"],
    ),
    "a first row without figures": (
        workbook([*HEADER, "Quays"], ["Bergen", "-", "few"], [*GHENT, 2]),
        ["Port: Bergen; Ships: -; Quays: few", "Port: Ghent; Ships: 10; Quays: 2"],
    ),
    "two bold lines": (
        workbook(["Home", "Cargo"], HEADER, GHENT, bold=[1, 2]),
        ["Home Port: Ghent; Cargo Ships: 10"],
    ),
    "a rough figure in two columns": (
        workbook(HEADER, ["Cork", "about 4"], GHENT, OSLO),
        ["Port: Cork; Ships: about 4", *BOTH],
    ),
    "a remark in two columns": (
        workbook(HEADER, GHENT, OSLO, ["Cork", "not counted"], GHENT),
        [*BOTH, "Port: Cork; Ships: not counted", BOTH[0]],
    ),
    "merged": (
        workbook(
            ["Port", "Ships"],
            [None, 2023, 2024],
            ["Ghent", 9, 10],
            [None, 7],
            merged=["A1:A2", "B1:C1", "A3:A4"],
        ),
        ["Port: Ghent; Ships 2023: 9; Ships 2024: 10", "Port: Ghent; Ships 2023: 7"],
    ),
}


@pytest.mark.parametrize(("book", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_value_stands_with_its_own_header(book, expected):
    assert rows_of(book) == expected


def test_a_row_stands_under_its_sheet_its_titles_and_its_section():
    rows = [["Arrivals"], ["In thousands"], GAP, HEADER, ["South"], GHENT, ["North"], OSLO]
    made = document(saved(workbook(*rows, merged=["A1:B1"], bold=[5, 7])), None)
    at = made.text.index(BOTH[1])
    assert made.context_at(at) == ["Traffic", "Arrivals", "In thousands", "North"]
    assert made.group_at(at).kind == "table"


def test_a_plain_line_above_a_header_of_two_columns_is_context():
    made = document(saved(workbook(["Belgium", "Arrivals"], HEADER, GHENT, OSLO)), None)
    assert made.context_at(made.text.index(BOTH[0])) == ["Traffic", "Belgium: Arrivals"]


def test_what_is_hidden_or_struck_is_out():
    fare = CellRichText(TextBlock(InlineFont(strike=True), "$40 "), "$55")
    rows = [
        ["Port", "a", "b", "Ships", "Fare"],
        ["Ghent", 1, 2, 10, fare],
        ["Secret", 1, 2, 3],
        ["Oslo", 1, 2, 12, 9],
    ]
    book = workbook(*rows, ["Bergen", 1, 2, 3, 4])
    sheet = book.active
    sheet.column_dimensions.group("B", "C", hidden=True)
    sheet.row_dimensions[3].hidden = True
    sheet["E4"].font, sheet["D5"].number_format = Font(strike=True), ";;;"
    for state in ("hidden", "veryHidden"):
        book.create_sheet(state).append(GHENT)
        book[state].sheet_state = state
    assert rows_of(book) == [f"{BOTH[0]}; Fare: $55", BOTH[1], "Port: Bergen; Fare: 4"]


def test_a_sheet_costs_what_it_holds_and_not_what_it_claims():
    book = workbook(HEADER, GHENT, OSLO, merged=["D9:E9"])
    book.active["XFD1048576"] = "The end."
    assert rows_of(edited(book, b"D9:E9", b"D9:XFC1048575")) == [*BOTH, "The end."]
    assert rows_of(edited(book, rb'dimension ref="[^"]+"', b'dimension ref="A1"')) == [*BOTH, "The end."]


def test_a_workbook_that_unpacks_too_far_is_refused():
    result = conversion(edited(workbook(GHENT), b"<sheetData>", b"<sheetData>" + b" " * 26_000_000), None)
    assert (result.outcome, "25 MB" in result.detail) == ("too_large", True)


@pytest.mark.parametrize(
    ("stream", "outcome", "cure"),
    [("Workbook", "unsupported_type", "save it as"), ("EncryptedPackage", "unreadable", "password")],
)
def test_an_old_or_locked_file_says_what_to_do(stream, outcome, cure):
    data = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(1016) + stream.encode("utf-16-le")
    result = conversion(data, "application/vnd.ms-excel", "traffic.xlsx")
    assert (result.outcome, cure in result.detail) == (outcome, True)


def test_formulas_that_were_never_calculated_are_named():
    book = workbook(HEADER, GHENT, OSLO, ["Total", "=SUM(B2:B3)"])
    [caveat] = document(saved(book), None).caveats
    assert (caveat.kind, caveat.args) == ("partly_read", {"sheets": "Traffic"})
    assert document(edited(book, rb"</f><v ?/>|</f><v></v>", b"</f><v>22</v>"), None).caveats == []
