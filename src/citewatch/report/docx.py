"""An outline as a Word document, with Word's own headings, lists and footnotes."""

import re
from io import BytesIO
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from citewatch.models.base import now
from citewatch.report.escape import plain
from citewatch.report.html.script import direction
from citewatch.report.outline import Item, Line, Note, Outline, Section, Words, spaced, unshortened

_INK, _SOFT, _ACCENT = RGBColor(0x1D, 0x21, 0x26), RGBColor(0x5C, 0x64, 0x6E), RGBColor(0x1C, 0x5A, 0x96)
_BULLETS = ("List Bullet", "List Bullet 2", "List Bullet 3")
_CHARACTER_STYLES = {"strong": "Strong", "code": "Code", "faint": "Aside", "details": "Aside"}
_EAST_ASIAN = {"ja": ("ja-JP", "Yu Gothic"), "zh": ("zh-CN", "Microsoft YaHei")}
_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_LONGEST_PROPERTY = 255
# Word draws the rule above a page's notes from two notes of its own.
_SEPARATORS = "".join(
    f'<w:footnote w:type="{kind}" w:id="{number}"><w:p><w:pPr><w:spacing w:after="0"/></w:pPr>'
    f"<w:r><w:{kind}/></w:r></w:p></w:footnote>"
    for number, kind in ((-1, "separator"), (0, "continuationSeparator"))
)


def word_document(outline: Outline) -> bytes:
    writer = _Writer(outline)
    writer.paragraph([Words(outline.title)], "Title")
    writer.paragraph(outline.summary)
    for section in outline.sections:
        if section.items or section.lead:
            writer.section(section)
    if outline.footer:
        writer.paragraph([Words(outline.footer, "faint")]).paragraph_format.space_before = Pt(18)
    data = BytesIO()
    writer.document.save(data)
    return data.getvalue()


class _Writer:
    def __init__(self, outline: Outline) -> None:
        self.document: Any = docx.Document()
        _set_styles(self.document, outline.language)
        _set_page(self.document)
        _set_properties(self.document, outline)
        self._footnotes = _add_footnotes(self.document)

    def section(self, section: Section) -> None:
        if section.heading:
            self.paragraph([Words(section.heading + section.aside)], "Heading 1")
        if section.lead:
            self.paragraph(section.lead)
        for item in unshortened(section.items):
            self._item(item, -1 if section.layout == "prose" else 0)

    def paragraph(self, line: Line, style: str | None = None) -> Any:
        paragraph = self.document.add_paragraph(style=style)
        self._write(paragraph, line, self.document.part)
        return paragraph

    def _item(self, item: Item, depth: int) -> None:
        """Prose has the depth -1."""
        paragraph = self.paragraph(item.line, None if depth < 0 else _BULLETS[min(depth, len(_BULLETS) - 1)])
        for note in item.notes:
            paragraph.add_run().add_break()
            self._write(paragraph, note, self.document.part)
        if item.children:
            paragraph.paragraph_format.keep_with_next = True
        for child in item.children:
            self._item(child, depth + 1)

    def _write(self, paragraph: Any, line: Line, part: Any) -> None:
        """`part` is the one that holds the paragraph, and so its links."""
        if not paragraph.runs and direction(" ".join(words.text for words in line)) == "rtl":
            _set_right_to_left(paragraph)
        for space, words in spaced(line):
            if space:
                paragraph.add_run(space)
            if words.note:
                self._footnote(paragraph, words.note)
                continue
            text = _NOT_IN_XML.sub("", "".join(words.pieces()))
            run = paragraph.add_run(
                text, "Hyperlink" if words.href else _CHARACTER_STYLES.get(words.style or "")
            )
            if direction(text) == "rtl":
                run.font.rtl = True
            if words.href:
                target = part.relate_to(words.href, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
                link = OxmlElement("w:hyperlink", {qn("r:id"): target})
                run._r.addprevious(link)
                link.append(run._r)

    def _footnote(self, paragraph: Any, note: Note) -> None:
        number = {qn("w:id"): str(note.number)}
        paragraph.add_run(style="footnote reference")._r.append(OxmlElement("w:footnoteReference", number))
        element = OxmlElement("w:footnote", number)
        self._footnotes.element.append(element)
        for place, line in enumerate(note.lines):
            text: Any = OxmlElement("w:p")
            element.append(text)
            own: Any = Paragraph(text, self.document)
            own.style = "footnote text"
            if not place:
                own.add_run(style="footnote reference")._r.append(OxmlElement("w:footnoteRef"))
            own.add_run("\t")
            self._write(own, line, self._footnotes)


def _add_footnotes(document: Any) -> Any:
    """python-docx has none of its own."""
    element = parse_xml(f"<w:footnotes {nsdecls('w', 'r')}>{_SEPARATORS}</w:footnotes>")
    part = XmlPart(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, element, document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    separators = f'<w:footnotePr {nsdecls("w")}><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>'
    document.settings.element.find(qn("w:compat")).addprevious(parse_xml(separators))
    return part


def _set_styles(document: Any, language: str) -> None:
    styles = document.styles

    def set_style(style: Any, size: float | None, colour: RGBColor, after: int | None = None) -> None:
        style.font.size, style.font.color.rgb = size and Pt(size), colour
        if after is not None:
            style.paragraph_format.space_after = Pt(after)

    def added(name: str, kind: WD_STYLE_TYPE = WD_STYLE_TYPE.CHARACTER) -> Any:
        return styles.add_style(name, kind, builtin=name not in ("Aside", "Code"))

    set_style(styles["Normal"], 10.5, _INK, 8)
    set_style(styles["Title"], 22, _INK, 8)
    set_style(styles["Heading 1"], 14, _ACCENT, 6)
    styles["Heading 1"].paragraph_format.space_before = Pt(18)
    for name in _BULLETS:
        set_style(styles[name], None, _INK, 5)
        for close_set in styles[name].element.xpath(".//w:contextualSpacing"):
            close_set.getparent().remove(close_set)
    note = added("footnote text", WD_STYLE_TYPE.PARAGRAPH)
    note.base_style, note.paragraph_format.line_spacing = styles["Normal"], 1
    note.paragraph_format.left_indent, note.paragraph_format.first_line_indent = Mm(6), Mm(-6)
    set_style(note, 8.5, _INK, 3)
    set_style(added("Aside"), 9, _SOFT)
    set_style(added("Hyperlink"), None, _ACCENT)
    added("footnote reference").font.superscript = True
    # Unless it is told, Word draws kanji in the forms of its own locale.
    code, font = _EAST_ASIAN.get(language, _EAST_ASIAN["ja"])
    for fonts in styles.element.xpath(".//w:rFonts"):
        fonts.attrib.clear()
        fonts.attrib.update({qn("w:ascii"): "Calibri", qn("w:hAnsi"): "Calibri", qn("w:eastAsia"): font})
    added("Code").font.name = "Consolas"
    for tag in styles.element.xpath("w:docDefaults//w:lang"):
        tag.set(qn("w:eastAsia"), code)
        tag.set(qn("w:val"), "en" if language in _EAST_ASIAN else language)


def _set_page(document: Any) -> None:
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t/></w:r></w:fldSimple>'))


def _set_properties(document: Any, outline: Outline) -> None:
    """In place of those of python-docx's template, with which Word opens in compatibility mode."""
    properties = document.core_properties
    properties.title = _NOT_IN_XML.sub("", plain(outline.title))[:_LONGEST_PROPERTY]
    properties.author = properties.comments = ""
    properties.created = properties.modified = now()
    properties.language = outline.language
    for mode in document.settings.element.iter(qn("w:compatSetting")):
        if mode.get(qn("w:name")) == "compatibilityMode":
            mode.set(qn("w:val"), "15")
    for key, link in list(document.part.package.rels.items()):
        if link.reltype == RELATIONSHIP_TYPE.THUMBNAIL:
            del document.part.package.rels[key]


def _set_right_to_left(paragraph: Any) -> None:
    paragraph._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
