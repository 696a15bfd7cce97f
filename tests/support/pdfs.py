"""Small PDFs, written out by hand so that each shows one trait."""

from io import BytesIO

from pypdf import PdfWriter

HELVETICA = b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding %s >>"
BOLD = HELVETICA.replace(b"Helvetica", b"Helvetica-Bold") % b""
ITALIC = HELVETICA.replace(b"Helvetica", b"Helvetica-Oblique") % b""


def pdf(*pages):
    """Each page is its text, with a line for each line."""
    return assemble([_drawn(page.encode("cp1252")) for page in pages], HELVETICA % b"")


def pdf_with_glyph(text, code_units):
    """The font says that `@` draws these UTF-16 code units, given in hex."""
    mapping = b"1 begincodespacerange <00> <FF> endcodespacerange\n1 beginbfchar\n<40> <%s>\nendbfchar"
    cmap = b"/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n%s\nendcmap end end" % mapping
    font = HELVETICA % b"/ToUnicode 4 0 R"
    return assemble([_drawn(text.encode())], font, _stream(cmap % code_units.encode()))


def japanese_pdf(text, writing="H"):
    """Its font is not embedded and has no ToUnicode map. `writing` is H or V."""
    font = (
        b"<< /Type /Font /Subtype /Type0 /BaseFont /Ryumin-Light /Encoding /EUC-%s /DescendantFonts"
        b" [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /Ryumin-Light"
        b" /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>"
        b" /FontDescriptor << /FontName /Ryumin-Light /Flags 6 /FontBBox [0 -200 1000 900] >> >>] >>"
    ) % writing.encode()
    return assemble([b"BT /F 12 Tf 72 720 Td <%s> Tj ET" % text.encode("euc_jp").hex().encode()], font)


def encrypted(data, algorithm, user_password=""):
    writer = PdfWriter(clone_from=BytesIO(data))
    writer.encrypt(user_password, "owner", algorithm=algorithm)
    return saved(writer)


def saved(writer):
    file = BytesIO()
    writer.write(file)
    return file.getvalue()


def assemble(contents, font=HELVETICA % b"", extra=b"null"):
    """`extra` is object 4, to which the font may refer."""
    numbers = range(5, 5 + 2 * len(contents), 2)
    kids = b" ".join(b"%d 0 R" % number for number in numbers)
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, len(contents)),
        font,
        extra,
    ]
    for number, content in zip(numbers, contents, strict=True):
        fonts = b"/Font << /F 3 0 R /B %s /I %s >>" % (BOLD, ITALIC)
        page = b"/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << %s >>" % fonts
        objects += [b"<< %s /Contents %d 0 R >>" % (page, number + 1), _stream(content)]
    data = b"%PDF-1.4\n"
    table = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, each in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, each)
    trailer = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(data))
    return data + table + trailer


def _drawn(text):
    lines = b"".join(b"<%s> Tj T* " % line.hex().encode() for line in text.splitlines())
    return b"BT /F 12 Tf 14 TL 72 720 Td %sET" % lines


def _stream(data):
    return b"<< /Length %d >>\nstream\n%s\nendstream" % (len(data), data)


def at(x, y, text, size=10):
    """Draws the text with its baseline `y` points below the top of the page. `{2}` is a raised 2."""
    drawing = b"BT %g %g Td " % (x, 792 - y)
    for index, piece in enumerate(text.replace("}", "{").split("{")):
        style = (0.65 * size, 0.35 * size) if index % 2 else (size, 0)
        drawing += b"/F %g Tf %g Ts <%s> Tj " % (*style, piece.encode("cp1252").hex().encode())
    return drawing + b"0 Ts ET "


def bold(x, y, text, size=10):
    return at(x, y, text, size).replace(b"/F ", b"/B ")


def column(x, y, texts):
    return b"".join(at(x, y + 12 * index, text) for index, text in enumerate(texts))


def table(rows, *, ruled=False, top=200):
    """Columns are 100 points wide, and rows 16 high."""
    drawing = b""
    for down, row in enumerate(rows):
        for across, text in enumerate(row):
            x, y = 72 + 100 * across, top + 16 * down
            drawing += at(x + 3, y, text) + (b"%d %d 100 16 re S " % (x, 788 - y) if ruled else b"")
    return drawing
