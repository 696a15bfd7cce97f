"""What belongs together in a file stays together: a note and its sentence, a quoted message and its writer."""

from io import BytesIO

import docx
import pytest
from docx.shared import Cm
from PIL import Image

from citewatch.models.parts import Block, GroupKey
from citewatch.tasks.convert.office.clauses import with_clauses
from citewatch.tasks.convert.pdf.geometry import Page, Word, lines_of
from citewatch.tasks.convert.pdf.whole import blocks_of_pages
from citewatch.tasks.convert.reading import read_draft
from citewatch.tasks.convert.route import DOCX, PDF
from tests.support.pdfs import pdf
from tests.tasks.convert.reading import body, conversion, document
from tests.tasks.convert.test_documents import saved
from tests.tasks.convert.test_other_files import RTF, epub, mail, odt
from tests.tasks.convert.test_scans import bound, scan
from tests.tasks.convert.test_word import paragraph, run, word


def context(made, words):
    return made.context_at(made.text.index(words))


def values(made):
    return {cell.headers: made.text[cell.start : cell.end] for cell in made.cells}


def test_a_nested_xml_value_has_its_record_its_unit_and_its_name_in_words():
    total = '<Sums><NetAmount currencyID="EUR">80.00</NetAmount></Sums>'
    made = document(f"<Bill><BillNumber>K-7</BillNumber>{total}</Bill>", "text/xml")
    assert made.text.split("\n")[1] == "Bill (K-7).Sums — Net Amount (NetAmount): 80.00 EUR"
    assert values(made)["Net Amount",] == "80.00 EUR"


def test_a_note_stands_under_the_sentence_with_its_mark():
    mark = '<w:r><w:footnoteReference w:id="{}"/></w:r>'.format
    text = paragraph("Keys are lent.", mark(1), " Pets are welcome", mark(2), " here. Ask us.")
    notes = "".join(
        f'<w:footnote w:id="{number}">{paragraph(note)}</w:footnote>'
        for number, note in [(1, "For a week."), (2, "Not snakes.")]
    )
    made = document(word(text, footnotes=notes), None)
    assert context(made, "For a week") == ["Note to “Keys are lent.”"]
    assert context(made, "Not snakes") == ["Note to “Pets are welcome here.”"]
    for data in (RTF, odt()):
        label = "Note to clause 2.2"
        assert context(document(data, None), "See the list") == ["Fees", label]


def listed(*texts):
    return list(with_clauses(Block(text, part_of=GroupKey("list", 0)) for text in texts))


def test_clauses_are_paragraphs_and_only_their_items_a_list():
    blocks = listed(
        "1. Pets", "1.1 Cats are welcome.", "1.2 Do not bring:", "(a) snakes", "2. Keys are lent."
    )
    assert [bool(block.part_of) for block in blocks] == [False, False, False, True, False]
    assert [block.labels for block in blocks] == [("1. Pets",)] * 4 + [()]
    assert all(block.part_of for block in listed("1. Open it.", "2. Shut it.", "1.1 kg flour", "1.5 l milk"))


def test_a_headers_number_is_a_named_value():
    made = document(word(paragraph("Pay."), header=run("Order no. KJ-7 – Private")), None)
    assert (values(made), context(made, "KJ-7")) == ({("Order number",): "KJ-7"}, ["Order number"])


def test_a_title_that_a_program_left_gives_way_to_the_opening_heading():
    made = docx.Document()
    made.core_properties.title = "Word Document"
    made.add_heading("House rules")
    assert document(saved(made), None).title == "House rules"


def test_pictures_in_place_of_a_word_files_text_are_named():
    made = docx.Document()
    Image.new("L", (2, 3)).save(picture := BytesIO(), "PNG")
    made.add_picture(picture, width=Cm(15))
    assert conversion(saved(made), None).cause.code == "only_pictures"
    made.add_paragraph("Signed copy.")
    made.add_picture(picture, width=Cm(2))
    assert [each.detail[:28] for each in document(saved(made), None).caveats] == [
        "1 large picture in it was no"
    ]
    assert [each.code for each in read_draft(body(saved(made)), DOCX).caveats] == ["unchecked_pictures"]


def test_a_drafts_scanned_pages_are_named():
    [caveat] = read_draft(body(bound(pdf("It is old."), scan(pdf("It is red.")))), PDF).caveats
    assert caveat.detail == "Page 2 of the text is a scan or a picture, and was not checked."


def test_a_digit_that_an_ebooks_styles_raise_is_a_power():
    parts = {
        "book/a x.xhtml": '<body><p>It has 40 m<span class="up">2</span> of floor.</p></body>',
        "book/c.css": ".up { position: relative; top: -0.33em }",
    }
    assert "40 m^2 of" in document(epub(**parts), None).text


WROTE = "On 2 May 2026, Ann <ann@example.org> wrote:"
HTML_WROTE = WROTE.replace("<", "&lt;")


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("plain", f"{WROTE}\n> It is $4.\n>\n> Bo wrote:\n>> It is $3.\n\nIt is $6."),
        (
            "plain",
            "It is $6.\n\n-----Original Message-----\nFrom: Ann\nSent: 2 May\nSubject: Fee\n\nIt is $4.",
        ),
        ("html", f"<p>{HTML_WROTE}</p><blockquote>It is $4.</blockquote><blockquote>It is $6.</blockquote>"),
        ("html", f"<p>It is $6.</p><div>{HTML_WROTE}</div><div>It is $4.</div>"),
        ("html", "<p>It is $6.<hr><p><b>From:</b> Ann<br>Sent: 2 May<br>To: Bo<br>Subject: Fee<p>It is $4."),
        ("plain", "It is $6.\n\n差出人: Ann\n送信日時: 2026年5月2日\n件名: 料金\n\nIt is $4."),
    ],
)
def test_a_quoted_message_stands_under_its_writers_name(kind, text):
    message = mail()
    message.set_content(text, subtype=kind)
    made = document(message.as_bytes(), None, "a.eml")
    [label] = context(made, "$4")
    assert (label.startswith("Quoted from an earlier"), "Ann" in label, context(made, "$6")) == (
        True,
        True,
        [],
    )


def test_a_journey_in_a_message_is_no_quoted_message():
    made = document(mail(text="From: Ghent\nDate: 2 May\n\nIt is $6.").as_bytes(), None, "a.eml")
    assert context(made, "$6") == []


def test_a_scanned_invoice_keeps_its_fields_apart_and_names_its_total():
    placed = [
        (50, 100, "青葉食品株式会社御中"),
        (380, 100, "請求番号：K-2026-0912"),
        (380, 116, "発行日：2026年5月2日"),
    ]
    placed += [(380, 134, "株式会社白樺倉庫")]
    rows = [
        ("品目", "単価", "金額"),
        ("保管", "800", "9,600"),
        ("配送", "900", "1,800"),
        ("", "合計", "11,400"),
    ]
    placed += [
        (left, 300 + 18 * number, text)
        for number, row in enumerate(rows)
        for left, text in zip((50, 250, 400), row, strict=True)
        if text
    ]
    words = [Word(text, left, left + 10 * len(text), base, 10) for left, base, text in placed]
    texts = [block.text for block in blocks_of_pages([Page(1, 0, 842, lines_of(words), is_scanned=True)])]
    assert (texts[:4], texts[-1]) == ([text for _, _, text in placed[:4]], "合計: 金額: 11,400")
