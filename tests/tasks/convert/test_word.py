"""What Word keeps outside a document's plain runs."""

import json
from html import escape

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from citewatch.tasks.convert.office.numerals import numeral
from citewatch.tasks.convert.reading import read_draft
from citewatch.tasks.convert.route import DOCX
from tests.tasks.convert.reading import body, document, lines
from tests.tasks.convert.test_documents import saved

NAMES = nsdecls("w", "r", "m") + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
A, B = "https://example.org/a", "https://example.org/b"


def word(xml, numbering="", footnotes="", sources="", header=""):
    made = docx.Document()
    made.element.body[:0] = parse_xml(f"<w:body {NAMES}>{xml}</w:body>")
    made.part.numbering_part.element[:] = parse_xml(f"<w:numbering {NAMES}>{numbering}</w:numbering>")
    for name, kind, content in [
        ("notes", RELATIONSHIP_TYPE.FOOTNOTES, f"<w:footnotes {NAMES}>{footnotes}</w:footnotes>"),
        ("sources", RELATIONSHIP_TYPE.CUSTOM_XML, f"<Sources>{sources}</Sources>"),
    ]:
        part = Part(PackURI(f"/word/{name}.xml"), "application/xml", content.encode(), made.part.package)
        made.part.relate_to(part, kind)
    for margin in (made.sections[0].header, made.sections[0].footer) if header else ():
        margin.paragraphs[0]._p.extend(parse_xml(f"<w:p {NAMES}>{header}</w:p>"))
    return saved(made)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(each if each.startswith('<') else run(each) for each in runs)}</w:p>"


def control(xml, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{xml}</w:sdtContent></w:sdt>"


def cells(*texts):
    return "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in texts)


def field(code, result):
    begin, middle, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{escape(code)}</w:instrText></w:r>{middle}{run(result)}{end}"


def test_cells_and_rows_in_content_controls_keep_their_places_and_a_placeholder_is_empty():
    empty = control(cells("Click here"), "<w:showingPlcHdr/>")
    table = (
        f"<w:tr>{cells('Item', 'Price', 'Stock')}</w:tr>"
        f"<w:tr>{cells('Bolt')}{control(cells('$9'))}{cells('400')}</w:tr>"
        + control(f"<w:tr>{cells('Nut')}{empty}{cells('70')}</w:tr>")
    )
    assert lines(word(f"<w:tbl>{table}</w:tbl>"), None) == [
        "Item: Bolt; Price: $9; Stock: 400",
        "Item: Nut; Stock: 70",
    ]


def test_symbols_and_tick_boxes_are_read():
    micro, tick = (
        f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'
        for font, code in [("Symbol", "F06D"), ("Wingdings", "F0FC")]
    )
    box = '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:checked/></w:checkBox>'
    box += '</w:ffData></w:fldChar></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    typed = run("\uf0b1", '<w:rFonts w:ascii="Symbol"/>')
    assert lines(word(paragraph("50 ", micro, "g, ", typed, "5 ", tick, box, " Paid")), None) == [
        "50 µg, ±5 ✓[x] Paid"
    ]


def test_an_equation_keeps_its_value():
    def part(name, *inner):
        runs = (each if "<" in each else f"<m:r><m:t>{each}</m:t></m:r>" for each in inner)
        return f"<m:{name}>{''.join(runs)}</m:{name}>"

    power = part("sSup", part("e", part("d", part("e", "1+r"))), part("sup", "12"))
    root = part("rad", part("deg"), part("e", "2"))
    equation = part("oMath", "x=1", part("f", part("num", "3"), part("den", "4")), "+", power, "-", root)
    assert lines(word(paragraph("So ", equation, ".")), None) == ["So x=1 3/4+(1+r)^12-√2."]


def test_a_text_box_is_read_once_after_its_paragraph():
    box = f"<w:txbxContent>{paragraph('Save 5%.')}</w:txbxContent>"
    forms = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    twice = f"<w:r><mc:AlternateContent>{forms}</mc:AlternateContent></w:r>"
    assert lines(word(paragraph("It is ", twice, "tall.")), None) == ["It is tall.", "Save 5%."]


def test_a_header_is_read_once_without_its_page_number():
    header = (
        run("Invoice KJ-7")
        + "<w:r><w:tab/></w:r>"
        + run("Page ")
        + field("PAGE", "1")
        + run(" of ")
        + field("NUMPAGES", "4")
    )
    assert lines(word(paragraph("Pay $480."), header=header), None) == ["Invoice KJ-7", "Pay $480."]


def test_a_note_ends_its_section_and_that_of_deleted_text_is_out():
    mark = '<w:r><w:footnoteReference w:id="{}"/></w:r>'.format
    heading = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>'
    text = (
        paragraph(heading, "Keys")
        + paragraph("Ask for 2", mark(1), f"<w:del>{mark(2)}</w:del>")
        + paragraph(heading, "Pets")
    )
    notes = "".join(
        f'<w:footnote w:id="{number}">{paragraph(note)}</w:footnote>'
        for number, note in [(1, field(f"HYPERLINK {A}", "A key costs $35.")), (2, "It costs $20.")]
    )
    made = document(word(text, footnotes=notes), None)
    assert (made.text, made.links) == ("Keys\nAsk for 2\nA key costs $35.\nPets", [(A, "A key costs $35.")])


def test_clauses_have_the_numbers_that_word_shows():
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{text}"/>{more}</w:lvl>'
        for depth, (kind, text, more) in enumerate(
            [
                ("upperRoman", "Article %1", '<w:pStyle w:val="Heading1"/>'),
                ("decimal", "%1.%2", "<w:isLgl/>"),
                ("lowerLetter", "(%3)", ""),
            ]
        )
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{number}"><w:abstractNumId w:val="0"/>{more}</w:num>'
        for number, more in [(1, ""), (2, restart)]
    )

    def clause(depth, listed=1, text="x", mark=""):
        place = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{listed}"/></w:numPr>'
        return paragraph(f"<w:pPr>{place}<w:rPr>{mark}</w:rPr></w:pPr>", text)

    deleted = clause(1, text=f"<w:del>{run('y')}</w:del>", mark="<w:del/>")
    text = clause(0) + clause(1) + clause(2) + clause(2) + deleted + clause(1) + clause(2)
    text += paragraph("x") + clause(0) + clause(1) + clause(0, 2) + clause(0, 2)
    labels = [line.removesuffix("x").strip() for line in lines(word(text, numbering), None)]
    assert (
        ", ".join(labels)
        == "Article I, 1.1, (a), (b), 1.2, (a), , Article II, 2.1, Article VII, Article VIII"
    )


def test_numerals():
    kinds = ["upperLetter", "lowerRoman", "japaneseCounting", "decimalFullWidth", "unheardOf"]
    assert [numeral(29, kind) for kind in kinds] == ["CC", "xxix", "二十九", "２９", "29"]


CSL = json.dumps({"citationItems": [{"itemData": {"URL": A}}, {"itemData": {"DOI": "10.1000/xyz"}}]})


@pytest.mark.parametrize(
    ("code", "addresses"),
    [
        (f'HYPERLINK \\o "Tip" "{A}" \\l "top"', [f"{A}#top"]),
        (f"ADDIN ZOTERO_ITEM CSL_CITATION {CSL} RND1", [A, "https://doi.org/10.1000/xyz"]),
        (
            f"ADDIN EN.CITE <Cite><record><urls><related-urls><url>{A}</url></related-urls></urls></record>",
            [A],
        ),
        ("CITATION Roe24 \\l 1033", [B]),
        ("ADDIN CSL_CITATION {broken", []),
    ],
)
def test_a_draft_cites_by_its_fields(code, addresses):
    sources = f"<Source><Tag>Roe24</Tag><URL>{B}</URL></Source>"
    [block] = read_draft(
        body(word(paragraph("It is old ", field(code, "(Roe)")), sources=sources)), DOCX
    ).blocks
    assert (block.words.text, [mark.target for mark in block.words.marks]) == ("It is old (Roe)", addresses)


def test_a_cross_reference_to_a_footnote_cites_what_that_does():
    first = paragraph("It is old.", '<w:bookmarkStart w:name="n"/><w:r><w:footnoteReference w:id="1"/></w:r>')
    notes = f'<w:footnote w:id="1">{paragraph(A)}</w:footnote>'
    draft = read_draft(
        body(word(first + paragraph("It is red.", field("NOTEREF n \\f \\h", "1")), footnotes=notes)), DOCX
    )
    marked = [(block.words.text, [mark.target for mark in block.words.marks]) for block in draft.blocks]
    assert (marked, draft.notes["1"].text) == ([("It is old.", ["1"]), ("It is red.", ["1"])], A)
