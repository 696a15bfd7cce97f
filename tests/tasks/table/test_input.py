import re

import pytest
from openpyxl import Workbook
from openpyxl.worksheet.cell_range import CellRange

from citewatch import InputError
from citewatch.flows.steps.table.plan import plan_table, read_table, read_table_file
from citewatch.settings import Settings
from citewatch.tasks.convert.formats.csv import Line
from citewatch.tasks.table.request import checked_rows, parse_columns
from citewatch.tasks.table.summary_rows import summary_rows

COLUMNS = {"Price": "How much is the {product}?"}
ROWS = [{"Product": "Café, large", "Code": "007"}, {"Product": "橋", "Code": ""}]


@pytest.fixture
def rows_of(tmp_path):
    def rows_of(data, name="in.csv", columns=COLUMNS):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_table_file(tmp_path / name, columns, None, {}, Settings()).rows

    return rows_of


@pytest.mark.parametrize(
    "data",
    [
        'Product,Code\n"Café, large",007\n橋,\n',
        "\ufeffProduct;Code\r\nCafé, large;007\r\n橋\r\n",
        "Product\tCode\nCafé, large\t007\n橋\t".encode("utf-16"),
        "sep=|\nProduct|Code\nCafé, large|007\n橋|",
        'Our products, by code, in 2030\n\nProduct\n,Product, Code ,\n,"Café, large",007,\n,,,\n\n,橋,,\n',
        'Product,Code\r"Café, large",007\rProduct,Code\r橋,\r',
    ],
)
def test_a_file_is_read_as_people_save_it(rows_of, data):
    assert rows_of(data) == ROWS


def test_a_workbook_gives_the_sheet_with_the_headers_as_it_is_shown(rows_of, tmp_path):
    book = Workbook()
    book.active.append(["Read me", "first"])
    sheet = book.create_sheet()
    for row in [["Our products"], [], ["Product", "Code"], ["Café, large", 7], [], ["橋"]]:
        sheet.append(row)
    sheet["B4"].number_format = "000"
    book.save(tmp_path / "saved.xlsx")
    assert rows_of((tmp_path / "saved.xlsx").read_bytes(), "in.xlsx") == ROWS


@pytest.mark.parametrize(
    ("size", "words", "told"),
    [(3000, "a", "merged cells cover over 5,000,000"), (200, "a" * 30_000, "over 20,000,000 characters")],
    ids=["many", "long"],
)
def test_a_small_workbook_with_one_huge_merge_is_refused(rows_of, tmp_path, size, words, told):
    book = Workbook()
    book.active.append(["Product", *map(str, range(size))])
    for _ in range(size):
        book.active.append(["a"])
    book.active["B2"] = words
    book.active.merged_cells.add(CellRange("B2:XFD1048576"))
    book.save(tmp_path / "saved.xlsx")
    with pytest.raises(InputError, match=told):
        rows_of((tmp_path / "saved.xlsx").read_bytes(), "in.xlsx")


@pytest.mark.parametrize(
    ("names", "codec"), [(["Café Crème", "Müller Jug £"], "cp1252"), (["髙橋製作所", "東京電力①"], "cp932")]
)
def test_excels_own_encodings_are_read_and_named(rows_of, caplog, names, codec):
    rows = rows_of("\r\n".join(["product", *names]).encode(codec))
    assert [row["product"] for row in rows] == names
    assert re.search(rf"in\.csv: .* taken to be \S*{codec[2:]}.*CSV UTF-8", caplog.text)


@pytest.mark.parametrize(
    ("lines", "subjects"),
    [
        ("|kg; Anvil|5; Bolt|7; Total|12", "Anvil, Bolt"),
        ("(name)|(kg); Anvil|5; Bolt|7; Grand total:|", "Anvil, Bolt"),
        ("Anvil|1,000.5; Bolt|7; Tools total|1,007.50; Cup|2; Subtotal|2; TOTAL|1,009.5", "Anvil, Bolt, Cup"),
        ("単位|千円; 金床|5; 時計|7; 合計|12", "金床, 時計"),
        ("Shell|5; Total|9; Total Wine|3", "Shell, Total, Total Wine"),
        ("Shell|UK; Total|France", "Shell, Total"),
        ("Anvil|n/a; Bolt|7", "Anvil, Bolt"),
    ],
)
def test_units_and_totals_are_no_subjects(lines, subjects):
    body = [Line(number, line.split("|")) for number, line in enumerate(lines.split("; "))]
    left_out = summary_rows(body)
    assert ", ".join(line.cells[0] for line in body if line.number not in left_out) == subjects


def test_the_rows_that_are_left_out_are_named(rows_of, caplog):
    assert [row["product"] for row in rows_of("product,mass\n,kg\nAnvil,5\nTotal,5")] == ["Anvil"]
    assert "line 2 (units), line 4 (a total)" in caplog.text


def test_commas_stay_in_a_list_and_in_a_lone_column(rows_of):
    listed = rows_of('Acme, Inc.\n\n"Bolt" Ltd\n', "in.txt", parse_columns([]))
    assert [row["subject"] for row in listed] == ["Acme, Inc.", '"Bolt" Ltd']
    assert rows_of("product\nAcme, Inc.\n") == [{"product": "Acme, Inc."}]


@pytest.mark.parametrize(
    ("data", "told"),
    [
        ("", "no rows"),
        ("product,code\n", "no rows"),
        ("products,code\na,b", r"no such header. Did you mean \{products\}"),
        ("product,Product\na,b", "two columns are headed"),
        ("product,price\na,b", "Two columns would be named 'Price'"),
        ("product,code\na,b\nAcme, Inc.,c", "line 3 has more cells"),
        ('product,code\na,b\n"Acme,c\nd,e', "line 3 is never closed"),
        (b"%PDF-1.4\nproduct", "no text file"),
        (b"PK\x03\x04 cut short", "does not open as a workbook"),
        ("product\n" + "a\n" * 10_001, "more than 10,000"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_file_that_cannot_be_read_surely_is_refused(rows_of, data, told):
    with pytest.raises(InputError, match=told):
        rows_of(data)


@pytest.mark.parametrize(
    ("rows", "columns", "options", "told"),
    [
        (["a"] * 5001, {"A": "{subject}?", "B": "{subject}!"}, {}, "up to 5,000 rows"),
        ("abc", COLUMNS, {}, "The rows are a str"),
        (ROWS, {}, {}, "needs columns"),
        (ROWS, {"A": " "}, {}, "needs both"),
        (ROWS, {"A": "{code}?", "a": "{code}!"}, {}, "Two columns"),
        (ROWS, COLUMNS, {"queries": ["{maker}"]}, r"names \{maker\}"),
        (ROWS, COLUMNS, {"review": "manual"}, "manual review"),
        (ROWS, COLUMNS, {"limt": 3}, "Did you mean `limit`"),
    ],
)
def test_a_bad_request_is_refused(rows, columns, options, told):
    with pytest.raises(InputError, match=told):
        read_table(rows, columns, "", options)


@pytest.mark.parametrize("arguments", [["How much is {x}?"], ["Is {x}=5?"], ["A=one", "A =two"]])
def test_a_column_needs_a_name_of_its_own(arguments):
    with pytest.raises(InputError):
        parse_columns(arguments)


def test_cells_that_ask_the_same_share_a_question_and_a_bad_row_costs_only_itself():
    pages = ["a.example/x; https://b.example/", "a.example/x; https://b.example/", "file:///notes.txt"]
    rows = [*({"product": "Acme", "url": url} for url in pages), {"product": None, "url": "c.example"}]
    same, no_page, no_name = plan_table(
        read_table(rows, {"P": "{{{ PRODUCT }}}?"}, "", {}), Settings()
    ).questions
    assert (same.inquiry.question, same.places) == ("{Acme}?", [(0, "P"), (1, "P")])
    assert same.inquiry.urls == ["https://a.example/x", "https://b.example/"]
    assert (no_page.fault.reason, no_name.fault.reason) == ("bad_input", "empty_input")


def test_years_that_were_saved_as_decimals_are_years_and_versions_stay(rows_of):
    rows = rows_of("product,year,version\na,2024.0,2.0\nb,,3.0\n")
    assert [(row["year"], row["version"]) for row in rows] == [("2024", "2.0"), ("", "3.0")]


def test_json_typed_as_a_subject_is_sent_to_named_values():
    with pytest.raises(InputError, match='tab "named values"'):
        checked_rows(['{"bridge": "Varde"}'], 1)
    assert checked_rows(["{braces}"], 1) == [{"subject": "{braces}"}]
