from io import BytesIO

import pytest
from pypdf import PdfWriter

from citewatch.tasks.convert.pdf.catalog import Catalog
from tests.support.pdfs import assemble, encrypted, japanese_pdf, pdf, pdf_with_glyph, saved
from tests.tasks.convert.reading import conversion, document, lines


def test_passages_know_their_pages_even_after_a_blank_one():
    made = document(pdf("The first page.", "", "The third page."))
    assert [(span.page, made.text[span.start : span.end]) for span in made.spans] == [
        (1, "The first page."),
        (3, "The third page."),
    ]


def test_wrapped_lines_and_broken_words_are_joined():
    text = (
        "The harbour authority opened its sec-\nond lock in spring, after six years of\nbuilding work.\nCosts"
    )
    assert lines(pdf(text)) == [
        "The harbour authority opened its second lock in spring, after six years of building work.",
        "Costs",
    ]


def test_rows_of_figures_stay_apart():
    rows = ["Revenue from harbour dues 1,200 1,350", "Revenue from pilot fees 310 295"]
    assert lines(pdf("\n".join(rows))) == rows


def test_a_raised_digit_does_not_join_its_number():
    drawing = b"BT /F 12 Tf 72 720 Td (About 10) Tj /F 7 Tf 4 Ts (6) Tj /F 12 Tf 0 Ts ( cells.) Tj ET"
    assert lines(assemble([drawing])) == ["About 10^6 cells."]


def test_the_title_and_the_outlines_headings_are_kept():
    writer = PdfWriter(clone_from=BytesIO(pdf("1. Costs\nThe lock cost 9 million.")))
    writer.add_metadata({"/Title": "Yearly report"})
    writer.add_outline_item(title="Costs", page_number=0)
    made = document(saved(writer))
    assert (made.title, made.spans[0].heading) == ("Yearly report", "1. Costs")


@pytest.mark.parametrize(("code_units", "word"), [("D83D", "prot"), ("0000", "prot"), ("FB01", "profit")])
def test_odd_glyphs_are_cleaned(code_units, word):
    [line] = lines(pdf_with_glyph("The yearly pro@t of the port rose.", code_units))
    assert line.replace("\ufffd", "") == f"The yearly {word} of the port rose."


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-128", "AES-256"])
def test_an_owner_password_does_not_stop_reading(algorithm):
    assert lines(encrypted(pdf("Open to all."), algorithm)) == ["Open to all."]


def test_a_user_password_is_named():
    result = conversion(encrypted(pdf("Secret."), "AES-128", "pass"))
    assert (result.outcome, result.detail) == ("unreadable", "the PDF is encrypted and needs a password")


@pytest.mark.parametrize("writing", ["H", "V"])
def test_japanese_without_a_unicode_map_is_read(writing):
    assert lines(japanese_pdf("東京の人口は多い。", writing)) == ["東京の人口は多い。"]


def test_a_truncated_file_is_unreadable():
    result = conversion(pdf("Text.")[:60])
    assert result.outcome == "unreadable"
    assert result.detail == "the PDF is damaged or cut short"


def test_a_catalog_that_cannot_be_read_is_tried_once_and_not_for_each_page():
    class Unreadable:
        tries = 0

        @property
        def root_object(self):
            self.tries += 1
            raise ValueError

    catalog = Catalog(b"")
    catalog._reader = Unreadable()
    assert ([catalog.fields(page) for page in range(3)], catalog._reader.tries) == ([[], [], []], 1)
