"""PowerPoint files."""

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from tests.tasks.convert.reading import document, lines
from tests.tasks.convert.test_documents import saved

BULLETS, TITLE_ONLY, BLANK = 1, 5, 6


def add_slide(deck, layout, title=None):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    if title:
        slide.shapes.title.text = title
    return slide


def add_box(shapes, text, left, top):
    box = shapes.add_textbox(Cm(left), Cm(top), Cm(8), Cm(2))
    box.text = text
    return box


def test_a_slide_is_a_page_under_its_title_and_a_hidden_one_keeps_its_number():
    deck = Presentation()
    add_box(add_slide(deck, TITLE_ONLY, "Traffic rose 4%").shapes, "Ghent led.", 1, 5)
    add_slide(deck, TITLE_ONLY, "Draft").element.set("show", "0")
    last = add_slide(deck, BLANK)
    add_box(last.shapes, "Thank you.", 1, 1)
    last.notes_slide.notes_text_frame.text = "Smile."
    made = document(saved(deck), None)
    assert [(made.text[span.start : span.end], span.page, span.heading) for span in made.spans] == [
        ("Traffic rose 4%\nGhent led.", 1, "Traffic rose 4%"),
        ("Thank you.", 3, None),
        ("Smile.", 3, "Speaker notes"),
    ]
    assert made.title == "Traffic rose 4%"


def test_columns_and_groups_are_read_in_order_however_they_were_drawn():
    deck = Presentation()
    shapes = add_slide(deck, BLANK).shapes
    add_box(shapes, "Source: the port", 1, 16)
    group = shapes.add_group_shape()
    for parent, text, left, top in [
        (group.shapes, "$9", 12, 5),
        (shapes, "$5", 1, 5),
        (group.shapes, "Pro", 12, 3),
        (shapes, "Basic", 1, 3),
    ]:
        add_box(parent, text, left, top)
    assert lines(saved(deck), None) == ["Basic", "$5", "Pro", "$9", "Source: the port"]


def test_what_the_audience_does_not_see_is_out():
    deck = Presentation()
    shapes = add_slide(deck, BLANK).shapes
    add_box(shapes, "Parked", 40, 1)
    add_box(shapes, "Hidden", 1, 5).element[0][0].set("hidden", "1")
    paragraph = add_box(shapes, "Fee:\v", 1, 1).text_frame.paragraphs[0]
    for text, strike in [("$40 ", "sngStrike"), ("$55", "noStrike")]:
        run = paragraph.add_run()
        run.text = text
        run.font._element.set("strike", strike)
    assert lines(saved(deck), None) == ["Fee: $55"]


def test_a_bullet_stands_under_its_opening_line_and_its_parent():
    deck = Presentation()
    frame = add_slide(deck, BULLETS, "Plans").placeholders[1].text_frame
    frame.text = "We offer:\nBasic\n$5\nPro\n$9"
    frame.paragraphs[2].level = frame.paragraphs[4].level = 1
    made = document(saved(deck), None)
    assert [(group.kind, group.label) for group in made.groups] == [("list", "We offer:")]
    assert "Pro" in made.context_at(made.text.index("$9"))
    assert "Basic" not in made.context_at(made.text.index("$9"))


def test_a_table_has_its_headers_and_a_chart_does_not_make_the_file_a_workbook():
    deck = Presentation()
    shapes = add_slide(deck, BLANK).shapes
    table = shapes.add_table(4, 3, Cm(1), Cm(1), Cm(20), Cm(8)).table
    for index, text in enumerate(["Port", "Ships", "", "", "2023", "2024", "Ghent", "9", "10", "", "", "7"]):
        table.cell(*divmod(index, 3)).text = text
    for first, last in [((0, 0), (1, 0)), ((0, 1), (0, 2)), ((2, 0), (3, 0))]:
        table.cell(*first).merge(table.cell(*last))
    data = CategoryChartData()
    data.categories = ["Ghent"]
    data.add_series("Ships", [10])
    shapes.add_chart(XL_CHART_TYPE.PIE, Cm(1), Cm(10), Cm(5), Cm(5), data)
    made = document(saved(deck), None)
    assert (
        made.text
        == "Port: Ghent; Ships 2023: 9; Ships 2024: 10\nPort: Ghent; Ships 2024: 7\nGhent: Ships: 10"
    )
    assert [group.kind for group in made.groups] == ["table", "table"]


def test_a_chart_is_the_table_of_its_data_under_its_titles():
    deck, data = Presentation(), CategoryChartData(number_format="0.0%")
    data.categories = ["Ghent", "Brenwick"]
    data.add_series("2023", [0.052, None])
    data.add_series("2024", [0.061, 0.3])
    chart = add_slide(deck, BLANK).shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, Cm(9), Cm(9), data).chart
    chart.chart_title.text_frame.text, chart.value_axis.axis_title.text_frame.text = (
        "Growth",
        "Share of ships",
    )
    made = document(saved(deck), None)
    assert made.text == "Growth\nGhent: 2023: 5.2%; 2024: 6.1%\nBrenwick: 2024: 30.0%"
    assert made.context_at(made.text.index("6.1")) == ["Growth", "Share of ships"]
