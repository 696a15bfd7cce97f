"""Word documents, PDFs and web pages as the text to check."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf import PdfWriter
from pypdf.annotations import Link

from citewatch.errors import InputError
from citewatch.models.parts import Body
from citewatch.settings import Settings
from citewatch.tasks.check.document import read_address, read_body
from tests.support import pdfs
from tests.tasks.check.test_markdown import A, B, C, read


def sentences(data, url="file:///report", **settings):
    return read(
        read_body(Body(data=data.encode() if isinstance(data, str) else data, url=url), Settings(**settings))
    )


def test_a_page_is_read_without_its_frame():
    page = f"""<html><body><nav><a href="{C}">Home</a></nav><h1>A *big* one_two</h1>
    <p>It is <a href="{A}?a=1&amp;b=(2)">tall</a>. It is 5 km<sup>2</sup>.<span hidden>[9]</span>
    <ul><li>It is old<sup>1</sup>.<ul><li>Run <code>a[1]</code>.</ul></ul>
    <table><tr><th>Ship<th>Seats<tr><td>Anna | Bo<td>340 [1]</table>
    <h2>Sources</h2><ol><li><a href="{B}">Title</a></ol><footer><a href="{C}">Terms</a></footer>"""
    assert sentences(page) == [
        ("A *big* one_two",),
        ("It is tall.", f"{A}?a=1&b=(2)"),
        ("It is 5 km^2.",),
        ("It is old.", B),
        ("Run a[1].",),
        ("Ship: Anna | Bo | Seats: 340", B),
    ]


def test_a_page_with_notes_cites_those_and_not_its_cross_references():
    page = f"""<html><p>The <a href="/wiki/Bridge">bridge</a> opened in 1998.<sup id="r1"><a href="#n1">[1]</a></sup>
    It is old.<sup><a href="#n2">[2]</a></sup><ol><li id="n1"><a href="#r1">a</a> <a href="{A}">Title</a>
    <li id="n2">A book.</ol>"""
    assert sentences(page, "https://wiki.example/wiki/Aster") == [
        ("The bridge opened in 1998.", A),
        ("It is old.", "[^2]"),
    ]


def test_markdown_that_opens_with_a_tag_is_still_markdown():
    assert sentences(f'<div align="center">⁂</div>\n\nIt is [tall]({A}).') == [("It is tall.", A)]


def test_a_word_document_cites_by_links_fields_footnotes_and_raised_numbers():
    document, w = docx.Document(), nsdecls("w", "r")
    note = f'<w:footnote w:id="2"><w:p><w:r><w:t>Site, {B}</w:t></w:r></w:p></w:footnote>'
    notes = f"<w:footnotes {w}>{note}</w:footnotes>"
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    part = Part(PackURI("/word/footnotes.xml"), kind, notes.encode(), document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    link = document.part.relate_to(A, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    field = [
        '<w:fldChar w:fldCharType="begin"/>',
        f'<w:instrText> HYPERLINK "{B}" </w:instrText>',
        '<w:fldChar w:fldCharType="separate"/>',
        "<w:t>red.</w:t>",
        '<w:fldChar w:fldCharType="end"/>',
    ]
    for start, runs in [
        ("It is ", [f'<w:hyperlink {w} r:id="{link}"><w:r><w:t>tall.</w:t></w:r></w:hyperlink>']),
        ("It opened in 1998.", [f'<w:r {w}><w:footnoteReference w:id="2"/></w:r>']),
        ("It is ", [f"<w:r {w}>{each}</w:r>" for each in field]),
    ]:
        document.add_paragraph(start)._p.extend(map(parse_xml, runs))
    last = document.add_paragraph("高さは333mです。")
    last.add_run("1").font.superscript = True
    last.add_run("It was cut.").font.strike = True
    document.add_heading("Works cited")
    document.add_paragraph(f"Title, {C}", style="List Number")
    document.save(file := BytesIO())
    assert sentences(file.getvalue()) == [
        ("It is tall.", A),
        ("It opened in 1998.", B),
        ("It is red.", B),
        ("高さは333mです。", C),
    ]


def test_a_pdf_cites_by_links_marks_and_footnotes():
    drawn = [
        pdfs.at(72, 100, "The bridge is tall (Courier)."),
        pdfs.at(72, 130, "The bridge opened in 1998.{1} It covers 5 km{2} of the bay."),
        pdfs.at(72, 160, "The bridge is red [2]."),
        pdfs.at(72, 200, "References"),
        pdfs.column(
            72, 230, ["[2] A long title of a long report on the bridge, https://c.example/", "paint/red"]
        ),
        pdfs.at(72, 720, f"{{1}} Site, {B}", size=8),
    ]
    writer = PdfWriter(clone_from=BytesIO(pdfs.assemble([b"".join(drawn)])))
    writer.add_annotation(0, Link(rect=(151, 689, 185, 701), url=A))
    assert sentences(pdfs.saved(writer)) == [
        ("The bridge is tall.", A),
        ("The bridge opened in 1998.", B),
        ("It covers 5 km^2 of the bay.",),
        ("The bridge is red.", "https://c.example/paint/red"),
    ]


def broken_docx():
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<w:document")
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"%PDF-1.4\nnothing", "damaged"),
        (broken_docx(), "damaged"),
        (pdfs.pdf(""), "may be a scan"),
        (pdfs.encrypted(pdfs.pdf("Text"), "RC4-128", "secret"), "password"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as DOCX"),
    ],
    ids=["pdf", "docx", "scan", "password", "doc"],
)
def test_a_file_that_cannot_be_read_says_why(data, words):
    with pytest.raises(InputError, match=words):
        sentences(data)


def word_document(paragraphs):
    docx.Document().save(empty := BytesIO())
    with ZipFile(empty) as parts, ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name in parts.namelist():
            archive.writestr(name, parts.read(name).replace(b"<w:body>", b"<w:body>" + paragraphs.encode()))
    return file.getvalue()


def test_a_small_file_of_empty_paragraphs_is_refused_or_stopped():
    with pytest.raises(InputError, match=r"over 1,000,000 tags\. Check it in parts"):
        sentences(word_document("<w:p/>" * 4_000_000))
    with pytest.raises(InputError, match=r"\(convert\.timeout\)\. Check it in parts"):
        sentences(word_document("<w:p/>" * 900_000), convert={"timeout": "0.1s"})


def test_a_word_documents_boxes_fields_and_bookmarks_are_read_once():
    def run(text):
        return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'

    box = f"<w:txbxContent><w:p>{run(f'It is old. {B}')}</w:p></w:txbxContent>"
    twice = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    field = f"""<w:fldSimple w:instr='HYPERLINK "{A}"'>{run("very ")}{run("tall")}</w:fldSimple>"""
    cell = f'<w:p>{run("It is red.")}<w:hyperlink w:anchor="n">{run("7")}</w:hyperlink></w:p><w:p>{run("So.")}</w:p>'
    assert sentences(
        word_document(
            f"<w:p>{run('It is ')}{field}{run('.')}<w:r><mc:AlternateContent>{twice}</mc:AlternateContent></w:r></w:p>"
            f"<w:tbl><w:tr><w:tc>{cell}</w:tc></w:tr></w:tbl>"
            f'<w:p><w:bookmarkStart w:name="n"/>{run(f"Roe, {C}")}</w:p>'
        )
    ) == [("It is very tall.", A), ("It is old.", B), ("It is red.", C), ("So.",)]


def test_a_mark_keeps_its_place_among_spaces_and_line_breaks():
    page = f"""<html><p>It is<a href="{A}"> </a>(very) tall – <a href="{B}">Courier</a><br>It is
    <a href="{C}"> old </a>now.<sup>1</sup><sup>2</sup></p>"""
    assert sentences(page) == [("It is (very) tall", A, B), ("It is old now.", C, "[1]", "[2]")]


def test_an_address_is_read_under_the_fetch_policy(site):
    site["/report"] = '<html><p>It is <a href="facts">tall</a>.</p></html>'
    allowed = Settings(fetch={"allow_networks": ["127.0.0.0/8"]})
    assert read(read_address(site.url("/report"), allowed)) == [("It is tall.", site.url("/facts"))]
    with pytest.raises(InputError, match="404"):
        read_address(site.url("/gone"), allowed)
    with pytest.raises(InputError, match="cannot be read"):
        read_address(site.url("/report"), Settings())
    assert site.hits("/report") == 1


@pytest.mark.parametrize("wrapper", ["div", "form"])
def test_every_article_of_a_page_is_read(wrapper):
    page = f"""<html><{wrapper}><article><p>The longer of the two is <a href="{A}">tall</a>.</article>
    <article><p>It is <a href="{B}">old</a>.</article></{wrapper}>"""
    assert sentences(page) == [("The longer of the two is tall.", A), ("It is old.", B)]
