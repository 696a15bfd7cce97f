"""Scanned pages are named or read, and what is read from them is marked."""

from functools import partial
from io import BytesIO

import pytest
from pypdf import PdfReader, PdfWriter
from pypdfium2 import PdfDocument

import citewatch
from citewatch.models.answer import Answer, Citation, Claim, PartAnswer
from citewatch.report.formats import render
from citewatch.report.wording import sureness
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.caveats import unsure_of_scans
from citewatch.tasks.convert.converter import convert
from citewatch.tasks.convert.ocr import allowance
from citewatch.tasks.convert.reading import read
from citewatch.tasks.convert.recipe import recipe
from tests.support.pdfs import assemble, pdf, saved
from tests.tasks.convert.reading import body, conversion, document

LEASE, AMENDMENT = "The monthly rent of Unit 4 is $1,800.", "The deposit for Unit 4 is $4,300."


def picture(typed, angle=0):
    image = PdfDocument(typed)[0].render(scale=2, grayscale=True).to_pil()
    return image.rotate(angle, expand=True, fillcolor="white", resample=2)


def saved_as(kind, image, **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def scan(typed, over=None):
    """`over` is a PDF whose text is laid over the picture."""
    writer = PdfWriter(clone_from=BytesIO(saved_as("PDF", picture(typed), resolution=144)))
    if over:
        writer.pages[0].merge_page(PdfReader(BytesIO(over)).pages[0])
    return saved(writer)


def bound(*files):
    writer = PdfWriter()
    for file in files:
        writer.append(BytesIO(file))
    return saved(writer)


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(allowance, "find_spec", lambda name: None)
    allowance.has_ocr.cache_clear()
    yield
    allowance.has_ocr.cache_clear()


def test_without_ocr_scanned_pages_are_named_even_with_a_typed_stamp(without_ocr):
    scanned, stamped = scan(pdf(AMENDMENT)), scan(pdf(AMENDMENT), over=pdf("Received 4 May"))
    made = document(bound(pdf(LEASE), scanned, stamped, pdf(""), scanned))
    [caveat] = made.caveats
    assert (made.text, made.scans) == (f"{LEASE}\nReceived 4 May", [])
    assert caveat.detail.startswith("Pages 2–3, 5 are scans or pictures, and were not read.")
    for whole in (scanned, saved_as("PNG", picture(pdf(AMENDMENT)))):
        assert "extra ocr" in conversion(whole).detail


def test_a_document_is_converted_again_once_ocr_is_there(without_ocr, monkeypatch):
    before = recipe(ConvertSettings())
    monkeypatch.setattr("citewatch.tasks.convert.recipe.has_ocr", lambda: True)
    assert len({before, recipe(ConvertSettings()), recipe(ConvertSettings(ocr_pages=9))}) == 3


def test_the_text_that_a_scanner_laid_over_its_picture_is_a_scans_too(without_ocr):
    unseen = assemble([b"BT /F 12 Tf 3 Tr 72 720 Td (%s) Tj ET" % AMENDMENT.encode()])
    made = document(bound(pdf(LEASE), scan(pdf(AMENDMENT), over=unseen)))
    assert ([made.text[start:end] for start, end in made.scans], made.caveats) == ([AMENDMENT], [])


@pytest.mark.parametrize(("scanned", "word"), [(False, "sure"), (True, "likely")])
def test_an_answer_from_a_scan_is_never_sure(scanned, word):
    ids = dict.fromkeys(("candidate_id", "retrieval_id", "passage_id", "quote", "link"), "x")
    claim = Claim(text="x", citations=[Citation(**ids, start=0, end=1, scanned=scanned)])
    found = Answer(answers=[PartAnswer(question="?", confidence=0.99, claims=[0])], claims=[claim])
    assert sureness(unsure_of_scans(found).answers[0].confidence).text == word


@pytest.mark.heavy
def test_a_report_and_a_cell_name_the_pages_that_went_unread(project):
    project.configure(convert={"ocr_pages": 0})
    (project.folder / "lease.pdf").write_bytes(bound(pdf(LEASE), scan(pdf(AMENDMENT))))
    report = citewatch.research("What is the monthly rent of Unit 4?", files="lease.pdf")
    table = citewatch.table(["Unit 4"], {"Rent": "What is the monthly rent of {subject}?"}, files="lease.pdf")
    for result in (report, table.rows[0].cells["Rent"]):
        assert [gap.detail[:27] for gap in result.gaps if gap.reason == "partly_read"] == [
            "lease.pdf: Page 2 is a scan"
        ]
    assert "Page 2 is a scan" in render(report, "text")


@pytest.mark.heavy
def test_a_scanned_page_answers_and_is_marked(project):
    (project.folder / "lease.pdf").write_bytes(bound(pdf(LEASE), scan(pdf(AMENDMENT))))
    report = citewatch.research("What is the deposit for Unit 4?", files="lease.pdf")
    [citation] = report.claims[0].citations
    assert (citation.quote, citation.scanned, report.gaps) == (AMENDMENT, True, [])
    assert report.answers[0].confidence < 0.8
    assert "read from a scan" in render(report, "text")


@pytest.mark.heavy
@pytest.mark.parametrize("angle", [1.5, 90, 180])
def test_a_picture_of_a_table_keeps_its_rows_and_columns_however_it_lies(angle):
    rows = [
        ("Harbour traffic", "2023", "2024"),
        ("Ships", "1,204", "1,388"),
        ("Dues paid", "906", "(17)"),
        ("Pilots", "68", "99"),
    ]
    drawn = b"".join(
        b"BT /F 12 Tf %d %d Td (%s) Tj ET " % (72 + 150 * column, 700 - 18 * line, text.encode())
        for line, row in enumerate(rows)
        for column, text in enumerate(row)
    )
    typed = assemble([drawn])
    made = document(saved_as("JPEG", picture(typed, angle)), None)
    assert (made.text, made.scans) == (document(typed).text, [(0, len(made.text))])
    assert "2023: 906; 2024: (17)" in made.text


@pytest.mark.heavy
def test_a_raised_digit_stays_out_of_its_figure_and_typed_words_stay_beside_a_scan():
    typed = assemble(
        [b"BT /F 12 Tf 72 600 Td (The tank holds 10) Tj /F 8 Tf 5 Ts (6) Tj /F 12 Tf 0 Ts ( litres.) Tj ET"]
    )
    assert (
        document(scan(typed, over=pdf("Received 4 May."))).text
        == "Received 4 May.\nThe tank holds 10^6 litres."
    )


@pytest.mark.heavy
def test_pages_beyond_the_limit_are_named_and_a_blank_one_is_not():
    frames = [picture(pdf(text)) for text in (LEASE, "", AMENDMENT)]
    tiff = saved_as("TIFF", frames[0], save_all=True, append_images=frames[1:])
    made = convert(body(tiff, None), ConvertSettings(ocr_pages=2)).document
    assert (made.text, [(each.code, each.args["pages"]) for each in made.caveats]) == (
        LEASE,
        [("over_ocr_pages", "3")],
    )


def test_scans_that_the_time_left_unread_are_named_and_never_pass_for_the_whole_file(monkeypatch):
    monkeypatch.setattr(allowance, "has_ocr", lambda: True)
    late, settings = partial(read, deadline=0), ConvertSettings()
    made = convert(body(bound(pdf(LEASE), scan(pdf(AMENDMENT))), None), settings, late).document
    assert (made.text, [each.code for each in made.caveats]) == (LEASE, ["overdue_pages"])
    assert made.recipe != recipe(settings)
    assert convert(body(scan(pdf(LEASE)), None), settings, late).outcome == "timeout"
