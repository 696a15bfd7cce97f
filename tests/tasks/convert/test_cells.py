import json
import pickle
from io import BytesIO

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from citewatch.storage.database import Store
from citewatch.storage.pages import load_documents, save_documents
from citewatch.tasks.convert.clean import clean
from tests.tasks.convert.reading import PROSE, article, document, page


def cells(made, words=None):
    found = made.row_at(made.text.index(words)) if words else made.cells
    return [(cell.headers, made.text[cell.start : cell.end]) for cell in found]


def saved(file):
    file.save(data := BytesIO())
    return data.getvalue()


def as_docx(rows):
    file = docx.Document()
    for row, values in zip(file.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    return saved(file)


def as_xlsx(rows):
    file = openpyxl.Workbook()
    for row in rows:
        file.active.append(row)
    return saved(file)


def as_table(rows):
    head, *rest = rows
    inner = "".join(f"<tr><td>{'<td>'.join(row)}" for row in rest)
    return f"<table><tr><th>{'<th>'.join(head)}{inner}</table>"


def as_feed(rows):
    item = f"<item><title>Plans</title><description><![CDATA[{as_table(rows)}]]></description></item>"
    return f'<rss version="2.0"><channel>{item}</channel></rss>'


WRITERS = {
    "csv": lambda rows: "\n".join(map(",".join, rows)),
    "html": lambda rows: article(as_table(rows)),
    "md": lambda rows: "\n".join(map("|".join, [rows[0], ["-"] * 3, *rows[1:]])),
    "json": lambda rows: json.dumps(dict(zip(*rows[:2], strict=True))),
    "rss": as_feed,
    "docx": as_docx,
    "xlsx": as_xlsx,
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_value_that_looks_like_more_cells_is_one(suffix):
    rows = [["Plan", "Support", "Seats"], ["Team", "email; phone: 24/7", "5"], ["Solo", "none", "1"]]
    made = document(WRITERS[suffix](rows), None, f"plans.{suffix}")
    assert cells(made, "Team") == [
        (("Plan",), "Team"),
        (("Support",), "email; phone: 24/7"),
        (("Seats",), "5"),
    ]


def test_what_an_author_typed_is_no_cell():
    made = document(article("<p>Default: 60</p><table><tr><th>Limit:<td>9<tr><th>Unit<td>s</table>"))
    assert cells(made) == [(("Limit",), "9"), (("Unit",), "s")]
    assert cells(made, "Default") == cells(made, PROSE[-1]) == []
    assert cells(made, "\nUnit") == cells(made, "Limit") == [(("Limit",), "9")]


def test_headers_stay_apart_and_a_rows_own_header_has_none():
    head = "<tr><th><th colspan=2>2024<tr><th><th>Q1<th>Q2"
    made = document(article(f"<table>{head}<tr><th>Sales:<td>5<td>6<tr><th>Tax<td colspan=2>7</table>"))
    assert cells(made, "Sales") == [((), "Sales"), (("2024", "Q1"), "5"), (("2024", "Q2"), "6")]
    assert cells(made, "Tax") == [((), "Tax"), (("2024 Q1 / 2024 Q2",), "7")]


def test_a_value_has_the_key_beside_it_or_no_header():
    keyed = "<table><tr><th>Width<td>3<th>Depth<td>4<td>5<tr><th>Mass<td>8</table>"
    made = document(article(f"{keyed}<table><tr><td>red<td>green<td>blue</table>"))
    assert cells(made, "Width") == [(("Width",), "3"), (("Depth",), "4"), (("Depth",), "5")]
    assert cells(made, "green") == [((), "red"), ((), "green"), ((), "blue")]


def test_a_json_records_place_in_its_list_is_no_cell():
    made = document('{"plans": [{"name": "Solo", "price": 5}]}', "application/json")
    assert cells(made) == [(("name",), "Solo"), (("price",), "5")]


def test_an_embedded_offer_is_a_row():
    offer = {"price": "19.50", "priceCurrency": "EUR", "availability": "https://schema.org/InStock"}
    data = json.dumps({"@type": "Product", "name": "Lamp", "offers": offer})
    made = document(page("<h1>Lamp</h1>", f'<script type="application/ld+json">{data}</script>'))
    assert cells(made) == [(("Price",), "19.50 EUR"), (("Availability",), "in stock")]


@given(st.dictionaries(*[st.text(" \n\u200b:;ae\u0301ﬁ", min_size=1, max_size=5)] * 2, min_size=1))
def test_cells_keep_their_values_when_the_text_is_cleaned(record):
    made = pickle.loads(pickle.dumps(document(json.dumps(record), "application/json")))
    values = [value for headers, value in cells(made)]
    assert values == list(filter(None, map(clean, record.values())))


def test_cells_and_labels_come_back_from_the_store(tmp_path):
    made = document("# A › B\n\n港|Ships\n-|-\nOslo|7", "text/markdown")
    with Store(tmp_path).writing() as db:
        save_documents(db, [made])
        (loaded,) = load_documents(db, [made.document_id]).values()
    assert loaded == made
    assert cells(loaded) == [(("港",), "Oslo"), (("Ships",), "7")]


def test_a_label_may_hold_the_separator():
    made = document("# Settings › Network\n\n## Proxy\n\nIt is off.", "text/markdown")
    assert made.span_at(0).labels == ("Settings › Network", "Proxy")
    assert made.context_at(made.text.index("off")) == ["Settings › Network", "Proxy"]
