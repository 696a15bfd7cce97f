"""RTF, as it reads with tracked changes accepted, and without hidden or struck text."""

import re
from dataclasses import dataclass, replace
from html import escape, unescape

from citewatch.models.parts import Body
from citewatch.tasks.convert.markup.page import Markup, PageWriter, linked
from citewatch.tasks.convert.markup.rtf_groups import Font, Group, Word, code_page, parse_rtf, read_fonts
from citewatch.tasks.convert.markup.rtf_story import Story
from citewatch.tasks.convert.office.fields import PAGE_FIELDS, Field
from citewatch.tasks.convert.office.symbols import FONTS, in_font
from citewatch.tasks.convert.office.text import PAGE_NUMBER

_SIGNS = {
    "tab": "\t",
    "line": "\n",
    "~": " ",
    "_": "-",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "emspace": " ",
    "enspace": " ",
    "chpgn": PAGE_NUMBER,
}
_UNSEEN = {
    *("fonttbl", "colortbl", "stylesheet", "info", "pict", "nonshppict", "nonesttables", "annotation"),
    *("xe", "tc", "listtable", "listoverridetable", "revtbl", "shprslt", "sp", "ftnsep", "ftnsepc"),
}
# These are marked as optional, and hold text or a table's rules.
_KNOWN = ("shpinst", "nesttableprops", "ud", "do")
_MARGINS = {f"{side}{pages}" for side in ("header", "footer") for pages in ("", "l", "r", "f")}
_SWITCHES = {"b": "is_bold", "v": "is_hidden", "strike": "is_struck", "striked": "is_struck"}
_SWITCHES |= {"deleted": "is_deleted", "super": "is_raised"}
_LEAST_RISE = 3
_HEADING_STYLE = re.compile(r"heading ([1-9])", re.IGNORECASE)
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,5})\b.*?\\f\s+"([^"]+)"')
_TAG = re.compile(r"<[^<>]*>")


@dataclass
class _Type:
    font: int | None = None
    is_bold: bool = False
    is_raised: bool = False
    is_hidden: bool = False
    is_struck: bool = False
    is_deleted: bool = False
    stand_ins: int = 1
    """How many characters follow a Unicode one, for readers that do not know it."""


def page(body: Body) -> Markup:
    return _Document(parse_rtf(body.data)).markup()


class _Document:
    def __init__(self, root: Group) -> None:
        self._root, words = root, root.words
        self._encoding = code_page(words.get("ansicpg")) or ("mac-roman" if "mac" in words else "cp1252")
        self._fonts = read_fonts(next(root.groups("fonttbl"), Group()))
        self._plain = _Type(words.get("deff"))
        self._writer, self._to_skip = PageWriter(), 0
        self._levels: dict[int | None, int] = {}
        for style in next(root.groups("stylesheet"), Group()).groups():
            if heading := _HEADING_STYLE.match(self._text_of(style).strip()):
                self._levels[style.words.get("s")] = int(heading[1])

    def markup(self) -> Markup:
        titles = (
            self._text_of(title) for info in self._root.groups("info") for title in info.groups("title")
        )
        html = self._writer.whole(self._story(self._root, self._plain))
        # A character beyond the first plane is written as its two halves.
        return Markup(html.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), next(titles, None))

    def _story(self, group: Group, outer: _Type) -> str:
        story = Story(self._writer, self._levels)
        self._walk(group, outer, story)
        return story.html()

    def _text_of(self, group: Group) -> str:
        return unescape(_TAG.sub("", self._story(group, self._plain)))

    def _walk(self, group: Group, outer: _Type, story: Story) -> None:
        own = replace(outer)
        for each in group:
            if isinstance(each, Group):
                self._to_skip = 0
                self._group(each, own, story)
            elif isinstance(each, bytearray):
                skipped, self._to_skip = self._to_skip, max(0, self._to_skip - len(each))
                self._write(self._decoded(each[skipped:], own), own, story)
            elif each.name == "plain":
                own = replace(self._plain, stand_ins=own.stand_ins)
            else:
                self._word(each, own, story)
        self._to_skip = 0

    def _word(self, word: Word, own: _Type, story: Story) -> None:
        name, value = word
        if name == "u":
            text, font = chr((value or 0) % 0x10000), self._fonts.get(own.font, Font())
            self._write(in_font(text, font.name) if "\uf000" <= text <= "\uf0ff" else text, own, story)
            self._to_skip = own.stand_ins
        elif name in _SIGNS:
            self._write(_SIGNS[name], own, story)
        elif name in _SWITCHES:
            setattr(own, _SWITCHES[name], value != 0)
        elif name in ("nosupersub", "sub", "up"):
            own.is_raised = name == "up" and (value is None or value > _LEAST_RISE)
        elif name == "f":
            own.font = value
        elif name == "uc":
            own.stand_ins = max(0, value or 0)
        else:
            story.take(word)

    def _group(self, group: Group, own: _Type, story: Story) -> None:
        name, is_shown = group.name, not (own.is_hidden or own.is_deleted or own.is_struck)
        if name == "footnote":
            story.write(self._writer.note(self._story(group, self._plain)) if is_shown else "")
        elif name in _MARGINS:
            self._writer.add_margin(self._story(group, self._plain).split("</p>"))
        elif name in ("listtext", "pntext"):
            story.label = self._text_of(group).strip() or story.label
        elif name in ("shptxt", "dptxbxtext"):
            story.boxes.append(self._story(group, self._plain))
        elif name == "field":
            self._field(group, own, story)
        elif name == "upr":  # The same text twice, the second time in Unicode.
            self._walk(next(group.groups("ud"), Group()), own, story)
        elif name not in _UNSEEN and (name in _KNOWN or not group.is_optional):
            self._walk(group, own, story)

    def _field(self, group: Group, own: _Type, story: Story) -> None:
        code = "".join(map(self._text_of, group.groups("fldinst")))
        field = Field(code)
        if field.name in PAGE_FIELDS:
            self._write(PAGE_NUMBER, own, story)
        elif symbol := _SYMBOL_FIELD.match(code):
            self._write(in_font(chr(int(symbol[1])), symbol[2]), own, story)
        else:
            start = len(story.pieces)
            for result in group.groups("fldrslt"):
                self._walk(result, own, story)
            if field.addresses and story.pieces[start:]:
                story.pieces[start:] = [linked("".join(story.pieces[start:]), field.addresses)]

    def _decoded(self, data: bytearray, own: _Type) -> str:
        font = self._fonts.get(own.font, Font())
        if font.name in FONTS:
            return in_font(data.decode("latin-1"), font.name)
        return data.decode(font.encoding or self._encoding, "replace")

    def _write(self, text: str, own: _Type, story: Story) -> None:
        if text and not (own.is_hidden or own.is_deleted or own.is_struck):
            tags = [tag for tag, is_on in (("b", own.is_bold), ("sup", own.is_raised)) if is_on]
            story.write(escape(text).replace("\n", "<br>"), tags)
