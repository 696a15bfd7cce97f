from io import BytesIO

import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, RectangleObject, TextStringObject

from citewatch.tasks.convert.pdf.direction import in_reading_order
from citewatch.tasks.convert.pdf.geometry import Page, Word, lines_of
from citewatch.tasks.convert.pdf.whole import blocks_of_pages
from tests.support.pdfs import assemble, at, column, saved, table
from tests.tasks.convert.reading import document, lines

MILL = [
    "The mill was built beside the weir and",
    "ground flour for the whole valley until",
    "the flood of 1911 took its wheel away.",
]
KILN = [
    "The kiln stands on the hill and it once",
    "burned lime for all the farms that lie",
    "between the river and the high moor.",
]
HEADER, FIRST, SECOND = (
    ["Farm", "Sheep", "Goats", "Barns"],
    ["Ashby", "120", "14", "3"],
    ["Crale", "85", "", "2"],
)
ROWS = ["Farm: Ashby; Sheep: 120; Goats: 14; Barns: 3", "Farm: Crale; Sheep: 85; Barns: 2"]


def test_a_sentence_goes_on_past_the_margins_and_each_keeps_the_page_where_it_starts():
    bodies = [column(72, 700, MILL[:2]), column(72, 100, [MILL[2], *KILN])]
    pages = [
        at(72, 40, "Valley survey") + body + at(300, 760, f"Page {number} of 9")
        for number, body in enumerate(bodies, 4)
    ]
    made = document(assemble(pages))
    assert [(span.page, made.text[span.start : span.end]) for span in made.spans] == [
        (1, " ".join(MILL)),
        (2, " ".join(KILN)),
    ]


def test_columns_drawn_line_by_line_are_read_one_after_the_other():
    drawing = b"".join(
        at(72, 200 + 12 * row, MILL[row]) + at(270, 200 + 12 * row, KILN[row]) for row in range(3)
    )
    assert lines(assemble([drawing])) == [" ".join(MILL), " ".join(KILN)]


def test_the_wide_spaces_of_justified_prose_make_no_table():
    # Each line is 168 points wide: in Helvetica these letters and the digits are all 5.56.
    full, sparse = ["one", "pond", "and", "one", "dune", "and", "a", "hen"], ["hand", "upon", "open", "dune"]
    rows = [full, full, sparse, sparse, full]
    drawing = b""
    for down, words in enumerate(rows):
        x, gap = 72, (168 - 5.56 * len("".join(words))) / (len(words) - 1)
        for word in words:
            drawing += at(x, 200 + 12 * down, word)
            x += 5.56 * len(word) + gap
    assert lines(assemble([drawing])) == [" ".join(word for words in rows for word in words)]


@pytest.mark.parametrize("ruled", [False, True])
def test_a_row_has_its_headers_and_its_table_a_caption(ruled):
    made = document(
        assemble([at(72, 180, "Table 1. Livestock") + table([HEADER, FIRST, SECOND], ruled=ruled)])
    )
    assert made.text.splitlines() == ["Table 1. Livestock", *ROWS]
    assert [(group.kind, group.label) for group in made.groups] == [("table", "Table 1. Livestock")]


@pytest.mark.parametrize("ruled", [False, True])
@pytest.mark.parametrize("repeated", [[], [HEADER]])
def test_a_table_keeps_its_headers_on_the_next_page(ruled, repeated):
    pages = [
        table([HEADER, FIRST, SECOND], ruled=ruled, top=600),
        table([*repeated, SECOND, FIRST], ruled=ruled),
    ]
    assert lines(assemble(pages)) == [*ROWS, *ROWS[::-1]]


@pytest.mark.parametrize(
    ("drawn", "read"),
    [
        ("The toll is $35{2} for a cart.", "The toll is $35 for a cart."),
        ("The flock numbers 350{2} in all.", "The flock numbers 350 in all."),
        ("The barn{2} covers 90 m{2} of land.", "The barn covers 90 m^2 of land."),
        ("It holds 2{15} grains on the 4{th} day.", "It holds 2^15 grains on the 4th day."),
    ],
)
def test_a_notes_mark_is_dropped_and_a_power_stays(drawn, read):
    assert lines(assemble([at(72, 200, drawn) + at(72, 700, "{2} Counted in May.", 8)])) == [
        read,
        "2 Counted in May.",
    ]


@pytest.mark.parametrize("box", [(150, 588, 300, 604), (72, 570, 300, 588)], ids=["beside", "below"])
def test_a_filled_field_stands_beside_its_label(box):
    writer = PdfWriter(clone_from=BytesIO(assemble([at(72, 200, "Acres farmed")])))
    entries = {
        "/Subtype": NameObject("/Widget"),
        "/FT": NameObject("/Tx"),
        "/V": TextStringObject("64"),
        "/Rect": RectangleObject(box),
    }
    writer.add_annotation(0, DictionaryObject({NameObject(key): value for key, value in entries.items()}))
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject()
    made = document(saved(writer))
    assert (made.text, made.row_at(0)) == ("Acres farmed: 64", [(14, 16, ("Acres farmed",))])


def test_headings_are_found_by_their_size():
    drawing = at(72, 170, "Buildings", 18) + at(72, 200, "The mill", 13) + column(72, 220, MILL)
    assert [span.heading for span in document(assemble([drawing])).spans] == ["Buildings › The mill"]


def test_a_list_is_known_as_one():
    made = document(assemble([column(72, 200, ["Bring these:", "• Boots", "• A map"])]))
    assert [(group.kind, made.text[group.start : group.end]) for group in made.groups] == [
        ("list", "Boots\nA map")
    ]


def test_numbers_and_latin_words_keep_their_order_in_hebrew():
    pieces = [*"אורך ", "0", "4", "6", " ", "York", " ", "New", *" מטר"]
    assert in_reading_order(pieces, from_right=True) == "אורך New York 640 מטר"


def test_brackets_face_the_words_that_they_hold():
    assert in_reading_order([*"אורך )גשר) מטר"], from_right=True) == "אורך (גשר) מטר"


def test_arabic_presentation_forms_become_letters():
    assert in_reading_order(["\ufeb3", "\ufefc", "\ufee1"], from_right=True) == "سلام"


def test_justified_columns_are_no_table_however_widely_their_lines_are_spaced():
    """As the tiers of a scan in vertical writing are, once it is turned."""
    texts = [
        "青森の港では毎年四月に船の検査が行われます" * 3,
        "函館の市場は日曜日を除いて朝五時に開きます" * 3,
    ]
    words = [
        Word(text[12 * row : 12 * row + 12], 72 + 140 * tier, 192 + 140 * tier, 100 + 18 * row, 10)
        for tier, text in enumerate(texts)
        for row in range(5)
    ]
    blocks = blocks_of_pages([Page(1, 0, 792, lines_of(words))])
    assert "".join(block.text for block in blocks) == "".join(text[:60] for text in texts)
