"""Tables of figures as they are printed: no boxes, small headers, sections, and names that wrap."""

from itertools import pairwise

import pytest
from pdfminer.fontmetrics import FONT_METRICS

from citewatch.values.cells import figures_of
from tests.support.pdfs import assemble, at, bold, column
from tests.tasks.convert.reading import PROSE, document, lines

RIGHT_EDGES = (440, 520)
YEARS = at(72, 140, "Season", 8) + at(422, 140, "2024", 8) + at(502, 140, "2023", 8)
TEXT = column(72, 500, PROSE)


def row(y, name, *figures, indent=0, sign=""):
    drawing = at(72 + indent, y, name) if name else b""
    for edge, figure in zip(RIGHT_EDGES, figures, strict=False):
        if figure:
            drawing += at(edge - sum(5.56 if char.isdigit() else 2.78 for char in figure), y, figure)
            drawing += at(edge - 77, y, sign) if sign else b""
    return drawing


def rule(y, left, right):
    return b"%g %g %g 0.5 re f " % (left, 792 - y, right - left)


def shade(y):
    """As a browser shades a row: cell by cell, the narrow ones between the columns too."""
    edges = (70, 360, 440, 441.5, 520, 521.5)
    cells = (b"%g %g %g 14 re f " % (a, 788 - y, b - a) for a, b in pairwise(edges))
    return b"0.8 g " + b"".join(cells) + b"0 g "


def read(*pages):
    """Each row's name, with its figures by their headers, and with its labels."""
    made = document(assemble(pages))
    figures = figures_of(made)
    cells = {each.name: {one.headers: one.text for one in figures.of(each)} for each in figures.rows}
    return cells, {each.name: each.labels for each in figures.rows}


def by_year(*texts):
    return {(year,): text for year, text in zip(("2024", "2023"), texts, strict=True) if text}


CROPS = row(168, "Wheat", "1,200", "1,100", indent=9) + row(182, "Barley", "640", "700", indent=9)


def test_a_small_header_stays_with_the_rows_under_its_first_section():
    cells, labels = read(YEARS + row(154, "Grain:") + CROPS)
    assert cells == {"Wheat": by_year("1,200", "1,100"), "Barley": by_year("640", "700")}
    assert labels["Barley"][-1] == "Grain"


def test_a_small_header_stays_with_rows_that_have_a_column_of_words():
    fields = at(300, 140, "Field", 8) + at(300, 168, "North") + at(300, 182, "South")
    cells, _ = read(YEARS + row(154, "Grain:") + CROPS + fields)
    assert cells["Barley South"] == by_year("640", "700")


def test_a_date_that_wraps_after_its_month_is_a_header():
    dates = column(398, 128, ["March", "31, 2024"]) + column(478, 128, ["March", "31, 2023"])
    assert read(dates + CROPS)[0]["Barley"] == {("March 31, 2024",): "640", ("March 31, 2023",): "700"}


def test_a_centred_section_is_no_header():
    cells, labels = read(YEARS + at(280, 154, "GRAIN") + CROPS)
    assert cells["Wheat"] == by_year("1,200", "1,100")
    assert "GRAIN" in labels["Wheat"]


def test_narrow_shaded_cells_are_no_rules():
    names = ["Wheat", "Barley", "Oats", "Rye"]
    rows = b"".join(
        shade(154 + 14 * down) + row(154 + 14 * down, name, f"({down + 1}0)", "5")
        for down, name in enumerate(names)
    )
    cells, _ = read(YEARS + rows + b"".join(rule(y, 70, 522) for y in (144, 172, 200)))
    assert cells == {name: by_year(f"({down + 1}0)", "5") for down, name in enumerate(names)}


def test_a_sign_belongs_to_the_figure_after_it_however_near_the_one_before():
    cells, _ = read(YEARS + row(154, "Hay", "310", "295", sign="$") + row(168, "Straw", "", "40", sign="$"))
    assert cells == {"Hay": by_year("$310", "$295"), "Straw": by_year("", "$40")}


def test_a_sign_may_follow_each_figure_of_a_price_list():
    prices = b"".join(
        at(72, y, name) + at(410, y, new) + at(490, y, old)
        for y, name, new, old in [(154, "Hay", "31 €", "29 €"), (168, "Straw", "12 €", "11 €")]
    )
    assert lines(assemble([YEARS + prices]))[-1] == "Season: Straw; 2024: 12 €; 2023: 11 €"


@pytest.mark.parametrize(
    "drawn",
    [
        row(196, "Seed that was bought from the growers of the") + row(206, "Upper Valley", "55", "60"),
        row(196, "Seed that was bought from the growers of the Upper Valley") + row(206, "", "55", "60"),
    ],
)
def test_a_wrapped_name_is_whole_beside_its_figures(drawn):
    cells, _ = read(YEARS + row(154, "Oats", "9", "8") + CROPS + drawn + row(220, "Rye", "7", "6"))
    assert cells["Seed that was bought from the growers of the Upper Valley"] == by_year("55", "60")


def test_a_name_that_opens_with_a_bracket_is_a_row_of_its_own():
    cells, _ = read(YEARS + CROPS + row(196, "(Loss) gain in store") + row(206, "", "55", "60"))
    assert list(cells) == ["Wheat", "Barley", "(Loss) gain in store"]


def test_a_table_goes_on_past_a_long_section_and_a_gap():
    section = row(
        220, "Crops that were grown for the first time in this season, on the land of the old airfield:"
    )
    cells, _ = read(YEARS + CROPS + section + row(234, "Flax", "15", "12", indent=9))
    assert cells["Flax"] == by_year("15", "12")


def test_a_mark_that_is_drawn_last_is_no_line_of_its_own():
    note = at(72, 700, "{(1)} Weighed dry.", 8)
    made = document(assemble([YEARS + CROPS + note + at(111, 178.5, "(1)", 6.5)]))
    assert "Season: Barley; 2024: 640; 2023: 700" in made.text.split("\n")


def test_each_tier_is_a_header_of_the_columns_that_it_spans():
    tiers = at(278, 126, "North") + rule(129, 240, 340) + at(438, 126, "South") + rule(129, 400, 500)
    for y, texts in [
        (140, ["", "2024", "2023", "2024", "2023"]),
        (154, ["Oats", *"1234"]),
        (168, ["Rye", *"5678"]),
    ]:
        tiers += b"".join(at(x, y, text) for x, text in zip((72, 245, 315, 405, 475), texts, strict=True))
    assert read(tiers)[0]["Rye"] == {
        ("North", "2024"): "5",
        ("North", "2023"): "6",
        ("South", "2024"): "7",
        ("South", "2023"): "8",
    }


@pytest.mark.parametrize("title", [at(266, 100, "Harvest sales"), bold(268, 100, "Harvest sales", 9)])
def test_a_centred_title_ends_the_heading_before_it(title):
    before = bold(72, 100, "Report of the steward") + TEXT
    cells, labels = read(before, title + at(265, 114, "(In thousands)") + YEARS + CROPS)
    assert labels["Wheat"] == ("Harvest sales", "(In thousands)")
    assert cells["Wheat"] == by_year("1,200 thousand", "1,100 thousand")


def test_a_table_keeps_its_headers_scale_and_section_over_a_page():
    first = bold(72, 100, "Harvest") + at(72, 114, "(In thousands)") + YEARS + CROPS + bold(72, 196, "Roots")
    second = at(400, 60, "Harvest, continued") + row(100, "Beet", "", "90", indent=9) + TEXT
    cells, labels = read(first, second)
    assert cells["Beet"] == by_year("", "90 thousand")
    assert labels["Beet"] == ("Harvest", "Harvest, continued", "(In thousands)", "Roots")


def test_a_scale_in_the_footer_is_for_the_sums_that_have_none_of_their_own():
    footer = at(72, 760, "Amounts in millions of dollars", 8)
    pages = [
        YEARS + row(154, "Hay", "310", "295", sign="$") + CROPS,
        at(72, 120, "(In thousands)")
        + YEARS
        + row(154, "Seed", "4", "3", sign="$")
        + row(168, "Lime", "2", "1"),
        at(72, 100, PROSE[0]) + YEARS + row(154, "Barns", "6", "5") + row(168, "Sheds", "9", "8"),
    ]
    cells, _ = read(
        *(page + at(72, 300 + 20 * number, PROSE[1 + number]) + footer for number, page in enumerate(pages))
    )
    assert [cells[name]["2024",] for name in ("Hay", "Seed", "Barns")] == ["$310 million", "$4 thousand", "6"]


def flush(y, *texts, edges=(290, 360, 450, 520)):
    """Each text ends at its edge."""
    return b"".join(at(edge - width(text), y, text) for edge, text in zip(edges, texts, strict=False) if text)


def width(text):
    return sum(FONT_METRICS["Helvetica"][1][char] for char in text) / 100


OATS_AND_RYE = at(72, 172, "Oats") + flush(172, *"1234") + at(72, 186, "Rye") + flush(186, *"5678")


def headers(drawing, name="Rye"):
    return [" / ".join(each) for each in read(drawing)[0][name]]


def test_a_period_that_is_flush_right_heads_the_twin_columns_before_it():
    periods = flush(128, "", "Three Months", "", "Nine Months") + flush(140, *["", "Ended May 31,"] * 2)
    drawing = periods + rule(144, 70, 522) + flush(156, *["2024", "2023"] * 2) + OATS_AND_RYE
    assert [text.replace(" /", "") for text in headers(drawing)] == [
        f"{months} Months Ended May 31, {year}" for months in ("Three", "Nine") for year in (2024, 2023)
    ]


def test_the_first_line_of_one_name_is_no_tier_over_the_others():
    names = flush(144, "", "Upper", "", "") + flush(156, "North", "Valley", "South", "Total")
    assert headers(names + OATS_AND_RYE) == ["North", "Upper Valley", "South", "Total"]


def test_a_ruled_name_is_not_cut_between_its_columns():
    tiers = at(272, 140, "Spring Sowing") + rule(143, 250, 362) + at(430, 140, "Winter Sowing")
    drawing = tiers + rule(143, 410, 522) + flush(156, *["2024", "2023"] * 2) + OATS_AND_RYE
    assert headers(drawing) == [
        f"{season} Sowing / {year}" for season in ("Spring", "Winter") for year in (2024, 2023)
    ]


def test_names_in_small_letters_are_parted_by_a_gap_wider_than_a_space():
    edges = (290, 360, 410, 520)
    names = flush(144, "Whole", "Under 18", "18 years", "Not", edges=edges)
    names += flush(156, "crop", "years", "and over.", "known", edges=(290, 360, 408, 520))
    body = b"".join(
        at(72, y, name) + flush(y, *"1234", edges=edges) for y, name in ((172, "Oats"), (186, "Rye"))
    )
    assert headers(names + body)[1:3] == ["Under 18 years", "18 years and over."]


def test_a_date_on_three_lines_is_one_header():
    dates = row(128, "", "May", "May") + row(140, "", "28,", "29,") + row(152, "", "2024", "2023")
    assert headers(dates + CROPS, "Barley") == ["May 28, 2024", "May 29, 2023"]


def test_a_table_close_under_another_has_only_its_own_headers():
    first = flush(156, "North", "East", "South", "West") + OATS_AND_RYE
    second = at(452, 212, "Season") + rule(215, 410, 522) + row(226, "", "2024", "2023")
    cells, _ = read(first + second + row(240, "Hay", "10", "20") + row(254, "Straw", "30", "40"))
    assert cells["Straw"] == {("Season", "2024"): "30", ("Season", "2023"): "40"}


def test_a_statement_s_title_is_not_over_the_headings_of_later_pages():
    statement = bold(72, 120, "Harvest sales (in thousands)", 14) + YEARS + CROPS + TEXT
    later = bold(72, 60, "Land") + column(72, 80, PROSE[:2]) + YEARS + row(154, "Acres", "9", "8")
    _, labels = read(statement, later + row(168, "Fields", "3", "2"))
    assert labels["Acres"] == ("Land",)


def test_headings_are_found_in_a_report_whose_appendix_is_in_larger_type():
    report = bold(72, 60, "Land") + column(72, 80, PROSE[:3]) + YEARS + CROPS + TEXT
    appendix = [
        b"".join(at(20, 60 + 14 * line, f"{word} {text}", 11.5) for line, text in enumerate(PROSE * 2))
        for word in ("Now", "Then", "So", "Yet")
    ]
    assert read(report, b"", b"", *appendix)[1]["Wheat"] == ("Land",)


def test_a_scale_that_is_centred_under_the_middle_year_is_for_all_the_years():
    drawn = at(325, 128, "For the seasons ended", 8) + rule(131, 250, 480)
    for x, year in zip((280, 356, 432), ("2024", "2023", "2022"), strict=True):
        drawn += at(x, 140, year, 8) + rule(143, x - 26, x + 44)
    drawn += at(303, 151, "(in thousands, except per acre data)", 7.8)
    for y, texts in [(165, ["Oats", "110", "120", "130"]), (179, ["Rye", "210", "220", "230"])]:
        drawn += b"".join(at(x, y, text) for x, text in zip((72, 305, 381, 457), texts, strict=True))
    rye = read(drawn)[0]["Rye"]
    assert {headers[-1]: text for headers, text in rye.items()} == {
        "2024": "210 thousand",
        "2023": "220 thousand",
        "2022": "230 thousand",
    }


def test_a_name_in_italics_heads_the_prose_under_it():
    def italic(y, text):
        return at(72, y, text).replace(b"/F ", b"/I ")

    page = bold(72, 100, "Fields") + italic(124, "North Field") + at(72, 148, "Yields fell with the drought.")
    page += italic(172, "South Field") + at(72, 196, "Yields rose with the new canal.")
    made = document(assemble([page + italic(220, "Weighed dry.") + at(72, 244, "Prices held.") + TEXT]))
    found = [made.context_at(made.text.index(words)) for words in ("Yields fell", "Yields rose", "Prices")]
    assert found == [["Fields", "North Field"], ["Fields", "South Field"], ["Fields", "South Field"]]


def contexts(pages, *words):
    made = document(assemble(pages))
    return [made.context_at(made.text.index(each)) for each in words]


def test_a_line_in_plain_capitals_heads_the_prose_and_the_tables_under_it():
    first = at(250, 60, "NOTE 1 - LAND") + bold(72, 84, "Drainage") + column(72, 108, PROSE)
    second = at(170, 80, "NOTE 2 - CROPS AND OTHER PRODUCE OF THE FARM")
    second += at(72, 104, "The harvest of each season was as follows:") + YEARS + CROPS
    second += at(72, 220, "ITEM 3 - Disputes") + at(72, 244, "None.") + TEXT.replace(b"(", b"(So ")
    assert contexts([first, second], PROSE[0][:20], "Barley", "None.") == [
        ["NOTE 1 - LAND", "Drainage"],
        ["NOTE 2 - CROPS AND OTHER PRODUCE OF THE FARM", "The harvest of each season was as follows:"],
        ["ITEM 3 - Disputes"],
    ]


def test_a_heading_in_capitals_parts_two_tables():
    page = YEARS + CROPS + at(200, 208, "NOTE 2 - HERDS") + at(72, 228, "The herds were as follows:")
    page += (
        at(72, 248, "Head") + at(502, 248, "2024") + row(262, "Sheep", "", "90") + row(276, "Goats", "", "12")
    )
    assert read(page + TEXT)[1]["Goats"][0] == "NOTE 2 - HERDS"


def test_capitals_stand_under_a_bold_heading_that_opens_with_them():
    page = (
        bold(72, 60, "Fields") + at(72, 84, "NORTH FIELD") + at(72, 108, "Yields fell with the long drought.")
    )
    assert contexts([page + TEXT], "Yields fell") == [["Fields", "NORTH FIELD"]]


@pytest.mark.parametrize(
    "capitals",
    [
        column(72, 130, ["HALDEN FARMS", "12 MILL LANE", "BRENWICK"]),
        at(300, 130, "HALDEN FARMS") + column(300, 160, ["By: Ada Moor", "Title: Owner"]),
        at(72, 130, "THE SEED IS SOLD AS IT IS, WITH NO WARRANTY OF ANY KIND."),
        at(72, 130, "WARNING"),
        at(72, 130, "[NO FURTHER TERMS FOLLOW]"),
        YEARS + row(154, "WINTER GRAIN") + CROPS,
    ],
    ids=["address", "signature", "legal", "callout", "remark", "table"],
)
def test_other_capitals_are_no_heading(capitals):
    page = bold(72, 60, "Land") + at(72, 84, "The farm lies north of the river.") + capitals + TEXT
    assert contexts([page], PROSE[0][:20]) == [["Land"]]
