"""Tables of figures as people print them."""

import csv
from io import StringIO

import pptx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from citewatch.tasks.convert.rows import GridCell, table_rows
from tests.tasks.convert.reading import PARAGRAPHS, document, page
from tests.tasks.convert.test_cells import as_docx, as_xlsx, cells, saved


def grid(text):
    return [line.strip().split("|") for line in text.strip().split("\n")]


def bare(text):
    """A table without any markup."""
    return f"<table>{''.join('<tr><td>' + '<td>'.join(row) for row in grid(text))}</table>"


def read(*parts):
    return document(page("".join(parts)))


def context(made, words):
    return made.context_at(made.text.index(words))


def as_csv(rows):
    csv.writer(text := StringIO()).writerows(rows)
    return text.getvalue()


def as_markdown(rows):
    return "\n".join(f"|{'|'.join(row)}|" for row in [rows[0], ["-"] * len(rows[0]), *rows[1:]])


def as_pptx(rows):
    file = pptx.Presentation()
    slide = file.slides.add_slide(file.slide_layouts[6])
    table = slide.shapes.add_table(len(rows), len(rows[0]), 0, 0, 10**6, 10**6).table
    for row, values in zip(table.rows, rows, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    return saved(file)


STATEMENT = """
    (In millions)|2025|2024
    Revenue:||
    Products|$815|$790
    Total revenue|816|791
    Operating expenses:||
    Research|502|
    Selling||137
    Total operating expenses|503|138
    Net income|$(312)|$190
"""
WRITERS = {
    "html": lambda rows: page(bare(STATEMENT)),
    "md": as_markdown,
    "csv": as_csv,
    "docx": as_docx,
    "xlsx": as_xlsx,
    "pptx": as_pptx,
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_statement_reads_alike_in_every_format(suffix):
    made = document(WRITERS[suffix](grid(STATEMENT)), None, f"report.{suffix}")
    assert cells(made, "Net income") == [((), "Net income"), (("2025",), "$(312)"), (("2024",), "$190")]
    assert cells(made, "Selling") == [((), "Selling"), (("2024",), "137")]
    assert context(made, "Products")[-2:] == ["(In millions)", "Revenue"]
    assert context(made, "Total operating")[-2:] == ["(In millions)", "Operating expenses"]
    assert context(made, "Net income")[-1] == "(In millions)"
    assert len(made.groups) == 1


def test_a_filing_has_signs_in_cells_of_their_own_and_headers_over_spacers():
    made = read(
        '<div style="text-align:center">Statement of Operations</div><div>(In thousands)</div><table>',
        "<tr><td><td><td colspan=7>Year Ended December 31,",
        "<tr><td><td><td colspan=2>2025<td><td><td colspan=2>2024<td>",
        "<tr><td>Net income<td><td>$<td>(312,440<td>)<td><td>$<td>190,270<td>",
        "<tr><td>Margin<td><td colspan=2>(6.5<td>)%<td><td><td>4.3<td>%",
        "<tr><td>Grants<td><td><td><td><td><td>$<td>—<td></table>",
    )
    assert made.text.split("\n")[-3:] == [
        "Net income: 2025: $(312,440); 2024: $190,270",
        "Margin: 2025: (6.5)%; 2024: 4.3%",
        "Grants: 2024: $—",
    ]
    assert cells(made, "Margin")[1] == (("Year Ended December 31,", "2025"), "(6.5)%")
    assert context(made, "Margin") == ["Statement of Operations", "Year Ended December 31,", "(In thousands)"]


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        ("|2019|2018|2017\n|€m|€m|€m", ["2019/€m", "2018/€m", "2017/€m"]),
        (
            "||Years ended June 30,|\n|2019|2018|2017",
            [f"Years ended June 30,/{year}" for year in (2019, 2018, 2017)],
        ),
        ("|2019||2018|\n|Sum|Share|Sum|Share", ["2019/Sum", "2019/Share", "2018/Sum", "2018/Share"]),
        ("||2019||2018\n|Sum|Share|Sum|Share", ["2019/Sum", "2019/Share", "2018/Sum", "2018/Share"]),
        ("|2019||2018|", ["2019", "2019", "2018", "2018"]),
        ("|Balance at||\n|start|Added|Used", ["Balance at/start", "Added", "Used"]),
        ("|2019|2018|2017\n||(in millions)|", ["2019", "2018", "2017"]),
        ("|Shares|Price\n|(in thousands)|", ["Shares/(in thousands)", "Price"]),
        ("($ in millions)||\nAt December 31:|2019|2018", ["2019", "2018"]),
    ],
)
def test_tiers_without_markup_or_spans(top, expected):
    made = read(bare(f"{top}\nRent{'|1,200' * len(expected)}"))
    assert ["/".join(headers) for headers, _ in cells(made, "Rent")] == ["", *expected]


def test_new_headers_part_way_down():
    made = read(bare("(In millions)|2019|Added\nFerries|1,200|5\n(In thousands)|2018|Added\nTugs|900|7"))
    assert cells(made, "Tugs")[1] == (("2018",), "900")
    assert [context(made, name) for name in ("Ferries", "Tugs")] == [["(In millions)"], ["(In thousands)"]]


@pytest.mark.parametrize(
    ("table", "line"),
    [
        ("Founded|1987\nStaff|200\nShips|12", "Founded: 1987"),
        ("|Basic|Pro\nReleased|2019|2021\nPrice|$5|$9", "Released: Basic: 2019; Pro: 2021"),
        (
            "Month|In|Out\nApril 2020|1850|1720\nMay 2020|1987|2005\nJune 2020|9|8",
            "Month: May 2020; In: 1987; Out: 2005",
        ),
        ("Year|Ships|Tons\n2023|10|500\n2024|12|640", "Year: 2024; Ships: 12; Tons: 640"),
    ],
)
def test_data_that_looks_like_headers(table, line):
    assert line in read(bare(table)).text.split("\n")


def test_a_sign_under_its_own_header_is_a_value():
    made = read("<table><tr><th>Measure<th>Value<th>Unit<tr><td>Growth<td>2.5<td>%</table>")
    assert made.text == "Measure: Growth; Value: 2.5; Unit: %"


def test_a_section_ends_where_the_indentation_returns():
    rows = [
        ("Costs", 0, ""),
        ("Fuel", 9, "5"),
        ("Crew", 9, ""),
        ("Wages", 18, "6"),
        ("Dues", 9, "7"),
        ("Profit", 0, "8"),
    ]
    inner = "".join(f'<tr><td style="padding:0 0 0 {left}pt">{name}<td>{sum_}' for name, left, sum_ in rows)
    made = read(f"<table><tr><td><td>2025{inner}</table>")
    assert [context(made, name) for name in ("Fuel", "Wages", "Dues", "Profit")] == [
        ["Costs"],
        ["Costs", "Crew"],
        ["Costs"],
        [],
    ]


def test_a_section_ends_with_its_own_total_or_an_unnamed_row():
    made = read(
        bare("""|2025
            Assets|
            Current assets|
            Cash|1
            Total cash|2
            Stock|3
            Total current assets|4
            Fixed assets|
            Ships|5
            |66
            Goodwill|7
            Total assets|8
            Loans|9""")
    )
    assert context(made, "Stock") == context(made, "Total current") == ["Assets", "Current assets"]
    assert context(made, "2025: 66") == ["Assets", "Fixed assets"]
    assert context(made, "Goodwill") == context(made, "Total assets") == ["Assets"]
    assert context(made, "Loans") == []


def test_a_record_without_figures_heads_no_others():
    made = read(bare("Country|Ports|Ships\nAlbania|4|70\nAndorra||\nAngola|6|55\nTotal|10|125"))
    assert "Country: Andorra" in made.text
    assert context(made, "Angola") == []


def test_a_price_list():
    made = read(
        "<table><tr><th colspan=3>Harbour dues<tr><th>Vessel<th>Day<th>Week",
        "<tr><td colspan=3>Sailing boats<tr><td>Up to 10 m<td>€12<td>€60",
        "<tr><td colspan=3>Motor boats<tr><td>Up to 8 m<td>€15<td>€75</table>",
    )
    assert "Vessel: Up to 8 m; Day: €15; Week: €75" in made.text
    assert context(made, "Up to 8") == ["Harbour dues", "Motor boats"]


def test_a_japanese_summary_of_results():
    made = read(
        "<p><b>連結経営成績</b></p><table><tr><td><td colspan=2>売上高<td colspan=2>営業利益",
        "<tr><td><td>百万円<td>％<td>百万円<td>％<tr><td>2025年3月期<td>45,210<td>3.1<td>△1,234<td>－</table>",
        "<p><b>連結貸借対照表</b></p>",
        bare("""||（単位：千円）
            |前連結会計年度|当連結会計年度
            流動資産||
            現金及び預金|1,200|1,350
            流動資産合計|4,100|4,420
            繰延資産|15|12"""),
    )
    assert cells(made, "2025年")[2:4] == [(("売上高", "％"), "3.1"), (("営業利益", "百万円"), "△1,234")]
    assert cells(made, "現金")[2] == (("当連結会計年度",), "1,350")
    assert context(made, "現金") == ["連結貸借対照表", "（単位：千円）", "流動資産"]
    assert context(made, "繰延") == ["連結貸借対照表", "（単位：千円）"]


MONEY = bare("|2025|2024\nRent|$1,200|$1,100")
OTHER = bare("|2025|2024\nDues|$700|$650")
STAFF = bare("|2025|2024\nPilots|41|39")


@pytest.mark.parametrize(
    "parts",
    [
        ["<p>(in millions)</p>", MONEY],
        ["<h2>Costs (in millions)</h2>", MONEY],
        ["<p>Costs rose, as follows (in millions):</p>", MONEY],
        ["<p>The table gives our costs (in millions).</p><p>They rose.</p><p>So did sales.</p>", MONEY],
        [MONEY, "<p>(in millions)</p>"],
        [MONEY.replace("<table>", "<table><caption>Costs (in millions)</caption>")],
        ["<p>These tables give costs (in millions):</p>", OTHER, "<p>At sea</p>", MONEY],
        ["<h2>Notes</h2><p>(in millions)</p><h3>Dues</h3>", OTHER, "<h3>Leases</h3>", MONEY],
        ["<p>(in thousands)</p>", OTHER, "<p>(in millions)</p>", MONEY],
    ],
)
def test_where_a_scale_may_stand(parts):
    assert context(read(*parts), "Rent")[-1].endswith("(in millions)")


@pytest.mark.parametrize(
    "parts",
    [
        ["<p>(in millions)</p>", OTHER, "<p>Each berth costs this much:</p>", MONEY],
        ["<p>(in millions)</p>", OTHER, "<p><b>Prices</b></p>", MONEY],
        ["<p>Sales are given below (in millions).</p><h2>Prices</h2>", MONEY],
        [MONEY, "<p>(in millions)</p>", OTHER],
        ["<p>We carried $5 million of cargo, for millions of people.</p><p>It costs:</p>", MONEY],
        ["<h2>Notes</h2><p>(in millions)</p><h3>Dues</h3>", OTHER, "<h2>Prices</h2>", MONEY],
    ],
)
def test_a_scale_covers_no_other_table(parts):
    assert "million" not in " ".join(context(read(*parts), "Rent"))


def test_a_note_for_all_tables_covers_sums_of_money_without_a_nearer_one():
    note = "Amounts in millions of dollars except per share amounts or as otherwise specified."
    made = read(
        f"<p>{note}</p><h2>A</h2>", MONEY, "<h2>B</h2>", STAFF, "<h2>C</h2><p>(in billions)</p>", OTHER
    )
    assert [context(made, name) for name in ("Rent", "Pilots", "Dues")] == [
        ["A", note],
        ["B"],
        ["C", "(in billions)"],
    ]


def test_a_page_break_parts_no_table_from_its_scale_or_headers():
    margins = [
        f"<center>{number}</center><table><tr><td>Contents<td>Halden Inc.</table>" for number in range(20)
    ]
    made = read(
        *(f"<p>Part {'I' * number} ends here.</p>{margin}" for number, margin in enumerate(margins[2:])),
        f"<p>Costs were as follows (in millions):</p>{margins[0]}{MONEY}{margins[1]}",
        bare("Fuel|300|280\nCrew|90|85"),
    )
    assert cells(made, "Crew") == [((), "Crew"), (("2025",), "90"), (("2024",), "85")]
    assert context(made, "Rent") == context(made, "Crew") == ["(in millions)"]


def test_another_table_takes_no_headers_from_the_one_above():
    made = read(MONEY, "<p>The depths of the two docks are:</p>", bare("North|12|14\nSouth|9|11"))
    assert made.text.endswith("South; 9; 11")


def test_a_footnotes_mark_in_its_own_cell_is_no_figure():
    made = read(bare("|2025||2024\nRent|1,200|<sup>1</sup>|1,100"))
    assert made.text == "Rent: 2025: 1,200; 2024: 1,100"


def test_every_passage_of_a_long_table_has_its_title_and_scale():
    note = "(In millions, except per share amounts and numbers of ships)"
    rows = "".join(f"\nBerth {number}|$1,{number}|$2,{number}" for number in range(100, 200))
    tables = (
        f"<p><b>{title}</b></p><p>{note}</p>{bare('|2025|2024' + rows)}" for title in ("North", "South")
    )
    made = read(PARAGRAPHS, *tables)
    labels = [span.labels for span in made.spans if span.start >= made.groups[1].start]
    assert len(labels) > 2
    assert set(labels) == {("South", note)}


TEXTS = [
    "",
    "",
    "$",
    ")",
    "%",
    "(5",
    "1,200",
    "—",
    "2024",
    "Total",
    "Costs:",
    "(in millions)",
    "Year ended",
    "€m",
]
CELLS = st.builds(
    GridCell, st.sampled_from(TEXTS), st.booleans(), st.sampled_from([1, 1, 3]), st.sampled_from([1, 1, 2])
)


@given(st.lists(st.lists(CELLS, max_size=5), max_size=7))
def test_any_grid_gives_a_line_for_each_row(rows):
    assert len(list(table_rows(rows))) == len(rows)


def test_a_row_of_closing_months_is_a_tier_of_the_headers():
    made = read(
        "<h2>経営指標</h2><table><tr><td colspan=2>回次<td>第7期<td>第8期"
        "<tr><td colspan=2>決算年月<td>2023年3月<td>2024年3月"
        "<tr><td>売上高<td>(百万円)<td>4,100<td>4,350<tr><td>従業員数<td>(名)<td>210<td>224</table>"
    )
    [cell] = [cell for cell in made.cells if made.text[cell.start : cell.end] == "4,350"]
    assert cell.headers == ("第8期", "2024年3月")
    assert context(made, "4,350")[-1] == "経営指標"
    assert "回次" not in made.text


def test_a_first_section_that_stands_in_the_corner_heads_only_its_own_rows():
    rows = "ASSETS|2025|2024\nCash|$410|$380\nTotal assets|410|380\nLIABILITIES||\nLoans|$95|$90"
    made = read(bare(f"{rows}\nTotal liabilities|95|90"))
    assert "\nLoans: 2025: $95; 2024: $90\n" in made.text
    assert context(made, "Cash")[-1] == "ASSETS"
    assert context(made, "Loans")[-1] == "LIABILITIES"
    assert "ASSETS" not in context(made, "Loans")


def test_a_title_over_many_columns_is_said_once_at_whatever_height_it_stands():
    made = read(
        "<table><tr><th><th colspan=7><th colspan=7>Ferry crossings"
        "<tr><th><th colspan=7>Ferry crossings<th colspan=7>Night"
        f"<tr><th>Port{''.join(f'<th>{day}' for day in 2 * ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'])}"
        f"<tr><td>Tarn{''.join(f'<td>{count}' for count in range(110, 124))}</table>"
    )
    assert "Port: Tarn; Mon: 110;" in made.text
    assert "; Night Mon: 117;" in made.text
    assert context(made, "Tarn")[-1] == "Ferry crossings"


def test_the_one_date_of_a_wide_table_is_that_of_its_totals_too():
    made = read(
        "<table><tr><th><th colspan=13>May 2024<th>"
        f"<tr><th>Port{''.join(f'<th>Pier {letter}' for letter in 'ABCDEFGHIJKLM')}<th>Total"
        f"<tr><td>Tarn{'<td>100' * 13}<td>1,300</table>"
    )
    assert "; May 2024 Total: 1,300" in made.text


@pytest.mark.parametrize("head", ["<p><b>{}</b></p>", '<div><span style="font-weight:700">{}</span></div>'])
def test_a_part_that_repeats_the_subheadings_of_another_labels_its_tables(head):
    def part(name, *subheadings, sales):
        heads = "".join(head.format(text) + PARAGRAPHS * 2 for text in subheadings)
        return (
            head.format(name) + heads + head.format("Results") + bare(f"|2024|2023\nSales|{sales}|1\nTax|2|3")
        )

    made = read(
        part("Ferries", "Market", sales=510),
        part("Tugs", "Market", "Fleet", sales=620),
        head.format("Debt") + PARAGRAPHS + bare("|2024|2023\nLoans|730|1\nBonds|2|3"),
    )
    parts = [{"Ferries", "Tugs"} & set(context(made, figure)) for figure in ("510", "620", "730")]
    assert parts == [{"Ferries"}, {"Tugs"}, set()]


def test_bold_numbers_beside_an_empty_corner_head_their_columns():
    made = read(bare("|<b>310</b>|*|<b>420</b>\nBuilt|12||7\nSold|9||5"))
    assert "Sold: 310: 9; 420: 5" in made.text.split("\n")


@pytest.mark.parametrize(("first", "is_carried"), [("850|798", False), ("$850|$798", True)])
def test_a_scale_of_counts_is_not_carried_on_to_prices(first, is_carried):
    loads = bare(f"Thousands|2024|2023\nGrain|{first}\nCoal|702|867\nTotal|1,552|1,665")
    prices = bare("Per car|2024|2023\nGrain|$4,505|$4,567\nCoal|2,113|2,211\nAverage|$3,423|$3,340")
    assert ("Thousands" in context(read(loads, prices), "4,505")) == is_carried
