"""E-mail, RTF, ODT, EPUB and XML, and text in the encodings that programs save."""

from email.message import EmailMessage
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import pytest

from citewatch.tasks.convert import route
from citewatch.tasks.convert.reading import read_draft
from tests.support.pdfs import pdf
from tests.tasks.convert.reading import body, conversion, document, lines

A = "https://example.org/a"


@pytest.mark.parametrize(
    ("text", "codec", "named"),
    [
        ("Kettle £45", "cp1252", "Windows-1252"),
        ("Café Crème, 50 m², ¥500", "cp1252", "Windows-1252"),
        ("Czynsz miesięczny wynosi 2 400 zł i jest płatny z góry.", "cp1250", None),
        ("Aylık kira her ayın beşinci gününe kadar ödenir.", "cp1254", "Windows-1254"),
        ("髙橋①は120円", "cp932", "CP932"),
        ("Kettle £45", "utf-8", None),
        ("Kettle £45", "utf-16", None),
        ("Kettle $45", "ascii", None),
    ],
)
def test_plain_text_is_read_in_its_encoding_which_is_named_if_it_is_a_guess(text, codec, named):
    made = document(text.encode(codec), None, "prices.txt")
    assert (made.text, [each.args["encoding"] for each in made.caveats]) == (text, [named] if named else [])


def test_a_servers_charset_is_believed():
    made = document("Łódź".encode("cp1250"), "text/csv; charset=windows-1250")
    assert (made.text, made.caveats) == ("Łódź", [])


def mail(subject="Your quote", text="The price is €14,750.\n\n> Is it\n> still €12,000?"):
    message = EmailMessage()
    message["Subject"], message["Date"] = subject, "Tue, 03 Mar 2026 09:12:00 +0000"
    message.set_content(text, cte="quoted-printable")
    return message


def test_an_email_has_its_headers_its_text_and_its_attachments_and_names_those_unread():
    message = mail()
    message.add_attachment(pdf("The deposit is $900."), "application", "octet-stream", filename="条件.pdf")
    message.add_attachment("Item,Price\nOak,£5".encode("cp1252"), "text", "csv", filename="list.csv")
    message.add_attachment(b"PK\x03\x04\0\0\0\0\0", "application", "zip", filename="plans.zip")
    message.add_attachment(b"\x89PNG\r\n", "image", "png", disposition="inline", cid="<logo>")
    message.add_attachment(mail("Earlier", "It was €9."))
    made = document(message.as_bytes(), None, "quote.eml")
    assert (made.title, made.published_at) == ("Your quote", "2026-03-03")
    wanted = ["€14,750.", "Is it still €12,000?", "$900", "Item: Oak; Price: £5", "€9"]
    contexts = [made.context_at(made.text.index(each)) for each in wanted]
    assert contexts == [[], ["Quoted from an earlier message"], ["条件.pdf"], ["list.csv"], ["Earlier"]]
    assert [(each.args["name"], each.kind) for each in made.caveats] == [
        ("list.csv", "encoding_guessed"),
        ("plans.zip", "partly_read"),
    ]


def test_of_an_emails_two_forms_the_one_with_tables_is_read():
    message = mail(text="Oak 5")
    html = "<p hidden>Preview</p><table><tr><th>品名<th>価格<tr><td>楢<td>5円</table>"
    message.add_alternative(html, subtype="html", charset="iso-2022-jp")
    assert lines(message.as_bytes(), None)[2:] == ["品名: 楢; 価格: 5円"]


def test_messages_in_messages_are_read_only_so_deep():
    message = mail("Innermost", "Hidden words.")
    for _ in range(8):
        outer = mail("Forwarded")
        outer.add_attachment(message)
        message = outer
    made = document(message.as_bytes(), None)
    assert (made.text.count("€14,750"), "5 messages deep" in made.caveats[0].detail) == (6, True)


RTF = rb"""{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset128 MS Mincho;}{\f2\fcharset2 Symbol;}}
{\stylesheet{\s1 heading 1;}}{\*\generator Writer;}{\header Lease 7\tab Page \chpgn\par}
\pard\s1 Fees\par\pard{\listtext 2.2\tab}It is \'80{\b 450}{\v  or none}{\strike  or 300} for 50 {\f2 m}g,
 10{\super 6} caf\u233\'65s.{\super\chftn{\*\unknown x}}{\footnote
 See {\field{\*\fldinst HYPERLINK "%s"}{\fldrslt the list}}.}\par
\pard{\f1\'93\'8c\'8b\'9e\'95\'5c}{\pict\pngblip 89504e47}\par
\trowd\clvmgf\cellx900\cellx2700\pard\intbl Item\cell Price\cell\row
\trowd\clvmrg\cellx900\cellx1800\cellx2700\pard\intbl\cell 2024\cell 2025\cell\row
\trowd\cellx900\cellx1800\cellx2700\pard\intbl Bolt\cell $9\cell $10\cell\row\pard}""" % A.encode()
READ = [
    "Lease 7",
    "Fees",
    "2.2 It is €450 for 50 µg, 10^6 cafés.",
    "東京表",
    "Item: Bolt; Price 2024: $9; Price 2025: $10",
    "See the list.",
]


def archive(media_type, parts):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as made:
        made.writestr("mimetype", media_type, ZIP_STORED)
        for name, content in parts.items():
            made.writestr(name, content)
    return file.getvalue()


def odt():
    def row(*cells):
        own = (f"<t:table-cell {span}><t:p>{text}</t:p></t:table-cell>" for text, span in cells)
        return f"<t:table-row>{''.join(own)}</t:table-row>"

    styles = """<t:style t:name="up"><t:text-properties t:text-position="super 58%"/></t:style>
    <t:style t:name="old"><t:text-properties t:text-line-through-style="solid"/></t:style>
    <t:list-style t:name="L"><t:list-level-style-number t:level="1" t:num-format="1" t:start-value="2"/>
    <t:list-level-style-number t:level="2" t:num-format="1" t:display-levels="2" t:start-value="2"/></t:list-style>
    <t:master-page t:name="M"><t:header><t:p>Lease 7<t:tab/>Page <t:page-number>1</t:page-number></t:p></t:header>
    </t:master-page>"""
    note = f'<t:note><t:note-citation>1</t:note-citation><t:p>See <t:a t:href="{A}">the list</t:a>.</t:p></t:note>'
    table = row(("Item", 't:number-rows-spanned="2"'), ("Price", 't:number-columns-spanned="2"'))
    table += row(("2024", ""), ("2025", "")) + row(("Bolt", ""), ("$9", ""), ("$10", ""))
    text = f"""<t:tracked-changes><t:p>Gone.</t:p></t:tracked-changes><t:h t:outline-level="1">Fees</t:h>
    <t:list t:style-name="L"><t:list-item><t:list><t:list-item>
    <t:p>It is €450<t:span t:style-name="old"> or 300</t:span>
    for 50<t:s/>µg, 10<t:span t:style-name="up">6</t:span> cafés.{note}</t:p>
    </t:list-item></t:list></t:list-item></t:list>
    <t:p>東京表<t:annotation><t:p>Check.</t:p></t:annotation></t:p><t:table>{table}</t:table>"""
    part = '<t:root xmlns:t="urn:any">{}</t:root>'.format
    return archive(route.ODT, {"content.xml": part(f"<t:body>{text}</t:body>"), "styles.xml": part(styles)})


@pytest.mark.parametrize(("data", "media_type"), [(RTF, route.RTF), (odt(), route.ODT)], ids=["rtf", "odt"])
def test_a_word_processors_file_keeps_its_structure_as_a_source_and_as_a_draft(data, media_type):
    made = document(data, None)
    assert (made.text.split("\n"), made.links) == (READ, [(A, "the list")])
    assert made.context_at(made.text.index("$9")) == ["Fees", "東京表"]
    draft = read_draft(body(data), media_type)
    [cited] = [
        block.words for block in draft.blocks if any(mark.kind == "note" for mark in block.words.marks)
    ]
    assert (cited.text[:14], [mark.target for mark in draft.notes["1"].marks]) == ("2.2 It is €450", [A])


def epub(**more):
    items = "".join(f'<item id="{name}" href="{name}%20x.xhtml"/>' for name in "ab")
    items += '<item id="c" href="c.css" media-type="text/css"/>'
    spine = '<itemref idref="b"/><itemref idref="a"/>'
    table = "<table><tr><td>Port</td><td>Ships</td></tr><tr><td>Ghent</td><td>10</td></tr></table>"
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="book/p.opf"/></container>',
        "book/p.opf": f"<package><title>Locks</title><date>2024-03-05</date>{items}{spine}</package>",
        "book/a x.xhtml": f"<html><body><h1>Two</h1>{table}</body></html>",
        "book/b x.xhtml": '<html><head><title/></head><h1>One</h1><p>Café <i class="old">shut</i></p></html>',
        "book/c.css": ".old { text-decoration: line-through }",
    }
    return archive(route.EPUB, parts | more)


def test_an_ebook_is_read_in_the_order_of_its_spine():
    made = document(epub(), "application/octet-stream")
    assert (made.text, made.title, made.published_at) == (
        "One\nCafé\nTwo\nPort: Ghent; Ships: 10",
        "Locks",
        "2024-03-05",
    )


def test_an_ebook_that_is_protected_or_unpacks_too_far_says_so():
    protection = {"META-INF/encryption.xml": '<e><CipherReference URI="book/a%20x.xhtml"/></e>'}
    assert conversion(epub(**protection), None).cause.code == "protected"
    assert conversion(epub(**{"book/a x.xhtml": " " * 26_000_000}), None).outcome == "too_large"


def test_xml_gives_records_and_prose():
    xml = """<?xml version="1.0" encoding="Shift_JIS"?><!DOCTYPE shop [<!ENTITY co "Ostrel">]><shop xmlns="urn:x">
    <book id="7"><title>橋</title><price currency="EUR">9.50</price></book>
    <rates><rate of="USD">1.1</rate><rate of="GBP">0.8</rate></rates>
    <sec><title>Returns</title><p>&co; takes them for <b>30</b> days.</p>
    <table><tr><td>Zone</td><td>Fee</td></tr><tr><td>EU</td><td>$4</td></tr></table></sec></shop>"""
    made = document(xml.encode("cp932"), "text/xml")
    assert made.text.split("\n") == [
        "shop.book — id: 7; title: 橋; price: 9.50 EUR",
        "shop.rates.rate — rate: 1.1; of: USD",
        "shop.rates.rate — rate: 0.8; of: GBP",
        "Returns",
        "Ostrel takes them for 30 days.",
        "Zone: EU; Fee: $4",
    ]
    assert made.spans[-1].heading == "Returns"


def test_xml_reads_no_other_file_and_no_entity_that_multiplies(tmp_path):
    (tmp_path / "note").write_text("private words")
    outside = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{(tmp_path / "note").as_uri()}">]><a>&x;</a>'
    entities = "".join(f'<!ENTITY e{number + 1} "{f"&e{number};" * 10}">' for number in range(9))
    for xml in (outside, f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e9;</a>'):
        assert conversion(xml, "text/xml").cause.code == "invalid_xml"
