"""The runs that a reader sees, each with its text, its links and the notes that it points to."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from docx.oxml.ns import qn

from citewatch.tasks.convert.office.fields import PAGE_FIELDS, Field
from citewatch.tasks.convert.office.symbols import in_font
from citewatch.tasks.convert.word.styles import Styles, query

_IS_RAISED = query("boolean(w:rPr/w:vertAlign[@w:val='superscript'] | w:rPr/w:position[@w:val > 3])")
_FONT = query("string(w:rPr/w:rFonts/@w:ascii)")
_SIGNS = {
    qn("w:tab"): "\t",
    qn("w:ptab"): "\t",
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:noBreakHyphen"): "-",
}
NOTE_REFERENCES = (qn("w:footnoteReference"), qn("w:endnoteReference"))
_R, _P, _T, _SYMBOL = qn("w:r"), qn("w:p"), qn("w:t"), qn("w:sym")
_FIELD_PARTS = (qn("w:fldChar"), qn("w:instrText"))
_SIMPLE_FIELD, _LINK = qn("w:fldSimple"), qn("w:hyperlink")

NoteKey = tuple[str, str]
"""Its reference's tag and id."""


class Run(NamedTuple):
    text: str
    is_raised: bool = False
    addresses: tuple[str, ...] = ()
    bookmark: str | None = None
    notes: tuple[NoteKey, ...] = ()
    is_page_number: bool = False


@dataclass
class _OpenField:
    sources: Mapping[str, str]
    code: str = ""
    is_shown: bool = False
    """Its code has ended, and its result begun."""

    @cached_property
    def field(self) -> Field:
        return Field(self.code, self.sources)


def shown_runs(root: Any, part: Any, styles: Styles, sources: Mapping[str, str]) -> Iterator[tuple[Any, Run]]:
    """In order, each with its paragraph. `sources` are those of `Field`."""
    opened: list[_OpenField] = []
    for run in root.iter(_R):
        for child in run.iterchildren(*_FIELD_PARTS):
            _follow(child, opened, sources)
        paragraph = next(run.iterancestors(_P), None)
        if (
            paragraph is None
            or not all(each.is_shown for each in opened)
            or not styles.is_shown(run, paragraph)
        ):
            continue
        fields = [each.field for each in opened]
        fields += [Field(each.get(qn("w:instr"), ""), sources) for each in run.iterancestors(_SIMPLE_FIELD)]
        notes = tuple(map(note_key, run.iterchildren(*NOTE_REFERENCES)))
        # A mark of the author's own, such as a star, is in the same run as its reference.
        has_own_mark = any(each.get(qn("w:customMarkFollows")) for each in run.iterchildren(*NOTE_REFERENCES))
        addresses, bookmark = _target(run, part, fields)
        is_page_number = any(field.name in PAGE_FIELDS for field in fields)
        text = "" if has_own_mark else _text(run)
        yield paragraph, Run(text, _IS_RAISED(run), addresses, bookmark, notes, is_page_number)


def note_key(reference: Any) -> NoteKey:
    return reference.tag, reference.get(qn("w:id"))


def _follow(child: Any, opened: list[_OpenField], sources: Mapping[str, str]) -> None:
    kind = child.get(qn("w:fldCharType"))
    if kind == "begin":
        opened.append(_OpenField(sources))
    elif opened and kind == "end":
        opened.pop()
    elif opened and kind == "separate":
        opened[-1].is_shown = True
    elif opened:
        opened[-1].code += child.text or ""


def _target(run: Any, part: Any, fields: list[Field]) -> tuple[tuple[str, ...], str | None]:
    """Returns its addresses, or else the bookmark that it leads to."""
    links = [(field.addresses, field.bookmark) for field in fields]
    for link in run.iterancestors(_LINK):
        related = part.rels.get(link.get(qn("r:id")))
        links.append(([related.target_ref] if related else [], link.get(qn("w:anchor"))))
    for addresses, anchor in reversed(links):
        if addresses:
            return tuple(f"{each.partition('#')[0]}#{anchor}" if anchor else each for each in addresses), None
    return (), next((bookmark for _, bookmark in links if bookmark), None)


def _text(element: Any) -> str:
    text = ""
    for child in element:
        if child.tag == _T:
            text += in_font(child.text or "", _FONT(element))
        elif child.tag == _SYMBOL:
            text += in_font(chr(int(child.get(qn("w:char"), "20"), 16)), child.get(qn("w:font"), ""))
        elif child.tag.endswith(("}AlternateContent", "}Choice", "}Fallback")):
            text += _text(child)
        else:
            text += _SIGNS.get(child.tag, "")
    return text
